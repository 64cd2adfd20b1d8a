package bridge

import (
	"errors"
	"strings"

	"hermes/backend/engine"
	"hermes/backend/mcp"
)

// MCP serves the list of MCP servers in the settings.
type MCP struct{ service }

// Servers starts none of them.
func (m *MCP) Servers() []mcp.Status { return m.engine.MCPStatus() }

// Add saves a server and returns its name. The target is an address or a command line, and extras has its headers or variables, one to a line.
func (m *MCP) Add(name, target, extras string) (string, error) {
	words, err := engine.SplitWords(target)
	if err != nil {
		return "", err
	}
	entry := mcp.Entry{Name: name, Target: words}
	to := &entry.Env
	if len(words) > 0 && strings.Contains(words[0], "://") {
		to = &entry.Headers
	}
	for line := range strings.Lines(extras) {
		if strings.TrimSpace(line) != "" {
			*to = append(*to, line)
		}
	}
	s, err := m.engine.MCP.Add(entry)
	if err != nil {
		return "", err
	}
	return s.Name, nil
}

func (m *MCP) on(name string, do func(*mcp.Server) error) error {
	s, err := m.engine.MCP.Find(name)
	if err == nil {
		err = do(s)
	}
	if err != nil {
		return errors.New(m.engine.Mask(err.Error()))
	}
	return nil
}

// Test connects afresh. The server's status has the outcome.
func (m *MCP) Test(name string) error {
	return m.on(name, func(s *mcp.Server) error {
		s.Disconnect()
		mcp.Await(m.ctx, []*mcp.Server{s})
		return nil
	})
}

// Switch turns a server on or off.
func (m *MCP) Switch(name string, on bool) error {
	return m.on(name, func(s *mcp.Server) error { return s.Switch(on) })
}

// Remove takes a server away, with its tokens.
func (m *MCP) Remove(name string) error { return m.on(name, (*mcp.Server).Remove) }

// BeginSignIn returns the page to sign in on.
func (m *MCP) BeginSignIn(name string) (page string, err error) {
	err = m.on(name, func(s *mcp.Server) (err error) {
		page, err = s.BeginSignIn(m.ctx)
		return err
	})
	return page, err
}

// AwaitSignIn returns once the person has signed in.
func (m *MCP) AwaitSignIn(name string) error {
	return m.on(name, func(s *mcp.Server) error { return s.AwaitSignIn(m.ctx) })
}

// PasteSignIn takes the address that the browser ended on.
func (m *MCP) PasteSignIn(name, address string) error {
	return m.on(name, func(s *mcp.Server) error { return s.PasteSignIn(address) })
}

// CancelSignIn gives up waiting.
func (m *MCP) CancelSignIn(name string) error {
	return m.on(name, func(s *mcp.Server) error { s.CancelSignIn(); return nil })
}

// SignOut forgets a server's tokens.
func (m *MCP) SignOut(name string) error { return m.on(name, (*mcp.Server).SignOut) }
