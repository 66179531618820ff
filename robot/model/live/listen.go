package live

import (
	"context"

	"natter/robot/audio/pcm"
	"natter/robot/model"
	"natter/robot/model/retry"
)

// listening is the transcription of one utterance. Each waits for the one before it.
type listening struct {
	tape *pcm.Tape
	// dog starts at the tape's end.
	dog *retry.Watchdog
	// done is closed once transcript and err are set.
	done       chan struct{}
	cancel     context.CancelFunc
	transcript model.Transcript
	err        error

	// These are under the session's lock. link has heard it, and knows it by the number.
	link      *link
	number    int
	retracted bool
}

func (u *listening) over() bool {
	if u == nil {
		return true
	}
	select {
	case <-u.done:
		return true
	default:
		return false
	}
}

func (s *session) Overhear(tape *pcm.Tape) {
	if s.overheard != nil {
		s.overheard.cancel()
	}
	s.overheard = nil
	if tape != nil {
		s.overheard = s.listen(tape)
	}
}

func (s *session) Finish([]int16) model.Finisher {
	u := s.overheard
	s.overheard = nil
	return s.finish(u)
}

func (s *session) Transcribe(ctx context.Context, speech []int16) (model.Transcript, error) {
	return s.finish(s.listen(pcm.NewTape(speech)))(ctx, nil)
}

func (s *session) finish(u *listening) model.Finisher {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.finished = u
	u.tape.End()
	u.dog.Start()
	return func(ctx context.Context, _ func(model.Transcript)) (model.Transcript, error) {
		select {
		case <-u.done:
			return u.transcript, u.err
		case <-ctx.Done():
			u.cancel()
			return model.Transcript{}, ctx.Err()
		}
	}
}

func (s *session) listen(tape *pcm.Tape) *listening {
	ctx, cancel := context.WithCancel(s.life)
	u := &listening{tape: tape, dog: retry.NewWatchdog(ctx, s.timeout), done: make(chan struct{}), cancel: cancel}
	s.mutex.Lock()
	before := s.last
	s.last, s.finished = u, nil
	s.mutex.Unlock()
	s.running.Go(func() {
		defer close(u.done)
		defer cancel()
		if before != nil {
			<-before.done
		}
		u.err = s.call(&s.transcribing, u.dog, func() error { return s.transcribe(u) })
	})
	return u
}

func (s *session) transcribe(u *listening) error {
	s.mutex.Lock()
	l := s.connect(s.context, true)
	s.mutex.Unlock()
	return s.use(u.dog, l, func() (err error) {
		u.transcript, err = l.conn.Transcribe(u.dog, u.tape)
		if err == nil {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			u.link, u.number = l, l.hear(u.transcript.Text)
			if u.retracted {
				l.ignore(u.number)
			}
		}
		return err
	})
}
