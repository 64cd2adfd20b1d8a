package engine

import (
	"context"
	"errors"
	"slices"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/terminal"
	"hermes/backend/tool"
	"hermes/backend/tools/board"
	"hermes/backend/tools/browsing"
	"hermes/backend/tools/clarify"
	"hermes/backend/tools/delegate"
	"hermes/backend/tools/discord"
	"hermes/backend/tools/file"
	"hermes/backend/tools/projects"
	"hermes/backend/tools/shell"
	"hermes/backend/tools/todo"
	"hermes/backend/tools/tts"
)

// allTools lists every tool, in the order in which models see them.
func (w *worker) allTools() []tool.Tool {
	saved := []string{w.Home.Path("cache", "web"), w.Home.Path("cache", "browser"), w.Home.Path("cache", "mcp", "files")}
	return slices.Concat(
		file.Tools(file.Options{Dir: w.shell.WorkDir, Machine: w.shell.Machine, Saved: saved, Env: w.toolEnv, Skip: w.skipInSearch}),
		shell.Tools(w.shell),
		[]tool.Tool{
			w.codeTool(),
			todo.Tool(func() chat.TodoList { return chat.LatestTodos(w.session.State().Messages) }),
			clarify.Tool(w.clarify, w.needsPerson),
			w.memoryTool(""),
			w.pastTool(),
			delegate.Tool(team{w}),
			w.cronTool(),
			tts.Tool(tts.Options{Speech: w.Speech, Dir: w.shell.Dir}),
		},
		w.skillTools(""),
		w.webTools(),
		w.browsingTools(),
		w.terminalTools(),
		w.tourTools(),
		w.desktopTools(),
		w.projectTools(),
		w.boardTools(),
		discord.Tools(discord.Options{Settings: w.Settings.LastGood, Mask: w.Mask}),
	)
}

func (e *Engine) toolEnv() []string { return append(e.childEnv(), "PATH="+e.loginPath()) }

func (w *worker) skipInSearch() func(path string) bool {
	p := w.policy()
	if m := w.shell.Machine(); m != nil {
		here, there := p.Secrets(), p.At(m.Facts().Home).Secrets()
		return func(path string) bool { return here(path) || there(path) }
	}
	return p.Secrets()
}

func (w *worker) clarify(ctx context.Context, q chat.Question) (chat.Answer, error) {
	return w.session.Ask(ctx, q, w.Settings.LastGood().Agent.ClarifyTimeout)
}

func (w *worker) needsPerson() error {
	if !w.opts().Surface.Attended {
		return errors.New("nobody can answer in a one-shot run")
	}
	return nil
}

// selects reports whether the name of a toolset, of a group of them or of a tool covers t.
func selects(name string, t tool.Tool) bool {
	switch name = strings.ToLower(strings.TrimSpace(name)); name {
	case "all", "*", "coding":
		return true
	case "mcp":
		return t.Toolset == name || ofServer(t)
	case "debugging":
		return t.Toolset == "file" || t.Toolset == "terminal"
	}
	return name == t.Toolset || name == t.Name || strings.HasPrefix(name, "hermes-")
}

func anySelects(names []string, t tool.Tool) bool {
	names = strings.Split(strings.Join(names, ","), ",") // people write a list as they would for --toolsets
	return slices.ContainsFunc(names, func(name string) bool { return selects(name, t) })
}

func needsWindow(t tool.Tool) bool {
	return t.Toolset == browsing.PaneToolset || t.Toolset == projects.Toolset
}

func ofDiscord(t tool.Tool) bool {
	return t.Toolset == discord.Toolset || t.Toolset == discord.AdminToolset
}

// notNamed reports whether t is the board's, or Discord's outside Discord, and nobody has named it. Those tools
// would lengthen every request, so no group of toolsets covers them. configured is the platform's list.
func notNamed(o *Options, cfg *config.Config, configured []string, t tool.Tool) bool {
	if t.Toolset != board.Toolset && (!ofDiscord(t) || o.Surface.Name == "discord") {
		return false
	}
	names := o.Toolsets
	if names == nil {
		names = slices.Concat(configured, cfg.Toolsets)
	}
	return !slices.ContainsFunc(strings.Split(strings.Join(names, ","), ","), func(name string) bool {
		return selects(name, t) && !selects(name, tool.Tool{Name: "other", Toolset: "other"})
	})
}

// unavailable says why a tool is not offered, or returns nil if it is.
func (e *Engine) unavailable(cfg *config.Config, t tool.Tool) error {
	return e.unavailableWith(&e.options, cfg, t)
}

func (e *Engine) unavailableWith(o *Options, cfg *config.Config, t tool.Tool) error {
	platform := o.Surface.Name
	if _, ok := cfg.PlatformToolsets[platform]; !ok {
		platform = "cli"
	}
	configured, limited := cfg.PlatformToolsets[platform]
	switch flag, ofPane := o.Toolsets, needsWindow(t); {
	case ofPane && !o.Surface.Pane:
		return errors.New("it needs the desktop app or the dashboard")
	case o.run != nil && t.Toolset == board.Toolset: // a worker has no other way to report
	case anySelects(cfg.Agent.DisabledToolsets, t):
		return errors.New("its toolset is in agent.disabled_toolsets")
	case t.Toolset == board.Toolset && notNamed(o, cfg, configured, t):
		return errors.New("only workers have it, unless kanban is named in toolsets")
	case notNamed(o, cfg, configured, t):
		return errors.New("only chats on Discord have it, unless it is named in toolsets")
	case flag != nil && !anySelects(flag, t):
		return errors.New("its toolset is not among those given with --toolsets")
	case ofPane && platform == "cli": // whoever wrote that list had no window in mind
	case flag == nil && limited && !e.listed(configured, t):
		return errors.New("its toolset is not in platform_toolsets." + platform)
	case besideTerminal(t):
		if _, err := backendOf(cfg, ""); err != nil {
			return err
		}
	}
	return t.Check()
}

// ToolStatus says whether a tool can be used.
type ToolStatus struct {
	Name      string `json:"name"`
	Toolset   string `json:"toolset"`
	Available bool   `json:"available"`
	Reason    string `json:"reason,omitempty"`
}

// Catalog returns every tool, bound to no conversation.
func (e *Engine) Catalog() []tool.Tool { return append(e.builtIn(), e.mcpCatalog()...) }

func (e *Engine) builtIn() []tool.Tool {
	return (&worker{Engine: e, shell: terminal.NewShell(terminal.Options{})}).allTools()
}

// Tools reports on every tool.
func (e *Engine) Tools() []ToolStatus {
	cfg := e.Settings.LastGood()
	var list []ToolStatus
	for _, t := range e.Catalog() {
		status := ToolStatus{Name: t.Name, Toolset: t.Toolset, Available: true}
		if err := e.unavailable(cfg, t); err != nil {
			status.Available, status.Reason = false, err.Error()
		}
		list = append(list, status)
	}
	return list
}

// UnknownToolsets returns the names in Options.Toolsets that select no tool.
func (e *Engine) UnknownToolsets() []string {
	return slices.DeleteFunc(slices.Clone(e.options.Toolsets), func(name string) bool {
		return e.namesServer(name) || slices.ContainsFunc(e.Catalog(), func(t tool.Tool) bool { return selects(name, t) })
	})
}
