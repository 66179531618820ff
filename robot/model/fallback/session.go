package fallback

import (
	"context"
	"sync"

	"natter/robot/audio/pcm"
	"natter/robot/model"
)

// session is a model.Follower. Its lock also keeps the calls of a member's Follower apart.
type session struct {
	*List
	options model.Options
	closing sync.WaitGroup

	mutex   sync.Mutex
	current *memberSession
	// context is what Follow last gave, if anything.
	context *model.Prompt
	// overhearing has been given the utterance under way, and caller gave the last tool calls.
	overhearing, caller *memberSession
}

// memberSession is one member's session. It is closed once the next member has taken over and its own calls have ended.
type memberSession struct {
	at       int
	session  model.Session
	listener model.Listener
	follower model.Follower
	calls    sync.WaitGroup
}

// Open begins a conversation with the first member.
func (l *List) Open(options model.Options) model.Session {
	s := &session{List: l, options: options}
	s.begin(0)
	return s
}

func (s *session) begin(at int) {
	options := s.options
	// Each vendor has its own names for voices, so a fallback keeps the one in its settings.
	if at > 0 {
		options.Voice = ""
	}
	s.current = &memberSession{at: at, session: s.members[at].Provider.Open(options)}
	s.speaker.Store(int32(at))
	s.current.listener, _ = s.current.session.(model.Listener)
	s.current.follower, _ = s.current.session.(model.Follower)
	if s.current.follower != nil && s.context != nil {
		s.current.follower.Follow(*s.context)
	}
}

func (s *session) retire() {
	old := s.current
	s.stopOverhearing()
	s.closing.Go(func() {
		old.calls.Wait()
		old.session.Close()
	})
}

func (s *session) Close() {
	s.mutex.Lock()
	s.retire()
	s.mutex.Unlock()
	s.closing.Wait()
}

// acquire returns the session for a call. If that is still the one that failed, the next member takes over.
func (s *session) acquire(failed *memberSession, cause error) *memberSession {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.current == failed {
		next := (failed.at + 1) % len(s.members)
		s.takeover(s.members[failed.at].Name, s.members[next].Name, cause)
		s.retire()
		s.begin(next)
	}
	s.current.calls.Add(1)
	return s.current
}

func (s *session) try(ctx context.Context, call func(*memberSession) (delivered bool, err error)) (failure error) {
	var on *memberSession
	var err error
	for range s.members {
		on = s.acquire(on, err)
		var delivered bool
		delivered, err = call(on)
		on.calls.Done()
		if err == nil || delivered || ctx.Err() != nil {
			return err
		}
		failure = faultToReport(failure, err)
	}
	return failure
}

func (s *session) Follow(prompt model.Prompt) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.context = &prompt
	if s.current.follower != nil {
		s.current.follower.Follow(prompt)
	}
}

func (s *session) CanRetract() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.current.follower == nil || s.current.follower.CanRetract()
}

func (s *session) Retract() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.current.follower != nil {
		s.current.follower.Retract()
	}
}

func (s *session) Overhear(tape *pcm.Tape) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.stopOverhearing()
	if tape != nil && s.current.listener != nil {
		s.overhearing = s.current
		s.current.listener.Overhear(tape)
	}
}

func (s *session) stopOverhearing() {
	if s.overhearing != nil {
		s.overhearing.listener.Overhear(nil)
		s.overhearing = nil
	}
}

func (s *session) Finish(speech []int16) model.Finisher {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	overhearing := s.overhearing
	var finish model.Finisher
	if overhearing != nil {
		finish = overhearing.listener.Finish(speech)
	}
	return func(ctx context.Context, guess func(model.Transcript)) (model.Transcript, error) {
		return s.transcribe(ctx, speech, overhearing, func() (model.Transcript, error) { return finish(ctx, guess) })
	}
}

func (s *session) Transcribe(ctx context.Context, speech []int16) (model.Transcript, error) {
	return s.transcribe(ctx, speech, nil, nil)
}

// transcribe uses finish for the member that overheard the speech, and sends any other member the whole of it.
func (s *session) transcribe(
	ctx context.Context, speech []int16, overheard *memberSession, finish func() (model.Transcript, error),
) (transcript model.Transcript, err error) {
	err = s.try(ctx, func(on *memberSession) (_ bool, err error) {
		if on == overheard {
			transcript, err = finish()
		} else {
			transcript, err = on.session.Transcribe(ctx, speech)
		}
		return false, err
	})
	return transcript, err
}

func (s *session) Reply(ctx context.Context, prompt model.Prompt, emit func(model.Delta)) (usage model.Usage, err error) {
	err = s.try(ctx, func(on *memberSession) (delivered bool, err error) {
		// A member that takes over after another's actions might ask for them again.
		s.mutex.Lock()
		inherited := prompt.History[len(prompt.History)-1].Role == model.Robot && on != s.caller
		s.mutex.Unlock()
		asked := prompt
		asked.Spent = asked.Spent || inherited
		usage, err = on.session.Reply(ctx, asked, func(delta model.Delta) {
			delivered = true
			if inherited {
				delta.Calls = nil
			} else if len(delta.Calls) > 0 {
				s.mutex.Lock()
				s.caller = on
				s.mutex.Unlock()
			}
			emit(delta)
		})
		return delivered, err
	})
	return usage, err
}
