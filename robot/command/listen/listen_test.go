package listen

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"natter/robot/audio/pcm"
	"natter/robot/ears"
	"natter/robot/ears/wake"
	"natter/tools/rig/toolbox"
)

func read(t *testing.T, file io.Reader) []int16 {
	reader, err := pcm.NewWAVReader(file)
	if err != nil {
		t.Fatal(err)
	}
	samples, _ := pcm.ReadAll(reader)
	return samples
}

func speak(t *testing.T, voice, words string) []int16 {
	file, err := exec.Command(toolbox.Need(t, "espeak-ng"), "--stdout", "-v", voice, words).Output()
	if err != nil {
		t.Fatal(err)
	}
	return read(t, bytes.NewReader(file))
}

func stream(samples []int16) *Input {
	return NewInput("raw", pcm.NewRawReader(bytes.NewReader(pcm.Append(nil, samples)), pcm.Rate), 1)
}

// recording has the robot's echo 125 ms late, and a person from 4 s until it ends in mid-word.
func recording(t *testing.T) (mic, played []int16) {
	played = speak(t, "en-gb", "Mount Everest is the tallest of all. It stands between Nepal and Tibet, far above the clouds.")
	mic = slices.Concat(make([]int16, 2000), played)[:5*pcm.Rate+77]
	for i, sample := range speak(t, "en-us+f3", "No, I meant the one in Africa.")[:len(mic)-4*pcm.Rate] {
		mic[4*pcm.Rate+i] += sample / 3
	}
	return mic, played
}

func TestEveryOutputTellsTheSameStory(t *testing.T) {
	mic, played := recording(t)
	clean, err := os.Create(filepath.Join(t.TempDir(), "clean.wav"))
	if err != nil {
		t.Fatal(err)
	}
	defer clean.Close()
	var lines, words, picture bytes.Buffer
	listener, input := ears.New(), stream(mic)
	err = Run(listener, input, stream(played), JSON(&lines, true), Timeline(&words, listener, input, false), Plot(&picture), Clean(clean))
	if err != nil {
		t.Fatal(err)
	}

	type event struct {
		Event         string
		T, Start, End float64
	}
	var decisions []event
	frames := 0
	for decoder := json.NewDecoder(&lines); decoder.More(); {
		var next event
		if err := decoder.Decode(&next); err != nil {
			t.Fatal(err)
		}
		if next.Event == "frame" {
			frames++
		} else {
			decisions = append(decisions, next)
		}
	}
	length := seconds(int64(len(mic)))
	if frames != 157 || len(decisions) != 2 || decisions[0].Event != "barge_in" || decisions[0].T < 4 ||
		decisions[1].Event != "utterance" || decisions[1].Start > 4 || decisions[1].End != length || decisions[1].T != length {
		t.Errorf("%d frames, and %+v", frames, decisions)
	}
	for _, want := range []string{"the echo comes 12", "starts over the robot's voice", "Utterances: 1"} {
		if !strings.Contains(words.String(), want) {
			t.Errorf("%q is not in:\n%s", want, &words)
		}
	}
	if drawn, _, _ := strings.Cut(picture.String(), legend); !strings.Contains(drawn, "=!=") || !strings.Contains(drawn, "░") {
		t.Errorf("the plot is:\n%s", drawn)
	}
	_, _ = clean.Seek(0, io.SeekStart)
	if cleaned := read(t, clean); len(cleaned) != len(mic) || pcm.Level(cleaned[2*pcm.Rate:4*pcm.Rate]) > pcm.Level(mic)/10 {
		t.Errorf("%d samples became %d, or the echo is still there", len(mic), len(cleaned))
	}
}

func TestAFilesChannelsAreNewInput(t *testing.T) {
	voice := speak(t, "en-us+f3", "No, I meant the one in Africa.")
	voice = slices.Concat(make([]int16, pcm.Rate), voice)[:2*pcm.Rate+77]
	random := rand.New(rand.NewPCG(1, 1))
	var interleaved []int16
	for _, sample := range voice {
		fan := int16(200 * random.NormFloat64())
		interleaved = append(interleaved, 0, sample/2+4*fan, pcm.Clip(20*float32(sample/2+fan)), sample/2+fan)
	}
	var words bytes.Buffer
	var clean []int16
	listener, mic := ears.New(), NewInput("raw", stream(interleaved).sound, 4)
	err := Run(listener, mic, nil, Timeline(&words, listener, mic, false), Watcher{Frame: func(frame *ears.Frame) { clean = append(clean, frame.Clean...) }})
	if err != nil || len(clean) != len(voice) {
		t.Fatalf("%d samples became %d: %v", len(voice), len(clean), err)
	}
	for _, want := range []string{"microphone 1 is dead", "microphone 3 is clipping", "In use: number 2, 4", "Utterances: 1"} {
		if !strings.Contains(words.String(), want) {
			t.Errorf("%q is not in:\n%s", want, &words)
		}
	}
	likeness := func(shift int) (sum float64) {
		for i := pcm.Rate; i < len(voice)-200; i++ {
			sum += float64(voice[i]) * float64(clean[i+shift])
		}
		return sum
	}
	for shift := -100; shift <= 100; shift++ {
		if likeness(shift) > likeness(0) {
			t.Fatalf("the cleaned sound fits better %d samples late", shift)
		}
	}
}

func TestTheEchoIsSoughtAfreshWhenAMicrophoneDies(t *testing.T) {
	line := speak(t, "en-gb", "Mount Everest is the tallest of all. It stands between Nepal and Tibet.")
	played := slices.Concat(make([]int16, pcm.Rate), line, make([]int16, 2*pcm.Rate))
	random := rand.New(rand.NewPCG(1, 1))
	for _, dies := range []bool{false, true} {
		var interleaved []int16
		for i, sample := range slices.Concat(make([]int16, 2000), played) {
			quiet := sample/2 + int16(100*random.NormFloat64())
			if dies && i > len(played)-pcm.Rate {
				quiet = 0
			}
			interleaved = append(interleaved, quiet, sample/2+int16(300*random.NormFloat64()))
		}
		listener := ears.New()
		err := Run(listener, NewInput("raw", stream(interleaved).sound, 2), stream(played))
		if _, found := listener.EchoDelay(); err != nil || found == dies {
			t.Errorf("with dies %v, the old path is trusted: %v, %v", dies, found, err)
		}
	}
}

func TestFilesThatDoNotFitArePointedOut(t *testing.T) {
	mic, played := recording(t)
	file := pcm.EncodeWAV(mic)
	cut, err := pcm.NewWAVReader(bytes.NewReader(file[:len(file)-2*77]))
	if err != nil {
		t.Fatal(err)
	}
	for want, in := range map[string][2]*Input{
		"":        {stream(mic), stream(played)},
		"no echo": {stream(mic), stream(speak(t, "de", "Das ist eine ganz andere Aufnahme, die nicht passt."))},
		`"mic.wav" is cut short: it ends at 5.00 s`:    {NewInput("mic.wav", cut, 1), nil},
		"microphone 2 is dead":                         {NewInput("raw", stream(slices.Repeat([]int16{900, 0, -700, 0, 50, 0}, pcm.Rate)).sound, 2), nil},
		"holds only silence":                           {stream(make([]int16, pcm.Rate)), nil},
		"ends at 3.00 s, and the microphone at 5.00 s": {stream(mic), stream(played[:3*pcm.Rate])},
	} {
		var out bytes.Buffer
		listener := ears.New()
		err := Run(listener, in[0], in[1], Advice(&out, listener, in[0], in[1]))
		if err != nil || !strings.Contains(out.String(), want) || want == "" && out.Len() > 0 {
			t.Errorf("want %q, got %q, %v", want, &out, err)
		}
	}
}

func TestARecordingOfAnyLengthIsTaken(t *testing.T) {
	for _, length := range []int{0, 1, pcm.BlockSize - 1, pcm.BlockSize} {
		var out bytes.Buffer
		listener, mic := ears.New(), NewInput("raw", stream(make([]int16, 2*length)).sound, 2)
		err := Run(listener, mic, stream(nil), Timeline(&out, listener, mic, true), Plot(&out))
		if err != nil || mic.samples != int64(length) || !strings.Contains(out.String(), "Utterances: 0") {
			t.Errorf("%d samples: %v\n%s", length, err, &out)
		}
	}
}

func TestOnlyAPersonsWakeWordIsShown(t *testing.T) {
	model, err := wake.Load(toolbox.WakeModel(t, "alexa"))
	if err != nil {
		t.Fatal(err)
	}
	word, pause := speak(t, "en-gb", "Alexa"), make([]int16, 3*pcm.Rate)
	played := slices.Concat(pause, word)
	var lines, words bytes.Buffer
	listener, mic := ears.New(), stream(slices.Concat(pause[:2000], played, pause, word, pause))
	listener.WakeWord = model.NewDetector()
	if err := Run(listener, mic, stream(played), JSON(&lines, false), Timeline(&words, listener, mic, false)); err != nil {
		t.Fatal(err)
	}
	wakes := regexp.MustCompile(`(?m)^{"t":(\d+)[.\d]*,"event":"wake"}$`).FindAllStringSubmatch(lines.String(), -1)
	if len(wakes) != 1 || wakes[0][1] != "7" || strings.Count(words.String(), "the wake word") != 1 {
		t.Errorf("want one wake, in the eighth second:\n%s%s", &lines, &words)
	}
}
