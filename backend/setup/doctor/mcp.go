package doctor

import (
	"context"
	"fmt"
	"log/slog"
	"strings"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/config"
	"hermes/backend/mcp"
)

func (d Doctor) mcpServers(ctx context.Context) Check {
	pool := mcp.NewPool(mcp.Options{
		Home: d.Config.Home, Version: ThisBuild().Version, Secrets: d.Secrets, Log: slog.New(slog.DiscardHandler),
		Servers: func() map[string]config.MCPServer { return d.Config.MCPServers },
		Env:     func() []string { return append(d.Env(), "PATH="+d.path) },
	})
	defer pool.Close()
	servers := pool.On()
	if len(servers) == 0 {
		return fine("none is on; `hermes mcp add` adds one")
	} else if !d.Quick {
		mcp.Await(ctx, servers)
	}
	var lines []string
	var broken string
	for _, s := range servers {
		state, err := s.State()
		text := english.Plural(len(s.Listing().Tools), "tool", "")
		switch {
		case err != nil:
			text, broken = err.Error(), s.Name
		case state == mcp.Starting:
			text, broken = "it has not answered yet", s.Name
		case state == mcp.Idle:
			text = "not tried"
		}
		lines = append(lines, s.Name+": "+text)
	}
	if broken != "" {
		return fault(strings.Join(lines, "\n"), fmt.Sprintf("Put that right and run `hermes mcp test %s`, or turn it off with `hermes mcp disable %[1]s`.", broken))
	}
	return fine(strings.Join(lines, "\n"))
}
