package wire

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/coder/websocket"
)

// Socket is a WebSocket that carries JSON.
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
	if failed, ok := errors.AsType[*url.Error](err); ok {     // it quotes the address, which may hold a ticket
		err = failed.Err
	}
	if err != nil && reply != nil && reply.StatusCode >= 400 {
		return nil, c.refusal(reply)
	} else if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %w", c.Name, err)
	}
	conn.SetReadLimit(maxReply)
	return &Socket{c.Name, conn}, nil
}

// Close says no goodbye, after which Discord would not let the session be resumed.
func (s *Socket) Close() { _ = s.conn.CloseNow() }

// Read takes the next message. What is not of the expected form is left empty, since services add kinds of event.
func (s *Socket) Read(ctx context.Context, into any) error {
	_, data, err := s.conn.Read(ctx)
	if err != nil {
		return fmt.Errorf("the connection to %s broke: %w", s.name, err)
	}
	_ = json.Unmarshal(data, into)
	return nil
}

// Write may be called while another goroutine does.
func (s *Socket) Write(ctx context.Context, value any) error {
	return s.conn.Write(ctx, websocket.MessageText, []byte(JSON(value)))
}

// Every calls beat at an interval and closes the socket if that fails, until stop is called.
func (s *Socket) Every(ctx context.Context, interval time.Duration, beat func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer s.Close()
		for ticks, err := time.Tick(interval), error(nil); err == nil; {
			select {
			case <-ticks:
				err = beat(ctx)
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

// Watch closes the socket when stop is called, or when pings go unanswered, as they do after a laptop has slept.
func (s *Socket) Watch(ctx context.Context) (stop func()) {
	return s.Every(ctx, 30*time.Second, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		return s.conn.Ping(ctx)
	})
}
