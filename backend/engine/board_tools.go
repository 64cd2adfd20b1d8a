package engine

import (
	"errors"
	"slices"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/kanban"
	"hermes/backend/tool"
	"hermes/backend/tools/board"
)

func (w *worker) boardTools() []tool.Tool {
	by := kanban.Actor{Name: w.Home.Profile}
	if run := w.opts().run; run != nil {
		by = run.Actor()
	}
	return board.Tools(board.Options{
		Boards: w.Boards, By: by, Profiles: w.Home.Profiles, Trusts: w.trusts, Dir: w.shell.Dir, Client: w.webClient, Mask: w.secrets.Mask,
		Project: func(name string) (string, error) {
			all, err := w.Projects()
			if err != nil {
				return "", err
			}
			p, err := all.Find(name)
			return p.Primary(), err
		},
		ReadFile: func(path string) (kanban.Upload, error) {
			if onThisMachine(w.Settings.LastGood()) != nil {
				return kanban.Upload{}, errors.New("your files are on another machine, so use kanban_attach in place of artifacts")
			}
			return kanban.ReadUpload(path, w.policy().Secrets())
		},
		HandedOver: func() error { return w.session.Update(func(c *chat.Conversation) { c.Goal = nil }) },
	})
}

// trusts reports whether a task for a profile gives the agent nothing new: the user has
// said that it may, or the profile is its own and a worker could do no more than it can here.
func (w *worker) trusts(profile string) bool {
	cfg := w.Settings.LastGood()
	if slices.ContainsFunc(cfg.Kanban.Trusted, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), profile) }) {
		return true
	}
	p := w.policy()
	asksHere := !p.Yolo && p.Mode != "off" && !p.Unattended
	if profile != w.Home.Profile || asksHere && (cfg.Approvals.SingleQueryMode == "approve" || cfg.Approvals.Mode == "off") {
		return false
	}
	there := &Options{Surface: Pipe()}
	return !slices.ContainsFunc(append(w.allTools(), w.mcpCatalog()...), func(t tool.Tool) bool {
		return t.Toolset != board.Toolset && w.unavailableWith(there, cfg, t) == nil && w.unavailable(cfg, t) != nil
	})
}
