package console

import (
	"bytes"
	"sync"
	"time"
	"unicode/utf8"
)

const (
	// kept is how much output a feed keeps at least. It keeps twice that at most.
	kept = 512 << 10
	// window is how far output may run ahead of what a viewer has drawn. It is
	// also all that is left to draw after Ctrl+C.
	window   = 64 << 10
	maxChunk = 16 << 10
	// patience is how long a program waits for viewers that have stopped drawing.
	patience = time.Second
)

// feed is the latest output of a tab. An offset counts bytes from the tab's start.
type feed struct {
	// paced makes Write wait for the quickest viewer.
	paced bool

	mu    sync.Mutex
	data  []byte
	start int64 // the offset of data
	modes modes // as they were at start
	// changed is raised by output, and by whatever may make room for more.
	changed broadcast

	viewers int
	drawn   int64 // by the viewer that is furthest
	stalled bool  // patience ran out, and nothing was drawn since
}

func (f *feed) end() int64 { return f.start + int64(len(f.data)) }

func (f *feed) Write(p []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for f.paced && f.viewers > 0 && !f.stalled && f.end()-f.drawn >= window {
		changed := f.changed.next()
		f.mu.Unlock()
		select {
		case <-changed:
			f.mu.Lock()
		case <-time.After(patience):
			f.mu.Lock()
			f.stalled = true
		}
	}
	if f.data = append(f.data, p...); len(f.data) > 2*kept {
		cut := boundary(f.data, len(f.data)-kept)
		f.modes.follow(f.data[:cut])
		f.data, f.start = append(f.data[:0], f.data[cut:]...), f.start+int64(cut)
	}
	f.changed.raise()
	return len(p), nil
}

// boundary returns a place from at on that is inside neither a character nor, most likely, an escape sequence.
func boundary(data []byte, at int) int {
	if i := bytes.IndexAny(data[at:at+maxChunk], "\x1b\n"); i >= 0 {
		return at + i
	}
	for last := at + utf8.UTFMax; at < last && !utf8.RuneStart(data[at]); {
		at++
	}
	return at
}

// join counts a viewer until leave is called, and returns where the output ends.
func (f *feed) join() (end int64, leave func()) {
	count := func(n int) int64 {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.viewers += n
		f.changed.raise()
		return f.end()
	}
	return count(1), func() { count(-1) }
}

func (f *feed) acknowledge(offset int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.drawn, f.stalled = max(f.drawn, min(offset, f.end())), false
	f.changed.raise()
}

// read returns the output that follows offset or, if there is none yet, a channel to wait on.
func (f *feed) read(offset int64) (Chunk, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if offset == f.end() {
		return Chunk{}, f.changed.next()
	}
	var c Chunk
	if offset < f.start || offset > f.end() {
		offset, c.Reset, c.Data = f.start, true, f.modes.sequences()
	}
	c.End = min(offset+maxChunk, f.end())
	if offset < f.drawn {
		c.End, c.Replay = min(c.End, f.drawn), true
	}
	c.Data = append(c.Data, f.data[offset-f.start:c.End-f.start]...)
	return c, nil
}
