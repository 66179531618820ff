package wake

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"natter/robot/audio/pcm"
	"natter/robot/ears/wake/tflite"
)

// The largest published model has 115 kB.
const maxFileBytes = 1 << 20

const (
	getOne       = "Get a microWakeWord model from https://github.com/esphome/micro-wake-word-models"
	downloadRaw  = `Download it again, with GitHub's "Download raw file" button`
	nameManifest = "Name the .json file that came with it, and keep the two in one folder"
)

// Model is a trained wake word. It never changes, so detectors may share it.
type Model struct {
	// Phrase is the wake word, as the manifest writes it.
	Phrase string

	network *tflite.Network
	// hop counts the samples from one set of features to the next.
	hop int
	// A listener's chance is the mean of its last window answers.
	window int
	// mostDoubt comes from the manifest's cutoff.
	mostDoubt doubtLimits
}

// Load reads a manifest, and the .tflite file that it names. An error names the file at fault and the cure.
func Load(manifestPath string) (*Model, error) {
	m, err := readManifest(manifestPath)
	if err != nil {
		return nil, fmt.Errorf("cannot use the wake word %q: %w", manifestPath, err)
	}
	path := m.networkPath(filepath.Dir(manifestPath))
	network, err := readNetwork(path)
	model := &Model{
		Phrase: m.Phrase, network: network, hop: m.Micro.StepMS * pcm.Rate / 1000, window: m.Micro.Window, mostDoubt: mostDoubtFor(m.Micro.Cutoff),
	}
	if err == nil {
		err = model.settle()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %q, the model that %s names: %w", path, filepath.Base(manifestPath), err)
	}
	return model, nil
}

// settle fills the network's memory with three seconds of silence, since some networks fire before it has filled.
func (m *Model) settle() error {
	chance := m.network.Settle(3 * pcm.Rate / m.hop / m.network.InputShape[1])
	if m.fires(chance, chance, true) {
		return errors.New("it hears its word in silence. Raise probability_cutoff, or use another model")
	}
	return nil
}

func readNetwork(path string) (*tflite.Network, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return parseNetwork(data)
}

func parseNetwork(data []byte) (*tflite.Network, error) {
	network, err := tflite.Read(data)
	switch {
	case errors.Is(err, tflite.ErrDamaged), errors.Is(err, tflite.ErrNotTFLite):
		return nil, fmt.Errorf("%w. %s", err, downloadRaw)
	case errors.Is(err, tflite.ErrNotQuantised):
		return nil, fmt.Errorf("%w, so it may be for openWakeWord, which natter cannot run. %s, or use the trainer's stream_state_internal_quant.tflite", err, getOne)
	case err != nil:
		return nil, fmt.Errorf("%w. %s, or train one with the trainer's usual settings", err, getOne)
	}
	// A model that does not stream takes over a second of features at once.
	if shape := network.InputShape; len(shape) != 3 || shape[0] != 1 || shape[1] > 10 || shape[2] != bands || network.Outputs != 1 {
		return nil, errors.New("it is not a streaming microWakeWord model. " + getOne + ", or use the trainer's stream_state_internal_quant.tflite")
	}
	return network, nil
}

// readFile refuses what people commonly get in place of a file that they meant to download.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("there is no such file. A wake word is a .json file and a .tflite file: put both in one folder, and name the .json")
	}
	if err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a file. Name the model's .json file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w. Let natter's user read it", errors.Unwrap(err))
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	switch start := bytes.TrimLeft(data, "\ufeff \t\r\n"); {
	case err != nil:
		return nil, err
	case len(data) == 0:
		return nil, errors.New("it is empty. " + downloadRaw)
	case bytes.HasPrefix(start, []byte("<")) && !tflite.Is(data):
		return nil, errors.New("it is a web page, not the file that the page shows. " + downloadRaw)
	case bytes.HasPrefix(start, []byte("version https://git-lfs")):
		return nil, errors.New("it is a Git LFS pointer, not the file itself. Run `git lfs pull` where you cloned it, or download the file alone")
	case strings.EqualFold(filepath.Ext(path), ".onnx"):
		return nil, errors.New("it is an ONNX model, as openWakeWord makes, which natter cannot run. " + getOne)
	case len(data) > maxFileBytes:
		return nil, errors.New("it is over 1 MB, far more than a wake word needs. " + getOne)
	}
	return data, nil
}
