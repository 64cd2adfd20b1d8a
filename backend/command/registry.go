// Package command is the one registry of slash commands, for every surface.
package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/provider"
	"hermes/backend/session"
	"hermes/backend/skill"
)

// Command is one slash command.
type Command struct {
	Name    string   `json:"name"`
	Aliases []string `json:"aliases,omitempty"`
	// Args shows what may follow the name. <Angles> mark what must.
	Args    string `json:"args,omitempty"`
	Summary string `json:"summary"`
	// Topic is the heading that /help puts it under.
	Topic Topic `json:"topic,omitempty"`
	// Skill marks one that comes from the user's skills or bundles.
	Skill bool `json:"skill,omitempty"`

	Run func(context.Context, Call) (Result, error) `json:"-"`
}

// Topic groups commands.
type Topic string

// The topics.
const (
	Chats      Topic = "Conversation"
	Settings   Topic = "Settings"
	Abilities  Topic = "Tools and skills"
	Unattended Topic = "Unattended work"
	Facts      Topic = "Information"
	Upkeep     Topic = "Upkeep"
	Screen     Topic = "Terminal"
	Messaging  Topic = "Messaging"
)

// Topics returns them in the order in which they are listed.
func Topics() []Topic {
	return []Topic{Chats, Settings, Abilities, Unattended, Facts, Upkeep, Messaging, Screen}
}

// Env is what commands work on.
type Env struct {
	Settings *config.Live
	Models   *provider.Client
	// NewChat starts a conversation in a folder. The caller must release it.
	NewChat func(dir string) *session.Session
	// FindChat returns the id of the conversation with an id, a title or the start of an id.
	FindChat func(ref string) (string, error)
	// Shell runs a command of the user's own, and returns what it printed.
	Shell   func(ctx context.Context, dir, command string, live func(string)) (string, error)
	Learner Learner
	Scheduling
}

// Call is one use of a command.
type Call struct {
	Env
	Session *session.Session
	// Args is what followed the name.
	Args string
	// Images came with the command.
	Images []chat.Image
	// Arrival is that of the input, and goes with any prompt that the command sends.
	Arrival int64

	registry *Registry
	command  Command
}

// prompt returns the arguments as a message for the agent.
func (c Call) prompt() chat.Input {
	return chat.Input{Text: c.Args, Images: c.Images, Arrival: c.Arrival}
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
	// PickChat and PickCommand ask for a list to choose from.
	PickChat    bool `json:"pickChat,omitempty"`
	PickCommand bool `json:"pickCommand,omitempty"`
	// Clear asks for an empty screen.
	Clear bool `json:"clear,omitempty"`
	// Copy is text for the clipboard.
	Copy string `json:"copy,omitempty"`
	// Page is a route of the window to go to.
	Page string `json:"page,omitempty"`
	// Context is for the surface to draw.
	Context *chat.Breakdown `json:"context,omitempty"`
	// Data is what Rows were made from, for scripts, or what a surface's own command has to tell that surface.
	Data any `json:"-"`
}

// Row is a line of a two-column table. One with no value is a heading.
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
	r := &Registry{env: env}
	r.Add(Facts, help())
	r.Add(Chats, newChat(), retry(), undo(), title(), stop(), queue(), steer())
	r.Add(Facts, status())
	r.Add(Settings, model(), reasoning(), yolo(), approvals(), busy())
	r.Add(Facts, usage())
	return r
}

// Learning returns the commands about memory and skills.
func Learning() (commands []Command) {
	for _, g := range Groups() {
		commands = append(commands, g.command())
	}
	return append(commands, reloadSkills())
}

// Add adds commands that need more than Env, or belong to one surface. It is for use before the first Submit.
func (r *Registry) Add(topic Topic, commands ...Command) {
	for _, c := range commands {
		c.Topic = topic
		r.commands = append(r.commands, c)
	}
}

// Remove takes out the commands that a surface cannot carry out. Like Add, it is for use before the first Submit.
func (r *Registry) Remove(names ...string) {
	r.commands = slices.DeleteFunc(r.commands, func(c Command) bool { return slices.Contains(names, c.Name) })
}

// Only returns a registry with the commands that keep picks.
func (r *Registry) Only(keep func(Command) bool) *Registry {
	return &Registry{env: r.env, commands: slices.DeleteFunc(r.Commands(), func(c Command) bool { return !keep(c) })}
}

// Commands returns every command.
func (r *Registry) Commands() []Command { return slices.Clone(r.commands) }

func (r *Registry) first(fits func(Command) bool) (Command, bool) {
	if i := slices.IndexFunc(r.commands, fits); i >= 0 {
		return r.commands[i], true
	}
	return Command{}, false
}

func (r *Registry) exact(name string) (Command, bool) {
	name = strings.ToLower(name)
	return r.first(func(c Command) bool { return c.Name == name || slices.Contains(c.Aliases, name) })
}

// Find returns the command with a name or alias, else the first whose name
// starts that way, else the first with an alias that does.
func (r *Registry) Find(name string) (Command, bool) {
	starts := func(s string) bool { return strings.HasPrefix(s, strings.ToLower(name)) }
	if c, ok := r.exact(name); ok {
		return c, true
	}
	if c, ok := r.first(func(c Command) bool { return starts(c.Name) }); ok {
		return c, true
	}
	return r.first(func(c Command) bool { return slices.ContainsFunc(c.Aliases, starts) })
}

// Submit handles what a person typed: a command, or else a message for the agent.
// One that starts with the name of a skill is a message, to which the turn attaches the skill.
func (r *Registry) Submit(ctx context.Context, s *session.Session, in chat.Input) (Result, error) {
	c, rest, err := r.Resolve(s.State().Chat.Dir, in.Text)
	if err != nil {
		return Result{}, err
	}
	if c.Run == nil {
		in.Text = rest
		return r.Say(s, in)
	}
	call := Call{Env: r.env, Session: s, Args: rest, Images: in.Images, Arrival: in.Arrival, registry: r, command: c}
	if strings.HasPrefix(c.Args, "<") && rest == "" {
		return Result{}, call.usageError()
	}
	result, err := c.Run(ctx, call)
	if err != nil {
		return Result{}, err // the result would speak of a change that was not made
	}
	return result, nil
}

// Resolve returns the command that text stands for, and its arguments. For a
// message it returns no command, and the text to send.
func (r *Registry) Resolve(dir, text string) (c Command, rest string, err error) {
	if c, text, err = r.quick(text); c.Run != nil || err != nil {
		return c, text, err
	}
	name, args, isCommand := Split(text)
	if !isCommand {
		return c, text, nil
	}
	if _, builtIn := r.exact(name); !builtIn {
		if err := r.env.Learner.Skills(dir).Check(name); !errors.Is(err, skill.NotFound(name)) {
			return c, text, err
		}
	}
	c, ok := r.Find(name)
	if !ok {
		return c, "", fmt.Errorf("there is no command /%s; /help lists them", name)
	}
	return c, args, nil
}

// Knows reports whether a name is the whole of a command's, a quick command's or a skill's.
func (r *Registry) Knows(dir, name string) bool {
	_, builtIn := r.exact(name)
	_, quick := r.env.Settings.LastGood().QuickCommands[strings.ToLower(name)]
	return builtIn || quick || r.IsSkill(dir, name)
}

// IsSkill reports whether a message that started with /name would load a skill or a bundle.
func (r *Registry) IsSkill(dir, name string) bool {
	return !errors.Is(r.env.Learner.Skills(dir).Check(name), skill.NotFound(name))
}

// Say gives the agent a message, whatever it starts with, in the way that display.busy_input_mode says.
func (r *Registry) Say(s *session.Session, in chat.Input) (Result, error) {
	mode := session.Mode(r.env.Settings.LastGood().Display.BusyInputMode)
	err := s.Say(in, mode)
	if q := s.State().Activity.Questions; len(in.Images) == 0 && len(q) == 1 && len(q[0].Clarify) == 1 {
		return Result{}, err // it was the answer, of which another process has yet to tell us
	}
	return delivered(s, mode, err)
}

// Split tells a command from text that starts with a path, such as /etc/hosts.
func Split(text string) (name, args string, ok bool) {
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
