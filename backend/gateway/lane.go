package gateway

import (
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"hermes/backend/chat"
	"hermes/backend/post"
	"hermes/backend/session"
	"hermes/backend/store"
)

// restTime is how long a lane stays with nothing to do.
const restTime = 30 * time.Minute

// arrival is a stored message that has not been dealt with.
type arrival struct {
	post.Arrived
	id, time int64
	// screened is set once the hooks have seen it.
	screened bool
	// mode is set once it is known to be for the agent.
	mode session.Mode
	// hold is set while it is a command that waits, and told once its sender knows.
	hold hold
	told bool
}

// lane serves one route. Only its own goroutine uses the fields below wake.
type lane struct {
	*link
	// incoming, news and evicted are guarded by the gateway's lock.
	incoming []*arrival
	news     []string
	evicted  []chan error
	working  atomic.Bool
	wake     chan struct{}

	route  store.Route
	loaded bool
	// resuming is set while a turn of an earlier run has yet to be taken up.
	resuming bool
	queue    []*arrival
	// given holds the arrivals that the session has and the conversation does not show yet.
	given []int64
	// hasSlot is set while it holds one of the gateway's slots, and wantsSlot while it waits for one.
	hasSlot, wantsSlot bool
	// vetted is when the access of those whom it works for was last looked at, and barred since when one of them has had none.
	vetted, barred time.Time
	hosted
}

func (l *lane) rouse() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *lane) run() {
	defer l.part()
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for {
		err := l.step()
		var slots chan<- struct{}
		var ticks, rested <-chan time.Time
		switch {
		case l.ctx.Err() != nil:
			return
		case err != nil: // nothing was lost, and the disk may have room again later
			l.check(err)
			rested = time.After(5 * time.Second)
		case l.wantsSlot:
			slots = l.slots
		case l.working.Load() || !l.canRetire():
			ticks = tick.C
		case l.crowded():
			rested = time.After(0)
		default:
			rested = time.After(restTime)
		}
		select {
		case <-l.ctx.Done():
			return
		case <-l.wake:
		case slots <- struct{}{}:
			l.hasSlot = true
		case <-ticks:
			l.check(l.showWork())
		case <-rested:
			if err == nil && l.canRetire() && l.drop() == nil && l.forget(l) {
				return
			}
		}
	}
}

// step does all that can be done without waiting.
func (l *lane) step() (err error) {
	defer l.yieldSlot()
	for l.wantsSlot = false; l.ctx.Err() == nil; {
		if err := l.collect(); err != nil {
			return err
		}
		if err := l.deliver(); err != nil {
			return err
		}
		if err := l.vet(); err != nil {
			return err
		}
		if l.resuming {
			if l.draining.Load() || !l.takeSlot() {
				return nil
			}
			err = l.resumeTurn()
		} else if moved, failed := l.advance(); !moved {
			return failed
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// collect takes what other goroutines have left.
func (l *lane) collect() (err error) {
	l.gateway.mu.Lock()
	evicted := l.evicted
	l.queue, l.incoming, l.evicted = append(l.queue, l.incoming...), nil, nil
	l.gateway.mu.Unlock()
	for _, done := range evicted {
		done <- l.unbind()
	}
	if !l.loaded {
		l.route, err = l.Store.Route(l.route.Key)
		if err == nil {
			err = l.openIfCutOff()
		}
		l.loaded, l.resuming = err == nil, l.route.Busy > 0
	}
	return err
}

func (l *lane) takeSlot() bool {
	if !l.hasSlot {
		select {
		case l.slots <- struct{}{}:
			l.hasSlot = true
		default:
		}
	}
	l.wantsSlot = !l.hasSlot
	return l.hasSlot
}

func (l *lane) yieldSlot() {
	if l.hasSlot && l.status() != chat.Running {
		<-l.slots
		l.hasSlot = false
	}
}

func (l *lane) status() chat.Status {
	if l.session == nil {
		return chat.Idle
	}
	return l.session.State().Activity.Status
}

// advance deals with the first arrival that need not wait. Behind a running turn, commands overtake messages.
func (l *lane) advance() (moved bool, err error) {
	barred := false
	for _, a := range l.queue {
		if a.hold != 0 {
			if held, err := l.stillHeld(a); err != nil {
				return false, err
			} else if held {
				barred = true
				continue
			}
		}
		busy := l.status() != chat.Idle
		switch {
		case a.mode != "" && (barred || l.draining.Load() || busy && !l.mayCutIn(a)):
			continue
		case a.Adopt == "" && l.shutsOut(a.Incoming):
			l.Log.Info("a message is not answered, since its sender is no longer let in", "platform", l.kind.Name, "from", a.From.ID)
			err = l.finish(a)
		case a.mode == "":
			err = l.sort(a)
		case !busy && !l.takeSlot():
			return false, nil
		case l.session == nil || l.isGone():
			err = l.openFor(a) // which may show that it has been given already
		default:
			err = l.give(a)
		}
		return err == nil, err
	}
	return false, nil
}

// mayCutIn keeps people from stopping or steering a turn that is not theirs.
func (l *lane) mayCutIn(a *arrival) bool {
	return a.mode != session.Queue && a.From.ID == l.route.Asker && l.owns(l.session.State().Messages)
}

func (l *lane) give(a *arrival) error {
	in, complaint := l.compose(a)
	r := l.addressed(a)
	r.Busy = 1
	var letters []post.Letter
	if complaint != "" {
		letters = append(letters, l.answer(a, complaint))
	}
	if l.ctx.Err() != nil { // the downloads were cut short
		return l.ctx.Err()
	}
	if err := errors.Join(l.dropStranded(l.session.State().Activity), l.save(r, letters...)); err != nil {
		return err
	}
	l.working.Store(true)
	if err := l.session.Send(in, a.mode); err != nil {
		return l.finish(a, l.answer(a, l.explain(err)))
	}
	l.given, l.typed = append(l.given, a.id), time.Time{}
	l.dequeue(a.id)
	l.showTyping()
	return nil
}

// addressed returns the route with replies going to an arrival's sender.
func (l *lane) addressed(a *arrival) store.Route {
	r := l.route
	r.Place, r.Name, r.Direct, r.ReplyTo, r.Asker = a.Place.String(), a.Channel, a.Direct, l.replyTo(a), a.From.ID
	return r
}

// finish posts the last that is to be said of an arrival.
func (l *lane) finish(a *arrival, letters ...post.Letter) error {
	if err := l.post(letters...); err != nil {
		return err
	}
	l.dequeue(a.id)
	return l.Store.DealtWith(a.id)
}

func (l *lane) dequeue(id int64) {
	l.queue = slices.DeleteFunc(slices.Clone(l.queue), func(a *arrival) bool { return a.id == id })
}

func (l *lane) save(r store.Route, letters ...post.Letter) error {
	if r == l.route && len(letters) == 0 {
		return nil
	}
	err := l.postWith(&r, letters...)
	if err == nil {
		l.route = r
	}
	return err
}

// canRetire reports whether nothing would be lost with the lane.
func (l *lane) canRetire() bool {
	if len(l.queue) > 0 || l.resuming || l.session == nil {
		return len(l.queue) == 0 && !l.resuming
	}
	a := l.session.State().Activity
	return a.Status == chat.Idle && len(l.ongoing(a)) == 0
}
