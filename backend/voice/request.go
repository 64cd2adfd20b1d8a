package voice

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"sync"
)

// address is what a recogniser makes of the end of the wake word, which a recording may start with.
var address = regexp.MustCompile(`(?i)^[\s\pP]*(hey[\s\pP]+)?h?erm[eè]s[,.!?:;…]*(\s+|$)`)

// answerWake takes the request that follows the wake word, which was noticed at a position.
func (v *Voice) answerWake(ctx context.Context, t *task, at int) error {
	text, err := v.prompt(ctx, t, cue{from: at, pause: v.pause()})
	if err == nil {
		id, fresh := cmp.Or(t.interrupts, v.State().Chat), false
		if t.interrupts == "" && !v.Chats.Busy(id) {
			id, fresh = v.shownChat(), v.config().WakeWord.StartNewSession
		}
		err = v.converse(ctx, t, id, fresh, address.ReplaceAllString(text, ""))
	}
	if err != nil && ctx.Err() == nil {
		// The window may be hidden. If the voice is what failed, so does this.
		_ = v.speak(ctx, "Sorry, that did not work. The window says why.")
	}
	return err
}

// prompt is hear between a chime and, if nothing was said, another.
func (v *Voice) prompt(ctx context.Context, t *task, c cue) (string, error) {
	var chiming sync.WaitGroup
	defer chiming.Wait()
	// A speaker that fails will do so again for the reply, and is reported then.
	chiming.Go(func() { _ = v.play(ctx, chime(true)) })
	text, err := v.hear(ctx, t, c)
	if text == "" && err == nil {
		_ = v.play(ctx, chime(false))
	}
	return text, err
}

// converse sends a request and speaks the reply. If the agent asks something, it listens for the answer.
func (v *Voice) converse(ctx context.Context, t *task, id string, fresh bool, text string) error {
	for ; text != ""; fresh = false {
		if v.meansStop(text) {
			return v.Chats.Stop(id)
		}
		to, after, err := v.Chats.Ask(ctx, id, fresh, text)
		if err != nil {
			return err
		}
		id = to
		v.board.set(func(s *State) { s.Chat = id })
		if asked, err := v.narrate(ctx, t, id, after); err != nil || !asked {
			return err
		}
		if text, err = v.prompt(ctx, t, cue{from: now, pause: v.pause()}); err != nil {
			return err
		}
	}
	return nil
}

func (v *Voice) meansStop(text string) bool {
	return slices.ContainsFunc(append([]string{"stop"}, v.config().Voice.StopPhrases...), func(phrase string) bool { return bare(phrase) == bare(text) })
}

// Dictate records until Finish, and gives the words to deliver or, in talk mode, to the chat that is open.
func (v *Voice) Dictate(deliver func(chat, text string)) {
	id, kind := v.shownChat(), Dictation
	if v.State().Talk {
		kind = Request
	}
	v.begin(kind, func(ctx context.Context, t *task) error {
		switch text, err := v.hear(ctx, t, cue{from: now}); {
		case err != nil:
			return err
		case text == "":
			return errors.New("no speech was heard; Settings has a meter for the microphone, under Voice")
		case kind == Request:
			return v.converse(ctx, t, id, false, text)
		default:
			deliver(id, text)
			return nil
		}
	})
}

// TurnBegan is told of a typed message, whose reply is read aloud if the settings ask for that.
func (v *Voice) TurnBegan(id string, message int64) {
	s := v.State()
	if s.Available && v.config().Voice.AutoTTS && id == v.shownChat() && (s.Task == "" || s.Phase == Speaking || s.Phase == Thinking) {
		v.begin(Reading, func(ctx context.Context, t *task) error {
			_, err := v.narrate(ctx, t, id, message)
			return err
		})
	}
}

// TurnStopped silences what is left of a chat's reply.
func (v *Voice) TurnStopped(id string) {
	v.withTask(func(t *task) {
		if t.following == id {
			t.cancel()
		}
	})
}
