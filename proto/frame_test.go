package proto

import (
	"bytes"
	"encoding/hex"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

func goldenFrames(t testing.TB) map[string][]byte {
	file, err := os.ReadFile("bridge-frames.txt")
	if err != nil {
		t.Fatal(err)
	}
	frames := map[string][]byte{}
	for line := range strings.Lines(string(file)) {
		if fields := strings.Fields(line); fields[0] != "#" {
			frames[fields[0]], err = hex.DecodeString(fields[1])
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	return frames
}

func readOne(frame []byte) (Message, error) {
	kind, payload, err := NewReader(iotest.OneByteReader(bytes.NewReader(frame))).Next()
	if err != nil {
		return nil, err
	}
	return Decode(kind, payload)
}

func TestGoldenFrames(t *testing.T) {
	frames := goldenFrames(t)
	messages := map[string]Message{
		"hello":     Hello{Version: BridgeVersion, Gestures: true, Legs: true},
		"heartbeat": Heartbeat{},
		"show":      Show{Conversing: true, Eyes: 0x0000FF, Playing: true, Tuning: Tuning{Language: "French", Speed: 80, Volume: KeepVolume}},
		"say":       Say{File: "/tmp/line.wav", Line: 7, Text: "Voilà, 日本.", Language: "French", Voice: "naofrf"},
		"hush":      Hush{},
		"flush":     Flush{},
		"playback":  Playback{Event: Broken, Text: "refused"},
		"ready":     Ready{NAOqi: "2.1.4.13", Languages: []string{"English", "French"}, Voices: []string{"naoenu"}},
		"touch":     Touch{Sensor: "left_foot"},
		"speech":    Speech{Event: Done, Line: 7},
		"problem":   Problem{Text: "no voice"},
		"act":       Act{ID: 7, Name: ActionDrive, Linear: 0.5, Angular: -0.25, Seconds: 0.5},
		"renew":     Renew{ID: 8, Seconds: 0.25},
		"listen":    Listen{Microphones: []int{AllMicrophones, 2}},
		"tuned":     Tuned{Text: "busy"},
		"turning":   Turning{Seconds: 1.5},
		"people":    People{People: []Person{{ID: 7, X: 1.25, Y: -0.5}}},
		"refused":   Refused{Microphone: 3, Text: "busy"},
		"face":      Face{Began: 2.5, Ended: 0.5},
		"halt":      Halt{},
		"able":      Able{Hindrance: "limp", Model: "Pepper", Abilities: map[string][]string{ActionSee: {SeeFront}, ActionState: {}}},
		"acted":     Acted{ID: 7, Busy: true, Error: "not yet"},
	}
	if len(messages) != len(decoders) || len(frames) != len(messages)+3 {
		t.Fatal("every type needs a golden frame")
	}
	if play := frames["play"]; !bytes.HasPrefix(play, AppendHeader(nil, TypePlay, len(play)-HeaderSize)) {
		t.Errorf("a play frame does not start as %x does", play)
	}
	for name, want := range messages {
		if got, err := Encode(want); err != nil || !bytes.Equal(got, frames[name]) {
			t.Errorf("%s encodes as %q, %v", name, got, err)
		}
		if got, err := readOne(frames[name]); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s decodes as %+v, %v", name, got, err)
		}
	}
}

func TestAudioIsReadWithoutAllocating(t *testing.T) {
	frame := goldenFrames(t)["audio"]
	source := bytes.NewReader(nil)
	reader := NewReader(source)
	allocations := testing.AllocsPerRun(10, func() {
		source.Reset(frame)
		kind, payload, err := reader.Next()
		audio, _ := DecodeAudio(payload)
		if kind != TypeAudio || audio.Microphone != AllMicrophones || audio.Channels != 4 || string(audio.Data) != "\x01\x00\xff\xff\xff\x7f\x00\x80" || err != nil {
			t.Fatalf("got %v, %x, %v", kind, payload, err)
		}
	})
	if allocations > 0 {
		t.Fatalf("%v allocations", allocations)
	}
}

func TestBadFramesAreRefused(t *testing.T) {
	for want, frame := range map[string]string{
		"over the limit":  "\x21\x00\x02\x00\x01",
		"4294967295":      "\x21\xff\xff\xff\xff",
		"unknown type 99": "\x63\x00\x00\x00\x02{}",
		"unexpected EOF":  "\x02\x00\x00\x00\x02{",
	} {
		if _, err := readOne([]byte(frame)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
	if _, err := DecodeAudio([]byte{0, 0, 1, 2}); err == nil {
		t.Error("sound with no channels was decoded")
	}
	if _, err := Encode(Say{Text: strings.Repeat("a", MaxPayload)}); err == nil {
		t.Error("an over-long frame was encoded")
	}
}

func TestAnyTextSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := Say{Line: rapid.Int().Draw(t, "line"), Text: rapid.String().Draw(t, "text")}
		frame, _ := Encode(want)
		if got, err := readOne(frame); err != nil || got != want {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func FuzzFrame(f *testing.F) {
	for _, frame := range goldenFrames(f) {
		f.Add(frame)
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		if message, err := readOne(frame); err == nil && message.Type() != Type(frame[0]) {
			t.Fatalf("%x decodes as %T", frame, message)
		}
	})
}
