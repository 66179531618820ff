package pcm

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSeveralWAVsInARowAreAllRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var stream []byte
		var want []int16
		for range rapid.IntRange(1, 4).Draw(t, "files") {
			// The first two spell "RIFF".
			samples := rapid.SliceOfN(rapid.SampledFrom([]int16{0x4952, 0x4646, 0x5200, -7}), 0, 40).Draw(t, "samples")
			wav := EncodeWAV(samples)
			switch rapid.IntRange(0, 3).Draw(t, "form") {
			case 0:
				copy(wav[wavHeaderBytes-4:], "\xff\xff\xff\xff")
			case 1:
				copy(wav[wavHeaderBytes-4:], "\x00\x00\x00\x00")
			case 2:
				if len(samples) > 0 {
					wav = append(wav, "LIST\x04\x00\x00\x00INFO"...)
				}
			}
			stream, want = append(stream, wav...), append(want, samples...)
		}
		var pieces []io.Reader
		for piece := range slices.Chunk(stream, rapid.IntRange(1, 300).Draw(t, "piece")) {
			pieces = append(pieces, bytes.NewReader(piece))
		}
		sound, err := NewWAVsReader(io.MultiReader(pieces...))
		var got []int16
		for block := make([]int16, 16); err == nil; {
			var n int
			n, err = sound.Read(block)
			got = append(got, block[:n]...)
		}
		if !errors.Is(err, io.EOF) || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	})
}
