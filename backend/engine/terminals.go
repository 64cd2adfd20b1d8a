package engine

import (
	"hermes/backend/terminal"
	"hermes/backend/tool"
)

// Terminals are the tabs of the terminal pane.
type Terminals struct{ engine *Engine }

func newTerminals(e *Engine) *Terminals { return &Terminals{e} }

// follow gives the background processes of a chat's shell their tabs.
func (t *Terminals) follow(_ string, _ *terminal.Shell) {}

func (t *Terminals) close() {}

func (w *worker) terminalTools() []tool.Tool { return nil }
