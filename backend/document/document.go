// Package document gives the text of notebooks, Word and Excel files and PDFs.
// The files are untrusted, so their size, what they unpack to and the time
// that they take are all limited.
package document

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"
)

const (
	maxFile     = 50 << 20
	maxUnpacked = 128 << 20
	maxText     = 16 << 20
	timeLimit   = 30 * time.Second
)

type reader func(ctx context.Context, file *io.SectionReader, out *output) error

func readerFor(name string) reader {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".ipynb":
		return readNotebook
	case ".docx":
		return readWord
	case ".xlsx":
		return readWorkbook
	case ".pdf":
		return readPDF
	}
	return nil
}

// Supported reports whether Text reads files of this name.
func Supported(name string) bool { return readerFor(name) != nil }

// Text returns the text of a file whose name is Supported.
func Text(ctx context.Context, name string, file io.ReaderAt, size int64) (string, error) {
	if size > maxFile {
		return "", fmt.Errorf("it is larger than the limit of %d MiB", maxFile>>20)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, fmt.Errorf("it took longer than the limit of %v", timeLimit))
	defer cancel()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)

	out := &output{abort: abort}
	err := readerFor(name)(ctx, io.NewSectionReader(cancellable{ctx, file}, 0, size), out)
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	return out.text.String(), err
}

// output collects text. Too much of it cancels the reader's context, which
// spares the readers a check after every write.
type output struct {
	text  strings.Builder
	abort context.CancelCauseFunc
}

func (o *output) add(parts ...string) {
	for _, part := range parts {
		if o.text.Len()+len(part) > maxText {
			o.abort(fmt.Errorf("its text is longer than the limit of %d MiB", maxText>>20))
			return
		}
		o.text.WriteString(strings.ReplaceAll(part, "\x00", ""))
	}
}

// line adds text, and ends the line unless text does.
func (o *output) line(text string) { o.add(strings.TrimSuffix(text, "\n"), "\n") }

// cancellable stops the libraries that take no context at their next read.
type cancellable struct {
	ctx  context.Context
	file io.ReaderAt
}

func (c cancellable) ReadAt(p []byte, off int64) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.file.ReadAt(p, off)
}
