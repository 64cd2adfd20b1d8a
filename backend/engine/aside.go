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

// asideRoutes leads to the model that auxiliary.<task> names, or else to the conversation's own.
func (w *worker) asideRoutes(task string) ([]provider.Route, error) {
	cfg := w.Settings.LastGood()
	return provider.Chain(cfg, w.orOwn(cfg.Auxiliary[task]))
}

// orOwn fills in what a setting for a model leaves open from the conversation's.
func (w *worker) orOwn(target config.Target) config.Target {
	if slices.Contains([]string{"", "auto", "main"}, strings.ToLower(target.Provider)) && target.BaseURL == "" {
		c := w.session.State().Chat
		if provider.NamesProvider(w.Settings.LastGood(), target.Model) {
			return config.Target{Model: target.Model}
		}
		return config.Target{Provider: c.Provider, Model: cmp.Or(target.Model, c.Model)}
	}
	return target
}

var errCutOff = errors.New("the reply was cut off at the model's output limit")

// aside asks a task's model one question outside the conversation.
func (w *worker) aside(ctx context.Context, task string, timeout time.Duration, instructions, text string, images ...chat.Image) (string, error) {
	routes, err := w.asideRoutes(task)
	if err != nil {
		return "", err
	}
	wanted := w.Settings.LastGood().Auxiliary[task]
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(wanted.Timeout, timeout))
	defer cancel()
	reply, err := w.complete(ctx, routes, provider.Request{
		System: instructions, Messages: []chat.Message{{Role: chat.User, Text: text, Images: images}}, Effort: wanted.Effort,
	}, provider.Listener{})
	if err == nil && reply.Truncated {
		err = errCutOff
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
