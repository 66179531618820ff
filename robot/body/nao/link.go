package nao

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"regexp"
	"slices"
	"sync"
	"time"

	"natter/proto"
	"natter/robot/audio/pcm"
	"natter/robot/audio/pulse"
	"natter/robot/body"
)

const (
	// startLimit covers Python loading NAOqi's libraries on an Atom that is still booting.
	startLimit = 60 * time.Second
	// deafLimit is how long a subscribed microphone may send nothing.
	deafLimit   = 3 * time.Second
	reviewEvery = 100 * time.Millisecond
)

var sensors = map[string]body.Sensor{
	"head": body.Head, "left_foot": body.LeftFoot, "right_foot": body.RightFoot, "elsewhere": body.Elsewhere,
}

// fatal is a problem that a restart cannot mend.
type fatal struct{ error }

// link is the exchange of frames with one run of the bridge.
type link struct {
	robot       *robot
	senses      body.Senses
	process     *process
	speech      speech
	renderer    *renderer
	orders      *orders
	microphones *microphones
	readied     chan proto.Ready

	// These belong to the writer.
	sound sound
	shown proto.Show

	greeted, ready, waiting bool
	// lastProgress is when the bridge last did its job: sent audio, or tried to reach NAOqi.
	lastProgress time.Time
	problem      error
}

func newLink(robot *robot, senses body.Senses, process *process) *link {
	l := &link{robot: robot, senses: senses, process: process, microphones: newMicrophones(), readied: make(chan proto.Ready, 1)}
	l.speech.report, l.speech.wordsCome = l.report, true
	l.renderer = newRenderer(robot, l.send)
	l.orders = newOrders(process.closeWrite)
	l.sound.link, l.sound.lines.spoke, l.sound.tuning = l, senses.Spoke, *robot.tuning.Load()
	return l
}

// run returns when the link ends, with the cause if it knows one.
func (l *link) run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	var writer sync.WaitGroup
	defer writer.Wait()
	defer cancel()
	context.AfterFunc(ctx, func() { l.process.Close() })
	l.sound.start(ctx, plain, pulse.Output{})
	for len(l.robot.outbox) > 0 {
		<-l.robot.outbox
	}
	writer.Go(func() { l.write(ctx) })
	writer.Go(func() { l.orders.write(ctx, l.send) })
	defer l.robot.ownBase.attach(nil, proto.Able{})

	frames := proto.NewReader(l.process)
	l.lastProgress = time.Now()
	for limit := startLimit; ; limit = proto.SilenceLimit {
		_ = l.process.SetReadDeadline(time.Now().Add(limit))
		kind, payload, err := frames.Next()
		switch {
		case errors.Is(err, os.ErrDeadlineExceeded):
			l.process.kill()
			return errors.New("the bridge stopped answering, and is being restarted")
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.As(err, new(*net.OpError)):
			return l.problem
		case err == nil:
			err = l.handle(kind, payload)
		}
		if err != nil {
			return err
		}
	}
}

// write sends what the robot is to do, and owns the sound.
func (l *link) write(ctx context.Context) {
	defer func() { l.sound.pipeline.stop() }()
	config := l.robot.config
	heartbeat, review := time.NewTicker(proto.HeartbeatEvery), time.NewTicker(reviewEvery)
	defer heartbeat.Stop()
	defer review.Stop()
	l.send(proto.Hello{
		Version: proto.BridgeVersion, Gestures: config.Gestures, Legs: config.Legs, Camera: config.Camera, People: config.People,
		Behaviors: config.allowedBehaviors(),
	})
	for ctx.Err() == nil {
		l.show()
		conversing := body.Mood(l.robot.mood.Load()).Conversing()
		l.sound.review(ctx, conversing)
		l.listen(conversing)
		select {
		case <-ctx.Done():
		case <-review.C:
		case <-l.robot.changed:
		case <-heartbeat.C:
			l.send(proto.Heartbeat{})
		case ready := <-l.readied:
			l.sound.begin(ctx, ready)
		case job := <-l.robot.outbox:
			l.show() // The tuning must go ahead of its first line.
			job(&l.sound)
		}
	}
}

func (l *link) listen(conversing bool) {
	if l.sound.ready == nil {
		return
	}
	wanted := l.microphones.review(time.Now(), l.sound.settled() && l.sound.lines.idle(), !conversing)
	if wanted != nil {
		l.send(proto.Listen{Microphones: wanted})
	}
}

func (l *link) show() {
	if show := l.sound.showing(body.Mood(l.robot.mood.Load())); show != l.shown {
		l.shown = show
		l.send(show)
	}
}

// send ends the link on an error, and leaves the reader to find out why.
func (l *link) send(message proto.Message) {
	frame, err := proto.Encode(message)
	if err == nil {
		_, err = l.process.Write(frame)
	}
	if err != nil {
		l.process.closeWrite()
	}
}

func (l *link) report(report body.Report) {
	l.sound.lines.report(report)
	l.robot.changed.Send()
}

func (l *link) handle(kind proto.Type, payload []byte) error {
	if kind == proto.TypeAudio {
		return l.hear(payload)
	}
	if kind == proto.TypePixels {
		l.orders.addPixels(payload)
		return nil
	}
	message, err := proto.Decode(kind, payload)
	if err != nil {
		return err
	}
	if hello, _ := message.(proto.Hello); !l.greeted && hello.Version != proto.BridgeVersion {
		return fmt.Errorf("the bridge did not say hello in version %d", proto.BridgeVersion)
	}
	l.greeted = true
	if err := disconnection(message); err != nil {
		return err
	}
	switch message := message.(type) {
	case proto.Heartbeat:
		return l.checkProgress()
	case proto.Ready:
		return l.begin(message)
	case proto.Tuned:
		l.robot.volumeRefused.Store(&message.Text)
	case proto.Refused:
		l.microphones.refused(time.Now(), message)
	case proto.Touch:
		if sensor, known := sensors[message.Sensor]; known {
			l.senses.Touched(sensor)
		}
	case proto.Turning:
		until := time.Now().Add(time.Duration(message.Seconds*float64(time.Second)) + microphoneLag)
		l.robot.turningUntil.Store(&until)
	case proto.People:
		l.senses.Saw(viewOf(message))
	case proto.Speech:
		if !l.renderer.handle(message) {
			l.speech.handle(message)
		}
	case proto.Able:
		l.robot.ownBase.attach(l.orders, message)
	case proto.Acted:
		l.orders.answered(message)
	case proto.Playback:
		l.playback(message)
	case proto.Problem:
		l.note(message)
	}
	return nil
}

func (l *link) begin(ready proto.Ready) error {
	has := &installed{Languages: ready.Languages, Voices: ready.Voices}
	if err := has.lacksOwn(l.robot.config.Tuning); err != nil {
		return fatal{err}
	}
	l.robot.installed.Store(has)
	if !l.ready {
		l.readied <- ready
	}
	l.ready, l.lastProgress, l.problem = true, time.Now(), nil
	return nil
}

func (l *link) playback(message proto.Playback) {
	switch pipeline := l.robot.pipeline.Load(); {
	case pipeline.device == nil:
	case message.Event == proto.Open:
		pipeline.device.opened()
	case message.Event == proto.Flushed:
		pipeline.device.flushed.Send()
	case message.Event == proto.Broken:
		pipeline.loseSpeaker(fmt.Errorf("ALAudioDevice would not play: %s", message.Text))
	}
}

func (l *link) hear(payload []byte) error {
	audio, err := proto.DecodeAudio(payload)
	if err != nil {
		return err
	}
	l.lastProgress = time.Now()
	sound, heard := l.microphones.take(l.lastProgress, audio)
	if !heard {
		return nil
	}
	l.robot.pipeline.Load().beforeHearing(l.senses, len(sound.Samples)/sound.Channels)
	for block := range slices.Chunk(sound.Samples, sound.Channels*pcm.BlockSize) {
		sound.Samples = block
		l.senses.HearAll(sound)
	}
	return nil
}

func (l *link) checkProgress() error {
	switch stalled := time.Since(l.lastProgress); {
	case l.ready && stalled > deafLimit:
		return l.microphones.whyDeaf()
	case stalled > startLimit:
		return errors.New("NAOqi is not answering: reconnecting")
	}
	return nil
}

func (l *link) note(problem proto.Problem) {
	l.problem, l.lastProgress = fmt.Errorf("a call to NAOqi failed: %s: reconnecting", problem.Text), time.Now()
	if !l.ready && !l.waiting {
		l.waiting = true
		l.senses.Lost(fmt.Errorf("waiting for NAOqi on port %d: %s", l.robot.config.Port, problem.Text))
	}
}

// notConnected is how libqi fails a call once NAOqi has gone.
var notConnected = regexp.MustCompile(`(?i)\b(socket|session) (is )?(not connected|disconnected)`)

// disconnection returns an error if a failure of sound shows that NAOqi has gone, since no other mode would then work either.
func disconnection(message proto.Message) error {
	var cause string
	switch message := message.(type) {
	case proto.Playback:
		cause = message.Text
	case proto.Speech:
		// Other events carry words that were said.
		if message.Event == proto.Failed || message.Event == proto.Rendered {
			cause = message.Text
		}
	}
	if notConnected.MatchString(cause) {
		return fmt.Errorf("NAOqi has gone (%s): reconnecting", cause)
	}
	return nil
}
