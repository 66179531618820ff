package ears

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"natter/robot/ears/bargein"
	"natter/robot/ears/fans"
	"natter/robot/ears/speech"
)

const (
	memoryMagic   = "natter ears"
	memoryVersion = 5
)

// ErrOtherEars means that a memory was saved by another version of the ears, which would decide differently.
var ErrOtherEars = errors.New("is from other ears")

// memory is stored in little-endian order, after the magic and a byte of version. A CRC-32 of it all follows.
type memory struct {
	Guard    bargein.Memory
	Noise    fans.Noise
	Detector speech.Memory
	Crowd    crowd
	Shed     uint8
}

// Memory returns what the ears have learnt, for Restart: about 55 kB, with no sound in it.
func (e *Ears) Memory() []byte {
	m := &memory{Noise: e.fans.Noise, Detector: e.detector.Memory(), Crowd: e.crowd, Shed: uint8(e.shed)}
	e.Save(&m.Guard, e.filled)
	data, _ := binary.Append(append([]byte(memoryMagic), memoryVersion), binary.LittleEndian, m)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// Restart forgets everything but Watch, WakeWord and the endpoint, undoes ForceGate, and takes what Memory gave.
// Positions count from zero again. After an error, the ears are as they were.
func (e *Ears) Restart(data []byte) error {
	m, err := decodeMemory(data)
	if err != nil {
		return fmt.Errorf("the ears' memory %w", err)
	}
	// The newest sound is kept for FollowWakeWord. It decides nothing, so a replay does without it.
	var lead [leadFrames][frameSize]int16
	for i := range leadFrames {
		lead[i] = *e.pastFrame(e.frame - leadFrames + i)
	}
	// Clearing in place spares a megabyte of garbage.
	watch, endpoint, guard, fans, detector := e.Watch, e.segmenter.Endpoint, e.guard, e.fans, e.detector
	*e = Ears{WakeWord: e.WakeWord}
	e.Watch, e.segmenter.Endpoint, e.guard, e.fans, e.detector, e.crowd = watch, endpoint, guard, fans, detector, m.Crowd
	copy(e.past[len(e.past)-len(lead):], lead[:])
	guard.Restart(&m.Guard)
	fans.Restart(&m.Noise)
	detector.Restart(&m.Detector)
	e.Shed(int(m.Shed))
	return nil
}

func decodeMemory(data []byte) (*memory, error) {
	body, ours := bytes.CutPrefix(data, []byte(memoryMagic))
	if !ours || len(body) == 0 {
		return nil, errors.New("is missing, or is something else")
	}
	if body[0] != memoryVersion {
		return nil, fmt.Errorf("%w: it has format %d, and this natter reads format %d", ErrOtherEars, body[0], memoryVersion)
	}
	m, end := new(memory), len(data)-crc32.Size
	size, err := binary.Decode(body[1:], binary.LittleEndian, m)
	if err != nil || len(body) != 1+size+crc32.Size || binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil, errors.New("is damaged or cut short")
	}
	return m, nil
}
