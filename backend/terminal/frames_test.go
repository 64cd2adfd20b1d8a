package terminal

import (
	"slices"
	"testing"
)

func TestFramesAreFoundWhereverTheOutputIsCut(t *testing.T) {
	for size := 1; size < 80; size++ {
		var text []byte
		var messages []string
		f := NewFrames(func(p []byte) { text = append(text, p...) }, func(m string) { messages = append(messages, m) })
		nearly := "a\x00\x00" + f.Mark[:9] + "!"
		for piece := range slices.Chunk([]byte(nearly+"\x00"+f.Mark+"one\x1f\x00"+f.Mark+"\x1fb"), size) {
			_, _ = f.Write(piece)
		}
		if string(text) != nearly+"b" || !slices.Equal(messages, []string{"one", ""}) {
			t.Errorf("in pieces of %d: %q and %q", size, text, messages)
		}
	}
}
