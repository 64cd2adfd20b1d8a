package session

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/store"
)

func TestWhatCannotBeStoredIsNotShown(t *testing.T) {
	p := newProcess(t)
	s := p.begin("one")
	p.must(p.store.Delete(s.ID()))
	p.reply("lost")
	p.shows(s, "one | idle no such conversation")
	if err := s.Send(chat.Input{Text: "two"}, Queue); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func TestEventsAreNumberedAndAddUpToTheState(t *testing.T) {
	p := newProcess(t)
	s := p.begin("one")
	next, stop := iter.Pull(s.Watch(t.Context()))
	defer stop()
	first, _ := next()

	s.Show(chat.Event{Delta: &chat.Draft{Text: "draft"}})
	p.send(s, "two", Queue)
	p.must(s.Rename("named"))
	p.reply("1")
	p.reply("2")
	p.shows(s, "one 1 two 2 | idle")
	_, err := s.Undo()
	p.must(err)

	rest, _ := next()
	var state chat.State
	for i, e := range append(first, rest...) {
		if e.Seq != first[0].Seq+int64(i) || (e.State != nil) != (i == 0) {
			t.Errorf("event %d is %+v", i, e)
		}
		state.Apply(e)
	}
	if want := s.State(); !reflect.DeepEqual(state, want) || describe(state) != "one 1 | idle" {
		t.Errorf("got %+v, want %+v", state, want)
	}
}

func TestAWatcherThatFallsBehindIsGivenTheStateAfresh(t *testing.T) {
	p := newProcess(t)
	s := p.begin("one")
	next, stop := iter.Pull(s.Watch(t.Context()))
	defer stop()
	first, _ := next()
	const events = 3 * maxBacklog
	for range events {
		s.Show(chat.Event{Delta: &chat.Draft{Text: "x"}})
	}
	batch, _ := next()
	if len(batch) != 1 || batch[0].Seq != first[0].Seq+events || len(batch[0].State.Draft.Text) != events {
		t.Errorf("got %d events, starting at %d", len(batch), batch[0].Seq)
	}
}

func TestNewsThatComesAsAPersonLeavesIsKept(t *testing.T) {
	s := newProcess(t).begin("one")
	for range s.Attend(t.Context()) {
		s.Tell("just now")
		break
	}
	for batch := range s.Attend(t.Context()) {
		if batch[0].News != "just now" {
			t.Errorf("got the news %q", batch[0].News)
		}
		break
	}
}

func TestTheQueueWaitsAfterAStopOrAFailure(t *testing.T) {
	p := newProcess(t)
	s := p.begin("one")
	p.send(s, "queued", Queue)
	p.send(s, "note", Steer)
	p.must(s.Stop())
	p.shows(s, "one | idle | queued | note")

	p.send(s, "two", Queue)
	p.reply("!broken")
	queue := p.shows(s, "one two | idle broken | queued | note").Activity.Queue

	p.must(s.Promote(queue[1].ID))
	p.reply("a")
	p.reply("b")
	p.shows(s, "one two note a queued b | idle")
	if s.Unqueue(queue[0].ID) == nil {
		t.Error("a message that was sent was taken out of the queue")
	}
}

func TestAnInterruptionGoesBeforeTheQueue(t *testing.T) {
	p := newProcess(t)
	s := p.begin("one")
	p.send(s, "later", Queue)
	s.Show(chat.Event{Delta: &chat.Draft{Text: "draft"}})
	p.send(s, "now", Interrupt)
	p.shows(s, "one now | running | later")
}

func TestInterruptionsInARowKeepTheirOrder(t *testing.T) {
	p := newProcess(t)
	s := p.begin("one")
	p.send(s, "later", Queue)
	s.mu.Lock() // so that both arrive before the turn has ended
	err := errors.Join(
		s.deliver(chat.Message{Role: chat.User, Text: "two"}, Interrupt),
		s.deliver(chat.Message{Role: chat.User, Text: "three"}, Interrupt),
	)
	s.mu.Unlock()
	p.must(err)
	p.shows(s, "one two three | running | later")
}

func TestResendReplacesAnEarlierPrompt(t *testing.T) {
	p := newProcess(t)
	s := p.begin("one")
	p.send(s, "two", Queue)
	p.reply("1")
	p.reply("2")
	messages := p.shows(s, "one 1 two 2 | idle").Messages
	if err := s.Resend(messages[1].ID, "a reply"); !errors.Is(err, errNoSuchID) {
		t.Errorf("got %v", err)
	}
	p.must(s.Resend(messages[0].ID, "edited"))
	p.shows(p.another().open(s), "edited | idle")
}

func TestInputThatWouldSpoilTheHistoryIsRefused(t *testing.T) {
	p := newProcess(t)
	s := p.begin("one")
	gif := chat.Image{MediaType: "image/png", Data: []byte("GIF89a")}
	for want, in := range map[string]chat.Input{
		"empty":     {Text: " \n"},
		"4 MiB":     {Text: strings.Repeat("x", MaxText+1)},
		"not a PNG": {Images: []chat.Image{{MediaType: "image/png", Data: []byte("<svg/>")}}},
		"at most":   {Images: make([]chat.Image, MaxImages+1)},
	} {
		if err := s.Send(in, Interrupt); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	p.must(s.Send(chat.Input{Text: "two", Images: []chat.Image{gif}}, Interrupt))
	if got := p.shows(s, "one two | running").Messages[1].Images[0].MediaType; got != "image/gif" {
		t.Errorf("the image is labelled %s", got)
	}
}

func TestDeleteStopsTheTurnForGood(t *testing.T) {
	p := newProcess(t)
	s := p.begin("one")
	p.send(s, "two", Queue)
	p.must(p.Delete(s.ID()))
	s.Notify("a process ended")
	list, err := p.List(10)
	p.must(err)
	if _, err := p.Open(s.ID()); !errors.Is(err, store.ErrNotFound) || len(list) > 0 {
		t.Errorf("got %v and %v", list, err)
	}
}
