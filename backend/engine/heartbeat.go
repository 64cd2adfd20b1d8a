package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/goal"
	"hermes/backend/session"
)

// pulse is the goroutine of a conversation's heartbeat, if it has one that is not paused.
type pulse struct {
	sync.Mutex
	stop context.CancelFunc
}

func heartbeatCommand() command.Command {
	return command.Command{
		Name: "heartbeat", Aliases: []string{"hb"}, Args: "[every INTERVAL PROMPT|status|pause|resume|clear]",
		Summary: "Repeat a prompt in this chat whenever it is idle, while Hermes runs",
		Run: func(ctx context.Context, c command.Call) (command.Result, error) {
			return withWorker(func(w *worker, args string) (command.Result, error) { return w.heartbeat(args, c.Arrival) })(ctx, c)
		},
	}
}

func (w *worker) heartbeat(args string, arrival int64) (command.Result, error) {
	h := w.session.State().Activity.Heartbeat
	switch verb := strings.ToLower(args); verb {
	case "", "status":
	case "clear":
		h = nil
		w.setHeartbeat(nil)
	case "pause", "resume":
		if h != nil {
			h = &chat.Heartbeat{Prompt: h.Prompt, Seconds: h.Seconds, Paused: verb == "pause", Arrival: h.Arrival}
			w.setHeartbeat(h)
		}
	default:
		wanted, err := goal.ParseHeartbeat(args)
		if err != nil {
			return command.Result{}, err
		}
		h, wanted.Arrival = &wanted, arrival
		w.setHeartbeat(h)
	}
	if h == nil {
		return command.Result{Text: "This chat has no heartbeat. /heartbeat every 10m <prompt> sets one."}, nil
	}
	text := fmt.Sprintf("Every %s: %s", h.Interval(), h.Prompt)
	if h.Paused {
		text += "\nIt is paused."
	}
	return command.Result{Text: text}, nil
}

func (w *worker) setHeartbeat(h *chat.Heartbeat) {
	w.pulse.Lock()
	defer w.pulse.Unlock()
	if w.pulse.stop != nil {
		w.pulse.stop()
	}
	if w.session.SetHeartbeat(h); h == nil || h.Paused {
		return
	}
	ctx, stop := context.WithCancel(w.ctx)
	w.pulse.stop = stop
	w.tasks.Go(func() {
		goal.Beat(ctx, *h, func() { w.beat(ctx, chat.Message{Role: chat.User, Text: h.Prompt, Arrival: h.Arrival}) })
	})
}

// beat sends the prompt once the conversation is idle and none of the user's messages waits.
func (w *worker) beat(ctx context.Context, prompt chat.Message) {
	// A terminal has no list in which a chat that was left could be seen to go on.
	if w.opts().Surface == Terminal() && !w.session.Watched() {
		return
	}
	for range w.session.Watch(ctx) {
		if ctx.Err() != nil {
			return
		}
		if err := w.session.Offer(prompt); !errors.Is(err, session.ErrBusy) {
			if err != nil {
				w.session.Tell("The heartbeat was not sent: " + w.Explain(err).Message)
			}
			return
		}
	}
}
