// Package kanbancmd is the one tree of verbs behind both `hermes kanban` and /kanban.
package kanbancmd

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"hermes/backend/command"
	"hermes/backend/kanban"
	"hermes/backend/platform"
)

// Summary says what the command is for.
const Summary = "Keep tasks on a board, for profiles to work on"

// Host is what the verbs work on.
type Host struct {
	*kanban.Boards
	Profile  string
	Profiles []string
	// Dir is where relative paths start.
	Dir string
	// Secret reports whether a file holds credentials.
	Secret func(path string) bool
	// Reachable says why nothing can be sent to a platform.
	Reachable func(platform string) error
	// Origin is the messaging chat that the command came from, if it did.
	Origin platform.Place
}

// Work is what a verb does.
type Work func(h Host, args []string) (command.Result, error)

// Surface is where the verbs are typed.
type Surface struct {
	// Run calls work, and shows its result.
	Run func(*cobra.Command, func(Host) (command.Result, error)) error
	// Args accepts between least and most arguments.
	Args func(least, most int) cobra.PositionalArgs
}

const many = math.MaxInt

// tree holds what all verbs share.
type tree struct {
	Surface
	board string
}

// New returns the command, which is good for one use. What needs a process of its own is for a surface to add.
func New(s Surface) *cobra.Command {
	t := &tree{Surface: s}
	root := t.verb("kanban", Summary, 0, 0, t.listing(&kanban.Filter{}, new(string), new(bool)))
	root.PersistentFlags().StringVar(&t.board, "board", "", "use the board with this `slug` in place of the current one")
	root.AddCommand(t.reading()...)
	root.AddCommand(t.create(), t.edit())
	root.AddCommand(t.moving()...)
	root.AddCommand(t.annotating()...)
	root.AddCommand(t.notifying()...)
	root.AddCommand(t.boards(), t.importing())
	return root
}

func (t *tree) verb(use, summary string, least, most int, work Work) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: summary, Args: t.Args(least, most),
		RunE: func(cmd *cobra.Command, args []string) error {
			return t.Run(cmd, func(h Host) (command.Result, error) { return work(h, args) })
		},
	}
}

// withJSON is for a verb whose result has Data.
func withJSON(cmd *cobra.Command, aliases ...string) *cobra.Command {
	cmd.Aliases = aliases
	cmd.Flags().Bool("json", false, "print JSON")
	return cmd
}

func say(format string, args ...any) command.Result {
	return command.Result{Text: fmt.Sprintf(format, args...)}
}

// each changes several tasks. One that is refused does not hold back the others.
func each(ids []string, change func(id string) (kanban.Task, error)) (command.Result, error) {
	var said []string
	var refusals error
	for _, id := range ids {
		if t, err := change(id); err != nil {
			refusals = errors.Join(refusals, err)
		} else {
			said = append(said, standing(t))
		}
	}
	if refusals != nil && said != nil {
		refusals = fmt.Errorf("%w\n%s", refusals, strings.Join(said, "\n"))
	}
	return command.Result{Text: strings.Join(said, "\n")}, refusals
}

func standing(t kanban.Task) string {
	return fmt.Sprintf("%s (%s) is in %s.", t.ID, t.Title, t.Status)
}

func rest(args []string) string { return strings.Join(args[1:], " ") }
