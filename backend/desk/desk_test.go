package desk

import (
	"context"
	"encoding/json"
	"errors"
	"testing"
	"testing/synctest"
)

// attend shows a chat in a window that answers as given, or never if that is nil.
func attend(t *testing.T, d *Desk, chat string, answer *Reply) (leave func()) {
	ctx, cancel := context.WithCancel(t.Context())
	replies := make(chan Reply, 1)
	go d.Attend(ctx, chat, func(r Request) {
		if answer != nil {
			replies <- Reply{r.ID, answer.Result, answer.Error}
		}
	}, replies)
	synctest.Wait()
	return func() {
		cancel()
		synctest.Wait()
	}
}

func TestOnlyTheWindowThatLastTurnedToAChatIsAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var d Desk
		ask := func(chat string) string {
			var got string
			if err := d.Ask(t.Context(), chat, "who", nil, &got); err != nil {
				return err.Error()
			}
			return got
		}
		attend(t, &d, "a", &Reply{Result: json.RawMessage(`"first"`)})
		leave := attend(t, &d, "a", &Reply{Result: json.RawMessage(`"second"`)})
		attend(t, &d, "b", &Reply{Error: "no such thing"})
		attend(t, &d, "stuck", nil)
		for chat, want := range map[string]string{"a": "second", "b": "no such thing", "c": ErrOffScreen.Error(), "stuck": "the window did not answer"} {
			if got := ask(chat); got != want {
				t.Errorf("%s gave %q, want %q", chat, got, want)
			}
		}
		leave()
		if got := ask("a"); got != "first" {
			t.Errorf("after the second left, a gave %q", got)
		}
	})
}

func TestLeavingEndsARequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var d Desk
		leave := attend(t, &d, "a", nil)
		result := make(chan error)
		go func() { result <- d.Ask(t.Context(), "a", "who", nil, nil) }()
		synctest.Wait()
		leave()
		if err := <-result; !errors.Is(err, ErrOffScreen) {
			t.Error(err)
		}
	})
}
