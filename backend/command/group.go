package command

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"hermes/backend/chat"
	"hermes/backend/memory"
	"hermes/backend/session"
	"hermes/backend/skill"
	"hermes/backend/skill/hub"
)

// Learner holds what Hermes has learnt.
type Learner interface {
	Memory() memory.Memory
	// Skills and Hub see things from a working folder.
	Skills(dir string) skill.Library
	Hub(dir string) hub.Hub
	SettleLesson(ctx context.Context, id int64, to chat.LessonState) error
	// Announce tells every window that something may have changed.
	Announce()
}

// Group is a command made of verbs, which is also a subcommand of the program. Its first verb is the default.
type Group struct {
	Name    string
	Aliases []string
	Summary string
	// Quoted is set if quotes hold the words of an argument together, as in a shell.
	Quoted bool
	Verbs  []Verb
}

// Groups returns them all.
func Groups() []Group {
	return []Group{memoryGroup(), skillsGroup(), bundlesGroup(), curatorGroup(), journeyGroup()}
}

// Verb is one thing that a Group does.
type Verb struct {
	Name    string
	Aliases []string
	// Args is as a Command's. A verb without any takes none.
	Args    string
	Summary string
	// Flags may be nil.
	Flags func(*pflag.FlagSet)
	// Lists is set if the Result has Data.
	Lists bool
	Run   func(context.Context, Use) (Result, error)
}

// Use is one use of a Verb.
type Use struct {
	Learner
	Scheduling
	// Session is nil in a subcommand.
	Session *session.Session
	Dir     string
	// Words are the arguments that are not flags, and Text is them joined.
	Words []string
	Text  string
	Flags *pflag.FlagSet
	// Confirm shows a result and asks a question about it. It is nil where nothing can be asked.
	Confirm func(shown Result, question string) error
}

func (u Use) library() skill.Library { return u.Skills(u.Dir) }

func (u Use) chat() string {
	if u.Session == nil {
		return ""
	}
	return u.Session.ID()
}

func (u Use) on(flag string) bool { return u.value(flag) == "true" }

func (u Use) value(flag string) string { return u.Flags.Lookup(flag).Value.String() }

// Accepts reports whether the verb can do with some text.
func (v Verb) Accepts(text string) bool {
	if text == "" {
		return !strings.HasPrefix(v.Args, "<")
	}
	return v.Args != ""
}

// Do runs the verb, and tells the windows.
func (v Verb) Do(ctx context.Context, u Use) (Result, error) {
	defer u.Announce()
	return v.Run(ctx, u)
}

func (v Verb) usage(group string) string {
	return strings.TrimSpace("/" + group + " " + v.Name + " " + v.Args)
}

func (g Group) command() Command {
	return Command{Name: g.Name, Aliases: g.Aliases, Args: "[" + g.Verbs[0].Name + " | help | …]", Summary: g.Summary, Run: g.run}
}

// quotedWords is gentler than a shell: an apostrophe or a backslash within a word is only that.
func quotedWords(text string) (words []string) {
	word := regexp.MustCompile(`(?s)([\w-]+=)?(?:"(.*?)"|“(.*?)”|'(.*?)')(?:\s|$)|(\S+)`)
	for _, m := range word.FindAllStringSubmatch(text, -1) {
		words = append(words, strings.Join(m[1:], ""))
	}
	return words
}

func (g Group) run(ctx context.Context, c Call) (result Result, err error) {
	words := strings.Fields(c.Args)
	if g.Quoted {
		words = quotedWords(c.Args)
	}
	if len(words) == 0 {
		words = []string{g.Verbs[0].Name}
	}
	name := strings.ToLower(words[0])
	if name == "help" {
		for _, v := range g.Verbs {
			result.Rows = append(result.Rows, Row{v.usage(g.Name), v.Summary})
		}
		return result, nil
	}
	i := slices.IndexFunc(g.Verbs, func(v Verb) bool { return v.Name == name || slices.Contains(v.Aliases, name) })
	if i < 0 {
		return result, fmt.Errorf("/%s cannot %q; /%[1]s help lists what it can", g.Name, words[0])
	}
	v, flags := g.Verbs[i], pflag.NewFlagSet(name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	if words = words[1:]; v.Flags != nil {
		v.Flags(flags)
		err = flags.Parse(words)
		words = flags.Args()
	}
	text := strings.Trim(strings.Join(words, " "), `"'`)
	if err != nil || !v.Accepts(text) {
		return result, fmt.Errorf("usage: %s", strings.TrimSpace(v.usage(g.Name)+"\n"+flags.FlagUsages()))
	}
	return v.Do(ctx, Use{Learner: c.Learner, Scheduling: c.Scheduling, Session: c.Session, Words: words, Dir: c.Session.State().Chat.Dir, Text: text, Flags: flags})
}
