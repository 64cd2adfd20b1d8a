package bridge

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"hermes/backend/remote"
)

// attached is the preference that says the window last worked on the saved remote backend.
const attached = "attached"

// relay puts another machine's dashboard behind the window. The page still
// speaks only to this server, so its policy holds and it never sees the token.
type relay struct {
	mu sync.Mutex
	// target is nil while the window works on this machine.
	target *remote.Target
	// problem is why the last attempt to reach it failed.
	problem error
	// leave ends the context that during gave out.
	leave context.CancelFunc
}

// Backend says where the window's work is done.
type Backend struct {
	// Name is the other machine's, or empty for this one.
	Name    string `json:"name"`
	Problem string `json:"problem,omitempty"`
	// URL and SSH are those last used, and Token says whether one is saved with them.
	URL   string `json:"url"`
	SSH   string `json:"ssh"`
	Token bool   `json:"token"`
}

func (r *relay) set(target *remote.Target, problem error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.target, r.problem = target, problem
	if r.leave != nil {
		r.leave()
	}
}

// during returns the target, and a context that ends when it changes. It serves one caller.
func (r *relay) during(ctx context.Context) (*remote.Target, context.Context, context.CancelFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ctx, r.leave = context.WithCancel(ctx)
	return r.target, ctx, r.leave
}

func (r *relay) get() (*remote.Target, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.target, r.problem
}

// Backend reports on the window's backend.
func (s *Server) Backend() Backend {
	saved := remote.Saved(s.engine.Settings.LastGood())
	b := Backend{URL: saved.URL, SSH: saved.SSH, Token: saved.Token != ""}
	if target, problem := s.relay.get(); target != nil {
		b.Name, b.Problem = target.Name(), errorText(problem)
	}
	return b
}

// Attach checks that a dashboard answers, and makes it the window's backend from the page's next load.
func (s *Server) Attach(ctx context.Context, typed remote.Target) error {
	target, err := typed.Tidy(remote.Saved(s.engine.Settings.LastGood()))
	if err != nil {
		return err
	}
	conn, err := target.Dial(ctx)
	if err != nil {
		return err
	}
	_ = conn.CloseNow()
	if err := errors.Join(target.Save(s.engine.Home), s.engine.Store.Prefer(attached, "true")); err != nil {
		return err
	}
	s.relay.set(&target, nil)
	return nil
}

// Detach goes back to this machine from the page's next load.
func (s *Server) Detach() error {
	s.relay.set(nil, nil)
	return s.engine.Store.Prefer(attached, "")
}

// Reattach goes back to the remote backend, if the window was on one when it closed.
func (s *Server) Reattach() {
	if kept, _ := s.engine.Store.Preferences(); kept[attached] == "" {
		return
	}
	if target, err := remote.Saved(s.engine.Settings.LastGood()).Tidy(remote.Target{}); err == nil {
		s.relay.set(&target, nil)
	}
}

func (s *Server) serveRelay(w http.ResponseWriter, r *http.Request) {
	target, _ := s.relay.get()
	if target == nil {
		http.NotFound(w, r)
		return
	}
	far, err := target.Dial(s.ctx)
	s.relay.mu.Lock()
	if s.relay.target == target {
		s.relay.problem = err
	}
	s.relay.mu.Unlock()
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	near, err := accept(w, r)
	if err != nil {
		_ = far.CloseNow()
		return
	}
	remote.Relay(s.ctx, near, far)
}
