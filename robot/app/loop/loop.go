// Package loop joins a body, the core, a provider and whatever moves. One goroutine
// owns all their state; the others only post to its inbox.
package loop

import (
	"context"
	"errors"
	"sync"
	"time"

	"natter/robot/base/action"
	"natter/robot/dialog/briefing"
	"natter/robot/dialog/core"
	"natter/robot/dialog/turn"
	"natter/robot/host/health"
)

// tickEvery keeps deadlines running while the microphone is silent.
const tickEvery = 250 * time.Millisecond

// Loop is a running robot. It implements control.Robot.
type Loop struct {
	config Config
	inbox  *inbox
	tasks  chan func()
	// running ends when Run does, which releases any goroutine that waits for the loop.
	running     context.Context
	stopRunning context.CancelFunc

	ears         *hearing
	core         *core.Core
	eventLog     eventLog
	monitor      monitor
	reporter     reporter
	pending      pending
	briefings    briefingQueue
	wakeListener wakeListener
	ownVoice     ownVoice
	approach     approach
	jobs         *jobs
	// next is the input being handled, and current is the same as the core gets it. They are fields so that sound needs
	// no allocation.
	next    input
	current core.Input
	// hearing and baseSpeaks are what the machine was last told about the ears, and about a base's own voice.
	hearing    turn.Hearing
	baseSpeaks bool
	// toolsChanged says that the session has not been told of the latest abilities.
	toolsChanged bool
	// toolCancels holds a context.CancelCauseFunc for each turn.Call that is under way.
	toolCancels sync.Map
	// tries holds one for each of the owner's tools that `natter do` is running.
	tries sync.Map

	// These belong to the open conversation, if there is one.
	calls        *calls
	chargedUntil time.Duration
	// background counts the goroutines that Run waits for, such as those that close a conversation's session.
	background sync.WaitGroup
}

// New returns a Loop, which must be run once.
func New(config Config) *Loop {
	inbox := newInbox(config.Body, config.Motion)
	l := &Loop{
		config: config, inbox: inbox, tasks: make(chan func()),
		ears:     &hearing{load: load{stopwatch: stopwatch()}},
		eventLog: eventLog{log: config.Log, transcripts: config.LogTranscripts, used: config.Ledger.Used},
		monitor:  newMonitor(config.Problems, config.MicMayGate),
		reporter: reporter{status: config.About, began: time.Now()},
		jobs:     newJobs(config.Problems),
		pending:  pending{doing: map[int]chan<- action.Outcome{}},
	}
	l.running, l.stopRunning = context.WithCancel(context.Background())
	l.jobs.usual.Store(&config.Job)
	if !config.Earless {
		l.ears = newHearing(inbox.array, config.EchoFile, config.Log, config.Problems.Reporter(health.Disk))
		l.ears.Watch, l.ears.WakeWord = l.watchFrame, config.WakeWord
	}
	l.ears.setEndpoint(config.Endpoint)
	l.core = &core.Core{Ears: l.ears.Ears, Machine: turn.New(config.Turn), Apply: l.captionAndApply, Recorder: config.Recorder}
	l.briefings.Queue = briefing.Queue{Config: config.Briefings, PerDay: config.Ledger.BriefingsPerDay(), Dropped: l.logDropped}
	l.core.Decided = l.decided
	if config.Wake != nil {
		l.wakeListener.Phrase = config.Wake.Phrase
	}
	return l
}

// Run holds conversations until ctx ends or the body does, and returns with the robot still and silent.
func (l *Loop) Run(ctx context.Context, audience Audience) error {
	l.reporter.audience, l.reporter.shown = audience, l.problems()
	defer l.background.Wait()
	defer l.ears.close()
	defer l.endConversation()
	defer l.wakeListener.forget()
	defer l.stopRunning()
	// Stop the wheels as soon as ctx ends, without waiting for the body to shut down.
	defer context.AfterFunc(ctx, l.stopRunning)()
	l.config.Motion.Watch(l.moved)
	if len(l.config.Tools) > 0 {
		l.setAbilities(nil)
	}
	l.background.Go(func() { l.config.Motion.Run(l.running, l.baseChanged) })
	l.background.Go(l.keepRereading)
	l.background.Go(l.followKit)
	bodyEnded := make(chan error, 1)
	go func() {
		if l.config.Awake {
			l.awaitBases(ctx)
		}
		bodyEnded <- l.config.Body.Run(ctx, roaming{l.inbox, l})
	}()
	for ticks := time.Tick(tickEvery); ; {
		select {
		case l.next = <-l.inbox.queue:
			l.take(&l.next)
		case task := <-l.tasks:
			task()
		case <-l.config.Problems.Changed():
			l.monitor.review()
			l.reporter.problems(l.problems())
			l.show()
		case <-ticks:
			l.tick()
		case err := <-bodyEnded:
			return err
		}
	}
}

func stopwatch() func() time.Duration {
	start := time.Now()
	return func() time.Duration { return time.Since(start) }
}

func (l *Loop) take(in *input) {
	l.current = core.Input{At: in.at, Lag: l.config.Body.Lag() + l.inbox.array.Lag(), Turning: l.headTurning()}
	switch in.event.(type) {
	case nil:
		l.hear(in)
	case turn.BodyReady:
		l.config.Problems.Set(health.Body, nil)
		l.config.Log.Info("ready", "body", in.note)
		l.reporter.status.Body, l.monitor.bodyReady = in.note, true
		l.reporter.problems(l.problems())
		l.step(in.event)
		if l.config.Ready != nil {
			l.config.Ready()
		}
		if l.config.Awake {
			l.config.Awake = false
			// The bases' report may not have reached the loop yet, so ask them directly.
			l.step(turn.Abilities{Abilities: l.config.offered(l.config.Motion.Status().Abilities)})
			l.stepWithAllowance(turn.Wake{})
		}
	case turn.BodyLost:
		l.config.Problems.Set(health.Body, errors.New(in.note))
		l.monitor.bodyReady = false
		l.approach.view.Store(nil)
		l.wakeListener.forget()
		l.step(in.event)
	case turn.Touch, turn.Wake, turn.Dictate:
		l.stepWithAllowance(in.event)
	default:
		l.step(in.event)
	}
}

// takeNow is for an event that arises on the loop's own goroutine. Its time is that of the last input,
// since older ones may still be in the inbox.
func (l *Loop) takeNow(event turn.Event) {
	at := l.core.Now()
	if len(l.inbox.queue) == 0 {
		at = l.inbox.clock()
	}
	l.take(&input{at: at, event: event})
}

func (l *Loop) tick() {
	// Only the ledger knows when the money runs out, or when another process uses up the day.
	if l.calls != nil && l.core.Machine.Closing() != turn.DailyLimit && l.config.Ledger.Problem() != nil {
		l.takeNow(l.allowance())
	}
	l.takeNow(turn.Tick{})
	l.adoptJob()
	l.offerBriefing()
	l.greetIfApproached()
	if l.briefings.spent {
		_ = l.reviewBriefingShare()
	}
	if l.wakeListener.spent != nil {
		l.reviewWakeCap()
	}
	l.monitor.tick()
	l.monitor.noteGaps(l.inbox.array.Trouble())
	l.showWaiting()
	l.followTime()
	if l.calls != nil && l.core.Now()-l.chargedUntil >= chargeEvery {
		l.charge(0)
	}
}

// stepWithAllowance is for an event that may start a conversation. It first gives the machine its job, and what is
// left of the daily caps.
func (l *Loop) stepWithAllowance(event turn.Event) {
	// If a conversation has just run out, the tick ends it, so that it is charged before the ledger is read.
	l.step(turn.Tick{})
	l.adoptJob()
	l.step(l.allowance())
	l.step(event)
}

func (l *Loop) allowance() turn.Allowance {
	left := l.config.Ledger.Left()
	return turn.Allowance{Turns: left.Turns, Time: left.Time}
}

func (l *Loop) step(event turn.Event) {
	l.current.Event = event
	l.core.Take(&l.current)
	l.followCaptions()
	l.eventLog.noteCut(l.core.Machine.ReplyFull())
}

var errStopping = errors.New("natter is stopping")

// onLoop runs a task on the loop's goroutine, and waits for it.
func (l *Loop) onLoop(ctx context.Context, task func()) error {
	done := make(chan struct{})
	select {
	case l.tasks <- func() { task(); close(done) }:
		<-done
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-l.running.Done():
		return errStopping
	}
}
