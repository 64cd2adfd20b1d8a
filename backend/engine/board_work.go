package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/git"
	"hermes/backend/kanban"
	"hermes/backend/prompt"
	"hermes/backend/session"
	"hermes/backend/spend"
	"hermes/backend/worktree"
)

const reminder = "The task is still open, and nobody reads your replies. Finish it and call kanban_complete, or call kanban_block and say what is in the way."

// hopeless is a failure that another try would not help.
type hopeless struct{ error }

func (h hopeless) Unwrap() error { return h.error }

// Work makes this process the worker of a run, and leaves that run ended.
func (e *Engine) Work(ctx context.Context, id int64) error {
	run, leave, err := e.Boards.Begin(id)
	if err != nil {
		return err
	}
	defer leave() //nolint:errcheck // the lock ends with the process
	err = e.work(ctx, run)
	if ctx.Err() != nil {
		return e.Boards.Interrupt(run)
	} else if err == nil {
		return nil
	}
	failure := e.Explain(err)
	why := session.OneLine(strings.TrimSuffix(failure.Message, ".")+". "+failure.Hint, 1000)
	_, capped := errors.AsType[*spend.Refusal](err)
	if _, lost := errors.AsType[hopeless](err); lost || capped {
		return e.Boards.Halt(run, why)
	}
	return e.Boards.Fail(run, e.BoardLimits().Failures, why)
}

func (e *Engine) work(ctx context.Context, run kanban.Run) error {
	d, err := e.Boards.Detail(run.TaskID)
	if err != nil {
		return err
	}
	errand, err := e.taskErrand(ctx, run, d)
	if err != nil {
		return hopeless{err}
	}
	s, end, err := e.startErrand(errand)
	if err != nil {
		return err
	}
	defer end()
	if t := d.Task; t.GoalMode && !run.Review {
		goal := chat.Goal{Text: t.Title + "\n" + t.Body, Status: chat.Pursued, MaxTurns: cmp.Or(t.GoalMaxTurns, e.Settings.LastGood().Goals.MaxTurns)}
		err = s.Update(func(c *chat.Conversation) { c.Goal = &goal })
	}
	if err := cmp.Or(err, e.Boards.Locate(run, s.ID(), errand.Dir)); err != nil {
		return err
	}
	var reply string
	colleagues := fmt.Sprintf("\n\n## Profiles\n\nYou are %s. There are %s.", run.Profile, strings.Join(e.Home.Profiles(), ", "))
	for _, text := range []string{d.Brief() + colleagues, reminder, reminder} {
		if reply, err = runErrand(ctx, s, text); err != nil {
			return err
		}
		if t, err := e.Boards.Task(run.TaskID); err != nil || t.RunID != run.ID {
			return err
		}
		if goal := s.State().Chat.Goal; goal != nil && goal.Status == chat.Paused {
			return hopeless{fmt.Errorf("its goal was not reached: %s", goal.Reason)}
		}
	}
	return fmt.Errorf("its worker stopped without handing over, and last said: %s", reply)
}

func (e *Engine) taskErrand(ctx context.Context, run kanban.Run, d kanban.Detail) (*Errand, error) {
	if _, err := e.Settings.Current(); err != nil {
		return nil, err
	}
	dir, err := e.workspace(ctx, d)
	if err != nil {
		return nil, err
	}
	t, o := d.Task, e.errandOptions(Surface{Name: "cli", prompt: prompt.Reviewer}, chat.FromKanban)
	if o.run = &run; !run.Review { // the task's choices were made for its assignee
		o.Surface.prompt, o.Skills, o.Model = prompt.Worker, t.Skills, config.Target{Provider: t.Provider, Model: t.Model}
	}
	for _, name := range o.Skills {
		err = errors.Join(err, e.Skills(dir).Check(name))
	}
	return &Errand{Options: o, Dir: dir, Title: t.Title}, err
}

// workspace returns the task's folder, which is the same for all its runs, and makes it for the first.
func (e *Engine) workspace(ctx context.Context, d kanban.Detail) (string, error) {
	t := d.Task
	switch err := e.Boards.CheckWorkspace(t); {
	case err != nil || t.WorkspaceKind == kanban.InDir:
		return t.WorkspacePath, err
	case t.WorkspaceKind == kanban.InScratch:
		return e.Boards.Scratch(t.ID), os.MkdirAll(e.Boards.Scratch(t.ID), 0o700)
	}
	repository, _ := git.Locate(t.WorkspacePath)
	dir := worktree.Dir(cmp.Or(repository.Root, t.WorkspacePath), t.ID)
	for _, r := range d.Runs {
		dir = cmp.Or(r.Dir, dir)
	}
	if fsutil.IsDir(dir) {
		return dir, nil
	}
	tree, err := e.NewWorktree(ctx, t.WorkspacePath, t.ID)
	return tree.Dir, err
}
