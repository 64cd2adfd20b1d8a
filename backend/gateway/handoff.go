package gateway

import (
	"cmp"

	"hermes/backend/platform"
	"hermes/backend/session"
)

// adopt takes over a conversation that was handed off, unless it can have a thread of its own.
func (l *lane) adopt(a *arrival) error {
	if moved, err := l.moveToThread(a); err != nil {
		return err
	} else if moved {
		return l.finish(a)
	} else if !l.mayLeave(a) {
		a.hold = untilIdle
		return nil
	}
	l.route = l.addressed(a)
	if err := l.bind(a.Adopt); err != nil {
		return l.conclude(a, err)
	}
	a.mode = session.Queue
	return nil
}

// moveToThread has the arrival come again in a new thread, which leaves the home channel its own conversation.
func (l *lane) moveToThread(a *arrival) (moved bool, err error) {
	threads, ok := l.line().Adapter.(platform.Threads)
	if !ok || a.Place.Thread != "" {
		return false, nil
	}
	if shared, err := l.topicsShareChat(a.Incoming); shared || err != nil {
		return false, err
	}
	again := a.Arrived
	if again.Place.Thread, err = threads.StartThread(l.ctx, a.Place.Chat, cmp.Or(a.Title, "From your computer")); err != nil {
		l.Log.Info("a chat that was handed off gets no thread", "platform", l.kind.Name, "why", err)
		return false, l.ctx.Err()
	}
	again.Key, again.Route = a.Key+" thread", again.Place.String()
	if _, err := l.Store.Arrive(again.Row()); err != nil {
		return false, err
	}
	return true, l.dispatch()
}
