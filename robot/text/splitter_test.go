package text

import (
	"slices"
	"strings"
	"testing"

	"natter/tools/rig/expect"
)

func language(t testing.TB, code string) Language {
	t.Helper()
	l, err := ParseLanguage(code)
	expect.NoError(t, err)
	return l
}

func split(l Language, maxChars int, chunks ...string) []string {
	return splitWith(wholeSentences(l, maxChars), chunks...)
}

// wholeSentences treats the first sentence as it does any other.
func wholeSentences(l Language, maxChars int) *Splitter {
	s := NewSplitter(l, maxChars)
	s.cutter.leastFirst = 0
	return s
}

func splitWith(s *Splitter, chunks ...string) []string {
	var sentences []string
	for _, chunk := range chunks {
		more := s.Push(chunk)
		if s.Retracted() {
			sentences = nil
		}
		sentences = append(sentences, more...)
	}
	return append(sentences, s.End()...)
}

func eachByte(s string) []string {
	chunks := make([]string, len(s))
	for i := range chunks {
		chunks[i] = s[i : i+1]
	}
	return chunks
}

// splitCase gives the wanted sentences with "¦" between them.
type splitCase struct{ code, in, want string }

// checkSplits tries each stream whole, a byte at a time, and cut in two at every byte.
func checkSplits(t *testing.T, cases []splitCase) {
	t.Helper()
	checkSplitsWith(t, wholeSentences, cases)
}

func checkSplitsWith(t *testing.T, splitter func(Language, int) *Splitter, cases []splitCase) {
	t.Helper()
	for _, c := range cases {
		l := language(t, c.code)
		cuts := [][]string{{c.in}, eachByte(c.in)}
		for i := range len(c.in) {
			cuts = append(cuts, []string{c.in[:i], c.in[i:]})
		}
		for _, chunks := range cuts {
			if got := strings.Join(splitWith(splitter(l, 1200), chunks...), "¦"); got != c.want {
				t.Errorf("%s %q:\n got %q\nwant %q", c.code, chunks, got, c.want)
				break
			}
		}
	}
}

func TestSentenceEnds(t *testing.T) {
	checkSplits(t, []splitCase{
		{"en", "Hello there. How are you? Fine!", "Hello there.¦How are you?¦Fine!"},
		{"en", "no capitals here. none at all", "no capitals here.¦none at all"},
		{"en", "Really?! Yes.", "Really?!¦Yes."},
		{"en", "Dr. Smith met Mrs. Jones in St. Louis. They talked.", "Dr. Smith met Mrs. Jones in St. Louis.¦They talked."},
		{"en", "J. K. Rowling and J. A. Smith write. So do I. What about you?", "J. K. Rowling and J. A. Smith write.¦So do I.¦What about you?"},
		{"en", "The U.S. Army is in the U.S. It is big.", "The U.S. Army is in the U.S.¦It is big."},
		{"en", "Come at 5 p.m. on Monday, e.g. By bus.", "Come at 5 p.m. on Monday, e.g. By bus."},
		{"en", "Figs, pears, etc. are fruit, as are plums, etc. Leeks are not.", "Figs, pears, etc. are fruit, as are plums, etc.¦Leeks are not."},
		{"en", "No. It is No. 5.", "No.¦It is No. 5."},
		{"en", "Pi is 3.14 or so. It costs $1,200.50. See example.com today.", "Pi is 3.14 or so.¦It costs 1,200 dollars and 50 cents.¦See example.com today."},
		{"en", "It was 1980. Nobody knew.", "It was 1980.¦Nobody knew."},
		{"en", "42. That is the answer.", "42.¦That is the answer."},
		{"en", "It is 20 °C. Wind is 5 km/h. Lovely.", "It is 20 °C.¦Wind is 5 km/h.¦Lovely."},
		{"en", "Steps: 1. Mix it. 2. Bake it.", "Steps: 1. Mix it.¦2. Bake it."},
		{"en", `He said "Go." Then he left (at last!) Odd.`, `He said "Go."¦Then he left (at last!)¦Odd.`},
		{"en", `"Stop!" she said. “Why?” I asked.`, `"Stop!" she said.¦“Why?”¦I asked.`},
		{"en", "Well... maybe. Wait… No.", "Well... maybe.¦Wait…¦No."},
		{"en", "One\r\nTwo\n\n  Three  four", "One¦Two¦Three four"},
		{"en", "... !!! ?", ""},
		{"fr", "M. Dupont dit : « Bonjour ! » Il part. Ça va ?", "M. Dupont dit : « Bonjour ! »¦Il part.¦Ça va ?"},
		{"de", "Am 3. Oktober ist z. B. frei. Er wird 30. Das war 1980. Ludwig XIV. war König.", "Am 3. Oktober ist z. B. frei.¦Er wird 30.¦Das war 1980.¦Ludwig XIV. war König."},
		{"de", "1. Mai ist frei.", "1. Mai ist frei."},
		{"de", "Er rief: „Halt!“ Gut. »Ja.« So.", "Er rief: „Halt!“¦Gut.¦»Ja.«¦So."},
		{"es", "¡Hola! ¿Está la Sra. Ruiz en EE. UU.? Sí.", "¡Hola!¦¿Está la Sra. Ruiz en EE. UU.?¦Sí."},
		{"it", "Il dott. Rossi c'è. Bene.", "Il dott. Rossi c'è.¦Bene."},
		{"pt", "O Sr. Silva chegou. Ótimo.", "O Sr. Silva chegou.¦Ótimo."},
		{"nl", "Neem bijv. Utrecht. Mooi.", "Neem bijv. Utrecht.¦Mooi."},
		{"zh", "你好！他说：“再见。”“好吗？”圆周率是3.14。好!走吧", "你好！¦他说：“再见。”¦“好吗？”¦圆周率是3.14。¦好!¦走吧"},
		{"zh", `他说"好。"然后……走了。"真的"`, `他说"好。"¦然后……走了。¦"真的"`},
		{"ja", "「はい。」と言いました。ともだちです！「元気？」うん。", "「はい。」と言いました。¦ともだちです！¦「元気？」¦うん。"},
		{"ar", "كيف حالك؟ أنا بخير. شكرا", "كيف حالك؟¦أنا بخير.¦شكرا"},
		{"hi", "नमस्ते। आप कैसे हैं?", "नमस्ते।¦आप कैसे हैं?"},
		{"ru", "Музей на ул. Ленина в г. Казани. Он открыт в 1990 г. Это наш дом. Да.", "Музей на ул. Ленина в г. Казани.¦Он открыт в 1990 г.¦Это наш дом.¦Да."},
		{"pl", "Wykład prowadzi prof. Nowak. Kościół św. Anny jest przy ul. Długiej. Tak.", "Wykład prowadzi prof. Nowak.¦Kościół św. Anny jest przy ul. Długiej.¦Tak."},
		{"el", "Ο κ. Νίκος ήρθε. Ναι.", "Ο κ. Νίκος ήρθε.¦Ναι."},
		{"hi", "डॉ. शर्मा आए। हाँ।", "डॉ. शर्मा आए।¦हाँ।"},
		{"ar", "جاء د. أحمد اليوم. نعم", "جاء د. أحمد اليوم.¦نعم"},
		{"fi", "Se on 3. kerta, esim. nyt. Hyvä.", "Se on 3. kerta, esim. nyt.¦Hyvä."},
	})
}

func TestMarkdown(t *testing.T) {
	checkSplits(t, []splitCase{
		{"en", "It is **very** *nice*, __so__ _very_ ~~bad~~. **Yes.** Good.", "It is very nice, so very bad.¦Yes.¦Good."},
		{"en", "2 * 3 and 2*3 and snake_case and ~5 and C# and #1", "2 times 3 and 2 times 3 and snake_case and ~5 and C# and #1"},
		{"en", "## Title\n> Quote\n---\n- one\n  * two\n• three\n- [x] four\n-5 degrees", "Title¦Quote¦one¦two¦three¦four¦minus 5 degrees"},
		{"en", "Do this:\n1. Mix.\n2) Bake.\n**3. Eat.**\n1980. A year.", "Do this:¦1. Mix.¦2) Bake.¦3. Eat.¦1980.¦A year."},
		{"en", "See [the page](https://a.org/x_(y)) and ![a cat](c.png)[1]. Next.", "See the page and a cat.¦Next."},
		{"en", "Go to https://www.example.com/a_b?c=d.e. Or <http://b.org/x>, (https://c.org/y).", "Go to example.com.¦Or b.org, (c.org)."},
		{"en", "Run `ls` now.\n```sh\nrm x. y\n```\nDone.\n~~~\nnever closed", "Run ls now.¦Done."},
		{"en", "| Name | Age |\n|---|:-:|\n| Ann | | 3 | |\nEnd", "Name, Age¦Ann, 3¦End"},
		{"en", `So $x = 5$ and \(y\) and $z=2$ cost \$5.`, "So x equals 5 and y and z equals 2 cost 5 dollars."},
		{"zh", "这是**重要**的。请看https://a.cn/b。好", "这是重要的。¦请看a.cn。¦好"},
	})
}

func TestTags(t *testing.T) {
	checkSplits(t, []splitCase{
		{"en", "<think>Hmm. A < B.\n</think>\nHello.", "Hello."},
		{"en", "One.<THINKING>x</thinking>Two.", "One.¦Two."},
		{"en", "Hello. <think>never closed. Ever.", "Hello."},
		{"en", "Hello. <thin", "Hello."},
		{"en", "</think>Hello<|im_end|>", "Hello"},
		{"en", `A <b>bold</b>, <a href="x.y">link</a><br/>Tom &amp; Jo<!-- no. -->`, "A bold, link¦Tom & Jo"},
		{"en", "3 < 5 and a<b and c>d", "3 is less than 5 and a is less than b and c is greater than d"},
		{"en", "It was [interrupted] a dog. [Interrupted", "It was a dog."},
	})
}

func TestCharacters(t *testing.T) {
	checkSplits(t, []splitCase{
		{"en", "Hi 👋🏽! We 👨‍👩‍👧 love🇫🇷it ❤️. 😀", "Hi!¦We love it."},
		{"en", "Great!😀 Press 1️⃣ or #️⃣ or *️⃣ now‼️", "Great!¦Press 1 or or now!"},
		{"zh", "你好😀世界。", "你好世界。"},
		{"en", "a\x00b\x1b\x1f \u202ec\u200b\ufeffd\te\u00a0f", "ab cd e f"},
		{"en", "ba\xffd \xe2\x82 end\xf0\x9f", "bad end"},
		{"fr", "Cafe\u0301 déjà vu.", "Café déjà vu."},
		{"fa", "می\u200cروم", "می\u200cروم"},
	})
}

func TestNAOqiMarkup(t *testing.T) {
	checkSplits(t, []splitCase{
		{"en", "Hi ^call(ALMotion.rest()) there.", "Hi there."},
		{"en", "^start(animations/Stand/Hey_1)Hello^wait(animations/Stand/Hey_1)!", "Hello!"},
		{"en", "A ＾pCall (X.y(\"z. W\")) b ^run(never closed\nNext", "A b¦Next"},
		{"en", "Go $event=1 on $Robot/Mood=very_happy. Next.", "Go on.¦Next."},
		{"en", `One \pau=500\ two\rst\\vol=50\three \\rspd=80\\ four \pau=9 five \audio="a b.wav"\ six`, "One two three four five six"},
		{"en", "It is $5, US$6 or 7$, and 2^3 ^_^", "It is 5 dollars, 6 dollars or 7 dollars, and 2 to the power of 3"},
	})
}

func TestLongSentences(t *testing.T) {
	clause := strings.Repeat("word ", 23) + "end,"
	checkSplits(t, []splitCase{
		{"en", clause + " " + clause + " done.", clause + "¦" + clause + " done."},
		{"en", strings.Repeat("seven77 ", 26), strings.Repeat("seven77 ", 24) + "seven77¦seven77"},
		{"th", strings.Repeat("สวัสดีครับ", 15) + " " + strings.Repeat("ยินดีครับ", 8), strings.Repeat("สวัสดีครับ", 15) + "¦" + strings.Repeat("ยินดีครับ", 8)},
		{"th", strings.Repeat("โรงงาน", 36), strings.Repeat("โรงงาน", 33) + "¦" + strings.Repeat("โรงงาน", 3)},
		{"en", strings.Repeat("x", 201), strings.Repeat("x", 200) + "¦x"},
		{"zh", strings.Repeat("好", 150) + "，" + strings.Repeat("是", 60), strings.Repeat("好", 150) + "，¦" + strings.Repeat("是", 60)},
	})
}

func TestAnOperatorsWordsHaveNoMarkup(t *testing.T) {
	for in, want := range map[string]string{
		"Use the <b> tag":                      "Use the <b> tag",
		"The <style> tag is next. Then we go.": "The <style> tag is next.¦Then we go.",
		"(smiles) Type *, {name} or </think>.": "(smiles) Type *, {name} or </think>.",
		"1. I ___ a cat.\n2. Is 6 ✖️ 2 = $12?": "1. I blank a cat.¦2. Is 6 times 2 equals 12 dollars?",
		`Hi ^call(A.b()) \pau=5\`:              "Hi",
	} {
		if got := strings.Join(Sentences(language(t, "en"), in, 1200), "¦"); got != want {
			t.Errorf("%q: got %q", in, got)
		}
	}
}

func TestReplyBound(t *testing.T) {
	for _, c := range []struct {
		code     string
		maxChars int
		in, want string
		full     bool
	}{
		{"en", 20, "One two. Three. ", "One two.¦Three.", false},
		{"en", 15, "One two. Three. ", "One two.¦Three.", true},
		{"en", 20, "One two. Three four five six", "One two.", true},
		{"en", 12, "One two three four", "One two", true},
		{"en", 3, "Wonderful", "Won", true},
		{"en", 0, "Hello. ", "", true},
		{"zh", 6, "你好。再见。好", "你好。¦再见。", true},
		{"en", 20, "Hi.\n" + strings.Repeat("=", 50) + "\nYes. ", "Hi.¦Yes.", false},
		{"en", 100, "Hi.<think>" + strings.Repeat("hmm ", 10_000), "Hi.", true},
	} {
		s := NewSplitter(language(t, c.code), c.maxChars)
		if got := strings.Join(s.Push(c.in), "¦"); got != c.want || s.Full() != c.full {
			t.Errorf("%d of %.40q: got %q, full %v; want %q, %v", c.maxChars, c.in, got, s.Full(), c.want, c.full)
		}
		if more := slices.Concat(s.Push("More. "), s.Stalled(), s.End()); c.full && more != nil {
			t.Errorf("%d of %.40q: a full splitter gave %q", c.maxChars, c.in, more)
		}
	}
}

func TestReleasesAsSoonAsCertain(t *testing.T) {
	for _, c := range []splitCase{
		{"en", "Hello. ", "Hello."},
		{"en", "Hello! ", "Hello!"},
		{"en", "A heading\n", "A heading"},
		{"en", "It was 1980. ", "It was 1980."},
		{"en", `"Go." T`, `"Go."`},
		{"zh", "你好。我", "你好。"},
		{"en", "Hello.", ""},
		{"en", `"Go!" `, ""},
	} {
		if got := strings.Join(wholeSentences(language(t, c.code), 1200).Push(c.in), "¦"); got != c.want {
			t.Errorf("%q: got %q, want %q", c.in, got, c.want)
		}
	}
}

func TestStalled(t *testing.T) {
	for _, c := range []struct{ code, before, released, after, rest string }{
		{"en", "Hello.", "Hello.", " Next.", "Next."},
		{"en", "**No.**", "No.", " Next.", "Next."},
		{"en", "Really?", "Really?", "! Yes.", "Yes."},
		{"en", `He said "Go.`, `He said "Go.`, `" "Why?"`, `"Why?"`},
		{"en", `"Go!" `, `"Go!"`, `"Why?"`, `"Why?"`},
		{"en", "It was 1980.", "It was 1980.", "", ""},
		{"en", "It is 12! ", "It is 12!", "Yes.", "Yes."},
		{"en", "Is it $5?", "Is it 5 dollars?", " Yes.", "Yes."},
		{"en", "Let me see. <think>hm", "", "</think>Yes.", "Yes."},
		{"fr", "Bonjour !", "Bonjour !", " Ça va ?", "Ça va ?"},
		{"zh", "你好。", "你好。", "再见。", "再见。"},
		{"en", "Ask Dr.", "", " Who.", "Ask Dr. Who."},
		{"en", "Ask J.", "", " Smith.", "Ask J. Smith."},
		{"en", "It is 3.", "", "14.", "It is 3.14."},
		{"en", "It is $1200.", "", "50.", "It is 1200 dollars and 50 cents."},
		{"en", "Half a sen", "", "tence.", "Half a sentence."},
		{"en", "", "", "Hi.", "Hi."},
	} {
		s := wholeSentences(language(t, c.code), 1200)
		s.Push(c.before)
		released := strings.Join(s.Stalled(), "¦")
		rest := strings.Join(append(s.Push(c.after), s.End()...), "¦")
		if released != c.released || rest != c.rest {
			t.Errorf("%q, then %q: got %q and %q, want %q and %q", c.before, c.after, released, rest, c.released, c.rest)
		}
	}
}

// Whatever stays undecided is read again for each byte, so bounding it keeps the time linear.
func TestHoldsLittle(t *testing.T) {
	for _, unit := range []string{"a", ".", "*", " ", "a. ", "<a b=", "[1", "^", `\`, "$a", "\u0301", "A. ", "。", `."`, "1", "http://"} {
		s := NewSplitter(language(t, "de"), 1<<20)
		for _, chunk := range eachByte("Go " + strings.Repeat(unit, 1500/len(unit))) {
			s.Push(chunk)
			if held := len(s.stripper.pending) + len(s.cutter.held); held > 2*maxLookahead+maxSentence {
				t.Fatalf("repeating %q: %d characters held", unit, held)
			}
		}
	}
}
