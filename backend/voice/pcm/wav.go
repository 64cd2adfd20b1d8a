package pcm

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// format is the start of a WAV file's "fmt " chunk.
type format struct {
	Encoding, Channels uint16
	Rate, ByteRate     uint32
	FrameSize, Bits    uint16
}

const integers, floats, extensible = 1, 3, 0xfffe

// WAV returns the clip as a file.
func (c Clip) WAV() []byte {
	size := uint32(2 * len(c.Samples))
	var file []byte
	for _, part := range []any{
		[]byte("RIFF"), 36 + size, []byte("WAVEfmt "), uint32(16), format{integers, 1, uint32(c.Rate), uint32(2 * c.Rate), 2, 16},
		[]byte("data"), size, c.Samples,
	} {
		file, _ = binary.Append(file, binary.LittleEndian, part) // each has a fixed size
	}
	return file
}

// ParseWAV reads a file's first channel. Speech servers stream theirs, and so
// give a length of 0 or far too much, which libraries for WAV take at its word.
func ParseWAV(file []byte) (Clip, error) {
	if len(file) < 12 || string(file[:4]) != "RIFF" || string(file[8:12]) != "WAVE" {
		return Clip{}, errors.New("it is not WAV")
	}
	var f format
	for rest := file[12:]; len(rest) >= 8; {
		name, body := string(rest[:4]), rest[8:]
		size := int(min(int64(binary.LittleEndian.Uint32(rest[4:])), int64(len(body))))
		switch {
		case name == "fmt ":
			if _, err := binary.Decode(body[:size], binary.LittleEndian, &f); err == nil && f.Encoding == extensible && size >= 26 {
				f.Encoding = binary.LittleEndian.Uint16(body[24:])
			}
		case name == "data" && size == 0:
			return f.decode(body)
		case name == "data":
			return f.decode(body[:size])
		}
		rest = body[min(size+size%2, len(body)):]
	}
	return Clip{}, errors.New("its WAV holds no sound")
}

func (f format) decode(data []byte) (Clip, error) {
	isFloat, step := f.Encoding == floats && f.Bits == 32, int(f.Channels)*int(f.Bits)/8
	if !isFloat && (f.Encoding != integers || f.Bits != 16) || step == 0 || f.Rate < 8000 || f.Rate > 192_000 {
		return Clip{}, fmt.Errorf("its WAV is not 16-bit PCM or 32-bit float at 8 to 192 kHz, but type %d with %d bits at %d Hz", f.Encoding, f.Bits, f.Rate)
	}
	c := Clip{int(f.Rate), make([]int16, len(data)/step)}
	for i := range c.Samples {
		if isFloat {
			c.Samples[i] = int16(math.MaxInt16 * min(1, max(-1, math.Float32frombits(binary.LittleEndian.Uint32(data[i*step:])))))
		} else {
			c.Samples[i] = int16(binary.LittleEndian.Uint16(data[i*step:]))
		}
	}
	return c, nil
}
