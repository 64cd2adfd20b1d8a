package botserver

import (
	"context"
	"net/http"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// socket is a connection on which the bot listens.
type socket struct {
	*Server
	*websocket.Conn
	ctx context.Context
}

func (s *Server) accept(w http.ResponseWriter, r *http.Request, serve func(socket)) {
	ctx, cancel := s.connection(r.Context())
	defer cancel()
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{OriginPatterns: []string{"api.slack.com"}})
	if err != nil {
		return
	}
	defer conn.CloseNow() //nolint:errcheck // it may have broken already
	serve(socket{s, conn, ctx})
}

func (k socket) send(value any) bool { return wsjson.Write(k.ctx, k.Conn, value) == nil }

// pump gives what the bot sends to hear, and sends what due returns, both under the lock, until the connection ends.
func (k socket) pump(hear func(object), due func() []object) {
	ctx, cancel := context.WithCancel(k.ctx)
	defer cancel()
	go func() {
		defer cancel()
		for {
			var in object
			if wsjson.Read(ctx, k.Conn, &in) != nil {
				return
			}
			k.change(func() { hear(in) })
		}
	}()
	k.Wait(ctx, func() bool {
		for _, out := range locked(k.Server, due) {
			if !k.send(out) {
				return true
			}
		}
		return false
	})
}

// from returns a function that gives what has been added to a log since its last call, starting at an index.
func from(log *[]object, at int) func() []object {
	return func() (news []object) {
		news, at = (*log)[at:], len(*log)
		return news
	}
}
