package gateway

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"hermes/backend/config"
	"hermes/backend/platform"
	"hermes/backend/post"
)

// link is the gateway's side of one platform. It outlasts its connections, which end when their settings change.
type link struct {
	*gateway
	kind platform.Kind
	// basis is the settings that the connection was made from.
	basis string

	mu sync.Mutex
	// latest stays once it has ended, for the lanes that are left.
	latest  *connection
	account string
	// problem is why there is no connection, although the platform is set up.
	problem error
	paused  bool
	// heard holds when each sender lately wrote, on a Slow platform.
	heard map[string][]time.Time

	// dispatching guards dispatched, the latest arrival that a lane has been given.
	dispatching sync.Mutex
	dispatched  int64
}

// connection is an adapter at work.
type connection struct {
	*post.Line
	// listening counts failures to listen. The Line's own Breaker counts those to send.
	listening   post.Breaker
	deafen, end context.CancelFunc
	listener    sync.WaitGroup
	ended       bool
}

func (l *link) settings() config.Platform { return l.Settings.LastGood().Platform(l.kind.Name) }

// connection returns nil unless one is at work.
func (l *link) connection() *connection {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.latest == nil || l.latest.ended {
		return nil
	}
	return l.latest
}

// line is for lanes, of which there is none before the first connection.
func (l *link) line() *post.Line {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.latest.Line
}

func (l *link) configure(cfg *config.Config) {
	var basis string
	settings := cfg.Platform(l.kind.Name)
	if post.Check(cfg, l.kind) == nil {
		basis = fmt.Sprintf("%q", settings.Get("base_url"))
		for _, f := range l.kind.Fields {
			basis += fmt.Sprintf("%q", settings.Get(f.Key))
		}
	}
	if basis == l.basis {
		return
	}
	flush, cancel := context.WithTimeout(l.ctx, flushTime)
	defer cancel()
	if l.disconnect(flush); basis == "" {
		l.basis = ""
		return
	}
	l.basis = basis
	adapter, err := l.kind.New(settings)
	if err != nil {
		l.set(func() { l.problem = err })
		return
	}
	sending, end := context.WithCancel(context.Background())
	listening, deafen := context.WithCancel(l.ctx)
	c := &connection{end: end, deafen: deafen, Line: post.NewLine(sending, post.LineOptions{
		Platform: l.kind.Name, Adapter: adapter, Store: l.Store, Files: l.Files(), Log: l.Log, Changed: l.publish, Showing: l.questions.showing,
	})}
	l.set(func() { l.latest = c })
	l.check(errors.Join(c.WakeAll(), l.resume(), l.dispatch()))
	c.listener.Go(func() { l.listen(listening, c) })
}

func (l *link) set(change func()) {
	l.mu.Lock()
	change()
	l.mu.Unlock()
	l.publish()
}

// disconnect goes on sending until the outbox is empty or flush ends.
func (l *link) disconnect(flush context.Context) {
	if c := l.connection(); c != nil {
		c.deafen()
		c.listener.Wait()
		await(flush, c.Idle)
		c.end()
		c.Wait()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.account, l.problem = "", nil; l.latest != nil {
		l.latest.ended = true
	}
}

func (l *link) listen(ctx context.Context, c *connection) {
	// A connection that comes up and drops at once has not worked.
	const steady = time.Minute
	for failures := 0; ; failures++ {
		began := time.Now()
		err := c.Adapter.Listen(ctx, inbox{l, c, ctx})
		if ctx.Err() != nil {
			return
		} else if err == nil {
			err = errors.New("the service closed the connection")
		}
		if time.Since(began) > steady {
			failures = 0
		}
		l.Log.Warn("a platform will be connected again", "platform", l.kind.Name, "error", err)
		wait := post.Backoff(failures)
		if limit, ok := errors.AsType[*platform.RateLimit](err); ok {
			wait = max(wait, limit.After)
		}
		c.listening.Fail(err)
		l.set(func() { l.account = "" })
		if !c.listening.Wait(ctx, wait) {
			return
		}
	}
}

// standing has no State if the platform is not in use.
func (l *link) standing() post.Standing {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := post.Standing{Name: l.kind.Name, Title: l.kind.Title, Account: l.account}
	tripped, problem := l.problem != nil, l.problem
	if c := l.latest; c != nil && !c.ended {
		if tripped, problem = c.listening.State(); problem == nil {
			tripped, problem = c.Breaker.State()
		}
	} else if problem == nil {
		return s
	}
	switch {
	case l.paused:
		s.State = post.Paused
	case tripped:
		s.State = post.Tripped
	case l.account == "":
		s.State = post.Connecting
	default:
		s.State = post.Connected
	}
	if problem != nil {
		s.Problem = l.Mask(problem.Error())
	}
	return s
}

// pause holds the platform's messages, which are still stored. Its end also resets the breakers.
func (l *link) pause(on bool) error {
	c := l.connection()
	if c == nil {
		return fmt.Errorf("%s is not in use", l.kind.Title)
	}
	if !on {
		c.listening.Reset()
		c.Breaker.Reset()
	}
	l.set(func() { l.paused = on })
	return l.dispatch()
}

func (l *link) isPaused() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.paused
}

// resume takes up what an earlier run left unfinished.
func (l *link) resume() error {
	routes, err := l.Store.Routes(l.kind.Name)
	for _, r := range routes {
		cutOff, unread := l.HasCutOffAgents(r.Conversation, l.kind.Name)
		if err = errors.Join(err, unread); r.Busy > 0 || cutOff {
			l.toLane(r.Key, nil)
		}
	}
	asker, unread := l.Store.Note(restartNote(l.kind.Name))
	if asker != "" {
		unread = errors.Join(l.Store.SetNote(restartNote(l.kind.Name), ""), l.say(platform.ParsePlace(asker), "The gateway is back."))
	}
	return errors.Join(err, unread)
}

// restartNote is the key of the note that holds where /restart was sent.
func restartNote(name string) string { return "restart " + name }
