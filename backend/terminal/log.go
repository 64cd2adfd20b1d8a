package terminal

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"
)

// A Log keeps this much of the start, and between once and twice this much of the end.
const headSize, tailSize = 32 << 10, 256 << 10

// Log is the output of a command as plain text, in bounded memory. It is safe
// for concurrent use.
type Log struct {
	grew chan struct{} // holds a token if there is new text

	mu   sync.Mutex
	head []byte // filled when the first text is dropped from tail
	tail []byte
	// dropped and droppedLines count what came before tail.
	dropped      int64
	droppedLines int
	// next is closed by the next write. It is nil while nobody waits for that.
	next chan struct{}
}

func newLog() *Log { return &Log{grew: make(chan struct{}, 1)} }

func (l *Log) write(text []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.tail)+len(text) > 2*tailSize {
		if l.dropped == 0 {
			l.head = bytes.Clone(firstPart(l.tail, headSize))
		}
		kept := lastPart(l.tail, tailSize)
		gone := l.tail[:len(l.tail)-len(kept)]
		l.dropped += int64(len(gone))
		l.droppedLines += bytes.Count(gone, []byte{'\n'})
		l.tail = append(l.tail[:0], kept...)
	}
	l.tail = append(l.tail, text...)
	if l.next != nil {
		close(l.next)
		l.next = nil
	}
	select {
	case l.grew <- struct{}{}:
	default:
	}
}

// Text returns about limit bytes: everything, or else the start and the end.
func (l *Log) Text(limit int) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	head := l.head
	if l.dropped == 0 {
		if text := overwrite(l.tail); len(text) <= limit {
			return text
		}
		head = l.tail
	}
	head, tail := firstPart(head, limit*2/5), lastPart(l.tail, limit*3/5)
	omitted := l.dropped + int64(len(l.tail)-len(head)-len(tail))
	return overwrite(head) + gap(omitted) + overwrite(tail)
}

// Tail returns the last limit bytes or fewer.
func (l *Log) Tail(limit int) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return overwrite(lastPart(l.tail, limit))
}

// Lines returns the lines that are still kept, and the index of the first of
// them in the whole output.
func (l *Log) Lines() (lines []string, first int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.tail) > 0 {
		lines = strings.Split(strings.TrimSuffix(overwrite(l.tail), "\n"), "\n")
	}
	return lines, l.droppedLines
}

// grown returns a channel that the next write closes.
func (l *Log) grown() <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.next == nil {
		l.next = make(chan struct{})
	}
	return l.next
}

// after returns at most limit bytes of the text after offset, and the offset of its end.
func (l *Log) after(offset int64, limit int) (text []byte, end int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	end = l.dropped + int64(len(l.tail))
	fresh := lastPart(l.tail[max(0, offset-l.dropped):], limit)
	if skipped := end - offset - int64(len(fresh)); skipped > 0 {
		text = []byte(gap(skipped))
	}
	return append(text, fresh...), end
}

func gap(size int64) string { return fmt.Sprintf("\n[... %d bytes omitted ...]\n", size) }

// firstPart and lastPart cut between lines if they can. That reads better, and
// half of a secret would escape masking.
func firstPart(text []byte, limit int) []byte {
	if len(text) <= limit {
		return text
	}
	if i := bytes.LastIndexByte(text[:limit], '\n'); i > limit/2 {
		return text[:i]
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

func lastPart(text []byte, limit int) []byte {
	if len(text) <= limit {
		return text
	}
	text = text[len(text)-limit:]
	if i := bytes.IndexByte(text[:limit/2], '\n'); i >= 0 {
		return text[i+1:]
	}
	for len(text) > 0 && !utf8.RuneStart(text[0]) {
		text = text[1:]
	}
	return text
}

// overwrite keeps the last state of lines that were redrawn, such as progress bars.
func overwrite(text []byte) string {
	var out strings.Builder
	out.Grow(len(text))
	for line := range bytes.Lines(text) {
		content := bytes.TrimRight(line, "\r\n")
		out.Write(content[bytes.LastIndexByte(content, '\r')+1:])
		if line[len(line)-1] == '\n' {
			out.WriteByte('\n')
		}
	}
	return out.String()
}
