package wake

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"natter/tools/rig/toolbox"
)

const plainManifest = `{
  "type": "micro", "wake_word": "Alexa", "model": "alexa.tflite", "version": 2,
  "micro": {"probability_cutoff": 0.9, "feature_step_size": 10, "sliding_window_size": 5}
}`

func edited(from, to string) string { return strings.Replace(plainManifest, from, to, 1) }

func realNetwork(t testing.TB) []byte {
	data, err := os.ReadFile(strings.TrimSuffix(toolbox.WakeModel(t, "alexa"), ".json") + ".tflite")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// save returns the path of the manifest.
func save(t *testing.T, manifest, network string) string {
	folder := t.TempDir()
	for name, text := range map[string]string{"alexa.json": manifest, "alexa.tflite": network} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(folder, "alexa.json")
}

func TestManifestsAsPeopleSaveThem(t *testing.T) {
	network := string(realNetwork(t))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plainManifest)
	for _, manifest := range []string{
		plainManifest, wide, "\ufeff" + strings.ReplaceAll(plainManifest, "\n", "\r\n"),
		edited(`"micro",`, `"Micro",`), edited(`"Alexa"`, `" Alexa\n"`), edited(`"feature_step_size": 10,`, ""),
		edited("alexa.tflite", "./alexa.tflite"), edited("alexa.tflite", `.\\alexa.tflite`),
		edited("alexa.tflite", "https://example.com/models/alexa.tflite?raw=true"),
	} {
		m := mustLoad(t, save(t, manifest, network))
		if m.Phrase != "Alexa" || m.hop != 160 || m.window != 5 || m.mostDoubt != mostDoubtFor(0.9) {
			t.Errorf("%q gave %+v", manifest, m)
		}
	}
	first := strings.NewReplacer(`"version": 2`, `"version": 1`, `"feature_step_size": 10,`, "", "window_size", "window_average_size")
	if m := mustLoad(t, save(t, first.Replace(plainManifest), network)); m.hop != 320 || m.window != 5 {
		t.Errorf("version 1 gave %+v", m)
	}
}

func refused(t *testing.T, path, want string) {
	t.Helper()
	if _, err := Load(path); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a refusal that says %q", err, want)
	}
}

func TestRefusesABadManifest(t *testing.T) {
	for want, manifest := range map[string]string{
		"it is empty":               "",
		"a web page":                "\n\n<!DOCTYPE html>" + strings.Repeat(" ", 2<<20),
		"not a JSON manifest":       plainManifest[:50],
		"exceeded max depth":        strings.Repeat("[", 100_000),
		"over 1 MB":                 plainManifest + strings.Repeat(" ", 1<<20),
		"such as openWakeWord's":    edited(`"micro",`, `"openWakeWord",`),
		"version is 3":              edited(`"version": 2`, `"version": 3`),
		"needs a wake_word":         edited("Alexa", `\u001b[2J`),
		"voice detector":            edited("Alexa", "vad"),
		"names no model":            edited("alexa.tflite", ""),
		"no such file":              edited("alexa.tflite", "other.tflite"),
		"it is not a file":          edited("alexa.tflite", "."),
		"cutoff has the wrong kind": edited("0.9", `"90%"`),
		"at most 0.996":             edited("0.9", "97"),
		"cutoff above 0":            edited(`"probability_cutoff": 0.9,`, ""),
		"size from 1 to 100":        edited(": 5", ": 2000000000"),
		"size from 10 to 30":        edited(": 10", ": 31"),
	} {
		refused(t, save(t, manifest, "unread"), want)
	}
	refused(t, filepath.Join(t.TempDir(), "alexa"), "no such file")
}

func TestRefusesABadNetwork(t *testing.T) {
	network := string(realNetwork(t))
	for want, bad := range map[string]string{
		"Download raw file":     "<html>",
		"git lfs pull":          "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 55856\n",
		"not a TensorFlow Lite": "404: Not Found",
		"damaged or cut short":  network[:len(network)/2],
	} {
		refused(t, save(t, plainManifest, bad), want)
	}
	// This finds the last layer's bias, after its length, and makes it huge.
	refused(t, save(t, plainManifest, strings.Replace(network, "\x04\x00\x00\x00\xb9\xf8\xff\xff", "\x04\x00\x00\x00\x00\x00\x00\x70", 1)), "hears its word in silence")
	refused(t, save(t, network, ""), "not its manifest")
}

// Changing one byte at a time finds a tensor's type and an operator's code.
func TestEachKindOfForeignNetworkIsExplained(t *testing.T) {
	network, said := realNetwork(t), ""
	// The graph follows the weights, and its input is described last.
	for at := len(network) - 1500; at < len(network); at++ {
		changed := bytes.Clone(network)
		changed[at] = map[byte]byte{9: 0, 14: 25}[changed[at]] // INT8 becomes FLOAT32, and LOGISTIC becomes SOFTMAX.
		if network[at] == 9 || network[at] == 14 {
			if _, err := parseNetwork(changed); err != nil {
				said += err.Error() + "\n"
			}
		}
	}
	for _, want := range []string{"may be for openWakeWord", "operator number 25, which natter cannot run"} {
		if !strings.Contains(said, want) {
			t.Errorf("no refusal says %q:\n%s", want, said)
		}
	}
}

func FuzzManifest(f *testing.F) {
	f.Add([]byte(plainManifest))
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := parseManifest(data); err == nil && m.networkPath("folder") == "" {
			t.Error("no path")
		}
	})
}
