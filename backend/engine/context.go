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
	"hermes/backend/terminal"
	"hermes/backend/tool"
)

func (e *Engine) contextCommand() command.Command {
	return command.Command{
		Name: "context", Aliases: []string{"ctx"}, Args: "[all]", Summary: "Show what fills the model's context window",
		Run: func(_ context.Context, c command.Call) (command.Result, error) {
			all := strings.EqualFold(c.Args, "all")
			if !all && c.Args != "" {
				return command.Result{}, errors.New("usage: /context [all]")
			}
			b, err := e.breakdown(c.Session, all)
			return command.Result{Context: &b}, err
		},
	}
}

// preview returns the model as the next request would find it, and changes nothing. It has a worker of its own, since a turn may be running.
func (e *Engine) preview(s *session.Session) (*model, error) {
	dir := s.State().Chat.Dir
	w := &worker{Engine: e, session: s, dir: dir, guide: prompt.NewGuide(dir), shell: terminal.NewShell(terminal.Options{})}
	m, err := w.ownModel()
	if err == nil {
		_, err = m.findPrefix()
	}
	return m, err
}

func (e *Engine) breakdown(s *session.Session, itemised bool) (chat.Breakdown, error) {
	m, err := e.preview(s)
	if err != nil {
		return chat.Breakdown{}, err
	}
	var parts []chat.Share
	for _, p := range prompt.Parts(m.prefix.System) {
		parts = append(parts, chat.Share{Name: p.Name, Tokens: provider.Estimate(provider.Request{System: p.Text})})
	}
	tools := chat.Share{Name: "Tools", Tokens: provider.Estimate(provider.Request{Tools: m.prefix.Tools})}
	if itemised {
		tools.Items = toolsetShares(slices.Concat(m.tools.Tools, m.offeredByServers()))
	}
	return m.budget().Breakdown(slices.Insert(parts, 1, tools), s.State().Messages), nil
}

// toolsetShares has the largest first.
func toolsetShares(tools []tool.Tool) (shares []chat.Share) {
	for _, t := range tools {
		i := slices.IndexFunc(shares, func(s chat.Share) bool { return s.Name == t.Toolset })
		if i < 0 {
			i, shares = len(shares), append(shares, chat.Share{Name: t.Toolset})
		}
		shares[i].Tokens += provider.Estimate(provider.Request{Tools: []chat.ToolSchema{t.Schema()}})
	}
	slices.SortStableFunc(shares, func(a, b chat.Share) int { return b.Tokens - a.Tokens })
	return shares
}
