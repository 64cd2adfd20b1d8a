package pcm

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

func TestWAVAsServersWriteIt(t *testing.T) {
	clip := Clip{24000, []int16{1, -2, 32767, -32768}}
	patched := func(at int, value any) []byte {
		file := clip.WAV()
		_, _ = binary.Encode(file[at:], binary.LittleEndian, value)
		return file
	}
	floating, _ := binary.Append(patched(20, format{floats, 1, 24000, 0, 4, 32})[:44], binary.LittleEndian, []float32{0.5, -7})
	for name, c := range map[string]struct {
		file []byte
		want []int16
	}{
		"our own":         {clip.WAV(), clip.Samples},
		"endless":         {patched(40, uint32(0xffffffff)), clip.Samples},
		"of no length":    {patched(40, uint32(0)), clip.Samples},
		"odd chunk first": {slices.Insert(clip.WAV(), 36, []byte("LIST\x01\x00\x00\x00x\x00")...), clip.Samples},
		"chunk last":      {append(clip.WAV(), "LIST\x00\x00\x00\x00"...), clip.Samples},
		"stereo":          {patched(22, uint16(2)), []int16{1, 32767}},
		"floats":          {floating, []int16{16383, -32767}},
	} {
		if got, err := ParseWAV(c.file); err != nil || got.Rate != 24000 || !slices.Equal(got.Samples, c.want) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
	for _, file := range [][]byte{nil, []byte("ID3 and an MP3"), clip.WAV()[:30], patched(34, uint16(8)), patched(22, uint16(0)), patched(24, uint32(0))} {
		if _, err := ParseWAV(file); err == nil || !strings.Contains(err.Error(), "WAV") {
			t.Errorf("%q: %v", file, err)
		}
	}
}

func TestHeard(t *testing.T) {
	if got := (Clip{8000, []int16{0, 100, 50}}).Heard(); !slices.Equal(got, []int16{0, 50, 100, 75, 50, 50}) {
		t.Error(got)
	}
}
