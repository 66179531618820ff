// Package nao is the body of a NAO or a Pepper, reached through the Python bridge.
package nao

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"time"

	"natter/robot/audio/pulse"
	"natter/robot/body"
	"natter/robot/host/clock"
	"natter/robot/host/wait"
)

const (
	firstRestartDelay = 250 * time.Millisecond
	lastRestartDelay  = 4 * time.Second
	outboxSize        = 32
)

// eyes has no colour for Resting, which leaves them to the robot.
var eyes = [...]int{
	body.Troubled:  0xFF0000,
	body.Listening: 0x0000FF,
	body.Hearing:   0x00FF00,
	body.Thinking:  0xFFA000,
	body.Speaking:  0xFF00FF,
}

type robot struct {
	config   Config
	discover func(context.Context) (pulse.Output, error)
	// outbox keeps the calls to the voice in order. Moods need no queue, since only the newest matters.
	outbox chan func(*sound)
	mood   atomic.Int32
	// changed wakes the link's writer, to show what is new.
	changed  wait.Signal
	pipeline atomic.Pointer[pipeline]
	ownBase  ownBase
	// turningUntil is when the neck's motor will have left the microphones' sound.
	turningUntil atomic.Pointer[time.Time]

	tuning atomic.Pointer[body.Tuning]
	// installed is empty until a bridge is ready. volumeRefused is why NAOqi last kept its own volume.
	installed     atomic.Pointer[installed]
	volumeRefused atomic.Pointer[string]
}

// New returns the body of the robot that this program runs on.
func New(config Config) (body.Body, error) {
	if errUnsupported != nil {
		return nil, errUnsupported
	}
	// NAOqi is given paths in this folder, and has a working directory of its own.
	var err error
	config.Dir, err = filepath.Abs(config.Dir)
	if err != nil {
		return nil, err
	}
	r := &robot{
		config:   config,
		discover: pulse.Discover,
		outbox:   make(chan func(*sound), outboxSize),
		changed:  make(wait.Signal, 1),
		ownBase:  ownBase{config: config, changed: make(wait.Signal, 1)},
	}
	r.tuning.Store(&config.Tuning)
	r.installed.Store(&installed{})
	return r, nil
}

func (r *robot) Say(line body.Line) {
	r.post(func(s *sound) { s.say(line) })
}

func (r *robot) Hush() {
	r.post((*sound).hush)
}

func (r *robot) Prepare(line body.Line) {
	r.post(func(s *sound) { s.prepare(line) })
}

func (r *robot) Lag() time.Duration {
	if pipeline := r.pipeline.Load(); pipeline != nil {
		return pipeline.lag()
	}
	return naoqiLag + microphoneLag
}

func (r *robot) Show(mood body.Mood) {
	r.mood.Store(int32(mood))
	r.changed.Send()
}

// post drops a job only when the bridge has stopped reading, and so is about to be replaced.
func (r *robot) post(job func(*sound)) {
	select {
	case r.outbox <- job:
	default:
	}
}

// Run keeps a bridge running.
func (r *robot) Run(ctx context.Context, senses body.Senses) error {
	if err := unpack(r.config.Dir); err != nil {
		return err
	}
	sweep(r.config.speechDir())
	defer sweep(r.config.speechDir())
	var delay time.Duration
	for {
		process, err := startBridge(r.config)
		if err != nil {
			return err
		}
		began := time.Now()
		link := newLink(r, senses, process)
		err = link.run(ctx)
		// A bridge that waits on a hung NAOqi is slow to leave, and the robot is deaf meanwhile.
		told := err != nil && link.ready && ctx.Err() == nil && !errors.As(err, new(fatal))
		if told {
			senses.Lost(err)
		}
		tidy := process.stop(link.orders.leaveLimit())
		// A bridge that was killed has no exit code above zero.
		switch exit := process.command.ProcessState; {
		case ctx.Err() != nil:
			if link.ready && !tidy {
				r.tidyUp()
			}
			return nil
		case errors.As(err, new(fatal)):
			return err
		case !link.greeted && exit.ExitCode() > 0:
			return cannotStart(process.output.String())
		case told:
		case err != nil:
			senses.Lost(err)
		case exit.ExitCode() > 0:
			senses.Lost(fmt.Errorf("the bridge failed, and is being restarted: %s", process.output.String()))
		default:
			senses.Lost(fmt.Errorf("the bridge ended (%s), and is being restarted", exit))
		}
		// A bridge that had been working is replaced at once, since the robot may still be talking.
		if time.Since(began) > 2*lastRestartDelay {
			delay = 0
		}
		if !clock.Sleep(ctx, restartDelay(delay, link.ready)) {
			r.tidyUp()
			return nil
		}
		delay = min(max(2*delay, firstRestartDelay), lastRestartDelay)
	}
}

// restartDelay stays short after a bridge that was never ready, because NAOqi may only be booting: it lists its
// services before they work.
func restartDelay(backoff time.Duration, wasReady bool) time.Duration {
	if wasReady {
		return backoff
	}
	return min(backoff, firstRestartDelay)
}

// tidyUp runs a bridge that leaves at once, to clean up after one that could not.
func (r *robot) tidyUp() {
	if process, err := startBridge(r.config); err == nil {
		process.stop(leaveLimit)
	}
}
