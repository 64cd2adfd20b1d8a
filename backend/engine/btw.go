package engine

import (
	"context"
	"errors"
	"slices"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/prompt"
	"hermes/backend/provider"
	"hermes/backend/session"
)

const asideInstructions = "[A side question, which will not be kept in the conversation. Answer it briefly from what you know already. " +
	"No tool works now, and any task that is under way goes on elsewhere.]\n"

func (e *Engine) asideCommand() command.Command {
	return command.Command{
		Name: "btw", Args: "<question>", Summary: "Ask on the side, without touching the history or the running turn",
		Run: func(_ context.Context, c command.Call) (command.Result, error) {
			m, err := e.preview(c.Session)
			if err != nil {
				return command.Result{}, err
			}
			held, err := e.Sessions.Open(c.Session.ID())
			if err != nil {
				return command.Result{}, err
			}
			held.Tell("Asking on the side…") // as news too, so that it cannot arrive after the answer
			e.tasks.Go(func() {
				defer held.Release()
				answer, err := m.answerAside(e.ctx, c.Args)
				if err != nil {
					answer = "No answer: " + e.Explain(err).Message
				}
				held.Tell("By the way: " + session.OneLine(c.Args, 80) + "\n\n" + answer)
			})
			return command.Result{}, nil
		},
	}
}

// answerAside starts its request as the conversation's own do, so that the provider's cache serves most of it.
func (m *model) answerAside(ctx context.Context, question string) (string, error) {
	view, _ := m.view()
	c := m.session.State().Chat
	request := provider.Request{
		System: m.prefix.System, Tools: m.prefix.Tools, Effort: c.Effort, CacheKey: c.ID,
		Messages: append(slices.Clip(prompt.MarkNotices(view)), chat.Message{Role: chat.User, Text: asideInstructions + question}),
	}
	for range 2 {
		reply, err := m.complete(ctx, m.routes, request, provider.Listener{})
		if err != nil || len(reply.Message.Calls) == 0 {
			return strings.TrimSpace(reply.Message.Text), err
		}
		request.Messages = append(request.Messages, reply.Message)
		for _, call := range reply.Message.Calls {
			request.Messages = append(request.Messages, chat.Message{Role: chat.Tool, CallID: call.ID, Tool: call.Name, Failed: true, Text: asideInstructions})
		}
	}
	return "", errors.New("the model needs its tools for that, so ask it in the chat")
}
