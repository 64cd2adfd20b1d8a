package kanbancmd

import (
	"errors"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"hermes/backend/command"
	"hermes/backend/kanban"
)

func (t *tree) boards() *cobra.Command {
	var board kanban.Board
	var enter, forGood bool
	create := t.verb("create SLUG", "Make a board, or bring back an archived one", 1, 1, func(h Host, args []string) (command.Result, error) {
		board.Slug = args[0]
		made, err := h.AddBoard(board)
		if err == nil && enter {
			err = h.Switch(made.Slug)
		}
		return say("Made the board %s.", made.Slug), err
	})
	create.Flags().StringVar(&board.Name, "name", "", "the `text` to show for it")
	create.Flags().StringVar(&board.Description, "description", "", "a `text` that says what it is for")
	create.Flags().BoolVar(&enter, "switch", false, "make it the current one")

	remove := t.verb("rm SLUG", "Archive a board", 1, 1, func(h Host, args []string) (command.Result, error) {
		said := "Archived the board %s. Creating it again brings it back."
		if forGood {
			said = "Deleted the board %s."
		}
		return say(said, args[0]), h.RemoveBoard(args[0], forGood)
	})
	remove.Flags().BoolVar(&forGood, "delete", false, "delete it for good, with its tasks and their files")

	cmd := t.verb("boards", "List, make and choose boards", 0, 0, listBoards)
	cmd.AddCommand(
		withJSON(t.verb("list", "List the boards", 0, 0, listBoards), "ls"), create, remove,
		withJSON(t.verb("show", "Name the current board", 0, 0, func(h Host, _ []string) (command.Result, error) {
			b, err := h.Board(t.board)
			return command.Result{Rows: []command.Row{boardRow(b)}, Data: b}, err
		})),
		t.verb("switch SLUG", "Make a board the current one", 1, 1, func(h Host, args []string) (command.Result, error) {
			return say("The current board is %s.", args[0]), h.Switch(args[0])
		}),
		t.verb("rename SLUG NAME", "Change the name that is shown for a board", 2, many, func(h Host, args []string) (command.Result, error) {
			return say("Renamed the board %s.", args[0]), h.Rename(args[0], rest(args))
		}),
	)
	return cmd
}

func listBoards(h Host, _ []string) (command.Result, error) {
	all, err := h.All()
	return listed(all, "", boardRow), err
}

func boardRow(b kanban.Board) command.Row {
	if b.Current {
		b.Name += " (current)"
	} else if b.Archived {
		b.Name += " (archived)"
	}
	return command.Row{Label: b.Slug, Value: strings.TrimSpace(b.Name + "\n" + b.Description)}
}

func (t *tree) importing() *cobra.Command {
	return withJSON(t.verb("import", "Copy the boards of Python Hermes", 0, 0, func(h Host, _ []string) (command.Result, error) {
		if len(h.Importable()) == 0 {
			return command.Result{}, errors.New("there is no kanban.db in Hermes's folder")
		}
		done, err := h.Import(h.Secret)
		r := command.Result{Text: "Imported " + english.Plural(done.Tasks, "task", "") + ".", Data: done}
		for _, left := range done.Left {
			r.Text += "\nLeft out " + left
		}
		return r, err
	}))
}
