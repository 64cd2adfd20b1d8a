package devtools

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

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

// Dial connects to a running browser, given its WebSocket or the HTTP address of its debugging port.
func Dial(ctx context.Context, address string) (*Conn, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return nil, errors.New("a debugging address looks like http://127.0.0.1:9222")
	}
	if u.Scheme == "ws" && len(u.Path) <= 1 && u.RawQuery == "" {
		u.Scheme = "http"
	}
	if u.Scheme == "http" || u.Scheme == "https" {
		if address, err = findSocket(ctx, u.JoinPath("json/version").String()); err != nil {
			return nil, err
		}
	}
	conn, _, err := websocket.Dial(ctx, address, nil) //nolint:bodyclose // the library closes it
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(256 << 20)
	return NewConn(socket{conn}), nil
}

func findSocket(ctx context.Context, address string) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	if json.NewDecoder(io.LimitReader(resp.Body, 1<<20)).Decode(&version) != nil || version.Socket == "" {
		return "", fmt.Errorf("%s is not a browser's debugging port", req.Host)
	}
	return version.Socket, nil
}

func (s socket) Read() ([]byte, error) {
	_, data, err := s.Conn.Read(context.Background())
	return data, err
}

func (s socket) Write(data []byte) error {
	return s.Conn.Write(context.Background(), websocket.MessageText, data)
}

func (s socket) Close() error { return s.CloseNow() }
