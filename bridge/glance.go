package bridge

import (
	"context"
	"encoding/json"
	"time"

	"github.com/coder/websocket/wsjson"

	"hermes/backend/chat"
	"hermes/backend/remote"
)

func (s service) sendGlances(ctx context.Context, _ struct{}, p pipe[struct{}, chat.Glance]) error {
	for glance := range s.engine.Glances(ctx) {
		p.send(glance)
	}
	return nil
}

// Glances reports on the chats of whichever backend the window works on, until
// ctx ends. One that cannot be reached has none.
func (s *Server) Glances(ctx context.Context, report func(chat.Glance)) {
	for ctx.Err() == nil {
		target, while, stop := s.relay.during(ctx)
		if target == nil {
			for glance := range s.engine.Glances(while) {
				report(glance)
			}
		}
		for delay := time.Second; while.Err() == nil; delay = min(2*delay, time.Minute) {
			report(chat.Glance{})
			if farGlances(while, target, report) {
				delay = time.Second
				report(chat.Glance{})
			}
			select {
			case <-while.Done():
			case <-time.After(delay):
			}
		}
		stop()
	}
}

// farGlances follows a dashboard until the connection is lost, and returns whether there was one.
func farGlances(ctx context.Context, target *remote.Target, report func(chat.Glance)) (reached bool) {
	conn, err := target.Dial(ctx)
	if err != nil {
		return false // the window says why
	}
	defer func() { _ = conn.CloseNow() }()
	ctx, lost := context.WithCancelCause(ctx)
	defer lost(nil)
	go func() { lost(remote.KeepAlive(ctx, conn)) }()

	conn.SetReadLimit(maxFrame)
	err = wsjson.Write(ctx, conn, Request{Stream: 1, Open: "glance", Data: json.RawMessage("{}")})
	for err == nil {
		var frame struct{ Result *chat.Glance }
		if err = wsjson.Read(ctx, conn, &frame); err == nil && frame.Result != nil {
			report(*frame.Result)
		}
	}
	return true
}
