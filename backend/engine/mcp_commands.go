package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize/english"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/mcp"
	"hermes/backend/store"
)

// reloadWait is how long /reload-mcp waits before it reports a server as still starting.
const reloadWait = 15 * time.Second

const mcpUsage = "[prompts <server> | prompt <server> <name> [key=value…]]"

func (e *Engine) mcpCommands() []command.Command {
	return []command.Command{{
		Name: "mcp", Args: mcpUsage, Summary: "List the MCP servers, or put a prompt of one into your message", Run: e.runMCP,
	}, {
		Name: "reload-mcp", Aliases: []string{"reload_mcp"}, Summary: "Start the MCP servers again, and offer this chat the tools that they have now",
		Run: e.reloadMCP,
	}}
}

// MCPStatus reports on every server, and starts none.
func (e *Engine) MCPStatus() []mcp.Status {
	e.secrets.Add(Secrets(e.Settings.LastGood())...)
	all := []mcp.Status{}
	for _, s := range e.MCP.All() {
		all = append(all, s.Status())
	}
	return all
}

// MCPList is MCPStatus as a table.
func (e *Engine) MCPList() command.Result {
	all := e.MCPStatus()
	result := command.Result{Data: all}
	for _, s := range all {
		state := map[mcp.State]string{
			mcp.Off: "off", mcp.Idle: "starts when needed", mcp.Starting: "starting", mcp.Connected: "connected",
			mcp.NeedsLogin: s.Problem, mcp.Failed: "failed: " + s.Problem,
		}[s.State]
		if s.Listed && s.Problem == "" {
			state = english.Plural(len(s.Tools), "tool", "") + "; " + state
		}
		result.Rows = append(result.Rows, command.Row{Label: s.Name, Value: s.Target + "\n" + state})
	}
	if e.options.NoMCP {
		result.Text = "MCP is off in safe mode."
	} else if len(all) == 0 {
		result.Text = "There are no MCP servers. Add one in Settings, or with `hermes mcp add`."
	}
	return result
}

func (e *Engine) reloadMCP(ctx context.Context, c command.Call) (command.Result, error) {
	if _, err := e.Settings.Current(); err != nil {
		return command.Result{}, err
	}
	servers := e.MCP.On()
	for _, s := range servers {
		s.Disconnect()
	}
	ctx, cancel := context.WithTimeout(ctx, reloadWait)
	defer cancel()
	mcp.Await(ctx, servers)
	prefix, err := e.Store.Prefix(c.Session.ID())
	if err == nil && prefix.Basis != "" {
		err = e.Store.SavePrefix(store.Prefix{ConversationID: c.Session.ID()})
	}
	return e.MCPList(), err
}

func (e *Engine) runMCP(ctx context.Context, c command.Call) (command.Result, error) {
	words, err := SplitWords(c.Args)
	if err != nil {
		return command.Result{}, err
	} else if len(words) == 0 || len(words) == 1 && strings.EqualFold(words[0], "list") {
		return e.MCPList(), nil
	}
	verb := strings.ToLower(words[0])
	if (verb != "prompts" || len(words) != 2) && (verb != "prompt" || len(words) < 3) {
		return command.Result{}, errors.New("usage: /mcp " + mcpUsage)
	}
	s, err := e.MCP.Find(words[1])
	if err != nil {
		return command.Result{}, err
	}
	var result command.Result
	if verb == "prompts" {
		result, err = promptRows(ctx, s)
	} else {
		result.Compose, err = promptInput(ctx, s, words[2], words[3:])
	}
	if err != nil {
		return command.Result{}, errors.New(e.secrets.Mask(err.Error()))
	}
	return result, nil
}

func promptRows(ctx context.Context, s *mcp.Server) (result command.Result, err error) {
	prompts, err := s.Prompts(ctx)
	for _, p := range prompts {
		words := []string{p.Name}
		for _, a := range p.Arguments {
			if a.Required {
				words = append(words, a.Name+"=…")
			} else {
				words = append(words, "["+a.Name+"=…]")
			}
		}
		result.Rows = append(result.Rows, command.Row{Label: strings.Join(words, " "), Value: cmp.Or(p.Description, p.Title, p.Name)})
	}
	if len(prompts) == 0 {
		result.Text = s.Name + " has no prompts."
	}
	return result, err
}

func promptInput(ctx context.Context, s *mcp.Server, name string, pairs []string) (*chat.Input, error) {
	args := map[string]string{}
	for _, pair := range pairs {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("write %q as key=value, in quotes if it has spaces", pair)
		}
		args[key] = value
	}
	prompt, err := s.Prompt(ctx, name, args)
	if err != nil {
		return nil, err
	}
	var in chat.Input
	for _, m := range prompt.Messages {
		switch c := m.Content.(type) {
		case *sdk.TextContent:
			in.Text += c.Text + "\n\n"
		case *sdk.EmbeddedResource:
			if c.Resource != nil {
				in.Text += cmp.Or(c.Resource.Text, c.Resource.URI) + "\n\n"
			}
		case *sdk.ImageContent:
			if image, err := chat.NewImage(c.Data); err == nil {
				in.Images = append(in.Images, image)
			}
		}
	}
	in.Text = strings.TrimSpace(in.Text)
	return &in, nil
}

// SplitWords splits at spaces outside quotes. It expands nothing and keeps backslashes, which paths on Windows have.
func SplitWords(text string) (words []string, err error) {
	var word []rune
	var quote rune
	for _, r := range text + " " {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote, word = r, append([]rune{}, word...)
		case quote != 0 || !unicode.IsSpace(r):
			word = append(word, r)
		case word != nil:
			words, word = append(words, string(word)), nil
		}
	}
	if quote != 0 {
		return nil, fmt.Errorf("a %c is not closed", quote)
	}
	return words, nil
}
