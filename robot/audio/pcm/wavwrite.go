package pcm

import (
	"encoding/binary"
	"io"
)

const wavHeaderBytes = 44

// appendWAVHeader describes so many 16-bit mono samples.
func appendWAVHeader(dst []byte, samples int) []byte {
	const formatBytes, channels, width = 16, 1, 2
	le := binary.LittleEndian
	dst = le.AppendUint32(append(dst, "RIFF"...), uint32(wavHeaderBytes-8+width*samples))
	dst = le.AppendUint32(append(dst, "WAVEfmt "...), formatBytes)
	dst = le.AppendUint16(le.AppendUint16(dst, encodingInteger), channels)
	dst = le.AppendUint32(le.AppendUint32(dst, Rate), width*Rate)
	dst = le.AppendUint16(le.AppendUint16(dst, width), 8*width)
	return le.AppendUint32(append(dst, "data"...), uint32(width*samples))
}

// EncodeWAV returns samples as a 16-bit mono WAV.
func EncodeWAV(samples []int16) []byte {
	return Append(appendWAVHeader(make([]byte, 0, wavHeaderBytes+2*len(samples)), len(samples)), samples)
}

// WAVWriter writes a 16-bit mono WAV as its samples come.
type WAVWriter struct {
	file    io.WriteSeeker
	unsent  []byte
	samples int
}

// NewWAVWriter returns a writer, which must be closed to complete the header.
func NewWAVWriter(file io.WriteSeeker) *WAVWriter {
	return &WAVWriter{file: file, unsent: EncodeWAV(nil)}
}

// Write adds samples.
func (w *WAVWriter) Write(samples []int16) error {
	data := Append(w.unsent, samples)
	w.unsent, w.samples = data[:0], w.samples+len(samples)
	_, err := w.file.Write(data)
	return err
}

// Close leaves the file open.
func (w *WAVWriter) Close() error {
	if _, err := w.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err := w.file.Write(appendWAVHeader(nil, w.samples))
	return err
}
