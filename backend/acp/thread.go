package acp

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"hermes/backend/chat"
	"hermes/backend/engine"
	"hermes/backend/session"
)

// thread is one conversation in an editor.
type thread struct {
	id      sdk.SessionId
	conn    *sdk.AgentSideConnection
	engine  *engine.Engine
	session *session.Session
	life    context.Context
	end     context.CancelFunc
	// turn is held for the whole of a prompt.
	turn sync.Mutex

	// mu is held while updates are sent, which keeps them in order.
	mu   sync.Mutex
	told told
	// prompting is set while the user's messages are the editor's own, which it has already.
	prompting bool
	// asked holds the open questions that the editor has had.
	asked map[string]*question
}

// told is what the editor has had of a conversation.
type told struct {
	message         int64
	text, reasoning string
	outputs         map[string]string
	title, wait     string
	used            int
	yolo            bool
}

func newThread(ctx context.Context, conn *sdk.AgentSideConnection, e *engine.Engine, s *session.Session) *thread {
	t := &thread{id: sdk.SessionId(s.ID()), conn: conn, engine: e, session: s, asked: map[string]*question{}}
	t.life, t.end = context.WithCancel(ctx)
	context.AfterFunc(t.life, s.Release)
	return t
}

// send fails only once the editor has gone, which ends the thread anyway.
func (t *thread) send(update sdk.SessionUpdate) {
	_ = t.conn.SessionUpdate(t.life, sdk.SessionNotification{SessionId: t.id, Update: update})
}

// say adds a paragraph that is not the model's. The caller has the lock.
func (t *thread) say(text string) { t.send(sdk.UpdateAgentMessageText("\n\n" + text + "\n\n")) }

// follow also passes on what happens between prompts: a turn in the window, or one that a background process starts.
func (t *thread) follow() {
	t.listCommands()
	for batch := range t.session.Attend(t.life) {
		t.catchUp()
		t.mu.Lock()
		for _, e := range batch {
			if e.News != "" {
				t.say(e.News)
			}
		}
		t.mu.Unlock()
	}
}

func (t *thread) listCommands() {
	var list []sdk.AvailableCommand
	for _, c := range slices.Concat(t.engine.Commands.Commands(), t.engine.Commands.SkillCommands(t.session.State().Chat.Dir)) {
		offered := sdk.AvailableCommand{Name: c.Name, Description: c.Summary}
		if c.Args != "" {
			offered.Input = &sdk.AvailableCommandInput{Unstructured: &sdk.UnstructuredCommandInput{Hint: c.Args}}
		}
		list = append(list, offered)
	}
	t.send(sdk.SessionUpdate{AvailableCommandsUpdate: &sdk.SessionAvailableCommandsUpdate{AvailableCommands: list}})
}

// catchUp sends the difference between the conversation and what has been told, and returns the state that it went by.
// So it does not matter who calls it or how often, and a prompt can be sure that its reply comes last.
func (t *thread) catchUp() chat.State {
	t.mu.Lock()
	defer t.mu.Unlock()
	state := t.session.State()
	first := len(state.Messages)
	for first > 0 && state.Messages[first-1].ID > t.told.message {
		first--
	}
	for _, m := range state.Messages[first:] {
		t.tellMessage(m, state.Chat.Dir)
		t.told.message = m.ID
	}
	if t.tellDraft(state.Draft); state.Activity.Status == chat.Idle {
		t.told.text, t.told.reasoning = "", ""
	}
	for id, text := range state.Outputs {
		if text != t.told.outputs[id] {
			t.send(sdk.UpdateToolCall(sdk.ToolCallId(id), sdk.WithUpdateContent([]sdk.ToolCallContent{verbatim(text)})))
		}
	}
	t.told.outputs = state.Outputs
	t.tellFacts(state)
	t.tellQuestions(state)
	return state
}

func (t *thread) tellMessage(m chat.Message, dir string) {
	switch {
	case m.Role == chat.Assistant:
		t.tellDraft(chat.Draft{Text: m.Text, Reasoning: m.Reasoning})
		t.told.text, t.told.reasoning = "", ""
		for _, call := range m.Calls {
			t.send(started(call, dir))
		}
	case m.Role == chat.Tool:
		t.send(finished(m))
		if m.Details != nil && m.Details.Todos != nil {
			t.send(plan(*m.Details.Todos))
		}
	case m.Kind == chat.Summary:
		t.say(m.Label)
	case !t.prompting && (m.StartsTurn() || m.Kind == chat.Steer):
		t.send(sdk.UpdateUserMessageText(m.Text))
		for _, image := range m.Images {
			t.send(sdk.UpdateUserMessage(imageBlock(image)))
		}
	}
}

func imageBlock(image chat.Image) sdk.ContentBlock {
	return sdk.ImageBlock(base64.StdEncoding.EncodeToString(image.Data), image.MediaType)
}

func (t *thread) tellDraft(d chat.Draft) {
	if more := extend(&t.told.reasoning, d.Reasoning); more != "" {
		t.send(sdk.UpdateAgentThoughtText(more))
	}
	if more := extend(&t.told.text, d.Text); more != "" {
		t.send(sdk.UpdateAgentMessageText(more))
	}
}

// extend returns what a text adds to the part that was told. An editor cannot
// take text back, so a reply that began again and went another way starts a paragraph.
func extend(told *string, text string) string {
	if text = strings.TrimLeft(text, " \r\n"); strings.HasPrefix(*told, text) {
		return ""
	}
	more, continues := strings.CutPrefix(text, *told)
	if *told = text; !continues {
		return "\n\n" + text
	}
	return more
}

func (t *thread) tellFacts(state chat.State) {
	c, a, wait := state.Chat, state.Activity, ""
	if c.Title != t.told.title {
		t.send(sdk.SessionUpdate{SessionInfoUpdate: &sdk.SessionSessionInfoUpdate{Title: sdk.PatchSet(c.Title)}})
	}
	if c.ContextUsed != t.told.used && c.ContextWindow > 0 {
		usage := &sdk.SessionUsageUpdate{Used: int64(c.ContextUsed), Size: int64(c.ContextWindow)}
		if c.Usage.Unpriced == 0 {
			usage.Cost = &sdk.Cost{Amount: c.Usage.Cost, Currency: "USD"}
		}
		t.send(sdk.SessionUpdate{UsageUpdate: usage})
	}
	if a.Yolo != t.told.yolo {
		t.send(sdk.SessionUpdate{CurrentModeUpdate: &sdk.SessionCurrentModeUpdate{CurrentModeId: modes(a.Yolo).CurrentModeId}})
	}
	if a.Wait != nil {
		if wait = a.Wait.Reason; wait != t.told.wait {
			t.send(sdk.UpdateAgentThoughtText("\n\n" + wait + "\n\n"))
		}
	}
	t.told.title, t.told.used, t.told.yolo, t.told.wait = c.Title, c.ContextUsed, a.Yolo, wait
}
