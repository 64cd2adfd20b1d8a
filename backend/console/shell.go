package console

import (
	"context"
	"io"
	"sync"
	"time"

	"hermes/backend/terminal"
)

const (
	// maxQueued is how many keys and pastes can wait for a program that does not read.
	maxQueued = 1024
	// noticeResize is how long a program gets to see a size that is about to change back.
	noticeResize = 80 * time.Millisecond
)

// Size is a terminal's size in characters.
type Size struct {
	Columns int `json:"columns"`
	Rows    int `json:"rows"`
}

func (s Size) bounded() Size { return Size{min(max(s.Columns, 2), 1000), min(max(s.Rows, 2), 500)} }

// shell is the input side of a TTY.
type shell struct {
	tty *terminal.TTY
	// queue keeps a paste that blocks from holding up the acknowledgements, which its echo needs.
	queue chan []byte

	mu   sync.Mutex
	size Size
}

func openShell(o terminal.TTYOptions, screen io.Writer) (*shell, error) {
	size := Size{o.Columns, o.Rows}.bounded()
	o.Columns, o.Rows, o.Screen = size.Columns, size.Rows, screen
	tty, err := terminal.OpenTTY(o)
	return &shell{tty: tty, queue: make(chan []byte, maxQueued), size: size}, err
}

// press drops keys that there is no room for, as any terminal does.
func (s *shell) press(keys []byte) {
	select {
	case s.queue <- keys:
	default:
	}
}

func (s *shell) typeQueued(ctx context.Context) {
	for {
		select {
		case keys := <-s.queue:
			_, _ = s.tty.Write(keys) // the tab says so if the shell has ended
		case <-ctx.Done():
			return
		}
	}
}

func (s *shell) currentSize() Size {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.size
}

func (s *shell) resize(to Size) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.size = to.bounded()
	s.tty.Resize(s.size.Columns, s.size.Rows)
}

// redraw has a full-screen program paint everything again. A change of size is the only way to ask.
func (s *shell) redraw() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tty.Resize(s.size.Columns, s.size.Rows-1)
	time.Sleep(noticeResize)
	s.tty.Resize(s.size.Columns, s.size.Rows)
}
