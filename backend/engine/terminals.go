package engine

import (
	"context"

	"hermes/backend/console"
	"hermes/backend/terminal"
	"hermes/backend/tool"
	"hermes/backend/tools/browsing"
	"hermes/backend/tools/shell"
)

// Terminals are the tabs of the terminal pane.
type Terminals struct {
	console.Console
	engine *Engine
}

func newTerminals(e *Engine) *Terminals { return &Terminals{engine: e} }

// Open starts the user's shell in dir. It gets no more keys than the agent's commands do.
func (t *Terminals) Open(dir string, size console.Size) (console.Tab, error) {
	return t.OpenShell(terminal.TTYOptions{
		Dir: dir, Env: t.engine.childEnv(), LoginPath: t.engine.loginPath(), Columns: size.Columns, Rows: size.Rows,
	})
}

// follow gives the background processes of a chat's shell their tabs.
func (t *Terminals) follow(chat string, s *terminal.Shell) {
	if t.engine.options.Surface.Pane {
		s.OnStart(func(p *terminal.Process) { t.Show(chat, p, t.engine.secrets) })
	}
}

func (t *Terminals) close() { t.Close() }

func (w *worker) terminalTools() []tool.Tool {
	return shell.Pane{
		Toolset: browsing.PaneToolset, Shell: w.shell, CloseTab: w.Terminals.CloseTab,
		Ask: func(ctx context.Context, name string, args, result any) error {
			return w.Desk.Ask(ctx, w.session.ID(), name, args, result)
		},
	}.Tools()
}
