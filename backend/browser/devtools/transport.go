package devtools

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/coder/websocket"
)

// pipe is the transport of --remote-debugging-pipe, where a zero byte ends each message.
type pipe struct {
	buffered *bufio.Reader
	from     io.Closer
	to       io.WriteCloser
}

// Pipe connects to a browser that was started with these pipes.
func Pipe(from io.ReadCloser, to io.WriteCloser) *Conn {
	return NewConn(&pipe{bufio.NewReaderSize(from, 256<<10), from, to})
}

func (p *pipe) Read() ([]byte, error) {
	data, err := p.buffered.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return data[:len(data)-1], nil
}

func (p *pipe) Write(data []byte) error {
	_, err := p.to.Write(append(data, 0))
	return err
}

func (p *pipe) Close() error { return errors.Join(p.to.Close(), p.from.Close()) }

type socket struct{ *websocket.Conn }

func (s socket) Read() ([]byte, error) {
	_, data, err := s.Conn.Read(context.Background())
	return data, err
}

func (s socket) Write(data []byte) error {
	return s.Conn.Write(context.Background(), websocket.MessageText, data)
}

func (s socket) Close() error { return s.CloseNow() }
