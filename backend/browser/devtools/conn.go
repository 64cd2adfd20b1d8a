// Package devtools speaks the Chrome DevTools Protocol, with cdproto's types.
//
// Events are handled one at a time, in the order in which the browser sent
// them, and before any later reply is delivered. So when a call returns, all
// that happened before its answer has been seen. The price is that a handler
// must not block: it may Send, but never Call.
package devtools

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
)

// ErrClosed is the result of a call whose tab, frame or browser has gone.
var ErrClosed = errors.New("the page or its browser was closed")

// Error is the browser's refusal of a command.
type Error struct {
	Message string `json:"message"`
	Data    string `json:"data"`
}

func (e *Error) Error() string {
	if e.Data != "" {
		return e.Message + ": " + e.Data
	}
	return e.Message
}

// Transport carries whole messages.
type Transport interface {
	Read() ([]byte, error)
	Write([]byte) error
	Close() error
}

// Pages can make strings that are not valid Unicode.
var lenient = jsonv2.AllowInvalidUTF8(true)

type message struct {
	ID      int64            `json:"id,omitzero"`
	Session target.SessionID `json:"sessionId,omitzero"`
	Method  string           `json:"method,omitzero"`
	Params  jsonv2.Value     `json:"params,omitzero"`
	Result  jsonv2.Value     `json:"result,omitzero"`
	Error   *Error           `json:"error,omitzero"`
}

// Conn is a connection to a browser.
type Conn struct {
	// Root addresses the browser itself.
	Root *Session

	transport Transport
	// queued says that the outbox has something.
	queued chan struct{}

	mu sync.Mutex
	// outbox keeps a browser that has stopped reading from blocking those who send to it.
	outbox   [][]byte
	lastID   int64
	calls    map[int64]chan message
	sessions map[target.SessionID]*Session
}

// Session addresses one target: a page, or a frame in a process of its own.
type Session struct {
	conn     *Conn
	id       target.SessionID
	life     context.Context
	end      context.CancelFunc
	handlers map[string][]*func(jsonv2.Value)
}

// NewConn takes over a transport.
func NewConn(t Transport) *Conn {
	c := &Conn{transport: t, queued: make(chan struct{}, 1), calls: map[int64]chan message{}, sessions: map[target.SessionID]*Session{}}
	c.Root = (&Session{conn: c, life: context.Background()}).Child("")
	go c.read()
	go c.write()
	return c
}

// Close ends every session.
func (c *Conn) Close() {
	c.Root.end()
	_ = c.transport.Close()
}

// Child returns the session of a target that was attached through s. It ends with s at the latest.
func (s *Session) Child(id target.SessionID) *Session {
	c := s.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	child := &Session{conn: c, id: id, handlers: map[string][]*func(jsonv2.Value){}}
	child.life, child.end = context.WithCancel(s.life)
	c.sessions[id] = child
	context.AfterFunc(child.life, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.sessions, id)
	})
	return child
}

// Context ends when the session does.
func (s *Session) Context() context.Context { return s.life }

func (c *Conn) read() {
	defer c.Close()
	for {
		data, err := c.transport.Read()
		if err != nil {
			return
		}
		var m message
		if err := jsonv2.Unmarshal(data, &m, lenient); err != nil {
			slog.Warn("unreadable message from the browser", "error", err)
			continue
		}
		c.dispatch(m)
	}
}

func (c *Conn) write() {
	for {
		select {
		case <-c.queued:
		case <-c.Root.life.Done():
			return
		}
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		for _, data := range batch {
			if c.transport.Write(data) != nil {
				c.Close()
				return
			}
		}
	}
}

func (c *Conn) dispatch(m message) {
	c.mu.Lock()
	reply := c.calls[m.ID]
	delete(c.calls, m.ID)
	var handlers []*func(jsonv2.Value)
	if s := c.sessions[m.Session]; s != nil {
		handlers = s.handlers[m.Method]
	}
	var detached target.EventDetachedFromTarget
	if m.Method == target.DetachedFromTarget.Method && jsonv2.Unmarshal(m.Params, &detached) == nil {
		if s := c.sessions[detached.SessionID]; s != nil && s != c.Root {
			s.end()
		}
	}
	c.mu.Unlock()

	if reply != nil {
		reply <- m
	}
	for _, handle := range handlers {
		(*handle)(m.Params)
	}
}

// On handles a session's events of one kind, until it ends or stop is called.
func On[E any](s *Session, event cdp.Event[E], handle func(E)) (stop func()) {
	decode := func(params jsonv2.Value) {
		var e E
		if err := jsonv2.Unmarshal(params, &e, lenient); err != nil {
			slog.Warn("unreadable event from the browser", "event", event.Method, "error", err)
			return
		}
		handle(e)
	}
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	// The lists are copied on writing, because dispatch walks them without the lock.
	s.handlers[event.Method] = append(slices.Clip(s.handlers[event.Method]), &decode)
	return func() {
		s.conn.mu.Lock()
		defer s.conn.mu.Unlock()
		s.handlers[event.Method] = slices.DeleteFunc(slices.Clone(s.handlers[event.Method]), func(h *func(jsonv2.Value)) bool { return h == &decode })
	}
}

// Send issues a command whose outcome does not matter, and never blocks. Commands reach a session in the order of their issue.
func Send[P, R any](s *Session, command cdp.Command[P, R], params P) {
	_, _ = s.issue(command.Method, params, nil)
}

// Call issues a command and waits for its result. If ctx ends first, it returns the cause of that.
func Call[P, R any](ctx context.Context, s *Session, command cdp.Command[P, R], params P) (result R, err error) {
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	reply := make(chan message, 1)
	id, err := s.issue(command.Method, params, reply)
	defer func() {
		s.conn.mu.Lock()
		defer s.conn.mu.Unlock()
		delete(s.conn.calls, id)
	}()
	if err != nil {
		return result, err
	}
	var m message
	select {
	case m = <-reply:
	case <-ctx.Done():
		return result, context.Cause(ctx)
	case <-s.life.Done():
		if len(reply) == 0 {
			return result, ErrClosed
		}
		m = <-reply // the command itself may be what ended the session
	}
	if m.Error != nil {
		return result, fmt.Errorf("%s: %w", command.Method, m.Error)
	}
	err = jsonv2.Unmarshal(m.Result, &result, lenient)
	return result, err
}

// Do is Call for a command whose result is not wanted.
func Do[P, R any](ctx context.Context, s *Session, command cdp.Command[P, R], params P) error {
	_, err := Call(ctx, s, command, params)
	return err
}

func (s *Session) issue(method string, params any, reply chan message) (id int64, err error) {
	c := s.conn
	m := message{Session: s.id, Method: method}
	if m.Params, err = jsonv2.Marshal(params, lenient); err != nil {
		return 0, err
	}
	c.mu.Lock()
	c.lastID++
	if m.ID = c.lastID; reply != nil {
		c.calls[m.ID] = reply
	}
	c.mu.Unlock()
	data, err := jsonv2.Marshal(m, lenient)
	if err != nil {
		return m.ID, err
	}
	if s.life.Err() != nil {
		return m.ID, ErrClosed
	}
	c.mu.Lock()
	c.outbox = append(c.outbox, data)
	c.mu.Unlock()
	select {
	case c.queued <- struct{}{}:
	default:
	}
	return m.ID, nil
}
