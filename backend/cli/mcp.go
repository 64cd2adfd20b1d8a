package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"hermes/backend/command"
	"hermes/backend/engine"
	"hermes/backend/mcp"
	"hermes/backend/session"
)

func (p *Program) mcp() *cobra.Command {
	list := p.withResult(func(_ context.Context, e *engine.Engine, _ []string) (command.Result, error) {
		_, broken := e.Settings.Current()
		return e.MCPList(), broken
	})
	cmd := group("mcp", "Add and look after MCP servers, which give the agent more tools")
	cmd.RunE = list
	cmd.AddCommand(
		withJSON(&cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List the servers, without starting them", Args: arguments(0, 0), RunE: list}),
		p.mcpAdd(), withJSON(p.withServer("test", "Connect to a server and list its tools", testServer)), p.mcpLogin(),
		p.changeServer("logout", "Forget a server's tokens", "Signed out of %s.", (*mcp.Server).SignOut),
		p.changeServer("enable", "Turn a server on", "%s is on.", func(s *mcp.Server) error { return s.Switch(true) }),
		p.changeServer("disable", "Turn a server off, and keep its settings", "%s is off.", func(s *mcp.Server) error { return s.Switch(false) }),
	)
	remove := p.changeServer("remove", "Remove a server, with its tokens", "Removed %s.", (*mcp.Server).Remove)
	remove.Aliases = []string{"rm"}
	cmd.AddCommand(remove)
	return cmd
}

func (p *Program) withServer(verb, summary string, work func(context.Context, *mcp.Server) (command.Result, error)) *cobra.Command {
	return &cobra.Command{
		Use: verb + " <name>", Short: summary, Args: arguments(1, 1),
		RunE: p.withResult(func(ctx context.Context, e *engine.Engine, args []string) (command.Result, error) {
			if _, err := e.Settings.Current(); err != nil {
				return command.Result{}, err
			}
			s, err := e.MCP.Find(args[0])
			if err != nil {
				return command.Result{}, err
			}
			result, err := work(ctx, s)
			if err != nil {
				err = fmt.Errorf("%s: %s", s.Name, printable(e.Mask(err.Error())))
			}
			return result, err
		}),
	}
}

func (p *Program) changeServer(verb, summary, done string, change func(*mcp.Server) error) *cobra.Command {
	return p.withServer(verb, summary, func(_ context.Context, s *mcp.Server) (command.Result, error) {
		return command.Result{Text: fmt.Sprintf(done, s.Name)}, change(s)
	})
}

func testServer(ctx context.Context, s *mcp.Server) (command.Result, error) {
	if err := s.Connect(ctx); err != nil {
		return command.Result{}, err
	}
	status := s.Status()
	result := command.Result{Data: status, Text: fmt.Sprintf("%s works, and has %s.", s.Name, english.Plural(len(status.Tools), "tool", ""))}
	for _, t := range status.Tools {
		result.Rows = append(result.Rows, command.Row{Label: t.Name, Value: session.OneLine(t.Description, 70)})
	}
	return result, nil
}

func (p *Program) mcpAdd() *cobra.Command {
	var entry mcp.Entry
	var address, program string
	var noTest bool
	cmd := &cobra.Command{
		Use: "add <name> [<url> | -- <command> [argument…]]", Short: "Add a server, and try it", Args: arguments(1, 1000),
		Example: `  hermes mcp add files -- npx -y @modelcontextprotocol/server-filesystem ~/notes
  hermes mcp add tracker https://mcp.example.com/mcp
  hermes mcp add search https://example.com/mcp --header "Authorization: Bearer KEY"`,
		RunE: p.withResult(func(ctx context.Context, e *engine.Engine, args []string) (command.Result, error) {
			if !slices.Contains([]string{"", "oauth"}, entry.Auth) || !slices.Contains([]string{"", "sse"}, entry.Transport) {
				return command.Result{}, usagef("--auth can only be oauth, and --transport only sse; a key goes in --header")
			}
			entry.Name, entry.Target = args[0], append(slices.DeleteFunc([]string{address, program}, func(s string) bool { return s == "" }), args[1:]...)
			s, err := e.MCP.Add(entry)
			if err != nil {
				return command.Result{}, err
			}
			fmt.Fprintf(p.Stderr, "Added %s to %s.\n", s.Name, e.Home.ConfigFile())
			if noTest {
				return command.Result{}, nil
			}
			result, err := testServer(ctx, s)
			if errors.Is(err, mcp.ErrSignIn) && p.canAsk() {
				result, err = p.signIn(ctx, s, true)
			}
			if errors.Is(err, mcp.ErrSignIn) {
				return command.Result{Text: fmt.Sprintf("Sign in with `hermes mcp login %s`.", s.Name)}, nil
			} else if err != nil {
				err = fmt.Errorf("%s is saved, but does not work yet: %s", s.Name, printable(e.Mask(err.Error())))
			}
			return result, err
		}),
	}
	f := cmd.Flags()
	f.StringVar(&address, "url", "", "the server's `address`")
	f.StringVar(&program, "command", "", "the `program` that is the server; its arguments come last, after -- or --args")
	f.StringArrayVarP(&entry.Env, "env", "e", nil, "give the program a variable, as `NAME=value`")
	f.StringArrayVarP(&entry.Headers, "header", "H", nil, "send a `header`, as \"Name: value\"")
	f.StringSliceVar(&entry.Include, "include", nil, "use only the tools with these `names`")
	f.StringSliceVar(&entry.Exclude, "exclude", nil, "leave out the tools with these `names`")
	f.StringVar(&entry.Transport, "transport", "", "`sse`, for a server of that older kind")
	f.StringVar(&entry.Auth, "auth", "", "`oauth`, which is also found out by trying")
	f.BoolVar(&noTest, "no-test", false, "save it without trying it")
	return cmd
}

func (p *Program) mcpLogin() *cobra.Command {
	var noBrowser bool
	cmd := p.withServer("login", "Sign in to a server, in your browser", func(ctx context.Context, s *mcp.Server) (command.Result, error) {
		return p.signIn(ctx, s, !noBrowser && p.canAsk())
	})
	cmd.Flags().BoolVar(&noBrowser, "no-browser", false, "only print the address of the page")
	return cmd
}

func (p *Program) signIn(ctx context.Context, s *mcp.Server, open bool) (command.Result, error) {
	page, err := s.BeginSignIn(ctx)
	if err != nil {
		return command.Result{}, err
	}
	fmt.Fprintf(p.Stderr, "Sign in to %s on this page:\n\n%s\n\nIf the browser is on another computer, paste here the address that it ends on.\n", s.Name, page)
	if open {
		go browser.OpenURL(page) //nolint:errcheck // the address is on the screen
	}
	go func() {
		for lines := bufio.NewScanner(p.Stdin); lines.Scan(); {
			if err := s.PasteSignIn(lines.Text()); err != nil && strings.TrimSpace(lines.Text()) != "" {
				fmt.Fprintln(p.Stderr, "Error:", err)
			}
		}
	}()
	if err := s.AwaitSignIn(ctx); err != nil {
		return command.Result{}, err
	}
	return testServer(ctx, s)
}
