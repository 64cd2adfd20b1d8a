package session

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"hermes/backend/chat"
)

func TestAnotherProcessWatchesSteersAndQueues(t *testing.T) {
	p := newProcess(t)
	q := p.follower()
	s := p.begin("one")
	view := q.open(s)
	s.Show(chat.Event{Delta: &chat.Draft{Text: "draft"}})
	q.shows(view, "one draft | running")

	q.send(view, "two", Queue)
	q.send(view, "note", Steer)
	q.send(view, "mistake", Queue)
	q.must(view.Unqueue(q.shows(view, "one draft | running | two | note | mistake").Activity.Queue[2].ID))
	if _, err := view.Undo(); !errors.Is(err, ErrBusy) {
		t.Errorf("undo during another's turn gave %v", err)
	}
	p.reply("1")
	p.reply("!broken")
	q.shows(view, "one note 1 two | idle broken")

	q.send(view, "three", Queue)
	q.reply("3")
	q.shows(view, "one note 1 two three 3 | idle")
	p.shows(p.open(s), "one note 1 two three 3 | idle")
}

func TestAProcessThatIsNotWatchingCanStillStopAndAnswer(t *testing.T) {
	p := newProcess(t)
	s := p.begin("one")
	view := p.another().open(s)

	answered := make(chan chat.Answer)
	go func() {
		answer, _ := s.Ask(t.Context(), chat.Question{Approval: &chat.Approval{}}, 0)
		answered <- answer
	}()
	p.must(view.Answer(p.shows(s, "one | waiting").Activity.Questions[0].ID, chat.Answer{Choice: chat.Once}))
	if got := <-answered; got.Choice != chat.Once {
		t.Errorf("got %+v", got)
	}
	p.must(view.Stop())
	p.shows(s, "one | idle")
}

func TestEditsElsewhereShowWithoutATurn(t *testing.T) {
	p := newProcess(t)
	s := p.begin("one")
	p.reply("1")
	p.shows(s, "one 1 | idle")
	q := p.follower()
	view := q.open(s)

	// No watcher is attached yet, so nothing prompts the follower to look.
	_, err := s.Undo()
	p.must(err)
	p.must(s.Rename("named"))
	q.until(view, "the edits", func(s chat.State) bool { return s.Chat.Title == "named" && len(s.Messages) == 0 })

	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	deleted := sync.OnceFunc(func() { p.must(p.Delete(s.ID())) })
	for range q.Changes(ctx) {
		if list, err := q.List(10); err == nil && len(list) == 0 {
			return
		}
		deleted()
	}
	t.Error("the list never lost the chat")
}

func TestTheTurnOfAProcessThatQuitsEnds(t *testing.T) {
	p := newProcess(t)
	q := p.follower()
	view := q.open(p.begin("one"))
	q.shows(view, "one | running")
	p.Close()
	q.shows(view, "one | idle")
	q.send(view, "two", Queue)
	q.reply("2")
	q.shows(view, "one two 2 | idle")
}

func TestWhatAKilledProcessLeftIsPutInOrder(t *testing.T) {
	p := newProcess(t)
	s := p.begin("one")
	p.must(s.Append(chat.Message{Role: chat.Assistant, Calls: []chat.ToolCall{{ID: "a"}, {ID: "b"}}}))
	p.must(s.Append(chat.Message{Role: chat.Tool, CallID: "a", Text: "done"}))
	q := p.another()
	if got := len(q.open(s).State().Messages); got != 3 {
		t.Fatalf("a call that is still running was answered: %d messages", got)
	}
	p.Close()

	dir, err := os.MkdirTemp("", "hermes-") //nolint:usetesting // that path would be too long for a socket
	p.must(err)
	defer os.RemoveAll(dir)
	dead, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(dir, "s")})
	p.must(err)
	dead.SetUnlinkOnClose(false)
	p.must(dead.Close())
	p.must(os.WriteFile(p.peers.turnPath(s.ID()), []byte(dead.Addr().String()), 0o600))

	messages := q.open(s).State().Messages
	if last := messages[len(messages)-1]; len(messages) != 4 || last.CallID != "b" || last.Kind != chat.Interrupted {
		t.Errorf("got %+v", messages)
	}
	if _, err := os.Stat(dir); err == nil || q.peers.running(s.ID()) {
		t.Error("its socket or invitation is still there")
	}
}

func TestProcessesThatSendAtOnceLoseNothingAndNeverOverlap(t *testing.T) {
	const each = 8
	p := newProcess(t)
	s := p.begin("ask")
	var senders, answerers sync.WaitGroup
	ctx, cancel := context.WithCancel(t.Context())
	defer answerers.Wait()
	defer cancel()
	all := []*process{p, p.follower(), p.another()}
	for i, q := range all {
		answerers.Go(func() {
			for ctx.Err() == nil {
				select {
				case q.replies <- "reply":
				case <-ctx.Done():
				}
			}
		})
		view := q.open(s)
		senders.Go(func() {
			for n := range each {
				if err := view.Send(chat.Input{Text: fmt.Sprint("ask", i, n)}, Queue); err != nil {
					t.Error(err)
				}
			}
		})
	}
	senders.Wait()
	state := p.until(all[1].open(s), "every reply", func(s chat.State) bool {
		return len(s.Messages) == 2*(1+len(all)*each) && s.Activity.Status == chat.Idle
	})
	seen := map[string]bool{}
	for i, m := range state.Messages {
		if asks := strings.HasPrefix(m.Text, "ask"); asks != (i%2 == 0) || asks && seen[m.Text] {
			t.Fatalf("got %s", describe(state))
		}
		seen[m.Text] = true
	}
}
