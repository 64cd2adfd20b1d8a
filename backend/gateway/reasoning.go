package gateway

import (
	"context"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/post"
	"hermes/backend/session"
)

// clampedReasoning is how many characters of it are shown, unless all is asked for.
const clampedReasoning = 600

// reasoningNote is the key of the note that holds how a route shows reasoning: "clamp", "full" or not at all.
func (l *lane) reasoningNote() string { return "reasoning " + l.route.Key }

// showReasoning makes the display this chat's own, since the window's setting has no bearing on a phone.
func (u use) showReasoning(effort run) run {
	return func(ctx context.Context, c command.Call) (command.Result, error) {
		var how, text string
		switch strings.ToLower(strings.TrimSpace(strings.ReplaceAll(c.Args, "--global", ""))) {
		case "show", "on", "clamp":
			how, text = "clamp", "Reasoning is shown above each reply here, cut short. /reasoning full shows all of it."
		case "full":
			how, text = "full", "Reasoning is shown in full above each reply here."
		case "hide", "off":
			text = "Reasoning is hidden."
		default:
			return effort(ctx, c)
		}
		return command.Result{Text: text}, u.Store.SetNote(u.reasoningNote(), how)
	}
}

// reasoningOf returns what goes above a reply.
func (l *lane) reasoningOf(m chat.Message) string {
	text := strings.TrimSpace(m.Reasoning)
	if text == "" {
		return ""
	}
	how, err := l.Store.Note(l.reasoningNote())
	if l.check(err); how == "" {
		return ""
	}
	if text = l.Mask(text); how == "clamp" {
		text = session.OneLine(text, clampedReasoning)
	}
	return "> " + strings.ReplaceAll(post.Plain(text), "\n", "\n> ") + "\n\n"
}
