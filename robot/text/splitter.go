package text

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// The raw stream is bounded too, since markup and think spans use up none of the spoken length.
const (
	rawAllowance    = 32 << 10 // bytes; room for a long think span
	rawBytesPerChar = 8
)

// Splitter turns a model's raw stream into clean sentences, the same however the stream is cut. No
// sentence is wordless or longer than 200 characters. One Splitter serves one reply.
type Splitter struct {
	reasoning ReasoningFilter
	retracted bool
	maxChars  int
	decoder   decoder
	stripper  stripper
	// signs words the latest money or LaTeX.
	signs   *wording
	cutter  cutter
	rawRoom int64
}

// NewSplitter returns a Splitter whose sentences, once joined, hold at most maxChars characters. The
// first may be only a clause.
func NewSplitter(l Language, maxChars int) *Splitter {
	own := l.wording()
	return &Splitter{
		maxChars: maxChars,
		signs:    own,
		cutter:   cutter{rules: own, room: maxChars, leastFirst: minFirstLine},
		rawRoom:  rawAllowance + rawBytesPerChar*int64(min(maxChars, 1<<30)),
	}
}

// Sentences splits plain words that are already whole, such as an operator's. Only NAOqi's commands are
// taken for markup.
func Sentences(l Language, whole string, maxChars int) []string {
	c := cutter{rules: l.wording(), room: maxChars}
	s := stripper{state: markupState{plain: true}}
	c.push(s.push(new(decoder).push(whole), true, c.rules))
	c.scan(true)
	return c.ready
}

// Worded returns plain text on one line, with its maths and money put into words as Sentences does.
func (l Language) Worded(whole string) string { return l.Join(Sentences(l, whole, math.MaxInt32)) }

// Push takes the next piece of the stream and returns the sentences that are now certain.
func (s *Splitter) Push(chunk string) []string {
	s.retracted = false
	if s.Full() {
		return nil
	}
	chunk = chunk[:min(int64(len(chunk)), s.rawRoom)]
	s.rawRoom -= int64(len(chunk))
	chunk, s.retracted = s.reasoning.Add(chunk)
	if s.retracted {
		s.decoder, s.stripper = decoder{}, stripper{}
		s.cutter = cutter{rules: s.cutter.rules, mixture: s.cutter.mixture, room: s.maxChars, leastFirst: s.cutter.leastFirst}
	}
	s.feed(s.decoder.push(chunk), false)
	if s.rawRoom == 0 {
		s.cutter.releaseIfEnded()
	}
	return s.take()
}

// Retracted reports whether the last Push showed that all the sentences before it were the model's reasoning.
func (s *Splitter) Retracted() bool { return s.retracted }

// Waits reports whether the reply began with WaitMark, after any reasoning.
func (s *Splitter) Waits() bool { return s.decoder.waits }

// Likely returns the next sentence if it plainly ends, though what follows may yet show that it does not: "example." can
// go on as "example.com". It changes nothing.
func (s *Splitter) Likely() []string {
	trial := s.cutter
	trial.held = slices.Clone(trial.held)
	trial.releaseIfEnded()
	return trial.ready
}

// Stalled is for when the stream has paused. It returns the held sentence if that plainly ends, which
// "Dr." and "3." do not. The stream may go on afterwards.
func (s *Splitter) Stalled() []string {
	if s.Full() {
		return nil
	}
	// These were held in case they began an image, a factorial or a formula.
	if held := strings.TrimLeft(string(s.stripper.pending), "$,."+digits); held == "!" || held == "! " || held == "?" {
		s.feed(nil, true)
	}
	s.cutter.releaseIfEnded()
	return s.take()
}

// End is for when the stream is complete. It returns the rest.
func (s *Splitter) End() []string {
	if s.Full() {
		return nil
	}
	s.feed(s.decoder.push(s.reasoning.End()), true)
	s.cutter.scan(true)
	return s.take()
}

// Full reports whether the spoken length or the raw input has reached its bound. Nothing more will
// be returned, so the caller should cancel the stream.
func (s *Splitter) Full() bool { return s.cutter.room <= 0 || s.rawRoom <= 0 }

// feed has to word money and LaTeX before their sentence is whole, so the words before them choose the language.
func (s *Splitter) feed(runes []rune, ended bool) {
	from := 0
	for at, r := range runes {
		if s.cutter.mixture != nil && (r == '$' || r == '\\') {
			s.cutter.push(s.stripper.push(runes[from:at], false, s.signs))
			s.signs, from = s.cutter.wordingOf(s.cutter.held), at
		}
	}
	s.cutter.push(s.stripper.push(runes[from:], ended, s.signs))
}

func (s *Splitter) take() []string {
	sentences := s.cutter.ready
	s.cutter.ready = nil
	return sentences
}

// Unfinished counts the letters and digits of the sentence under way. Markup and thoughts never add to it.
func (s *Splitter) Unfinished() (count int) {
	for _, r := range s.cutter.held {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			count++
		}
	}
	return count
}
