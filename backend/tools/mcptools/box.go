// Package mcptools makes the agent's tools out of what MCP servers offer.
//
// A conversation is offered the tools that are known when it begins, as far as
// they fit. Whatever else there is, or comes later, it finds with mcp_search
// and runs with mcp_call, so that the start of its requests never changes.
package mcptools

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/mcp"
	"hermes/backend/redact"
	"hermes/backend/tool"
)

const (
	// Toolset stands for all servers. Each has one of its own too, such as mcp-github.
	Toolset    = "mcp"
	searchName = "mcp_search"
	// maxName is the longest that providers accept.
	maxName = 64
)

// Box is the MCP tools of one conversation.
type Box struct {
	Pool *mcp.Pool
	// Allowed applies the user's choice of toolsets.
	Allowed func(tool.Tool) bool
	// Chat and Ask are for a server's questions. Ask may be nil.
	Chat string
	Ask  func(context.Context, chat.Question) (chat.Answer, error)
	// Secrets masks a result before it is cut or saved. It may be nil.
	Secrets *redact.Masker
}

// ToolsetOf names a server's toolset.
func ToolsetOf(server string) string { return Toolset + "-" + strings.ToLower(server) }

// Servers returns those that have something for this conversation, or may turn out to.
func (b Box) Servers() []*mcp.Server {
	return slices.DeleteFunc(b.Pool.On(), func(s *mcp.Server) bool {
		if all := b.everyTool(s); len(all) > 0 {
			return !slices.ContainsFunc(all, b.Allowed)
		}
		return !b.Allowed(tool.Tool{Name: prefix(s), Toolset: ToolsetOf(s.Name)})
	})
}

// Tools returns the two that lead to the rest, or none if there is no server.
func (b Box) Tools() []tool.Tool {
	if len(b.Servers()) == 0 {
		return nil
	}
	return []tool.Tool{b.search(), tool.Relay("mcp_call", Toolset, "Run a tool that mcp_search found, by its full name, with arguments that fit its parameters.", b.find)}
}

// Known returns the servers' tools as they were last listed.
func (b Box) Known() (tools []tool.Tool) {
	for _, s := range b.Pool.On() {
		tools = append(tools, b.toolsOf(s)...)
	}
	return tools
}

func (b Box) toolsOf(s *mcp.Server) []tool.Tool {
	return slices.DeleteFunc(b.everyTool(s), func(t tool.Tool) bool { return !b.Allowed(t) })
}

func (b Box) everyTool(s *mcp.Server) (tools []tool.Tool) {
	listing := s.Listing()
	taken := names(s, listing.Tools)
	for i, name := range taken {
		tools = append(tools, b.remote(s, name, listing.Tools[i]))
	}
	return append(tools, slices.DeleteFunc(b.browsing(s, listing), func(t tool.Tool) bool { return slices.Contains(taken, t.Name) })...)
}

// find also answers for a tool that is not listed, since its server may be yet to start. The call then tells.
func (b Box) find(name string) (tool.Tool, bool) {
	var guess *mcp.Server
	for _, s := range b.Pool.On() {
		if !strings.HasPrefix(name, prefix(s)) {
			continue
		}
		for _, t := range b.everyTool(s) {
			if t.Name == name {
				return t, b.Allowed(t)
			}
		}
		guess = s
	}
	if guess == nil {
		return tool.Tool{}, false
	}
	t := b.remote(guess, name, mcp.Tool{})
	return t, b.Allowed(t)
}

func prefix(s *mcp.Server) string {
	const maxServer = 40
	name := plain(s.Name)
	if len(name) > maxServer || len(name) != len(s.Name) { // letters of another script were lost
		name = marked(name, s.Name, maxServer)
	}
	return "mcp__" + name + "__"
}

// names gives each tool one that providers accept, and no two the same.
func names(s *mcp.Server, tools []mcp.Tool) []string {
	all, uses := make([]string, len(tools)), map[string]int{}
	for _, t := range tools {
		uses[plain(t.Name)]++
	}
	for i, t := range tools {
		own := plain(t.Name)
		if all[i] = prefix(s) + own; len(all[i]) > maxName || uses[own] > 1 && own != t.Name {
			all[i] = marked(all[i], t.Name, maxName)
		}
	}
	return all
}

func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
}

// marked fits a name into a limit, and ends it in a hash of what it stands for.
func marked(name, original string, limit int) string {
	sum := sha256.Sum256([]byte(original))
	return fmt.Sprintf("%s_%x", name[:min(len(name), limit-7)], sum[:3])
}
