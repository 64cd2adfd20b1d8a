package mcp

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hermes/backend/fsutil"
)

const (
	maxTools = 5000
	// A listing older than freshFor is still used, while a new one is fetched.
	freshFor = time.Hour
	// firstWait is given once to a server that has never been started, so that a quick one is there for the first request.
	firstWait = 2 * time.Second
)

// Listing is what a server offers. It is kept on disk, so that a conversation can begin without the server.
type Listing struct {
	// At is zero if the server has never answered.
	At           time.Time `json:"at"`
	Instructions string    `json:"instructions,omitempty"`
	Tools        []Tool    `json:"tools"`
	Resources    bool      `json:"resources"`
	Prompts      bool      `json:"prompts"`

	// tried is set once the server has been waited for.
	tried bool
}

// Known reports whether the server has ever answered.
func (l Listing) Known() bool { return !l.At.IsZero() }

// Tool is a tool as its server describes it.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
	ReadOnly    bool            `json:"readOnly"`
}

// Listing returns what the server last offered, less what its settings leave out. It starts nothing.
func (s *Server) Listing() Listing {
	s.mu.Lock()
	if s.listing == nil {
		s.listing = &Listing{}
		if data, err := os.ReadFile(s.listingFile()); err == nil && json.Unmarshal(data, s.listing) == nil {
			s.listing.tried = true
		}
	}
	l := *s.listing
	s.mu.Unlock()

	filter := s.Spec.Tools
	l.Tools = slices.DeleteFunc(slices.Clone(l.Tools), func(t Tool) bool {
		return len(filter.Include) > 0 && !matches(filter.Include, t.Name) || matches(filter.Exclude, t.Name)
	})
	l.Resources = l.Resources && (filter.Resources == nil || *filter.Resources)
	l.Prompts = l.Prompts && (filter.Prompts == nil || *filter.Prompts)
	return l
}

func matches(globs []string, name string) bool {
	fold := strings.NewReplacer("/", "_", "-", "_", ".", "_") // as the name may be seen in a chat
	for glob := range strings.SplitSeq(strings.ToLower(strings.Join(globs, ",")), ",") {
		if ok, _ := path.Match(fold.Replace(strings.TrimSpace(glob)), fold.Replace(strings.ToLower(name))); ok {
			return true
		}
	}
	return false
}

func (s *Server) listingFile() string {
	c := s.Spec
	identity := sha256.Sum256(fmt.Appendf(nil, "%q", []any{s.Name, c.Command, c.Args, c.Env, c.Cwd, c.URL, c.Headers}))
	return s.pool.Home.Path("cache", "mcp", fmt.Sprintf("%x.json", identity[:12]))
}

// keep needs s.mu.
func (s *Server) keep(l Listing) {
	l.tried, s.listing = true, &l
	data, err := json.Marshal(l)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(s.listingFile()), 0o700)
	}
	if err == nil {
		err = fsutil.WriteAtomic(s.listingFile(), data, 0o600)
	}
	if err != nil {
		s.pool.Log.Warn("cannot save the list of an MCP server's tools", "server", s.Name, "error", err)
	}
}

// Start connects, in the background, to the servers whose tools are unknown or may be out of date.
func Start(servers []*Server) {
	for _, s := range servers {
		if state, _ := s.State(); state == Idle && time.Since(s.Listing().At) > freshFor {
			s.current()
		}
	}
}

// Prepare is Start for a run that nobody watches, which may have no second chance: it waits a little for servers that are new.
func Prepare(ctx context.Context, servers []*Server) {
	Start(servers)
	untried := slices.DeleteFunc(slices.Clone(servers), func(s *Server) bool { return s.Listing().tried })
	ctx, cancel := context.WithTimeout(ctx, firstWait)
	defer cancel()
	Await(ctx, untried)
	for _, s := range untried {
		s.mu.Lock()
		if !s.listing.tried {
			s.keep(Listing{})
		}
		s.mu.Unlock()
	}
}

func (l *link) list(ctx context.Context) error {
	about := l.session.InitializeResult()
	listing := Listing{At: time.Now(), Instructions: about.Instructions}
	offers := about.Capabilities
	if offers != nil {
		listing.Resources, listing.Prompts = offers.Resources != nil, offers.Prompts != nil
	}
	for t, err := range l.session.Tools(ctx, nil) {
		if err != nil && (offers == nil || offers.Tools == nil) && ctx.Err() == nil && !errors.Is(err, ErrSignIn) {
			break // it never claimed any
		}
		if err != nil {
			return err
		} else if len(listing.Tools) == maxTools {
			return fmt.Errorf("it lists more than the limit of %d tools", maxTools)
		}
		schema, _ := json.Marshal(t.InputSchema) // it came from JSON
		listing.Tools = append(listing.Tools, Tool{t.Name, cmp.Or(t.Description, t.Title), schema, t.Annotations != nil && t.Annotations.ReadOnlyHint})
	}
	slices.SortStableFunc(listing.Tools, func(a, b Tool) int { return strings.Compare(a.Name, b.Name) })
	listing.Tools = slices.CompactFunc(listing.Tools, func(a, b Tool) bool { return a.Name == b.Name })
	l.server.mu.Lock()
	defer l.server.mu.Unlock()
	l.server.keep(listing)
	return nil
}

// relist returns once the listing has all the changes that the server has announced.
func (l *link) relist(ctx context.Context) {
	if <-l.ready; l.failure != nil {
		return
	}
	l.relisting.Lock()
	defer l.relisting.Unlock()
	if !l.stale.Swap(false) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if err := l.list(ctx); err != nil && l.ctx.Err() == nil {
		l.server.pool.Log.Warn("cannot list an MCP server's tools again", "server", l.server.Name, "error", plain(err))
	}
	l.server.pool.changed()
}
