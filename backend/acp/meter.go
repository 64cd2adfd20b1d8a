package acp

import (
	"bytes"
	"errors"
	"io"
	"sync/atomic"
)

// maxMessage is the library's limit, at which it hangs up without a word.
const maxMessage = 10 << 20

// meter watches the length of the editor's messages, so that we can say why the connection ended.
type meter struct {
	from io.Reader
	// line is how much has come since the last newline.
	line atomic.Int64
}

func (in *meter) Read(p []byte) (int, error) {
	n, err := in.from.Read(p)
	if end := bytes.LastIndexByte(p[:n], '\n'); end >= 0 {
		in.line.Store(int64(n - end - 1))
	} else {
		in.line.Add(int64(n))
	}
	return n, err
}

func (in *meter) err() error {
	if in.line.Load() >= maxMessage {
		return errors.New("a message from the editor is over the limit of 10 MiB; attach fewer or smaller images")
	}
	return nil
}
