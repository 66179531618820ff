package pcm

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"natter/tools/rig/expect"
	"natter/tools/rig/toolbox"
)

func tone(hertz float64, rate, count int) []int16 {
	samples := make([]int16, count)
	for i := range samples {
		samples[i] = Clip(float32(10000 * math.Sin(2*math.Pi*hertz*float64(i)/float64(rate))))
	}
	return samples
}

func chunk(name string, size uint32, body []byte) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte(name), size), body...)
}

func formatChunk(encoding, channels uint16, rate uint32, bits uint16) []byte {
	block := channels * bits / 8
	body, _ := binary.Append(nil, binary.LittleEndian, struct {
		Encoding, Channels uint16
		Rate, ByteRate     uint32
		Block, Bits        uint16
	}{encoding, channels, rate, rate * uint32(block), block, bits})
	return chunk("fmt ", 16, body)
}

func riff(chunks ...[]byte) []byte {
	return append([]byte("RIFF\xff\xff\xff\xffWAVE"), slices.Concat(chunks...)...)
}

func readWAV(file []byte) ([]int16, error) {
	reader, err := NewWAVReader(iotest.OneByteReader(bytes.NewReader(file)))
	if err != nil {
		return nil, err
	}
	return ReadAll(reader)
}

func TestEveryOrdinaryWAVReadsAlike(t *testing.T) {
	want := []int16{0, 16384, -8192}
	plain, mono := Append(nil, want), formatChunk(1, 1, Rate, 16)
	floats, _ := binary.Append(nil, binary.LittleEndian, []float32{0, 0.5, -0.25})
	doubles, _ := binary.Append(nil, binary.LittleEndian, []float64{0, 0.5, -0.25})
	extension := []byte{22, 0, 32, 0, 4, 0, 0, 0, 3, 0, 0, 0, 0, 0, 16, 0, 128, 0, 0, 170, 0, 56, 155, 113}
	extensible := chunk("fmt ", 40, append(formatChunk(0xFFFE, 1, Rate, 32)[8:], extension...))
	padded := formatChunk(1, 1, Rate, 32)
	padded[len(padded)-2] = 24
	for name, file := range map[string][]byte{
		"8-bit":         riff(formatChunk(1, 1, Rate, 8), chunk("data", 3, []byte{128, 192, 96, 0})),
		"24-bit":        riff(formatChunk(1, 1, Rate, 24), chunk("data", 9, []byte{0, 0, 0, 0, 0, 64, 0, 0, 224})),
		"float":         riff(formatChunk(3, 1, Rate, 32), chunk("data", 12, floats)),
		"double":        riff(formatChunk(3, 1, Rate, 64), chunk("data", 24, doubles)),
		"extensible":    riff(extensible, chunk("data", 12, floats)),
		"stereo":        riff(formatChunk(1, 2, Rate, 16), chunk("data", 12, Append(nil, []int16{9, -9, 16384, 16384, 0, -16384}))),
		"no length":     riff(mono, chunk("data", 0, plain)),
		"piped length":  riff(mono, chunk("data", 0xFFFFFFFF, plain)),
		"cut short":     riff(mono, chunk("data", 600, append(plain, 7))),
		"RF64":          append([]byte("RF64"), riff(chunk("ds64", 28, make([]byte, 28)), mono, chunk("data", 0xFFFFFFFF, plain))[4:]...),
		"padded 24-bit": riff(padded, chunk("data", 12, []byte{0, 0, 0, 0, 0, 0, 64, 0, 0, 0, 224, 255})),
		"tagged":        riff(chunk("JUNK", 3, []byte("odd\x00")), mono, chunk("data", 6, plain), chunk("LIST", 4, []byte("INFO"))),
	} {
		if got, err := readWAV(file); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestAWAVCanKeepItsChannels(t *testing.T) {
	want := []int16{0, 16384, -8192, 256, 512, 768}
	wide := make([]byte, 0, 3*len(want))
	for _, sample := range want {
		wide = Append(append(wide, 0), []int16{sample})
	}
	for bits, data := range map[uint16][]byte{16: Append(nil, want), 24: wide} {
		// The file breaks off after the first channel of a third moment.
		file := riff(formatChunk(1, 3, Rate, bits), chunk("data", 0, append(data, 1, 2, 3)))
		reader, channels, err := NewChannelWAVReader(iotest.OneByteReader(bytes.NewReader(file)))
		expect.NoError(t, err)
		got, err := ReadAll(reader)
		if err != nil || channels != 3 || !slices.Equal(got, want) {
			t.Errorf("%d bits: got %v in %d channels, %v", bits, got, channels, err)
		}
	}
}

func TestCompandedWAVsAreRead(t *testing.T) {
	codes := []byte{0x00, 0x2A, 0x55, 0x7E, 0x80, 0xD5, 0xE3}
	for encoding, want := range map[uint16][]int16{
		6: {-5504, -32256, -8, -880, 5504, 8, 1440},
		7: {-32124, -5372, -716, -8, 32124, 716, 324},
	} {
		if got, err := readWAV(riff(formatChunk(encoding, 1, Rate, 8), chunk("data", 7, codes))); err != nil || !slices.Equal(got, want) {
			t.Errorf("encoding %d: got %v, %v", encoding, got, err)
		}
	}
}

func TestOnlyAWAVThatEndsEarlyIsCutShort(t *testing.T) {
	for size, want := range map[uint32]bool{0: false, 4: false, 6: false, 8: true, 0xFFFFFFFF: false} {
		reader, err := NewWAVReader(bytes.NewReader(riff(formatChunk(1, 1, Rate, 16), chunk("data", size, make([]byte, 6)))))
		if err != nil || CutShort(reader) {
			t.Fatalf("a length of %d, before reading: %v", size, err)
		}
		if _, err := ReadAll(reader); err != nil || CutShort(reader) != want {
			t.Errorf("a length of %d: cut short is not %v, %v", size, want, err)
		}
	}
}

func TestBadWAVsAreExplained(t *testing.T) {
	for want, file := range map[string][]byte{
		"but an MP3:":  []byte("ID3\x04 an MP3 with a tag"),
		"MP3 or AAC":   []byte("\xff\xfb\x90\x64 one with no tag"),
		"but an M4A":   []byte("\x00\x00\x00\x1cftypM4A "),
		"not a WAV":    []byte("some other file"),
		"cut short":    riff(formatChunk(1, 1, Rate, 16))[:30],
		"no format":    riff(chunk("data", 0, nil)),
		"encoding 85":  riff(formatChunk(85, 1, Rate, 0)),
		"0 channels":   riff(formatChunk(1, 0, Rate, 16)),
		"at 999999 Hz": riff(formatChunk(1, 1, 999999, 16)),
	} {
		if _, err := readWAV(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}

func TestReadsWhatEspeakPipes(t *testing.T) {
	file, err := exec.Command(toolbox.Need(t, "espeak-ng"), "--stdout", "hello there").Output()
	expect.NoError(t, err)
	got, err := readWAV(file)
	want := (len(file) - wavHeaderBytes) / 2 * Rate / 22050
	if err != nil || len(got) < want || len(got) > want+1 || Level(got) < 500 {
		t.Fatalf("got %d samples at level %.0f, %v; want %d", len(got), Level(got), err, want)
	}
}

func TestResamplingKeepsSpeechAndRemovesAliases(t *testing.T) {
	resample := func(hertz float64, rate int) []int16 {
		got, err := ReadAll(NewRawReader(bytes.NewReader(Append(nil, tone(hertz, rate, rate))), rate))
		if err != nil || len(got) != Rate {
			t.Fatalf("one second at %d Hz gave %d samples, %v", rate, len(got), err)
		}
		return got[100 : Rate-100]
	}
	for _, rate := range []int{8000, 11025, 22050, 24000, 44100, 48000, 96000} {
		difference := resample(3000, rate)
		for i, ideal := range tone(3000, Rate, Rate)[100 : Rate-100] {
			difference[i] -= ideal
		}
		if level := Level(difference); level > 40 {
			t.Errorf("%d Hz: a 3 kHz tone is off by %.0f RMS", rate, level)
		}
		if level := Level(resample(9000, rate)); rate > 18000 && level > 10 {
			t.Errorf("%d Hz: a 9 kHz tone aliases at %.0f RMS", rate, level)
		}
	}
}

func TestWAVRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.Int16(), 0, 3*BlockSize).Draw(t, "samples")
		file := EncodeWAV(want)
		if size := int(binary.LittleEndian.Uint32(file[40:])); size != 2*len(want) || len(file) != wavHeaderBytes+size {
			t.Fatalf("%d samples gave %d bytes, with a stated length of %d", len(want), len(file), size)
		}
		if got, err := readWAV(file); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

func TestAWAVIsTheSameWhenWrittenInPieces(t *testing.T) {
	for _, samples := range [][]int16{nil, {1, -2, 3, -4, 5}} {
		file, err := os.Create(filepath.Join(t.TempDir(), "sound.wav"))
		expect.NoError(t, err)
		writer := NewWAVWriter(file)
		for piece := range slices.Chunk(samples, 2) {
			expect.NoError(t, writer.Write(piece))
		}
		expect.NoError(t, errors.Join(writer.Close(), file.Close()))
		if got, _ := os.ReadFile(file.Name()); !slices.Equal(got, EncodeWAV(samples)) {
			t.Errorf("%v gave %q", samples, got)
		}
	}
}

// Each upload waits for this, and for the collection of any garbage that it makes.
func TestEncodingAWAVAllocatesOnce(t *testing.T) {
	samples := make([]int16, Rate)
	if got := testing.AllocsPerRun(10, func() { EncodeWAV(samples) }); got > 1 {
		t.Errorf("got %v", got)
	}
}

func TestLevelIgnoresOffset(t *testing.T) {
	if got := Level([]int16{5100, 4900, 5100, 4900}); got != 100 {
		t.Fatalf("got %v", got)
	}
}

func FuzzWAV(f *testing.F) {
	f.Add(riff(formatChunk(1, 2, 44100, 24), chunk("data", 0, make([]byte, 600))))
	f.Add(riff(formatChunk(3, 1, 8000, 32), chunk("data", 8, []byte("\x00\x00\xc0\x7f\x00\x00\x80\x7f"))))
	f.Fuzz(func(t *testing.T, file []byte) {
		if samples, _ := readWAV(file); len(samples) > len(file)*Rate/minRate {
			t.Fatalf("%d bytes gave %d samples", len(file), len(samples))
		}
	})
}
