package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/provider"
	"hermes/backend/session"
	"hermes/backend/tool"
)

// aside asks one question outside the conversation, of the model that
// auxiliary.<task> names or else of the conversation's own.
func (w *worker) aside(ctx context.Context, task string, timeout time.Duration, instructions, text string, images ...chat.Image) (string, error) {
	cfg := w.Settings.LastGood()
	wanted := cfg.Auxiliary[task]
	target := wanted
	if slices.Contains([]string{"", "auto", "main"}, strings.ToLower(wanted.Provider)) && wanted.BaseURL == "" {
		c := w.session.State().Chat
		target = config.Target{Provider: c.Provider, Model: cmp.Or(wanted.Model, c.Model)}
	}
	routes, err := provider.Chain(cfg, target)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(wanted.Timeout, timeout))
	defer cancel()
	reply, err := w.Models.Complete(ctx, routes, provider.Request{
		System: instructions, Messages: []chat.Message{{Role: chat.User, Text: text, Images: images}}, Effort: wanted.Effort,
	}, provider.Listener{})
	if err == nil {
		err = w.charge(reply)
	}
	if err == nil && reply.Truncated {
		err = errors.New("the reply was cut off at the model's output limit")
	}
	return reply.Message.Text, err
}

const titleInstructions = "Name the conversation below in two to six words, in the user's language. " +
	"Reply with the name alone, and do not answer the conversation."

// giveTitle names a conversation, unless the user does so first.
func (w *worker) giveTitle(messages []chat.Message) {
	text := "User: " + tool.Clip(messages[0].Text, 1000) + "\n\nAssistant: " + tool.Clip(messages[len(messages)-1].Text, 500)
	reply, err := w.aside(w.ctx, "title_generation", time.Minute, titleInstructions, text)
	if err == nil {
		line, _, _ := strings.Cut(strings.TrimSpace(reply), "\n")
		title := session.OneLine(strings.Trim(strings.TrimPrefix(line, "Title:"), "\"'“”*#`. "), 60)
		err = w.session.Update(func(c *chat.Conversation) { c.Title = cmp.Or(c.Title, title) })
	}
	if err != nil && w.ctx.Err() == nil {
		w.Log.Warn("no title", "chat", w.session.ID(), "error", err)
	}
}
