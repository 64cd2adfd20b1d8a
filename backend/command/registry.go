// Package command is the one registry of slash commands, for every surface.
package command

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/provider"
	"hermes/backend/session"
)

// Command is one slash command.
type Command struct {
	Name    string   `json:"name"`
	Aliases []string `json:"aliases,omitempty"`
	// Args shows what may follow the name. <Angles> mark what must.
	Args    string `json:"args,omitempty"`
	Summary string `json:"summary"`

	Run func(context.Context, Call) (Result, error) `json:"-"`
}

// Env is what commands work on.
type Env struct {
	Settings *config.Live
	Models   *provider.Client
	// NewChat starts a conversation in a folder. The caller must release it.
	NewChat func(dir string) *session.Session
}

// Call is one use of a command.
type Call struct {
	Env
	Session *session.Session
	// Args is what followed the name.
	Args string
	// Images came with the command.
	Images []chat.Image

	registry *Registry
	command  Command
}

// Result is what a surface should do after a command. All text is plain.
type Result struct {
	Text string `json:"text,omitempty"`
	Rows []Row  `json:"rows,omitempty"`
	// Diff is set if Text holds unified diffs, which a surface may colour.
	Diff bool `json:"diff,omitempty"`
	// Open is the id of a conversation to switch to.
	Open string `json:"open,omitempty"`
	// Compose is input to put back where the user types.
	Compose *chat.Input `json:"compose,omitempty"`
	// PickModel asks for the model picker.
	PickModel bool `json:"pickModel,omitempty"`
	// Page is a route of the window to go to.
	Page string `json:"page,omitempty"`
	// Context is for the surface to draw.
	Context *chat.Breakdown `json:"context,omitempty"`
}

// Row is a line of a two-column table.
type Row struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// Registry holds the commands in the order that decides between prefixes.
type Registry struct {
	env      Env
	commands []Command
}

// NewRegistry returns the built-in commands.
func NewRegistry(env Env) *Registry {
	return &Registry{env, []Command{
		help(), newChat(), retry(), undo(), title(), stop(), queue(), steer(), status(),
		model(), reasoning(), yolo(), approvals(), busy(), usage(),
	}}
}

// Add adds commands that need more than Env, or belong to one surface. It is for use before the first Submit.
func (r *Registry) Add(commands ...Command) { r.commands = append(r.commands, commands...) }

// Commands returns every command.
func (r *Registry) Commands() []Command { return slices.Clone(r.commands) }

// Find returns the command with a name or alias, else the first whose name
// starts that way, else the first with an alias that does.
func (r *Registry) Find(name string) (Command, bool) {
	name = strings.ToLower(name)
	starts := func(s string) bool { return strings.HasPrefix(s, name) }
	for _, fits := range []func(Command) bool{
		func(c Command) bool { return c.Name == name || slices.Contains(c.Aliases, name) },
		func(c Command) bool { return starts(c.Name) },
		func(c Command) bool { return slices.ContainsFunc(c.Aliases, starts) },
	} {
		if i := slices.IndexFunc(r.commands, fits); i >= 0 {
			return r.commands[i], true
		}
	}
	return Command{}, false
}

// Submit handles what a person typed: a command, or else a message for the agent.
func (r *Registry) Submit(ctx context.Context, s *session.Session, in chat.Input) (Result, error) {
	name, args, ok := split(in.Text)
	if !ok {
		mode := session.Mode(r.env.Settings.LastGood().Display.BusyInputMode)
		return delivered(s, mode, s.Say(in, mode))
	}
	c, ok := r.Find(name)
	if !ok {
		return Result{}, fmt.Errorf("there is no command /%s; /help lists them", name)
	}
	call := Call{Env: r.env, Session: s, Args: args, Images: in.Images, registry: r, command: c}
	if strings.HasPrefix(c.Args, "<") && args == "" {
		return Result{}, call.usageError()
	}
	result, err := c.Run(ctx, call)
	if err != nil {
		return Result{}, err // the result would speak of a change that was not made
	}
	return result, nil
}

// split tells a command from text that starts with a path, such as /etc/hosts.
func split(text string) (name, args string, ok bool) {
	name, ok = strings.CutPrefix(strings.TrimSpace(text), "/")
	if i := strings.IndexFunc(name, unicode.IsSpace); i >= 0 {
		name, args = name[:i], strings.TrimSpace(name[i:])
	}
	notInName := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	return name, args, ok && name != "" && !strings.ContainsFunc(name, notInName)
}

func (c Command) usage() string { return strings.TrimSpace("/" + c.Name + " " + c.Args) }

func (c Call) usageError() error { return fmt.Errorf("usage: %s", c.command.usage()) }

// flag reports whether any of the words is among the arguments, and removes it.
func (c *Call) flag(words ...string) bool {
	fields := strings.Fields(c.Args)
	rest := slices.DeleteFunc(slices.Clone(fields), func(f string) bool { return slices.Contains(words, strings.ToLower(f)) })
	c.Args = strings.Join(rest, " ")
	return len(rest) < len(fields)
}

// option returns the argument that follows name, and removes both.
func (c *Call) option(name string) string {
	fields := strings.Fields(c.Args)
	i := slices.Index(fields, name)
	if i < 0 || i == len(fields)-1 {
		return ""
	}
	value := fields[i+1]
	c.Args = strings.Join(slices.Delete(fields, i, i+2), " ")
	return value
}

func (c Call) save(key string, value any) error {
	return config.Set(c.Settings.LastGood().Home, config.Setting{Key: key, Value: value})
}

func say(format string, args ...any) Result { return Result{Text: fmt.Sprintf(format, args...)} }

func help() Command {
	return Command{
		Name: "help", Args: "[text]", Summary: "List the commands, or those that mention some text",
		Run: func(_ context.Context, c Call) (Result, error) {
			var result Result
			for _, command := range c.registry.commands {
				row := Row{command.usage(), command.Summary}
				for _, alias := range command.Aliases {
					row.Value += " (also /" + alias + ")"
				}
				if strings.Contains(strings.ToLower(row.Label+row.Value), strings.ToLower(c.Args)) {
					result.Rows = append(result.Rows, row)
				}
			}
			if len(result.Rows) == 0 {
				return say("No command mentions %q.", c.Args), nil
			}
			return result, nil
		},
	}
}
