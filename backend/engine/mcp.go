package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/mcp"
	"hermes/backend/setup/doctor"
	"hermes/backend/tool"
	"hermes/backend/tools/mcptools"
)

func (e *Engine) newMCP() *mcp.Pool {
	e.secrets.Add(mcpSecrets(e.options.MCPServers)...)
	return mcp.NewPool(mcp.Options{
		Home: e.Home, Servers: e.mcpServers, Version: doctor.ThisBuild().Version, Secrets: e.secrets, Log: e.Log, Changed: e.Announce,
		Env: func() []string { return append(e.childEnv(), "PATH="+e.loginPath()) },
	})
}

func (e *Engine) mcpServers() map[string]config.MCPServer {
	servers := map[string]config.MCPServer{}
	if !e.options.NoMCP {
		maps.Copy(servers, e.Settings.LastGood().MCPServers)
		for name, s := range e.options.MCPServers {
			servers[strings.ToLower(name)] = s
		}
	}
	return servers
}

func mcpSecrets(servers map[string]config.MCPServer) (secrets []string) {
	for _, s := range servers {
		secrets = append(secrets, mcp.Secrets(s)...)
	}
	return slices.DeleteFunc(secrets, func(value string) bool { return !looksSecret(value) })
}

// mcpCatalog returns the tools that the servers last listed.
func (e *Engine) mcpCatalog() []tool.Tool {
	return mcptools.Box{Pool: e.MCP, Allowed: func(tool.Tool) bool { return true }}.Known()
}

func (w *worker) mcpBox(cfg *config.Config) mcptools.Box {
	b := mcptools.Box{Pool: w.MCP, Chat: w.session.ID(), Allowed: func(t tool.Tool) bool { return w.unavailable(cfg, t) == nil }}
	if w.needsPerson() == nil {
		b.Ask = w.clarify
	}
	if cfg.Security.RedactSecrets {
		b.Secrets = w.secrets
	}
	return b
}

// startServers never keeps a person waiting. The tools of a server that answers late are found by search.
func (w *worker) startServers(ctx context.Context, cfg *config.Config) {
	if servers := w.mcpBox(cfg).Servers(); w.root().opts().Surface.Attended {
		mcp.Start(servers)
	} else {
		mcp.Prepare(ctx, servers)
	}
}

// StartGivenServers starts those of Options.MCPServers, so that their tools are known by the time of the first prompt.
func (e *Engine) StartGivenServers() {
	for name := range e.options.MCPServers {
		if s, err := e.MCP.Find(name); err == nil {
			mcp.Start([]*mcp.Server{s})
		}
	}
}

// mcpBasis is what the user chose about servers. What the servers do themselves must not change a conversation's prefix.
func (m *model) mcpBasis() (parts []string) {
	for _, s := range m.mcpBox(m.cfg).Servers() {
		parts = append(parts, mcptools.ToolsetOf(s.Name))
	}
	withheld := slices.DeleteFunc(slices.Clone(m.withheldIn(m.session.ID())), func(name string) bool { return !strings.HasPrefix(name, "mcp__") })
	return append(parts, withheld...)
}

// ofServer reports whether a tool is an MCP server's.
func ofServer(t tool.Tool) bool { return strings.HasPrefix(t.Toolset, mcptools.ToolsetOf("")) }

// listed reports whether a list of platform_toolsets has t. One that says nothing of MCP has every server.
func (e *Engine) listed(names []string, t tool.Tool) bool {
	if !ofServer(t) || len(names) == 0 {
		return anySelects(names, t)
	}
	var chosen []string
	servers := e.mcpServers()
	for name := range strings.SplitSeq(strings.ToLower(strings.Join(names, ",")), ",") {
		name = strings.TrimSpace(name)
		switch _, isServer := servers[name]; {
		case name == "no_mcp":
			return false
		case strings.HasPrefix(name, mcptools.Toolset):
			chosen = append(chosen, name)
		case isServer && !slices.ContainsFunc(e.builtIn(), func(own tool.Tool) bool { return own.Toolset == name }):
			chosen = append(chosen, mcptools.ToolsetOf(name))
		}
	}
	return chosen == nil || anySelects(chosen, t)
}

// namesServer knows a server's toolset before its tools are known.
func (e *Engine) namesServer(name string) bool {
	return slices.ContainsFunc(e.MCP.All(), func(s *mcp.Server) bool { return selects(name, tool.Tool{Toolset: mcptools.ToolsetOf(s.Name)}) })
}

func (m *model) offeredByServers() []tool.Tool {
	return slices.DeleteFunc(m.mcpCatalog(), func(t tool.Tool) bool {
		return !slices.ContainsFunc(m.prefix.Tools, func(s chat.ToolSchema) bool { return s.Name == t.Name })
	})
}
