package proto

import (
	"encoding/json"
	"fmt"
)

// Message is the payload of any frame but audio, play and pixels. Fields stand in alphabetical order,
// as they do in the golden frames.
type Message interface {
	Type() Type
}

// Hello opens the link. The bridge's has only the version.
type Hello struct {
	Behaviors []Behavior `json:"behaviors,omitempty"`
	Camera    bool       `json:"camera"`
	Gestures  bool       `json:"gestures"`
	Legs      bool       `json:"legs"`
	People    bool       `json:"people"`
	Version   int        `json:"version"`
}

// Heartbeat shows that its sender is alive.
type Heartbeat struct{}

// Show sets the eyes, and whether the stock dialog is paused, the arms move, ALAudioDevice is ours and a reply is under way.
type Show struct {
	Conversing bool   `json:"conversing"`
	Eyes       int    `json:"eyes"`
	Gesturing  bool   `json:"gesturing"`
	Playing    bool   `json:"playing"`
	Speaking   bool   `json:"speaking"`
	Tuning     Tuning `json:"tuning"`
}

// Tuning is how NAOqi is to sound while it is Conversing. The Speed is in percent, and zero leaves it as it is.
type Tuning struct {
	Language string `json:"language"`
	Speed    int    `json:"speed"`
	Voice    string `json:"voice"`
	Volume   int    `json:"volume"`
}

// KeepVolume is the Volume that leaves the robot's as it is.
const KeepVolume = -1

// Tuned answers a Tuning that has a Volume. Text is why that was refused, if it was.
type Tuned struct {
	Text string `json:"text"`
}

// Say queues a line. With a File, it is rendered there and not spoken.
type Say struct {
	File     string `json:"file,omitempty"`
	Language string `json:"language"`
	Line     int    `json:"line"`
	Text     string `json:"text"`
	Voice    string `json:"voice"`
}

// Hush stops the speech.
type Hush struct{}

// Flush drops the sound that ALAudioDevice has yet to play.
type Flush struct{}

// Ready says that the robot can hear and speak, and what is installed.
type Ready struct {
	Languages []string `json:"languages"`
	NAOqi     string   `json:"naoqi"`
	Voices    []string `json:"voices"`
}

// Touch is a press of "head", "left_foot", "right_foot" or "elsewhere".
type Touch struct {
	Sensor string `json:"sensor"`
}

// Speech is news from NAOqi's speech engine.
type Speech struct {
	Event SpeechEvent `json:"event"`
	Line  int         `json:"line,omitempty"`
	Text  string      `json:"text,omitempty"`
}

// SpeechEvent is the kind of a Speech message.
type SpeechEvent string

// The speech events.
const (
	Began   SpeechEvent = "began"
	Done    SpeechEvent = "done"
	Failed  SpeechEvent = "failed"
	Hushed  SpeechEvent = "hushed"
	Talking SpeechEvent = "talking"
	Quiet   SpeechEvent = "quiet"
	Word    SpeechEvent = "word"

	Rendered SpeechEvent = "rendered"
)

// Playback is news from ALAudioDevice's output.
type Playback struct {
	Event PlaybackEvent `json:"event"`
	Text  string        `json:"text,omitempty"`
}

// PlaybackEvent is the kind of a Playback message.
type PlaybackEvent string

// The playback events.
const (
	Open    PlaybackEvent = "open"
	Flushed PlaybackEvent = "flushed"
	Broken  PlaybackEvent = "broken"
)

// Problem says why the bridge is not ready, or is leaving.
type Problem struct {
	Text string `json:"text"`
}

// Type is TypeHello.
func (Hello) Type() Type { return TypeHello }

// Type is TypeHeartbeat.
func (Heartbeat) Type() Type { return TypeHeartbeat }

// Type is TypeShow.
func (Show) Type() Type { return TypeShow }

// Type is TypeSay.
func (Say) Type() Type { return TypeSay }

// Type is TypeHush.
func (Hush) Type() Type { return TypeHush }

// Type is TypeFlush.
func (Flush) Type() Type { return TypeFlush }

// Type is TypePlayback.
func (Playback) Type() Type { return TypePlayback }

// Type is TypeReady.
func (Ready) Type() Type { return TypeReady }

// Type is TypeTouch.
func (Touch) Type() Type { return TypeTouch }

// Type is TypeSpeech.
func (Speech) Type() Type { return TypeSpeech }

// Type is TypeProblem.
func (Problem) Type() Type { return TypeProblem }

// Type is TypeTuned.
func (Tuned) Type() Type { return TypeTuned }

var decoders = map[Type]func([]byte) (Message, error){
	TypeHello:     decode[Hello],
	TypeHeartbeat: decode[Heartbeat],
	TypeShow:      decode[Show],
	TypeSay:       decode[Say],
	TypeHush:      decode[Hush],
	TypeFlush:     decode[Flush],
	TypePlayback:  decode[Playback],
	TypeReady:     decode[Ready],
	TypeTouch:     decode[Touch],
	TypeSpeech:    decode[Speech],
	TypeProblem:   decode[Problem],
	TypeAct:       decode[Act],
	TypeRenew:     decode[Renew],
	TypeHalt:      decode[Halt],
	TypeAble:      decode[Able],
	TypeActed:     decode[Acted],
	TypeFace:      decode[Face],
	TypeListen:    decode[Listen],
	TypeRefused:   decode[Refused],
	TypeTuned:     decode[Tuned],
	TypePeople:    decode[People],
	TypeTurning:   decode[Turning],
}

// Decode returns the message in any frame but audio, play and pixels.
func Decode(kind Type, payload []byte) (Message, error) {
	decoder, known := decoders[kind]
	if !known {
		return nil, fmt.Errorf("a frame has the unknown type %d", kind)
	}
	return decoder(payload)
}

func decode[M Message](payload []byte) (Message, error) {
	var message M
	err := json.Unmarshal(payload, &message)
	return message, err
}
