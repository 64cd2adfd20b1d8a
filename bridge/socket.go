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
	"hermes/backend/session"
)

const (
	// maxFrame has room for the largest message, images included, in base64.
	maxFrame = 80 << 20
	// batchEvery gathers fast events into one frame, at about the rate a screen can show.
	batchEvery = 16 * time.Millisecond
)

// Request is a frame from the front end: a call, or the start or end of a watch.
type Request struct {
	// ID is echoed by the Frame that answers a call.
	ID int64 `json:"id,omitempty"`
	// Call is Service.Method.
	Call string            `json:"call,omitempty"`
	Args []json.RawMessage `json:"args,omitempty" ts_type:"unknown[]"`
	// Watch is a conversation's id. Watching it again starts afresh, with its state.
	Watch   string `json:"watch,omitempty"`
	Unwatch string `json:"unwatch,omitempty"`
}

// Frame is a frame to the front end.
type Frame struct {
	// ID and Result answer a call.
	ID     int64 `json:"id,omitempty"`
	Result any   `json:"result,omitempty" ts_type:"unknown"`
	// Chat and Events come from a watch.
	Chat   string       `json:"chat,omitempty"`
	Events []chat.Event `json:"events,omitempty"`
	// Error says why the call or the watch failed.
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
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	// The server has checked the Origin itself, because the webview's is not an HTTP one.
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{protocol}, InsecureSkipVerify: true})
	if err != nil {
		return
	}
	defer conn.CloseNow()
	conn.SetReadLimit(maxFrame)
	c := &client{Server: s, conn: conn, watches: map[string]func(){}}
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
	if req.Call != "" {
		c.tasks.Go(func() {
			result, err := c.methods.call(req.Call, req.Args)
			c.send(ctx, Frame{ID: req.ID, Result: result, Error: errorText(err)})
		})
		return
	}
	if stop := c.watches[req.Watch+req.Unwatch]; stop != nil {
		stop()
		delete(c.watches, req.Watch+req.Unwatch)
	}
	if req.Watch == "" {
		return
	}
	watching, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	c.watches[req.Watch] = func() { cancel(); <-done }
	c.tasks.Go(func() {
		defer close(done)
		err := c.with(req.Watch, func(s *session.Session) error {
			for batch := range s.Watch(watching) {
				c.send(ctx, Frame{Chat: req.Watch, Events: batch})
				time.Sleep(batchEvery)
			}
			return nil
		})
		if err != nil {
			c.send(ctx, Frame{Chat: req.Watch, Error: err.Error()})
		}
	})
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
