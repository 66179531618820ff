// Package proto holds the wire formats that natter shares with code in other languages.
// bridge.md specifies the frames.
package proto

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"time"
)

// The bridge link's version and limits.
const (
	BridgeVersion  = 6
	MaxPayload     = 1 << 17
	HeartbeatEvery = time.Second
	SilenceLimit   = 5 * time.Second
	HeaderSize     = 5
)

// Type is a frame's first byte.
type Type byte

// The frame types: both ways, from natter, and from the bridge.
const (
	TypeHello     Type = 1
	TypeHeartbeat Type = 2

	TypeShow   Type = 16
	TypeSay    Type = 17
	TypeHush   Type = 18
	TypePlay   Type = 19
	TypeFlush  Type = 20
	TypeAct    Type = 21
	TypeRenew  Type = 22
	TypeHalt   Type = 23
	TypeListen Type = 24
	TypeFace   Type = 27

	TypeReady    Type = 32
	TypeAudio    Type = 33
	TypeTouch    Type = 34
	TypeSpeech   Type = 35
	TypeProblem  Type = 36
	TypePlayback Type = 37
	TypeAble     Type = 38
	TypeActed    Type = 39
	TypePixels   Type = 40
	TypeRefused  Type = 41
	TypeTuned    Type = 42
	TypePeople   Type = 44
	TypeTurning  Type = 45
)

// Encode returns the frame for a message.
func Encode(message Message) ([]byte, error) {
	payload, err := json.Marshal(message)
	if err != nil {
		return nil, err
	}
	if len(payload) > MaxPayload {
		return nil, tooLong(uint32(len(payload)))
	}
	return append(AppendHeader(nil, message.Type(), len(payload)), payload...), nil
}

// AppendHeader starts a frame whose payload will have the given length.
func AppendHeader(dst []byte, kind Type, length int) []byte {
	return binary.BigEndian.AppendUint32(append(dst, byte(kind)), uint32(length))
}

// Reader reads frames without allocating.
type Reader struct {
	source io.Reader
	buffer [MaxPayload]byte
}

// NewReader returns a reader of the frames in source.
func NewReader(source io.Reader) *Reader {
	return &Reader{source: source}
}

// Next returns the next frame. Its payload is valid until the next call.
func (r *Reader) Next() (Type, []byte, error) {
	if _, err := io.ReadFull(r.source, r.buffer[:HeaderSize]); err != nil {
		return 0, nil, err
	}
	kind, length := Type(r.buffer[0]), binary.BigEndian.Uint32(r.buffer[1:])
	if length > MaxPayload {
		return 0, nil, tooLong(length)
	}
	if _, err := io.ReadFull(r.source, r.buffer[:length]); err != nil {
		return 0, nil, err
	}
	return kind, r.buffer[:length], nil
}

func tooLong(length uint32) error {
	return fmt.Errorf("a frame of %d bytes is over the limit of %d", length, MaxPayload)
}
