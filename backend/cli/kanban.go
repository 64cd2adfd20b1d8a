package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"hermes/backend/command"
	"hermes/backend/command/kanbancmd"
	"hermes/backend/engine"
	"hermes/backend/kanban"
)

func (p *Program) kanban() *cobra.Command {
	cmd := kanbancmd.New(kanbancmd.Surface{
		Args: arguments,
		Run: func(cmd *cobra.Command, work func(kanbancmd.Host) (command.Result, error)) error {
			return p.withResult(func(_ context.Context, e *engine.Engine, _ []string) (command.Result, error) {
				dir, _ := os.Getwd()
				result, err := work(e.BoardHost(dir))
				if err != nil {
					err = errors.New(printable(err.Error()))
				}
				return result, err
			})(cmd, nil)
		},
	})
	cmd.AddCommand(
		p.dispatch("dispatch", "Run the tasks that are ready, and those that follow from them, and then exit", (*kanban.Dispatcher).Drain),
		p.dispatch("daemon", "Run tasks as they become ready, until stopped", (*kanban.Dispatcher).Serve),
		p.watchBoard("watch", "Print what happens on the board, until stopped", 0),
		p.watchBoard("tail ID", "Print all that has happened and happens to a task, until stopped", 1),
		p.work(),
	)
	return cmd
}

// onBoard gives run the slug that --board names, which is empty without that flag.
func (p *Program) onBoard(run func(ctx context.Context, e *engine.Engine, slug string, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		e, err := p.open(engine.Options{Surface: engine.Pipe()})
		if err != nil {
			return err
		}
		defer e.Close()
		slug, _ := cmd.Flags().GetString("board")
		if slug != "" {
			board, err := e.Boards.Board(slug)
			if slug = board.Slug; err != nil {
				return err
			}
		}
		if err = run(cmd.Context(), e, slug, args); cmd.Context().Err() != nil {
			return exit(exitInterrupted)
		}
		return err
	}
}

func (p *Program) dispatch(name, summary string, run func(*kanban.Dispatcher, context.Context) error) *cobra.Command {
	var workers, failures uint16
	var dry bool
	cmd := &cobra.Command{Use: name, Short: summary, Args: arguments(0, 0)}
	cmd.RunE = p.onBoard(func(ctx context.Context, e *engine.Engine, slug string, _ []string) error {
		if _, err := e.Settings.Current(); err != nil {
			return err
		}
		d := e.Dispatcher()
		d.Board, d.Report = slug, func(err error) { fmt.Fprintln(p.Stderr, "Warning:", printable(err.Error())) }
		d.Limits = func() kanban.Limits {
			l := e.BoardLimits()
			if cmd.Flags().Changed("max") {
				l.Workers = int(workers)
			}
			if failures > 0 {
				l.Failures = int(failures)
			}
			return l
		}
		if dry {
			return p.printStartable(d)
		}
		defer e.PostBoardNews()()
		return p.printingEvents(ctx, e.Boards, slug, false, func(kanban.Event) bool { return true }, func() error { return run(d, ctx) })
	})
	cmd.Flags().Uint16Var(&workers, "max", 0, "run this `number` of workers at once, in place of kanban.max_in_progress")
	cmd.Flags().Uint16Var(&failures, "failure-limit", 0, "block a task after this `number` of failures, in place of kanban.failure_limit")
	cmd.Flags().BoolVar(&dry, "dry-run", false, "only list the tasks that would start now")
	return cmd
}

func (p *Program) printStartable(d *kanban.Dispatcher) error {
	tasks, err := d.Boards.Startable(d.Board, d.Limits())
	var r command.Result
	for _, t := range tasks {
		r.Rows = append(r.Rows, kanbancmd.TaskRow(t))
	}
	if len(tasks) == 0 {
		r.Text = "No task would start."
	}
	return errors.Join(err, printResult(p.Stdout, r))
}

func (p *Program) watchBoard(use, summary string, ids int) *cobra.Command {
	var kinds []string
	cmd := &cobra.Command{Use: use, Short: summary, Args: arguments(ids, ids)}
	cmd.RunE = p.onBoard(func(ctx context.Context, e *engine.Engine, slug string, args []string) error {
		var task kanban.Task
		board, err := e.Boards.Board(slug)
		if ids > 0 {
			task, err = e.Boards.Task(args[0])
			board.Slug = task.Board
		}
		if err != nil {
			return err
		}
		wanted := func(e kanban.Event) bool {
			return (ids == 0 || e.TaskID == task.ID) && (kinds == nil || slices.Contains(kinds, e.Kind))
		}
		return p.printingEvents(ctx, e.Boards, board.Slug, ids > 0, wanted, func() error { <-ctx.Done(); return nil })
	})
	cmd.Flags().StringSliceVar(&kinds, "kinds", nil, "only events of these `kinds`, such as completed,blocked")
	return cmd
}

// printingEvents prints those of a board, or of all, for as long as during runs.
func (p *Program) printingEvents(ctx context.Context, boards *kanban.Boards, slug string, past bool, wanted func(kanban.Event) bool, during func() error) error {
	watching, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	changes, err := boards.Changes(watching)
	var cursor int64
	if err == nil && !past {
		cursor, err = boards.Cursor()
	}
	if err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() {
		defer stop()
		done <- during()
	}()
	for open := true; ; _, open = <-changes {
		events, _ := boards.Events(slug, cursor) // after a failure, the next change brings them
		for _, e := range events {
			if cursor = e.ID; wanted(e) {
				fmt.Fprintln(p.Stdout, time.Unix(e.CreatedAt, 0).Format(time.TimeOnly), printable(e.String()))
			}
		}
		if !open {
			return <-done
		}
	}
}

// work is the process that a dispatcher starts.
func (p *Program) work() *cobra.Command {
	return &cobra.Command{
		Use: "work RUN", Hidden: true, Args: arguments(1, 1),
		RunE: p.onBoard(func(ctx context.Context, e *engine.Engine, _ string, args []string) error {
			run, err := strconv.ParseInt(args[0], 10, 64)
			if err != nil {
				return usageError{err}
			}
			ctx, stop := context.WithCancel(ctx)
			defer stop()
			go func() { // the input ends when the dispatcher wants it to stop, or is dead
				_, _ = io.Copy(io.Discard, p.Stdin)
				stop()
			}()
			return e.Work(ctx, run)
		}),
	}
}
