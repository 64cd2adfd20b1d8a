package agent

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"hermes/backend/chat"
	"hermes/backend/provider"
)

// rig plays every part around a Turn, and notes what happens in order. Its
// model makes the calls once and then answers. A call takes a second for each
// character of its id, and is read-only if its id starts with r.
type rig struct {
	calls []string
	// full names the message that cannot be stored.
	full string

	mu      sync.Mutex
	history []string
}

var errFull = errors.New("the disk is full")

func (r *rig) note(what string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.history = append(r.history, what)
}

func (r *rig) Append(m chat.Message) error {
	name := m.Text
	if m.Role == chat.Tool {
		name = m.CallID + string(m.Kind)
	}
	if name == r.full {
		return errFull
	}
	r.note("store:" + name)
	return nil
}

func (*rig) Show(chat.Event)           {}
func (*rig) SetWait(*chat.Wait)        {}
func (*rig) TakeSteers() (bool, error) { return false, nil }
func (*rig) ReadOnly(name string) bool { return name[0] == 'r' }

// Run ignores its context, as a stuck tool would.
func (r *rig) Run(_ context.Context, call chat.ToolCall, _ func(string)) chat.Message {
	time.Sleep(time.Duration(len(call.ID)) * time.Second)
	r.note("ran:" + call.ID)
	return chat.Message{Role: chat.Tool, CallID: call.ID}
}

func (r *rig) model(context.Context, provider.Listener) (provider.Reply, error) {
	r.note("ask")
	m := chat.Message{Role: chat.Assistant, Text: "answer"}
	for _, id := range r.calls {
		m.Text, m.Calls = "calls", append(m.Calls, chat.ToolCall{ID: id, Name: id, Args: "{}"})
	}
	r.calls = nil
	return provider.Reply{Message: m}, nil
}

// check runs a turn on a fake clock, and stops it after limit.
func (r *rig) check(t *testing.T, limit time.Duration, wantErr error, want string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		defer cancel()
		err := Turn{Conversation: r, Model: r.model, Tools: r}.Run(ctx)
		r.mu.Lock()
		got := strings.Join(r.history, " ")
		r.mu.Unlock()
		if !errors.Is(err, wantErr) || got != want {
			t.Errorf("got %v after\n%s\nwant\n%s", err, got, want)
		}
		time.Sleep(time.Hour) // for the calls that were left behind
	})
}

func TestReadsRunTogetherAndWritesAloneAndResultsKeepTheirOrder(t *testing.T) {
	(&rig{calls: []string{"rrr", "r", "wwww", "w", "rr"}}).check(t, time.Hour, nil,
		"ask store:calls ran:r ran:rrr store:rrr store:r ran:wwww store:wwww ran:w store:w ran:rr store:rr ask store:answer")
}

func TestOnlySoManyReadsRunTogether(t *testing.T) {
	const n = maxParallel - 1
	(&rig{calls: strings.Fields("rrr " + strings.Repeat("rr ", n) + "r")}).check(t, time.Hour, nil,
		"ask store:calls "+strings.Repeat("ran:rr ", n)+"ran:rrr store:rrr "+strings.Repeat("store:rr ", n)+"ran:r store:r ask store:answer")
}

func TestAStuckToolDoesNotHoldUpAStop(t *testing.T) {
	(&rig{calls: []string{"rrrrr", "r"}}).check(t, 2*time.Second, context.DeadlineExceeded,
		"ask store:calls ran:r store:rrrrrinterrupted store:r")
}

func TestNothingFollowsWhatCouldNotBeStored(t *testing.T) {
	(&rig{calls: []string{"w"}, full: "calls"}).check(t, time.Hour, errFull, "ask")
	(&rig{calls: []string{"w", "ww"}, full: "w"}).check(t, time.Hour, errFull, "ask store:calls ran:w")
}
