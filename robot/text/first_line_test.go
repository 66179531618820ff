package text

import (
	"strings"
	"testing"
)

func TestAShortFirstLineNeedsTwoWords(t *testing.T) {
	short := func(l Language, maxChars int) *Splitter {
		s := NewSplitter(l, maxChars)
		s.AllowShortFirstLine()
		return s
	}
	checkSplitsWith(t, short, []splitCase{
		{"en", "Of course, I can. Of course, I do.", "Of course,¦I can.¦Of course, I do."},
		{"en", "Well, I can.", "Well, I can."},
		{"en", "About 1,200 came.", "About 1,200 came."},
	})
}

func TestTheFirstLineMayBeAClause(t *testing.T) {
	checkSplitsWith(t, NewSplitter, []splitCase{
		{"en", "Paris is the capital, and it is big, too. It is old, as well.", "Paris is the capital,¦and it is big, too.¦It is old, as well."},
		{"en", "Well, it's a robot; so am I.", "Well, it's a robot;¦so am I."},
		{"en", "Of course, I can.", "Of course, I can."},
		{"en", "Yes. It is a robot, as I am.", "Yes.¦It is a robot, as I am."},
		{"en", "There are **two kinds:** big and small.", "There are two kinds:¦big and small."},
		{"en", "It is about 1,200 km, or so.", "It is about 1,200 km,¦or so."},
		{"en", "We open at 10:30, every day.", "We open at 10:30,¦every day."},
		{"en", "It was on May 3, 1980 and took 3 – 5 days.", "It was on May 3, 1980 and took 3 – 5 days."},
		{"en", `He told me "go on," and left (at last, I think).`, `He told me "go on," and left (at last, I think).`},
		{"en", "He told me 'go on,' and left.", "He told me 'go on,' and left."},
		{"en", "It is a robot—like me – and small.", "It is a robot—like me –¦and small."},
		{"en", "Try example.com/a?b=c,d or Node.js today.", "Try example.com/a?b=c,d or Node.js today."},
		{"en", "Really?! Yes.", "Really?¦Yes."},
		{"en", `"Stop!" she said.`, `"Stop!" she said.`},
		{"en", "That is all of it,", "That is all of it,"},
		{"fr", "Il y en a deux : 3,5 et 4.", "Il y en a deux :¦3,5 et 4."},
		{"de", "Das kostet etwa 3,50 Euro, glaube ich.", "Das kostet etwa 3,50 Euro,¦glaube ich."},
		{"es", "¡Claro que sí, amigo!", "¡Claro que sí,¦amigo!"},
		{"zh", "好的，巴黎是法国的首都，也很大。", "好的，巴黎是法国的首都，¦也很大。"},
		{"zh", "这座城市大约有1，200，也许更多。", "这座城市大约有1，200，¦也许更多。"},
		{"zh", "你好！“再见。”", "你好！¦“再见。”"},
		{"ja", "はい、フランスの首都はパリで、大きいです。", "はい、フランスの首都はパリで、¦大きいです。"},
		{"ar", "باريس هي العاصمة، وهي كبيرة.", "باريس هي العاصمة،¦وهي كبيرة."},
	})
}

func TestTheFirstLineWaitsOnlyWhereItMust(t *testing.T) {
	for _, c := range []splitCase{
		{"en", "I am a robot,", "I am a robot,"},
		{"en", "Hello!", "Hello!"},
		{"en", "How are you?", "How are you?"},
		{"zh", "你好。", "你好。"},
		{"en", "It is about 1,", ""},
		{"en", "Go to example.", ""},
		{"en", `He said "Go!`, ""},
	} {
		if got := strings.Join(NewSplitter(language(t, c.code), 1200).Push(c.in), "¦"); got != c.want {
			t.Errorf("%q: got %q, want %q", c.in, got, c.want)
		}
	}
}

func TestAWholeTextIsNotCutAtAClause(t *testing.T) {
	if got := Sentences(language(t, "en"), "I am a robot, as you see.", 1200); len(got) != 1 {
		t.Errorf("got %q", got)
	}
}

func TestALikelyLineChangesNothing(t *testing.T) {
	s := NewSplitter(language(t, "en"), 1200)
	var likely []string
	for _, chunk := range eachByte("Dr. Li has 3.5 at example.com now.") {
		likely = append(append(likely, s.Push(chunk)...), s.Likely()...)
	}
	const want = "Dr. Li has 3.5 at example.¦Dr. Li has 3.5 at example.com now.¦Dr. Li has 3.5 at example.com now."
	if got := strings.Join(append(likely, s.End()...), "¦"); got != want {
		t.Errorf("got %q", got)
	}
}

func TestTheWaitMarkCountsOnlyBeforeTheFirstWord(t *testing.T) {
	for stream, waits := range map[string]bool{
		"◇Go on.": true, "\n**◇** Go on.": true, "[◇] Go on.": true, "◇\ufe0f\n\nGo on.": true, "<think>Hm.</think> ◇ Go on.": true,
		"Hm</think>◇ Go on.": true, "Go ◇ on.": false, "Go on. ◇": false, "<think>◇</think>Go on.": false, "◇ Hm</think>Go on.": false,
	} {
		for _, chunks := range [][]string{{stream}, eachByte(stream)} {
			s := NewSplitter(language(t, "en"), 1200)
			if got := strings.Join(splitWith(s, chunks...), "¦"); got != "Go on." || s.Waits() != waits {
				t.Errorf("%q gave %q, and waits is %v", chunks, got, s.Waits())
			}
		}
	}
}
