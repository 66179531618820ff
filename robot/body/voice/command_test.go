package voice

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/model"
	"natter/tools/rig/expect"
	"natter/tools/rig/toolbox"
)

func speak(t *testing.T, speech Synthesizer, text string) ([]int16, error) {
	var sound []int16
	err := speech.Synthesize(t.Context(), model.Speech{Text: text}, func(samples []int16) error {
		sound = append(sound, samples...)
		return nil
	})
	return sound, err
}

// script returns a shell script as a speech command. $0 is a WAV of the given sound.
func script(t *testing.T, source string, sound []int16) command {
	t.Helper()
	path := filepath.Join(t.TempDir(), "sound.wav")
	expect.NoError(t, os.WriteFile(path, pcm.EncodeWAV(sound), 0o600))
	speech, err := NewCommand([]string{"sh", "-c", source, path})
	expect.NoError(t, err)
	return speech.(command)
}

func TestCommandTakesTextOnStandardInputOnly(t *testing.T) {
	const text = "--help $(true) 'é'"
	want := steady(loud, 5000)
	speech := script(t, `cat >"$0.txt"; echo $# >>"$0.txt"; cat "$0"; head -c 200000 /dev/zero`, want)
	sound, err := speak(t, speech, text)
	given, _ := os.ReadFile(speech.argv[3] + ".txt")
	if err != nil || !slices.Equal(sound, want) || string(given) != text+"\n0\n" {
		t.Errorf("%d samples, error %v, given %q", len(sound), err, given)
	}
}

func TestCommandFailuresAreExplained(t *testing.T) {
	for source, want := range map[string][]string{
		`echo no model >&2; exit 3`:   {"exit status 3", "no model"},
		`cat "$0"; exit 4`:            {"exit status 4"},
		`true`:                        {"must write a WAV"},
		`yes this is not sound`:       {"must write a WAV"},
		`echo a few words of no use.`: {"must write a WAV"},
	} {
		_, err := speak(t, script(t, source, steady(loud, 10)), "hello")
		expect.Error(t, err, want...)
	}
	_, err := NewCommand([]string{"no-such-speech-program"})
	expect.Error(t, err, "no-such-speech-program", "install it")
	_, err = NewCommand(nil)
	expect.Error(t, err, "speech.command")
}

func TestACommandsFailureDoesNotRepeatTheText(t *testing.T) {
	for source, want := range map[string]string{
		`echo "no model for $(cat)" >&2; exit 3`:           "no model for 1",
		`grep Anna >&2 && exit 3; cat "$0"; echo done >&2`: "exit status 3",
	} {
		_, err := speak(t, script(t, source, steady(loud, 10)), "Anna is ill")
		expect.Error(t, err, want)
		if strings.Contains(err.Error(), "Anna") {
			t.Error(err)
		}
	}
}

func TestCommandIsStopped(t *testing.T) {
	speech := script(t, `cat "$0"; sleep 600`, steady(loud, 10))
	full := errors.New("full")
	if err := speech.Synthesize(t.Context(), model.Speech{Text: "a"}, func([]int16) error { return full }); !errors.Is(err, full) {
		t.Errorf("after emit failed: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := speech.Synthesize(ctx, model.Speech{Text: "a"}, func([]int16) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
	speech.deadline = 50 * time.Millisecond
	_, err := speak(t, speech, "a")
	expect.Error(t, err, "took over 50ms")
}

func espeakSays(t *testing.T, language, region, name, text string) []int16 {
	t.Helper()
	toolbox.Need(t, espeakProgram)
	speech, err := Espeak(language, region, name)
	expect.NoError(t, err)
	sound, err := speak(t, speech, text)
	expect.NoError(t, err)
	return sound
}

func TestEspeakChoosesTheVoice(t *testing.T) {
	for _, c := range []struct{ language, region, voice, text string }{
		{"en", "US", "en-us", "Water, rather."},
		{"en", "NZ", "en", "Water, rather."},
		{"fr", "", "fr", "Où est l'été ?"},
		{"pt", "BR", "pt-br", "Bom dia."},
		{"zh", "CN", "cmn-latn-pinyin", "你好。"},
		{"zh", "HK", "yue", "你好。"},
		{"nn", "", "nb", "God dag."},
	} {
		sound := espeakSays(t, c.language, c.region, "", c.text)
		if pcm.Level(sound) < 500 || !slices.Equal(sound, espeakSays(t, "de", "", c.voice, c.text)) {
			t.Errorf("%s-%s does not sound like %s", c.language, c.region, c.voice)
		}
	}
}

func TestEspeakMarkupIsText(t *testing.T) {
	english := func(text string) []int16 { return espeakSays(t, "en", "", "", text) }
	for markup, plain := range map[string]string{
		"a [[h@loU]] b":       "a ((h@loU)) b",
		"a [\u00ad[h@loU]] b": "a (\u00ad(h@loU)) b",
		"a \x0150S b\x00c":    "a  50S b c",
	} {
		if !slices.Equal(english(markup), english(plain)) {
			t.Errorf("%q is not read as %q", markup, plain)
		}
	}
	if length := pcm.Duration(len(english(`a <break time="20s"/> b`))); length > 10*time.Second {
		t.Errorf("an SSML break was obeyed: %v", length)
	}
	if level := pcm.Level(english("")); level > 0 {
		t.Errorf("no text has level %v", level)
	}
}

func TestEspeakRefusesUnknownVoices(t *testing.T) {
	toolbox.Need(t, "espeak-ng")
	_, err := Espeak("en", "", "alloy")
	expect.Error(t, err, `"alloy"`, "espeak-ng --voices")
	_, err = Espeak("xx", "", "")
	expect.Error(t, err, `"xx"`)
	t.Setenv("PATH", t.TempDir())
	_, err = Espeak("en", "", "")
	expect.Error(t, err, "apt-get install espeak-ng")
}
