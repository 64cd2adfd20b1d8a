package wire

import (
	"context"
	"fmt"
	"time"

	"github.com/coder/websocket"
)

// Socket is a WebSocket to a service.
type Socket struct {
	name string
	conn *websocket.Conn
}

// Dial sends the Header only to an address that the Client owns, which it can if that starts with http.
func (c *Client) Dial(ctx context.Context, address string) (*Socket, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	options := &websocket.DialOptions{HTTPClient: c.http}
	if c.Owns(address) {
		options.HTTPHeader = c.Header
	}
	conn, reply, err := websocket.Dial(ctx, address, options) //nolint:bodyclose // Dial has
	if err != nil && reply != nil && reply.StatusCode >= 400 {
		return nil, c.refusal(reply)
	} else if err != nil {
		return nil, c.Unreachable(err)
	}
	conn.SetReadLimit(maxReply)
	return &Socket{c.Name, conn}, nil
}

// Read takes the next message.
func (s *Socket) Read(ctx context.Context) ([]byte, error) {
	_, data, err := s.conn.Read(ctx)
	if err != nil {
		return nil, fmt.Errorf("the connection to %s broke: %w", s.name, err)
	}
	return data, nil
}

// Watch closes the socket when stop is called, or when pings go unanswered, as they do after a laptop has slept.
func (s *Socket) Watch(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer s.conn.CloseNow() //nolint:errcheck // it may have broken already
		for ticks, err := time.Tick(30*time.Second), error(nil); err == nil; {
			select {
			case <-ticks:
				brief, cancel := context.WithTimeout(ctx, time.Minute)
				err = s.conn.Ping(brief)
				cancel()
			case <-ctx.Done():
				return
			}
		}
	}()
	return func() {
		cancel()
		<-done
	}
}
