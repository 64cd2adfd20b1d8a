package signal

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"hermes/backend/platform"
)

// bookmark is how far the daemon's output has been read.
type bookmark struct {
	Path   string
	Offset int64
	// Sum is of what lies just before, and tells a file that was emptied from one that has grown.
	Sum uint32
}

func markAt(f *os.File, offset int64) bookmark {
	before := make([]byte, min(offset, 512))
	n, _ := f.ReadAt(before, offset-int64(len(before))) // a file that has shrunk gives less, and so another sum
	return bookmark{f.Name(), offset, crc32.ChecksumIEEE(before[:n])}
}

// readOutput hears what the daemon has printed since the bookmark. It prints a message before it drops
// its own copy. What a file holds when it is first seen is left alone.
func (l *listener) readOutput() error {
	if l.output == "" {
		l.at.Output = bookmark{}
		return l.save()
	}
	info, err := os.Stat(l.output)
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a plain file", l.output)
	}
	if err != nil {
		return fmt.Errorf("cannot read SIGNAL_OUTPUT_FILE: %w", err)
	}
	f, err := os.Open(l.output)
	if err != nil {
		return fmt.Errorf("cannot read SIGNAL_OUTPUT_FILE: %w", err)
	}
	defer f.Close()
	offset, notBefore := l.at.Output.Offset, int64(0)
	if l.at.Output.Path != l.output {
		offset = info.Size()
	} else if l.at.Output != markAt(f, offset) {
		offset, notBefore = 0, l.at.Since
	}
	n, err := l.readLines(io.NewSectionReader(f, offset, info.Size()-offset), notBefore)
	l.at.Output = markAt(f, offset+n)
	return cmp.Or(err, l.save())
}

// readLines returns how many bytes it has dealt with, which leaves out a line that is still being written.
func (l *listener) readLines(r io.Reader, notBefore int64) (n int64, err error) {
	for lines, warned := bufio.NewReader(r), false; ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return n, nil
		}
		var got received
		if err == nil && json.Unmarshal(line, &got) != nil && !warned {
			platform.Skip(l.inbox, "SIGNAL_OUTPUT_FILE has a line that is not JSON; does the daemon run with -o json?")
			warned = true
		} else if err == nil {
			err = l.hear(got, notBefore)
		}
		if err != nil {
			return n, err
		}
		n += int64(len(line))
	}
}
