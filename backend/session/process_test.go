package session

import (
	"context"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"hermes/backend/chat"
	"hermes/backend/compact"
	"hermes/backend/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience only keeps a hung test from blocking the others.
const patience = time.Minute

// process stands for one running program. It shares only files with the
// others, and a file lock excludes them as it would real processes.
type process struct {
	*testing.T
	*Manager
	dir string
	// replies ends a turn: with the text as its reply or, if that starts with "!", as its error.
	replies chan string
}

type failure string

func (f failure) Error() string { return string(f) }

func newProcess(t *testing.T) *process {
	t.Parallel()
	return (&process{T: t, dir: t.TempDir()}).another()
}

func (p *process) another() *process {
	q := &process{T: p.T, dir: p.dir, replies: make(chan string)}
	db, err := store.Open(filepath.Join(p.dir, "db"))
	p.must(err)
	q.Manager = NewManager(Options{
		Store: db, RunDir: filepath.Join(p.dir, "run"), Log: slog.New(slog.DiscardHandler),
		NewWorker: func(s *Session, _ chat.Conversation) Worker { return worker{s, q.replies} },
		Explain:   func(err error) *chat.Failure { return &chat.Failure{Message: err.Error()} },
	})
	p.Cleanup(func() {
		q.Close()
		p.must(db.Close())
	})
	return q
}

func (p *process) follower() *process {
	q := p.another()
	p.must(q.Follow())
	return q
}

type worker struct {
	session *Session
	replies chan string
}

func (w worker) Turn(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case text := <-w.replies:
		if reason, failed := strings.CutPrefix(text, "!"); failed {
			return failure(reason)
		}
		if _, err := w.session.TakeSteers(); err != nil {
			return err
		}
		return w.session.Append(chat.Message{Role: chat.Assistant, Text: text})
	}
}

func (w worker) Compact(ctx context.Context, _ compact.Wish) error { return w.Turn(ctx) }

func (worker) KillProcesses() int { return 0 }
func (worker) Close()             {}

// begin starts a conversation whose first turn is running.
func (p *process) begin(text string) *Session {
	p.Helper()
	s := p.New(chat.Conversation{})
	p.Cleanup(s.Release)
	p.send(s, text, Interrupt)
	return s
}

func (p *process) open(s *Session) *Session {
	p.Helper()
	s, err := p.Open(s.ID())
	p.must(err)
	p.Cleanup(s.Release)
	return s
}

func (p *process) send(s *Session, text string, mode Mode) {
	p.Helper()
	p.must(s.Send(chat.Input{Text: text}, mode))
}

func (p *process) reply(text string) {
	p.Helper()
	select {
	case p.replies <- text:
	case <-time.After(patience):
		p.Fatal("no turn is running")
	}
}

// describe gives a state as "messages | status | queue", with any draft and failure.
func describe(s chat.State) string {
	var words []string
	for _, m := range s.Messages {
		words = append(words, m.Text)
	}
	words = append(words, s.Draft.Text, "|", string(s.Activity.Status))
	if f := s.Activity.Failure; f != nil {
		words = append(words, f.Message)
	}
	for _, q := range s.Activity.Queue {
		words = append(words, "|", q.Text)
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// shows waits until a watcher's events add up to the description.
func (p *process) shows(s *Session, want string) chat.State {
	p.Helper()
	return p.until(s, want, func(state chat.State) bool { return describe(state) == want })
}

func (p *process) until(s *Session, what string, done func(chat.State) bool) (state chat.State) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.Context(), patience)
	defer cancel()
	for batch := range s.Watch(ctx) {
		for _, e := range batch {
			state.Apply(e)
		}
		if done(state) {
			return state
		}
	}
	p.Fatalf("got %q, want %q", describe(state), what)
	return state
}

func (p *process) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}
