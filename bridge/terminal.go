package bridge

import (
	"context"

	"hermes/backend/console"
	"hermes/backend/session"
)

// Terminal opens and closes the tabs of the terminal pane. Their list, output and input use streams.
type Terminal struct{ service }

// Open starts the user's shell in a chat's folder.
func (t *Terminal) Open(chat string, size console.Size) (tab console.Tab, err error) {
	err = t.with(chat, func(s *session.Session) (err error) {
		tab, err = t.engine.Terminals.Open(s.State().Chat.Dir, size)
		return err
	})
	return tab, err
}

// Close closes a tab.
func (t *Terminal) Close(tab string) error { return t.engine.Terminals.CloseTab(tab) }

// TerminalStreams names the types of its streams, so that the front end gets them too.
type TerminalStreams struct {
	Args console.Place `json:"args"`
	In   console.Input `json:"in"`
	Out  console.Chunk `json:"out"`
}

func (s service) terminalStreams() map[string]stream {
	return map[string]stream{"terminal tabs": streamOf(s.listTerminals), "terminal": streamOf(s.attachTerminal)}
}

func (s service) listTerminals(ctx context.Context, _ any, p pipe[any, []console.Tab]) error {
	for tabs := range s.engine.Terminals.Tabs(ctx) {
		p.send(tabs)
	}
	return nil
}

func (s service) attachTerminal(ctx context.Context, from console.Place, p pipe[console.Input, console.Chunk]) error {
	return s.engine.Terminals.Attach(ctx, from, p.in, p.send)
}
