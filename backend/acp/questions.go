package acp

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"hermes/backend/chat"
	"hermes/backend/tui/paint"
)

// question is one that the editor has been asked.
type question struct {
	chat.Question
	// withdraw is for when it is settled elsewhere, or its turn is stopped.
	withdraw context.CancelFunc
	// replies are to the first of its clarifications, which are put one at a time.
	replies []chat.Reply
}

func (t *thread) tellQuestions(state chat.State) {
	open := state.Activity.Questions
	for id, q := range t.asked {
		if !slices.ContainsFunc(open, func(o chat.Question) bool { return o.ID == id }) {
			q.withdraw()
			delete(t.asked, id)
		}
	}
	for _, q := range open {
		if t.asked[q.ID] != nil {
			continue
		}
		ctx, withdraw := context.WithCancel(t.life)
		t.asked[q.ID] = &question{Question: q, withdraw: withdraw}
		if q.Approval != nil {
			go t.askPermission(ctx, q, chat.OpenCalls(state.Messages))
		} else {
			t.put(q.Clarify[0])
		}
	}
}

func (t *thread) askPermission(ctx context.Context, q chat.Question, open []chat.ToolCall) {
	request := permission(*q.Approval, callOf(*q.Approval, open, q.ID))
	request.SessionId = t.id
	reply, err := t.conn.RequestPermission(ctx, request)
	// The calls below fail only if the question has been settled meanwhile.
	switch picked := reply.Outcome.Selected; {
	case ctx.Err() != nil:
	case err == nil && picked == nil:
		_ = t.session.Stop()
	case err == nil && picked.OptionId != "deny" && slices.ContainsFunc(request.Options, func(o sdk.PermissionOption) bool { return o.OptionId == picked.OptionId }):
		status := sdk.ToolCallStatusInProgress
		if len(open) == 0 { // as for a hook: no result will follow
			status = sdk.ToolCallStatusCompleted
		}
		t.send(sdk.UpdateToolCall(request.ToolCall.ToolCallId, sdk.WithUpdateStatus(status)))
		_ = t.session.Answer(q.ID, chat.Answer{Choice: chat.Choice(picked.OptionId)})
	default:
		_ = t.session.Answer(q.ID, chat.Answer{Choice: chat.Deny})
	}
}

// callOf finds the call that an approval holds up. One that a script makes has only the script's.
func callOf(a chat.Approval, open []chat.ToolCall, otherwise string) chat.ToolCall {
	if i := slices.IndexFunc(open, func(c chat.ToolCall) bool { return c.Name == a.Tool }); len(open) > 0 {
		return open[max(0, i)]
	}
	return chat.ToolCall{ID: otherwise, Name: a.Tool, Args: "{}"}
}

func permission(a chat.Approval, call chat.ToolCall) sdk.RequestPermissionRequest {
	option := func(choice chat.Choice, name string, kind sdk.PermissionOptionKind) sdk.PermissionOption {
		return sdk.PermissionOption{OptionId: sdk.PermissionOptionId(choice), Name: name, Kind: kind}
	}
	options := []sdk.PermissionOption{option(chat.Once, "Allow once", sdk.PermissionOptionKindAllowOnce)}
	if !a.OnceOnly {
		options = append(options,
			option(chat.ForChat, "Allow in this chat", sdk.PermissionOptionKindAllowAlways),
			option(chat.Always, "Always allow", sdk.PermissionOptionKindAllowAlways))
	}
	// The title may be cut short, so this has all that would be allowed.
	lines := slices.Concat([]string{"Needs your approval: " + strings.Join(a.Reasons, "; "), a.Command}, a.Paths)
	text := fenced("", paint.Reveal(strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")))
	return sdk.RequestPermissionRequest{
		Options: append(options, option(chat.Deny, "Deny", sdk.PermissionOptionKindRejectOnce)),
		ToolCall: sdk.ToolCallUpdate{
			ToolCallId: sdk.ToolCallId(call.ID), Title: sdk.PatchSet(paint.Title(call)), Kind: sdk.PatchSet(kindOf(call.Name)),
			Status: sdk.PatchSet(sdk.ToolCallStatusPending), Content: sdk.PatchSet([]sdk.ToolCallContent{sdk.ToolContent(sdk.TextBlock(text))}),
		},
	}
}

// put asks in words, which every editor can show. The next prompt is the answer.
func (t *thread) put(c chat.Clarification) {
	lines := []string{c.Question, ""}
	for i, choice := range c.Choices {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, choice))
	}
	t.say(strings.TrimSpace(strings.Join(lines, "\n")))
}

// reply takes text as the answer to the model's question, and reports whether there was one.
func (t *thread) reply(text string) (taken bool, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, q := range t.asked {
		if len(q.replies) == len(q.Clarify) {
			continue
		}
		if q.replies = append(q.replies, chosen(q.Clarify[len(q.replies)], text)); len(q.replies) < len(q.Clarify) {
			t.put(q.Clarify[len(q.replies)])
			return true, nil
		}
		return true, t.session.Answer(q.ID, chat.Answer{Replies: q.replies})
	}
	return false, nil
}

// awaitsReply reports whether the turn cannot go on until the next prompt.
func (t *thread) awaitsReply() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, q := range t.asked {
		if len(q.replies) < len(q.Clarify) {
			return true
		}
	}
	return false
}

// chosen reads numbers as choices, and anything else as it stands.
func chosen(c chat.Clarification, text string) (r chat.Reply) {
	text = strings.TrimSpace(text)
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		n, _ := strconv.Atoi(word)
		if n < 1 || n > len(c.Choices) || !c.Multi && r.Values != nil || slices.Contains(c.Choices, text) {
			return chat.Reply{Values: []string{text}}
		}
		r.Values = append(r.Values, c.Choices[n-1])
	}
	return r
}
