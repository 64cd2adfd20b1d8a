package bridge

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"hermes/backend/chat"
	"hermes/backend/preview"
	"hermes/backend/remote"
	"hermes/backend/session"
)

const (
	// maxFrame has room for the largest message, images included, in base64.
	maxFrame = 80 << 20
	// firstPage is how many of a chat's messages a watch starts with. Sessions.Earlier has the rest.
	firstPage = 20
	// batchEvery gathers fast events into one frame, at about the rate a screen can show.
	batchEvery = 16 * time.Millisecond
)

// Request is a frame from the front end.
type Request struct {
	// Hello names the page. It comes first on each connection of a page that wants its calls to survive a lost one.
	Hello string `json:"hello,omitempty"`
	// Got lists calls whose answers have arrived.
	Got []int64 `json:"got,omitempty"`
	// ID is echoed by the Frame that answers a call.
	ID int64 `json:"id,omitempty"`
	// Call is Service.Method.
	Call string            `json:"call,omitempty"`
	Args []json.RawMessage `json:"args,omitempty" ts_type:"unknown[]"`
	// Again marks a call that was sent before, on a connection that was lost.
	Again bool `json:"again,omitempty"`
	// Watch is a conversation's id. Watching it again starts afresh, with its state.
	Watch   string `json:"watch,omitempty"`
	Unwatch string `json:"unwatch,omitempty"`
	// View is the id of the conversation whose preview to show, in place of any other. Input is for that preview.
	View  string         `json:"view,omitempty"`
	Input *preview.Input `json:"input,omitempty"`
	// Stream is a number of the front end's choosing. With Open, a stream's name, Data is its arguments; later it is a message.
	Stream int64           `json:"stream,omitempty"`
	Open   string          `json:"open,omitempty"`
	Data   json.RawMessage `json:"data,omitempty" ts_type:"unknown"`
	Close  bool            `json:"close,omitempty"`
}

// Frame is a frame to the front end.
type Frame struct {
	// ID and Result answer a call.
	ID     int64 `json:"id,omitempty"`
	Result any   `json:"result,omitempty" ts_type:"unknown"`
	// Chat and Events come from a watch.
	Chat   string       `json:"chat,omitempty"`
	Events []chat.Event `json:"events,omitempty"`
	// Preview comes with Chat from a view, whose pictures are binary messages.
	Preview *preview.Update `json:"preview,omitempty"`
	// Stream comes with a message in Result, or with Ended.
	Stream int64 `json:"stream,omitempty"`
	Ended  bool  `json:"ended,omitempty"`
	// Error says why the call, the watch or the stream failed.
	Error string `json:"error,omitempty"`
	// Changed names what to fetch again. Each is also sent once on connecting.
	Changed string `json:"changed,omitempty" ts_type:"'chats' | 'settings'"`
}

// client is one connected front end.
type client struct {
	*Server
	conn    *websocket.Conn
	tasks   sync.WaitGroup
	watches map[string]func()
	open    map[int64]openStream
	viewer  *preview.Viewer
	unview  func()
	// account is nil until the page says hello. Returning is set if it had said so before.
	account   *account
	returning bool
}

func accept(w http.ResponseWriter, r *http.Request) (*websocket.Conn, error) {
	// The server has checked the Origin itself, because the webview's is not an HTTP one.
	return websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{remote.Protocol}, InsecureSkipVerify: true})
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	conn, err := accept(w, r)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(maxFrame)
	c := &client{Server: s, conn: conn, watches: map[string]func(){}, open: map[int64]openStream{}, unview: func() {}}
	ctx, cancel := context.WithCancel(s.ctx)
	defer c.tasks.Wait()
	defer cancel()

	c.tasks.Go(func() {
		for range s.engine.Sessions.Changes(ctx) {
			c.send(ctx, Frame{Changed: "chats"})
			time.Sleep(batchEvery)
		}
	})
	c.tasks.Go(func() {
		for range s.engine.Settings.Changes(ctx) {
			c.send(ctx, Frame{Changed: "settings"})
		}
	})
	for {
		var req Request
		if wsjson.Read(ctx, conn, &req) != nil {
			return
		}
		c.handle(ctx, req)
	}
}

func (c *client) handle(ctx context.Context, req Request) {
	switch {
	case req.Hello != "" && c.account == nil:
		var left func()
		c.account, c.returning, left = c.ledger.open(req.Hello, func() { go c.conn.CloseNow() }) //nolint:errcheck // it may be closed already
		context.AfterFunc(ctx, left)
	case req.Got != nil && c.account != nil:
		c.account.settle(req.Got)
	case req.Call != "":
		answer := c.call(req)
		c.tasks.Go(func() { c.send(ctx, answer()) })
	case req.Stream != 0:
		c.handleStream(ctx, req)
	case req.Watch != "":
		c.unwatch(req.Watch)
		c.watches[req.Watch] = c.start(ctx, func(watching context.Context) { c.watch(ctx, watching, req.Watch) })
	case req.Unwatch != "":
		c.unwatch(req.Unwatch)
	case req.View != "":
		c.unview()
		c.viewer = preview.NewViewer(c.engine.Browsers.Own(req.View), preview.Output{
			Update:  func(u preview.Update) { c.send(ctx, Frame{Chat: req.View, Preview: &u}) },
			Picture: func(frame []byte) { _ = c.conn.Write(ctx, websocket.MessageBinary, frame) },
		})
		c.unview = c.start(ctx, c.viewer.Run)
	case req.Input != nil && c.viewer != nil:
		c.viewer.Input(*req.Input)
	}
}

// call returns a function that gives the answer to a call.
func (c *client) call(req Request) func() Frame {
	run := func() Frame {
		if req.Again && !c.returning {
			return Frame{ID: req.ID, Error: "Hermes restarted before it answered, so check whether that was done"}
		}
		result, err := c.methods.call(req.Call, req.Args)
		return Frame{ID: req.ID, Result: result, Error: errorText(err)}
	}
	if c.account == nil {
		return run
	}
	return c.account.once(req.ID, run)
}

// start runs a task, and returns a function that ends it and waits for that.
func (c *client) start(ctx context.Context, task func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	c.tasks.Go(func() {
		defer close(done)
		task(ctx)
	})
	return func() { cancel(); <-done }
}

// watch writes under the connection's context, because a cancelled write closes the socket.
func (c *client) watch(connected, watching context.Context, id string) {
	if state := c.engine.Sessions.Peek(id, firstPage); state != nil {
		c.send(connected, Frame{Chat: id, Events: []chat.Event{{State: state}}})
	}
	err := c.with(id, func(s *session.Session) error {
		for batch := range s.Attend(watching) {
			for i, event := range batch {
				if event.State != nil {
					batch[i].State = event.State.Trim(firstPage)
				}
			}
			c.send(connected, Frame{Chat: id, Events: batch})
			time.Sleep(batchEvery)
		}
		return nil
	})
	if err != nil {
		c.send(connected, Frame{Chat: id, Error: err.Error()})
	}
}

func (c *client) unwatch(id string) {
	if stop := c.watches[id]; stop != nil {
		stop()
		delete(c.watches, id)
	}
}

// send drops the connection on failure, which ends the read loop and all else.
func (c *client) send(ctx context.Context, f Frame) {
	if wsjson.Write(ctx, c.conn, f) != nil {
		_ = c.conn.CloseNow()
	}
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
