// Package textfile reads files of any size line by line, in bounded memory.
package textfile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrBinary reports a NUL character near the start of a file, which is also
// how git tells binary files from text.
var ErrBinary = errors.New("binary file")

// Scanner splits text into lines. Its buffers are reused from one Scan to the
// next, so it is not safe for concurrent use.
type Scanner struct {
	// MaxLine is how many bytes of a line are kept. The rest is dropped.
	MaxLine int

	in   bufio.Reader
	line []byte
}

// Scan decodes r by its byte order mark and calls visit with each line,
// numbered from 1 and without its LF or CRLF, until visit returns false.
// The line is only valid during the call.
func (s *Scanner) Scan(ctx context.Context, r io.Reader, visit func(n int, line []byte) bool) error {
	s.in.Reset(transform.NewReader(cancellable{ctx, r}, unicode.BOMOverride(transform.Nop)))
	if head, err := s.in.Peek(s.in.Size()); bytes.IndexByte(head, 0) >= 0 {
		return ErrBinary
	} else if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	s.line = s.line[:0]
	for n := 1; ; {
		part, err := s.in.ReadSlice('\n')
		s.line = append(s.line, part[:min(len(part), s.MaxLine-len(s.line))]...)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case len(s.line) == 0:
			return nil
		}
		if !visit(n, bytes.TrimSuffix(bytes.TrimSuffix(s.line, []byte("\n")), []byte("\r"))) {
			return nil
		}
		n, s.line = n+1, s.line[:0]
	}
}

type cancellable struct {
	ctx context.Context
	r   io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}

// Cut shortens a line to limit characters, and says so if it did.
func Cut(line []byte, limit int) string {
	end := 0
	for ; limit > 0 && end < len(line); limit-- {
		_, size := utf8.DecodeRune(line[end:])
		end += size
	}
	if end == len(line) {
		return string(line)
	}
	return string(line[:end]) + "... [line cut]"
}
