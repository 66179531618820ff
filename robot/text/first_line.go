package text

import (
	"strings"
	"unicode"
)

// A person waits for a reply's first line, so that may end at a comma, without waiting for the rest of its sentence.

const (
	// minFirstLine takes about a second to say, in which the rest can arrive. A lone "Well," would be
	// followed by a gap, but shortFirstLine is enough for "Of course,".
	minFirstLine, shortFirstLine = 3 * wholeWord, 2 * wholeWord
	// After an ordinary word these marks always make a pause, so there is no need to see what follows them.
	plainCommas, plainStops = ",،", "!?" + firmStops
)

// EndsInClause reports whether a line stops in the middle of its sentence.
func EndsInClause(line string) bool { return strings.ContainsRune(clauseMarks, finalRune(line)) }

// AllowShortFirstLine lets a clause of two words be the first line. Call it before Push.
func (s *Splitter) AllowShortFirstLine() { s.cutter.leastFirst = shortFirstLine }

// endsFirstLine reports whether the first line may end at the character at the start of a. before is the text so far.
func (r *rules) endsFirstLine(before []rune, a *lookahead, least int) bool {
	mark := a.at(0)
	if len(before) == 0 || !strings.ContainsRune(clauseMarks+plainStops, mark) || mayBeEnclosed(before) {
		return false
	}
	if isStop(mark) {
		return endsInPlainWord(before)
	}
	// In a spaced language Join would add a space after a wide mark such as "，", and so change the history.
	if weight(words(string(before))...) < least || isWidePunctuation(mark) && !r.unspaced {
		return false
	}
	if (isWidePunctuation(mark) || strings.ContainsRune(plainCommas, mark)) && endsInPlainWord(before) {
		return true
	}
	// "1,200", "10:30", "3 – 5" and "May 3, 1980" are each said as one.
	afterNumber := unicode.IsNumber(lastNonSpace(before))
	if isWidePunctuation(mark) {
		return !afterNumber || !unicode.IsNumber(a.at(1))
	}
	return !r.unspaced && a.at(1) == ' ' && (!afterNumber || !unicode.IsNumber(a.at(2)))
}

// mayBeEnclosed reports whether a closing quote or bracket could come next, and be left behind.
func mayBeEnclosed(text []rune) bool {
	for i, c := range text {
		apostrophe := (c == '\'' || c == '’') && i > 0 && isWordRune(text[i-1])
		if unicode.Is(unicode.Ps, c) || strings.ContainsRune(quotes, c) && !apostrophe {
			return true
		}
	}
	return false
}

func endsInPlainWord(text []rune) bool {
	last := text[len(text)-1]
	line := string(text)
	word := line[strings.LastIndexByte(line, ' ')+1:]
	return isUnspaced(last) || (unicode.IsLetter(last) || unicode.IsMark(last)) && !strings.ContainsAny(word, "./=@")
}

func lastNonSpace(text []rune) rune { return finalRune(strings.TrimRight(string(text), " ")) }
