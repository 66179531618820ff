package providers

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"natter/robot/app/config"
)

func TestNearbySpeechGoesWhereTheSettingsSay(t *testing.T) {
	for want, set := range map[string]func(*config.Config){
		"none":                      func(c *config.Config) { c.Wake.Phrase = "" },
		"api.groq.com":              func(c *config.Config) { c.Provider = "groq" },
		"api.openai.com":            func(c *config.Config) { c.Provider = "openai-realtime" },
		"groq tiny at":              func(c *config.Config) { c.Provider, c.Wake.Model = "groq", "tiny" },
		"local at http://127.0.0.1": func(c *config.Config) { c.Provider, c.Wake.BaseURL = "gemini", "http://127.0.0.1:9/v1" },
		"set `wake.provider`":       func(c *config.Config) { c.Provider = "nova" },
	} {
		c := load(t, false, "", "wake.phrase = 'hey scout'", "")
		set(c)
		wake, err := NewWake(c, nil)
		got := wake.Stage.String()
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheWakePhrasesMissingKeyIsListedAtOnce(t *testing.T) {
	wake, err := NewWake(load(t, false, "", "[wake]\nphrase = 'hey scout'\nprovider = 'groq'", "--provider local"), nil)
	if err != nil || !strings.Contains(fmt.Sprint(wake.KeyProblem()), "GROQ_API_KEY") {
		t.Error(err, wake.KeyProblem())
	}
}

func TestAWakeWordIsRefusedBesideAPhraseOrWithoutItsFile(t *testing.T) {
	for settings, want := range map[string]string{
		"wake.word = 'nabu.json'\nwake.phrase = 'hey scout'": "remove one of the two",
		"wake.word = 'nabu.json'":                            "nabu.json",
	} {
		if _, err := NewWake(load(t, false, "", settings, ""), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", settings, err)
		}
	}
}

func TestALooselyNamedWakeWordGetsItsFileSuggested(t *testing.T) {
	for typed, want := range map[string]string{
		"Okay Nabu": `mean "okay_nabu.json"?`, "okay_nabu": `mean "okay_nabu.json"?`, "Okay-Nabu.JSON": `mean "okay_nabu.json"?`,
		"alexa.json": `mean "alexa.json.txt"?`, "hey robot": "`wake.phrase`", "other.json": "put both in one folder",
	} {
		settings := load(t, false, "", fmt.Sprintf("wake.word = %q", typed), "")
		for _, name := range []string{"okay_nabu.json", "okay_nabu.tflite", "alexa.json.txt"} {
			if err := os.WriteFile(filepath.Join(settings.Home, name), nil, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := NewWake(settings, nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v", typed, err)
		}
	}
}
