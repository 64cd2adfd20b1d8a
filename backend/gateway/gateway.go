// Package gateway is the surface that answers on messaging platforms.
//
// A link listens to one platform and stores what it admits. Each route, which
// is a chat or one person's part in a group, has a lane: a goroutine that gives
// those arrivals to a conversation in order, and turns what the conversation
// then holds into letters for the outbox. Every hand-over is a row in the
// database, so a gateway that is killed goes on from where it was.
package gateway

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"hermes/backend/engine"
	"hermes/backend/platform"
	"hermes/backend/post"
)

const (
	// turnsAtOnce bounds memory. A turn that waits for a person does not count.
	turnsAtOnce = 32
	// drainTime is how long a restart waits for turns, which go on after it anyway.
	drainTime = 3 * time.Minute
	// flushTime lets a message that is on its way be recorded as sent.
	flushTime = 3 * time.Second
	// remembered is how long a second delivery of a message is known for one.
	remembered = 14 * 24 * time.Hour
)

// ErrRunning is returned if the profile has a gateway already.
var ErrRunning = errors.New("a gateway is already running for this profile")

// Run answers messages until ctx ends. report is told of each change in how a platform is doing.
func Run(ctx context.Context, e *engine.Engine, report func(post.Standing)) error {
	if err := os.MkdirAll(post.BellDir(e.Home), 0o700); err != nil {
		return err
	}
	only, outbox := post.GatewayLock(e.Home), post.OutboxLock(e.Home)
	defer e.Sessions.Announce()
	defer only.Close()
	defer outbox.Close()
	brief, cancel := context.WithTimeout(ctx, time.Second) // whoever asks for the status holds it for a moment
	defer cancel()
	if _, err := only.TryLockContext(brief, 50*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return ErrRunning
	} else if err != nil {
		return err
	}
	if err := post.Publish(e.Home, nil); err != nil {
		return err
	}
	if _, err := outbox.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	for ctx.Err() == nil {
		if err := newGateway(e, report).serve(ctx); err != nil {
			return err
		}
	}
	return nil
}

// gateway is one run, up to a restart.
type gateway struct {
	*engine.Engine
	report func(post.Standing)
	// links has one for each kind of platform, in their order.
	links     []*link
	questions questions
	slots     chan struct{}
	// draining keeps new turns from starting.
	draining atomic.Bool

	ctx   context.Context
	end   context.CancelFunc
	tasks sync.WaitGroup

	mu    sync.Mutex
	lanes map[string]*lane

	publishing sync.Mutex
	published  map[string]post.Standing
}

func newGateway(e *engine.Engine, report func(post.Standing)) *gateway {
	g := &gateway{Engine: e, report: report, slots: make(chan struct{}, turnsAtOnce), lanes: map[string]*lane{}, published: map[string]post.Standing{}}
	g.questions.gateway, g.questions.standing = g, map[string]post.Letter{}
	for _, kind := range post.Kinds() {
		g.links = append(g.links, &link{gateway: g, kind: kind})
	}
	return g
}

func (g *gateway) serve(ctx context.Context) error {
	bell, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer bell.Close()
	if err := bell.Add(post.BellDir(g.Home)); err != nil {
		return err
	}
	g.ctx, g.end = context.WithCancel(ctx)
	defer g.end()
	g.check(g.questions.withdrawLeft())
	g.tasks.Go(func() { g.answerBell(bell) })
	g.tasks.Go(g.forwardApprovals)
	for range g.Settings.Changes(g.ctx) {
		g.connect()
	}
	<-g.ctx.Done()
	g.tasks.Wait()
	flush, cancel := context.WithTimeout(context.Background(), flushTime)
	defer cancel()
	for _, l := range g.links {
		l.disconnect(flush)
	}
	return nil
}

// connect brings the links into line with the settings.
func (g *gateway) connect() {
	cfg, err := g.Settings.Current()
	if err != nil {
		g.Log.Error("the gateway keeps its last good settings", "error", err)
	}
	for _, l := range g.links {
		l.configure(cfg)
	}
	g.publish()
}

// answerBell takes up what other processes have left in the database, and tidies that.
func (g *gateway) answerBell(bell *fsnotify.Watcher) {
	tidy := time.NewTimer(0)
	defer tidy.Stop()
	for {
		select {
		case <-g.ctx.Done():
			return
		case <-tidy.C:
			g.check(g.Store.TidyMessages(time.Now().Add(-remembered)))
			tidy.Reset(24 * time.Hour)
			continue
		case <-bell.Errors: //nolint:errcheck // whatever it is, events were lost
		case <-bell.Events:
		}
		for _, l := range g.links {
			if c := l.connection(); c != nil {
				g.check(c.WakeAll())
				g.check(l.dispatch())
			}
		}
	}
}

// restart ends this run once no turn is under way.
func (g *gateway) restart() {
	if g.draining.Swap(true) {
		return
	}
	g.tasks.Go(func() {
		ctx, cancel := context.WithTimeout(g.ctx, drainTime)
		defer cancel()
		await(ctx, g.quiet)
		g.end()
	})
}

// await returns when done says so, or ctx ends.
func await(ctx context.Context, done func() bool) {
	for !done() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func (g *gateway) link(name string) *link {
	for _, l := range g.links {
		if l.kind.Name == name {
			return l
		}
	}
	return nil
}

// post puts letters in the outbox.
func (g *gateway) post(letters ...post.Letter) error { return g.postWith(nil, letters...) }

// say posts plain text.
func (g *gateway) say(to platform.Place, text string) error {
	return g.post(post.Letter{Place: to, Text: post.Plain(g.Mask(text))})
}

// check logs an error that nobody could be told of.
func (g *gateway) check(err error) {
	if err != nil {
		g.Log.Error("the gateway could not record its work", "error", err)
	}
}

// publish tells the world of any change in how the platforms are doing.
func (g *gateway) publish() {
	g.publishing.Lock()
	defer g.publishing.Unlock()
	var all, news []post.Standing
	changed := false
	for _, l := range g.links {
		s := l.standing()
		if s.State != "" {
			all = append(all, s)
		}
		if s != g.published[s.Name] && s.State != "" {
			news = append(news, s)
		}
		changed = changed || s != g.published[s.Name]
		g.published[s.Name] = s
	}
	if changed {
		g.check(post.Publish(g.Home, all))
	}
	for _, s := range news { // only now does the status agree
		g.report(s)
	}
	g.Sessions.Announce()
}
