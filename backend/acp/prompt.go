package acp

import (
	"context"
	"strings"

	"github.com/charmbracelet/x/ansi"
	sdk "github.com/coder/acp-go-sdk"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/tui/paint"
)

// Prompt returns when the turn has ended, or waits for an answer in words. The SDK ends ctx when the editor cancels.
func (a *agent) Prompt(ctx context.Context, r sdk.PromptRequest) (sdk.PromptResponse, error) {
	t, err := a.thread(r.SessionId)
	if err != nil {
		return sdk.PromptResponse{}, err
	}
	in, err := t.input(r.Prompt)
	if err != nil {
		return sdk.PromptResponse{}, refuse(codeInvalid, err.Error())
	}
	t.turn.Lock()
	defer t.turn.Unlock()
	earlier := t.catchUp().Activity.Failure
	t.setPrompting(true)
	defer t.setPrompting(false)
	if ctx.Err() == nil {
		err = t.submit(ctx, in)
	}
	state := t.await(ctx, func(s chat.State) bool { return err != nil || s.Activity.Status == chat.Idle || t.awaitsReply() })
	failure := state.Activity.Failure
	switch {
	case ctx.Err() != nil || t.life.Err() != nil:
		_ = t.session.Stop() // fails only if another process has the turn and does not answer
		t.await(t.life, func(s chat.State) bool { return s.Activity.Status == chat.Idle })
		return sdk.PromptResponse{StopReason: sdk.StopReasonCancelled}, nil
	case err != nil:
		failure = t.engine.Explain(err)
	case failure == nil || failure == earlier:
		return sdk.PromptResponse{StopReason: sdk.StopReasonEndTurn}, nil
	}
	return sdk.PromptResponse{}, refuse(codeFailed, strings.TrimSpace(failure.Message+"\n"+failure.Hint))
}

// Cancel also stops a turn that no prompt is waiting for.
func (a *agent) Cancel(_ context.Context, r sdk.CancelNotification) error {
	t, err := a.thread(r.SessionId)
	if err != nil {
		return err
	}
	return t.session.Stop()
}

func (t *thread) setPrompting(on bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.prompting = on
}

// await returns once the editor has been told of a state that is done, or ctx or the thread has ended.
func (t *thread) await(ctx context.Context, done func(chat.State) bool) (state chat.State) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.life, cancel)()
	for range t.session.Watch(ctx) {
		if state = t.catchUp(); done(state) {
			break
		}
	}
	return state
}

func (t *thread) submit(ctx context.Context, in chat.Input) error {
	_, _, isCommand := command.Split(in.Text)
	if !isCommand && in.Images == nil {
		if taken, err := t.reply(in.Text); taken {
			return err
		}
	}
	result, err := t.engine.Commands.Submit(ctx, t.session, in)
	if text := markdown(result); text != "" {
		t.mu.Lock()
		t.send(sdk.UpdateAgentMessageText(text))
		t.mu.Unlock()
	}
	if isCommand { // it may have brought a skill
		t.listCommands()
	}
	return err
}

// markdown gives a command's answer as the terminal would draw it.
func markdown(r command.Result) string {
	text := r.Text
	switch {
	case r.Diff:
		text = fenced("diff", text)
	case r.Rows != nil || r.Context != nil || strings.Contains(strings.TrimSpace(text), "\n"):
		text = fenced("", ansi.Strip(strings.Join(paint.Page{Width: 80}.Result(r), "\n")))
	}
	if r.Compose != nil {
		text += "\n\n" + fenced("", r.Compose.Text)
	}
	return text
}
