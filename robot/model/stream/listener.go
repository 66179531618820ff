package stream

import (
	"context"
	"errors"
	"sync"
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/host/wait"
	"natter/robot/model"
)

const (
	// A Finalize is given up after patience. If the final words already reach the end of the speech, a server may not
	// answer it, and so it is given only grace.
	patience, grace = time.Second, 250 * time.Millisecond
	// After mostLosses utterances in a row have had to be uploaded, so are the rest of the conversation's.
	mostLosses = 3
)

var errSilent = errors.New("the final words did not come in time")

// Socket is a connection to a transcriber. Close ends any call that is under way.
type Socket interface {
	Read() ([]byte, error)
	Write(text []byte) error
	WriteBinary(sound []byte) error
	Close()
}

// Config is what a Listener is made from.
type Config struct {
	Protocol Protocol
	Dial     func(context.Context) (Socket, error)
	Upload   func(ctx context.Context, speech []int16) (model.Transcript, error)
	// Charge is told how much of each utterance was streamed, and Lost why one could not be.
	Charge func(time.Duration)
	Lost   func(error)
}

// Listener is a model.Listener, for one conversation. Each utterance has a socket of its own, which is opened
// ahead of it. So words that come late cannot join the next.
type Listener struct {
	config Config
	stop   func()

	// mutex also guards the utterances.
	mutex wait.Monitor
	// current is being spoken, and waiting has yet to be given a socket.
	current, waiting *utterance
	losses           int
}

// Listen opens the first socket, and does not block.
func Listen(config Config) *Listener {
	l := &Listener{config: config}
	l.stop = wait.InBackground(l.run)
	return l
}

// Close drops the socket.
func (l *Listener) Close() { l.stop() }

// Overhear begins an utterance, or ends it.
func (l *Listener) Overhear(tape *pcm.Tape) {
	l.mutex.Update(func() {
		if l.current != nil {
			l.current.over = true
		}
		l.current = nil
		// If an earlier utterance still needs the next socket, this one is uploaded.
		if tape != nil && l.losses < mostLosses && (l.waiting == nil || l.waiting.done()) {
			l.current = &utterance{tape: tape}
			l.waiting = l.current
		}
	})
}

// Finish asks for the final words at once. The function that it returns must be called.
func (l *Listener) Finish(speech []int16) model.Finisher {
	u := l.current
	if u == nil {
		return func(ctx context.Context, _ func(model.Transcript)) (model.Transcript, error) {
			return l.config.Upload(ctx, speech)
		}
	}
	if length, _ := u.tape.Length(); length < len(speech) {
		u.tape.Add(speech[length:])
	}
	l.mutex.Lock()
	interim, covers := u.guess()
	l.mutex.Unlock()
	finalWords, torn := l.finalize(u, len(speech))
	return func(ctx context.Context, guess func(model.Transcript)) (model.Transcript, error) {
		if covers {
			guess(interim)
		}
		if !torn {
			if words, heard := finalWords(ctx); heard || ctx.Err() != nil {
				return words, ctx.Err()
			}
			return l.config.Upload(ctx, speech)
		}
		// Most tears do no harm, so the stream's words are a good guess until the upload's come.
		var guessing sync.WaitGroup
		defer guessing.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		guessing.Go(func() {
			if words, heard := finalWords(ctx); heard {
				guess(words)
			}
		})
		return l.config.Upload(ctx, speech)
	}
}

// finalize asks for the words of so many samples, and returns what waits for them.
func (l *Listener) finalize(u *utterance, samples int) (_ func(context.Context) (_ model.Transcript, heard bool), torn bool) {
	asked, spoken := time.Now(), u.tape.Spoken()
	l.mutex.Update(func() {
		u.followPause()
		u.ask(samples)
		torn = u.torn
	})
	return func(ctx context.Context) (words model.Transcript, heard bool) {
		var late bool
		err := l.mutex.Await(ctx, func(now time.Time) (bool, time.Time) {
			limit, covered := patience, spoken > 0 && u.finalTo >= spoken
			if covered {
				limit = grace
			}
			late = !now.Before(asked.Add(limit))
			heard = u.finalTo >= samples-rounding || late && covered
			return heard || late || u.lost, asked.Add(limit)
		})
		if err == nil && late && !heard {
			l.lose(u, errSilent)
		}
		l.mutex.Update(func() {
			u.awaited--
			if heard {
				words, l.losses = Join(u.finals...), 0
				words.Streamed = true
			}
		})
		return words, heard
	}, torn
}

// lose leaves an utterance to be uploaded, unless it is no longer wanted.
func (l *Listener) lose(u *utterance, cause error) {
	var first bool
	l.mutex.Update(func() {
		if !u.done() {
			u.lost = true
			l.losses++
			first = l.losses == 1
		}
	})
	if first {
		l.config.Lost(cause)
	}
}
