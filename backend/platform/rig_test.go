package platform_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"hermes/backend/config"
	"hermes/backend/platform"
	"hermes/backend/post"
	"hermes/e2e/botserver"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "8") // most cases wait on a server. The command line is read later, and wins
	m.Run()
}

// cast has ids in a service's own form, and what sets the service apart.
type cast struct {
	user, other, direct, group string
	// thread is a topic, where one is not started by a message.
	thread          string
	threads, quotes bool
	// named is set if Channels lists the group, and secret is the variable without which nothing works.
	named  bool
	secret string
	// paced is set if the service limits each chat.
	paced bool
	// once is set if it tells a repeat by its key, and mute if it has no voice notes.
	once, mute bool
}

func casts() map[string]cast {
	return map[string]cast{
		"telegram":   {user: "42", other: "43", direct: "42", group: "-1001", thread: "77", threads: true, quotes: true, paced: true, secret: "TELEGRAM_BOT_TOKEN"},
		"discord":    {user: "42", other: "43", direct: "100", group: "200", threads: true, quotes: true, named: true, paced: true, once: true, secret: "DISCORD_BOT_TOKEN"},
		"slack":      {user: "U42", other: "U43", direct: "D100", group: "C200", threads: true, named: true, paced: true, secret: "SLACK_BOT_TOKEN"},
		"signal":     {user: "+15550000042", other: "+15550000043", direct: "+15550000042", group: "group:" + botserver.SignalGroup, quotes: true, named: true},
		"matrix":     {user: "@alice:test", other: "@bob:test", direct: "!direct:test", group: "!team:test", threads: true, quotes: true, named: true, paced: true, once: true, secret: "MATRIX_ACCESS_TOKEN"},
		"mattermost": {user: "alice42", other: "bob43", direct: "direct100", group: "team200", threads: true, named: true, paced: true, once: true, mute: true, secret: "MATTERMOST_TOKEN"},
		"email":      {user: "alice@home.test", other: "bob@home.test", direct: "alice@home.test", mute: true, secret: "EMAIL_PASSWORD"},
	}
}

// rig is an adapter, its service, and the inbox that it fills.
type rig struct {
	*testing.T
	cast
	*botserver.Server
	platform.Adapter
	name string
	ctx  context.Context

	ready chan string
	taken chan platform.Incoming
	// full makes Take fail, as a full disk would.
	full atomic.Bool

	mu      sync.Mutex
	cursor  string
	seen    map[string]bool
	refused string
	skipped []string
}

// each runs a test for the platforms that are named, or else for all.
func each(t *testing.T, test func(r *rig), only ...string) {
	t.Parallel()
	for _, kind := range post.Kinds() {
		if only == nil || slices.Contains(only, kind.Name) {
			t.Run(kind.Name, func(t *testing.T) { test(newRig(t, kind.Name)) })
		}
	}
}

func newRig(t *testing.T, name string) *rig {
	t.Parallel()
	if name == "email" && botserver.MailMissing() != nil {
		t.Skip(botserver.MailMissing())
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	r := &rig{
		T: t, cast: casts()[name], Server: botserver.Start(name), name: name, ctx: ctx,
		ready: make(chan string, 100), taken: make(chan platform.Incoming, 1000), seen: map[string]bool{},
	}
	t.Cleanup(func() {
		cancel()
		r.Close()
	})
	r.connect(nil)
	return r
}

// connect makes a new adapter, as a new process would, with some variables changed.
func (r *rig) connect(changed map[string]string) {
	r.Helper()
	var err error
	r.Adapter, err = r.adapter(changed)
	r.must(err)
}

func (r *rig) adapter(changed map[string]string) (platform.Adapter, error) {
	home := config.Home{Dir: r.TempDir()}
	var env strings.Builder
	for _, variables := range []map[string]string{r.Env(), changed} {
		for name, value := range variables {
			fmt.Fprintf(&env, "%s='%s'\n", name, value)
		}
	}
	r.must(os.WriteFile(home.EnvFile(), []byte(env.String()), 0o600))
	cfg, err := config.Load(home)
	r.must(err)
	return post.Connect(cfg, r.name)
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

var errFull = errors.New("the disk is full")

func (r *rig) Ready(account string) { r.ready <- account }

// Take drops repeats by their key, as the gateway does.
func (r *rig) Take(in platform.Incoming) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.seen[in.Key] && r.full.Load() {
		r.refused = in.Key
		return errFull
	}
	if !r.seen[in.Key] {
		r.seen[in.Key] = true
		r.taken <- in
	}
	return nil
}

func (r *rig) Skipped(why string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.skipped = append(r.skipped, why)
}

func (r *rig) Cursor() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.cursor
}

func (r *rig) SetCursor(cursor string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cursor = cursor
	return nil
}

func (r *rig) Admitted() []string { return []string{"*", r.other, r.user} }

// listening is a call of Listen.
type listening struct {
	cancel context.CancelFunc
	// result waits for it to return.
	result func() error
}

func (l listening) stop() {
	l.cancel()
	_ = l.result()
}

func (r *rig) listen() listening {
	r.Helper()
	ctx, cancel := context.WithCancel(r.ctx)
	ended := make(chan struct{})
	for len(r.ready) > 0 {
		<-r.ready
	}
	var err error
	go func(a platform.Adapter) {
		defer close(ended)
		err = a.Listen(ctx, r)
	}(r.Adapter)
	l := listening{cancel, func() error {
		<-ended
		return err
	}}
	r.Cleanup(l.stop)
	select {
	case account := <-r.ready:
		if account == "" {
			r.Error("the account has no name")
		}
	case <-ended:
		if len(r.ready) == 0 {
			r.Fatal("Listen ended: ", err)
		}
		<-r.ready
	}
	return l
}

func (r *rig) heard() platform.Incoming {
	r.Helper()
	select {
	case in := <-r.taken:
		return in
	case <-r.ctx.Done():
		r.Fatal("nothing was heard")
		return platform.Incoming{}
	}
}

// hear has the user say something, by default in the direct chat.
func (r *rig) hear(p botserver.Post) platform.Incoming {
	r.Helper()
	r.Say(r.by(p))
	return r.heard()
}

func (r *rig) by(p botserver.Post) botserver.Post {
	if p.User == "" {
		p.User = r.user
	}
	if p.Chat == "" && p.Group != "" {
		p.Chat = r.group
	} else if p.Chat == "" {
		p.Chat = r.direct
	}
	return p
}

func (r *rig) place() platform.Place { return platform.Place{Platform: r.name, Chat: r.direct} }

// send returns the message as the service shows it. It goes to the direct chat by default.
func (r *rig) send(m platform.Outgoing) botserver.Message {
	r.Helper()
	if m.Place.Chat == "" {
		m.Place = r.place()
	}
	m.Key = newKey()
	id, err := r.Send(r.ctx, m)
	r.must(err)
	all := r.Messages(m.Place.Chat)
	if id == "" || len(all) == 0 {
		r.Fatalf("Send gave the id %q, and the chat has %d messages", id, len(all))
	}
	return all[len(all)-1]
}

var keys atomic.Int64

func newKey() string { return fmt.Sprint("key", keys.Add(1)) }

// visible drops what a reader cannot see.
func visible(text string) string { return strings.ReplaceAll(text, "\u2060", "") }

func styled(m botserver.Message, part string) bool {
	return slices.ContainsFunc(m.Styled, func(s string) bool { return strings.TrimSpace(visible(s)) == part })
}
