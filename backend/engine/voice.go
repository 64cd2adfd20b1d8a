package engine

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"slices"

	"hermes/backend/chat"
	"hermes/backend/session"
	"hermes/backend/speech"
	"hermes/backend/store"
	"hermes/backend/voice"
	"hermes/backend/voice/wake"
)

func newVoice(e *Engine) *voice.Voice {
	return voice.New(voice.Options{Settings: e.Settings, Speech: e.Speech, Chats: voiceChats{e}, Mask: e.Mask})
}

// StartVoice gives the engine a microphone and a speaker, and the files of the wake word's model.
func (e *Engine) StartVoice(audio voice.Audio, model fs.FS) {
	e.Voice.Start(e.ctx, audio, func() (*wake.Model, error) { return wake.Load(model) })
}

// Speech returns the recognisers and voices that the settings now name.
func (e *Engine) Speech() speech.Service {
	return speech.Service{Config: e.Settings.LastGood(), Env: e.childEnv, LoginPath: e.loginPath}
}

// Mask hides the secrets in text from outside a turn, whose secrets may be newer than the last one.
func (e *Engine) Mask(text string) string {
	e.secrets.Add(Secrets(e.Settings.LastGood())...)
	return e.secrets.Mask(text)
}

// turnIsSpoken reports whether the latest turn began with a spoken request.
func turnIsSpoken(messages []chat.Message) bool { return lastPrompt(messages).Spoken }

func lastPrompt(messages []chat.Message) chat.Message {
	for _, m := range slices.Backward(messages) {
		if m.StartsTurn() {
			return m
		}
	}
	return chat.Message{}
}

// tellVoice tells of a turn's start, and returns what tells of its end.
func (w *worker) tellVoice(ctx context.Context) (ended func()) {
	if messages := w.session.State().Messages; !turnIsSpoken(messages) {
		w.Voice.TurnBegan(w.session.ID(), lastID(messages))
	}
	return func() {
		if ctx.Err() != nil {
			w.Voice.TurnStopped(w.session.ID())
		}
	}
}

// voiceChats gives voice the conversations.
type voiceChats struct{ *Engine }

func (e voiceChats) Ask(ctx context.Context, id string, fresh bool, text string) (to string, after int64, err error) {
	s, err := e.Sessions.Open(id)
	if err != nil { // no chat is open, or it has been deleted
		s = e.NewChat(e.StartDir())
	} else if state := s.State(); fresh && len(state.Messages) > 0 {
		s.Release()
		s = e.NewChat(state.Chat.Dir)
	}
	defer s.Release()
	send := s.Say // which answers no approval and runs no slash command, whatever was said
	if !awaitsSpokenAnswer(s.State()) {
		if err := stopAndWait(ctx, s); err != nil {
			return "", 0, err
		}
		send = s.Send
	}
	after = lastID(s.State().Messages)
	return s.ID(), after, send(chat.Input{Text: text, Spoken: true}, session.Interrupt)
}

// awaitsSpokenAnswer is false for a typed turn, in which an answer could get round approvals.
func awaitsSpokenAnswer(s chat.State) bool {
	questions := s.Activity.Questions
	return turnIsSpoken(s.Messages) && len(questions) == 1 && len(questions[0].Clarify) == 1
}

// stopAndWait makes sure that nothing of the last turn can pass for the next one's reply.
func stopAndWait(ctx context.Context, s *session.Session) error {
	if err := s.Stop(); err != nil {
		return err
	}
	for range s.Watch(ctx) {
		if s.State().Activity.Status == chat.Idle {
			break
		}
	}
	return ctx.Err()
}

func (e voiceChats) Busy(id string) bool {
	s, err := e.Sessions.Open(id)
	if err != nil {
		return false
	}
	defer s.Release()
	state := s.State()
	return state.Activity.Status != chat.Idle && turnIsSpoken(state.Messages)
}

func (e voiceChats) Stop(id string) error {
	s, err := e.Sessions.Open(id)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	defer s.Release()
	return s.Stop()
}

func (e voiceChats) Watch(ctx context.Context, id string) iter.Seq[[]chat.Event] {
	return func(yield func([]chat.Event) bool) {
		if s, err := e.Sessions.Open(id); err == nil {
			defer s.Release()
			s.Watch(ctx)(yield)
		}
	}
}
