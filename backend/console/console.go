// Package console keeps the tabs of the terminal pane: the user's shells, and
// views of the agent's background processes.
//
// It draws nothing. A tab keeps the latest of its output, and any number of
// viewers attach to it, leave, and come back where they left off.
package console

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"hermes/backend/redact"
	"hermes/backend/terminal"
)

const (
	maxShells = 32
	// maxEnded is how many ended processes keep their tabs.
	maxEnded = 16
)

// ErrNoTab is the answer for a tab that has been closed.
var ErrNoTab = errors.New("that terminal tab is closed")

// Tab describes a shell or a process.
type Tab struct {
	// ID is the process's own, if the tab shows one.
	ID string `json:"id"`
	// Chat is set for a process of that chat's agent. Shells belong to no chat.
	Chat string `json:"chat,omitempty"`
	// Name is the shell's name or the process's command.
	Name string `json:"name"`
	Dir  string `json:"dir"`
	// ExitCode is set once it has ended.
	ExitCode *int `json:"exitCode,omitempty"`
}

type tab struct {
	Tab
	feed *feed
	// shell is nil for a process.
	shell *shell
	// ctx ends when the tab is closed.
	ctx    context.Context
	cancel context.CancelFunc
}

// Console is the set of tabs. Its zero value is ready, and is safe for concurrent use.
type Console struct {
	mu      sync.Mutex
	tabs    []*tab
	closed  bool
	changed broadcast
	tasks   sync.WaitGroup
}

// OpenShell starts the user's shell in a new tab. It supplies the Screen.
func (c *Console) OpenShell(o terminal.TTYOptions) (Tab, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.closed:
		return Tab{}, errors.New("the terminal is closed")
	case len(c.having(func(t *tab) bool { return t.shell != nil })) >= maxShells:
		return Tab{}, fmt.Errorf("%d terminals are open; close one first", maxShells)
	}
	f := &feed{paced: true}
	sh, err := openShell(o, f)
	if err != nil {
		return Tab{}, err
	}
	t := c.add(Tab{ID: rand.Text(), Name: sh.tty.Name, Dir: o.Dir}, f, sh)
	// These two are no tasks, since a program that became root can outlast us.
	go sh.typeQueued(t.ctx)
	go func() { c.end(t, sh.tty.Wait()) }()
	c.tasks.Go(func() { <-t.ctx.Done(); sh.tty.Close() })
	return t.Tab, nil
}

// Show gives a chat's background process a read-only tab, in which secrets are masked.
func (c *Console) Show(chat string, p *terminal.Process, secrets *redact.Masker) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return
	}
	ended := c.having(func(t *tab) bool { return t.shell == nil && t.ExitCode != nil })
	if len(ended) >= maxEnded {
		c.remove(ended[0])
	}
	t := c.add(Tab{ID: p.ID, Chat: chat, Name: secrets.Mask(p.Command), Dir: p.Dir}, &feed{}, nil)
	c.tasks.Go(func() {
		masked := secrets.Stream(func(text string) { _, _ = t.feed.Write([]byte(strings.ReplaceAll(text, "\n", "\r\n"))) })
		p.Follow(t.ctx, masked.Write)
		masked.Flush()
	})
	c.tasks.Go(func() {
		select {
		case <-p.Done():
			c.end(t, p.ExitCode())
		case <-t.ctx.Done():
		}
	})
}

func (c *Console) having(wanted func(*tab) bool) []*tab {
	return slices.DeleteFunc(slices.Clone(c.tabs), func(t *tab) bool { return !wanted(t) })
}

func (c *Console) add(info Tab, f *feed, sh *shell) *tab {
	t := &tab{Tab: info, feed: f, shell: sh}
	t.ctx, t.cancel = context.WithCancel(context.Background())
	c.tabs = append(c.tabs, t)
	c.changed.raise()
	return t
}

func (c *Console) remove(t *tab) {
	t.cancel()
	c.tabs = c.having(func(other *tab) bool { return other != t })
	c.changed.raise()
}

func (c *Console) end(t *tab, code int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	t.ExitCode = &code
	c.changed.raise()
}

func (c *Console) find(id string) (*tab, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.tabs, func(t *tab) bool { return t.ID == id }); i >= 0 {
		return c.tabs[i], nil
	}
	return nil, ErrNoTab
}

// Tabs yields the tabs, oldest first, and again after each change, until ctx ends.
func (c *Console) Tabs(ctx context.Context) iter.Seq[[]Tab] {
	return func(yield func([]Tab) bool) {
		for ctx.Err() == nil {
			c.mu.Lock()
			list, changed := make([]Tab, len(c.tabs)), c.changed.next()
			for i, t := range c.tabs {
				list[i] = t.Tab
			}
			c.mu.Unlock()
			if !yield(list) {
				return
			}
			select {
			case <-changed:
			case <-ctx.Done():
			}
		}
	}
}

// CloseTab ends a shell and all that it started. A process goes on without its tab.
func (c *Console) CloseTab(id string) error {
	t, err := c.find(id)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.remove(t)
	return nil
}

// Close closes every tab, and waits for the shells to end.
func (c *Console) Close() {
	c.mu.Lock()
	c.closed = true
	for _, t := range c.tabs {
		c.remove(t)
	}
	c.mu.Unlock()
	c.tasks.Wait()
}

// broadcast wakes all who wait for a change. Its owner's lock guards it.
type broadcast struct{ c chan struct{} }

func (b *broadcast) next() <-chan struct{} {
	if b.c == nil {
		b.c = make(chan struct{})
	}
	return b.c
}

func (b *broadcast) raise() {
	if b.c != nil {
		close(b.c)
		b.c = nil
	}
}
