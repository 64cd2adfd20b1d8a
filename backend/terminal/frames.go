package terminal

import (
	"bytes"
	"crypto/rand"
)

// Frames separates the messages that a program of ours puts into its output
// from the rest. A message is a NUL, the Mark, its text and a unit
// separator. A second NUL would be held back by any Frames further out.
type Frames struct {
	Mark    string
	text    func([]byte)
	message func(string)
	held    []byte
}

// NewFrames returns Frames with a Mark that no output has by chance.
func NewFrames(text func([]byte), message func(string)) *Frames {
	return &Frames{Mark: rand.Text(), text: text, message: message}
}

func (f *Frames) Write(p []byte) (int, error) {
	const maxMessage = 4 << 10
	start, data := []byte("\x00"+f.Mark), append(f.held, p...) //nolint:gocritic // held is replaced below
	for {
		before, rest, found := bytes.Cut(data, start)
		message, after, whole := bytes.Cut(rest, []byte{0x1f})
		if whole {
			f.text(before)
			f.message(string(message))
			data = after
			continue
		}
		keep := len(data)
		if found && len(rest) < maxMessage {
			keep = len(before)
		} else if i := bytes.LastIndexByte(data, 0); i >= 0 && bytes.HasPrefix(start, data[i:]) {
			keep = i
		}
		f.text(data[:keep])
		f.held = bytes.Clone(data[keep:])
		return len(p), nil
	}
}
