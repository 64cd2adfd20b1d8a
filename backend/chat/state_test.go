package chat

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestACloneIsLeftAloneByLaterEvents(t *testing.T) {
	var s State
	s.Apply(Event{Message: &Message{ID: 1}})
	s.Apply(Event{Message: &Message{ID: 2}})
	s.Apply(Event{Output: &Output{CallID: "c", Text: "before"}})
	clone := s.Clone()

	s.Apply(Event{DropFrom: 2})
	s.Apply(Event{Message: &Message{ID: 3, CallID: "c"}})
	if clone.Messages[1].ID != 2 || clone.Outputs["c"] != "before" || s.Messages[1].ID != 3 || len(s.Outputs) != 0 {
		t.Errorf("the clone is %+v and the state %+v", clone, s)
	}
}

func TestOnlyTheTailOfOutputIsKept(t *testing.T) {
	var s State
	for _, text := range []string{strings.Repeat("日", OutputTail), "end"} {
		s.Apply(Event{Output: &Output{CallID: "c", Text: text}})
	}
	if got := s.Outputs["c"]; len(got) > OutputTail || !strings.HasSuffix(got, "日end") || !utf8.ValidString(got) {
		t.Errorf("got %d bytes, starting %.9q", len(got), got)
	}
}
