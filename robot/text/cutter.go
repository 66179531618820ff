package text

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	// maxSentence is the most characters that every voice accepts in one call.
	maxSentence = 200
	// minClause keeps a long sentence from being cut after its first few words.
	minClause = 40
	// leadingVowels open a syllable in Thai and Lao.
	leadingVowels = "เแโใไເແໂໃໄ"
	clauseMarks   = ",;:—–،؛、，；："
)

// cutter is the splitter's last stage: clean text in, bounded sentences out.
type cutter struct {
	rules   *wording
	mixture *mixture // nil if there is one language
	room    int      // characters left for the reply
	spoke   bool
	// leastFirst, unless it is zero, lets a first line of that weight end before its sentence is certain to.
	leastFirst int

	held    []rune
	scanned int        // no sentence ends within held[:scanned]
	open    openQuotes // as at the start of held
	spaced  bool       // a space came since the last held character
	gapped  bool
	early   bool // the last sentence went out in a pause, so its closing marks may yet come
	ready   []string
}

func (c *cutter) push(runes []rune) {
	for _, r := range runes {
		if c.room <= 0 {
			return
		}
		c.write(r)
		c.scan(false)
	}
}

// write appends r to the held text, and settles the spacing round whatever was removed.
func (c *cutter) write(r rune) {
	c.early = c.early && (isStop(r) || isCloser(r) || r == gap)
	if c.early {
		c.open = c.open.after([]rune{r})
		return
	}
	if len(c.held) == 0 {
		c.gapped = false
		if !isEdge(r) {
			c.held = append(c.held, r)
		}
		return
	}
	last := c.held[len(c.held)-1]
	switch {
	case r == gap:
		c.gapped = true
		return
	case r == ' ' && (c.gapped || last == ' '):
		c.spaced = true
		return
	case c.gapped && attachesLeft(r):
		if last == ' ' {
			c.held = c.held[:len(c.held)-1]
			c.scanned = min(c.scanned, len(c.held))
		}
	case c.gapped && last != ' ' && (c.spaced || needsSpace(last, r)):
		c.held = append(c.held, ' ')
	}
	c.held = append(c.held, r)
	c.gapped, c.spaced = false, false
}

func attachesLeft(r rune) bool {
	return isStop(r) || strings.ContainsRune(",;:、，；：”", r) || unicode.Is(unicode.Pe, r)
}

func needsSpace(before, after rune) bool {
	tight := func(r rune) bool { return isUnspaced(r) || isWidePunctuation(r) || strings.ContainsRune(quotes, r) }
	return !tight(before) && !tight(after) && !unicode.Is(unicode.Ps, before)
}

// scan releases every sentence that is certain. With ended, that is all of them.
func (c *cutter) scan(ended bool) {
	for c.room > 0 && c.scanned < len(c.held) {
		a := lookahead{runes: c.held[c.scanned:], ended: ended}
		endsFirst := c.leastFirst > 0 && !c.spoke && c.rules.endsFirstLine(c.held[:c.scanned], &a, c.leastFirst)
		switch r := c.held[c.scanned]; {
		case r == '\n':
			c.release(c.scanned)
		case c.scanned >= min(maxSentence, c.room) && r != ' ':
			c.overflow()
		case a.needsMore:
			return
		case endsFirst:
			c.release(c.scanned + 1)
		case isStop(r):
			before := c.held[:c.scanned]
			n, ends := c.wordingOf(before).sentenceEnd(before, c.open.after(before), &a)
			if a.needsMore {
				return
			}
			c.scanned += n
			if ends && slices.ContainsFunc(before, isWordRune) {
				c.release(c.scanned)
			}
		default:
			c.scanned++
		}
	}
	if ended {
		c.release(len(c.held))
	}
}

// overflow deals with held text that has outgrown a sentence, or the room that is left.
func (c *cutter) overflow() {
	switch {
	case !slices.ContainsFunc(c.held[:c.scanned+1], isWordRune):
		c.release(c.scanned)
	case c.room > maxSentence:
		c.release(clauseCut(c.held, maxSentence))
	default:
		c.release(c.scanned + 1)
	}
}

// releaseIfEnded releases the held text without waiting to see what follows, if it plainly ends.
func (c *cutter) releaseIfEnded() {
	if c.rules.plainlyEnds(c.held) {
		early := c.held[len(c.held)-1] != ' ' && !c.spaced
		c.scan(true)
		c.early = early
	}
}

// release takes the first n held characters as a sentence.
func (c *cutter) release(n int) {
	// Wording and normalising can lengthen text, so the bounds are checked after them.
	var rest []rune
	if sentence := string(c.held[:n]); hasWord(sentence) {
		rest = []rune(norm.NFC.String(c.wordingOf(c.held[:n]).inWords(sentence)))
	}
	c.open = c.open.after(c.held[:n])
	for n < len(c.held) && isEdge(c.held[n]) {
		n++
	}
	c.held, c.scanned = c.held[n:], 0
	for len(rest) > 0 && c.room > 0 {
		cut := clauseCut(rest, maxSentence)
		c.emit(tidy(string(rest[:cut])))
		rest = rest[cut:]
	}
}

// emit gives a sentence out, and counts it against the reply's length. One that does not fit ends the reply. Part of it is
// spoken only if it is the first.
func (c *cutter) emit(sentence string) {
	if !hasWord(sentence) {
		return
	}
	runes := []rune(sentence)
	if len(runes) > c.room {
		if part := tidy(string(runes[:wordCut(runes, c.room)])); !c.spoke && hasWord(part) {
			c.ready = append(c.ready, part)
		}
		c.room = 0
		return
	}
	c.ready, c.spoke = append(c.ready, sentence), true
	c.room -= len(runes) + len(c.rules.separator())
}

// tidy trims the spaces and marks left over from the sentence before, or from removed markup.
func tidy(sentence string) string {
	sentence = strings.TrimLeftFunc(sentence, func(r rune) bool { return r == ' ' || r != '.' && r != '…' && attachesLeft(r) })
	return strings.TrimRight(strings.TrimPrefix(sentence, ". "), " ")
}

// clauseCut returns where to cut text so that at most limit characters come first.
func clauseCut(text []rune, limit int) int {
	if len(text) <= limit {
		return len(text)
	}
	for i := limit; i >= minClause; i-- {
		if strings.ContainsRune(clauseMarks, text[i-1]) && breaksWord(text[i-1], text[i]) {
			return i
		}
	}
	return wordCut(text, limit)
}

// wordCut is like clauseCut for text that is over the limit, but takes the last break between words.
func wordCut(text []rune, limit int) int {
	// Thai and its neighbours part clauses with spaces, and nothing shows where their words end.
	if unicode.In(text[limit], unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar) {
		for _, isBreak := range []func(rune) bool{isBlank, oneOf(leadingVowels)} {
			for i := limit; i > 0; i-- {
				if isBreak(text[i]) {
					return i
				}
			}
		}
	}
	for i := limit; i > 0; i-- {
		if breaksWord(text[i-1], text[i]) {
			return i
		}
	}
	return limit
}
