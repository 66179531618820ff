package room

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"natter/robot/audio/pcm"
)

// ReadWAV returns all of a WAV's sound.
func ReadWAV(file io.Reader) ([]int16, error) {
	reader, err := pcm.NewWAVReader(file)
	if err != nil {
		return nil, err
	}
	return pcm.ReadAll(reader)
}

// Decode returns the sound of a WAV, without the silence around it.
func Decode(file []byte) ([]int16, error) {
	samples, err := ReadWAV(bytes.NewReader(file))
	return Trim(samples), err
}

// Trim drops the silence around a sound.
func Trim(samples []int16) []int16 {
	first, end := audiblePart(samples)
	return samples[first:end]
}

// Clip is a sound with a name.
type Clip struct {
	Name  string
	Sound []int16
}

// Clips reads each WAV that matches a pattern in a folder, and cuts it with trim. A folder that does not exist has none.
func Clips(folder, pattern string, trim func([]int16) []int16) (clips []Clip, err error) {
	paths, _ := filepath.Glob(filepath.Join(folder, pattern+".wav"))
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		sound, err := ReadWAV(bytes.NewReader(file))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		clips = append(clips, Clip{filepath.Base(path), trim(sound)})
	}
	return clips, nil
}

// Save writes a WAV.
func Save(path string, samples []int16) error {
	return os.WriteFile(path, pcm.EncodeWAV(samples), 0o644)
}
