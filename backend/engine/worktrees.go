package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/fsutil"
	"hermes/backend/git"
	"hermes/backend/worktree"
)

// worktrees are the trees that this process uses, and those of them that it made.
type worktrees struct {
	mu         sync.Mutex
	used, made []worktree.Tree
}

// Worktrees lists and prunes them with the git of the user's shell.
func (e *Engine) Worktrees() worktree.Git { return e.toolEnvironment }

// NewWorktree makes a worktree of the repository that dir is in. The name may be empty.
func (e *Engine) NewWorktree(ctx context.Context, dir, name string) (worktree.Tree, error) {
	t, err := e.Worktrees().Create(ctx, dir, name, e.Settings.LastGood().WorktreeSync)
	if err != nil {
		return t, err
	}
	t.Origin = e.Mask(t.Origin)
	e.Log.Info("made a worktree", "dir", t.Dir, "origin", t.Origin)
	context.AfterFunc(e.ctx, t.Release)
	e.worktrees.mu.Lock()
	defer e.worktrees.mu.Unlock()
	e.worktrees.made = slices.DeleteFunc(e.worktrees.made, func(old worktree.Tree) bool { return old.Dir == t.Dir }) // it was removed by hand
	e.worktrees.used, e.worktrees.made = append(e.worktrees.used, t), append(e.worktrees.made, t)
	return t, nil
}

// LeaveWorktrees removes the trees that this process made, unless they hold work, and says what
// became of each. It is for when the last turn has ended, and works before or after Close.
func (e *Engine) LeaveWorktrees() (said []string) {
	e.worktrees.mu.Lock()
	defer e.worktrees.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	for _, t := range e.worktrees.used {
		t.Release()
	}
	for _, t := range e.worktrees.made {
		said = append(said, e.Worktrees().Leave(ctx, t).String())
	}
	e.worktrees.used, e.worktrees.made = nil, nil
	return said
}

// useWorktree keeps the tree that dir is in, if it is in one, from being pruned while this process runs.
func (e *Engine) useWorktree(dir string) {
	if _, _, ok := worktree.Locate(dir); !ok {
		return
	}
	e.worktrees.mu.Lock()
	defer e.worktrees.mu.Unlock()
	if slices.ContainsFunc(e.worktrees.used, func(t worktree.Tree) bool { return fsutil.Within(t.Dir, dir) }) {
		return
	}
	if t, ok := worktree.Use(dir); ok {
		context.AfterFunc(e.ctx, t.Release)
		e.worktrees.used = append(e.worktrees.used, t)
	}
}

// enterWorktree makes a chat's tree again if it has been removed, or the chat would work in the main checkout.
func (e *Engine) enterWorktree(ctx context.Context, dir string) error {
	e.useWorktree(dir)
	if root, name, ok := worktree.Locate(dir); ok && !fsutil.IsDir(worktree.Dir(root, name)) {
		if _, err := e.NewWorktree(ctx, root, name); err != nil {
			return fmt.Errorf("this chat's worktree %s is gone, and cannot be made again: %w", dir, err)
		}
	}
	return nil
}

// WorktreeRows puts a list of trees into words.
func WorktreeRows(reports []worktree.Report) (result command.Result) {
	for _, r := range reports {
		about := fmt.Sprintf("%s; %s", cmp.Or(r.Branch, "detached HEAD"), cmp.Or(r.Keep, "it holds no work"))
		result.Rows = append(result.Rows, command.Row{Label: r.Name, Value: r.Dir + "\n" + about})
	}
	if len(reports) == 0 {
		result.Text = "This repository has no worktrees in .worktrees."
	}
	return result
}

func (e *Engine) worktreeCommand() command.Command {
	const args = "[new [name]|list]"
	return command.Command{
		Name: "worktree", Args: args, Summary: "Show this chat's git worktree, list them, or move to a new one",
		Run: func(ctx context.Context, c command.Call) (command.Result, error) {
			state := c.Session.State()
			verb, name, _ := strings.Cut(strings.Join(strings.Fields(c.Args), " "), " ")
			switch verb = strings.ToLower(verb); {
			case verb == "":
				place, _ := git.Locate(state.Chat.Dir)
				if _, _, ok := worktree.Locate(place.Root); ok {
					return command.Result{Rows: []command.Row{{Label: "Worktree", Value: place.Root}, {Label: "Branch", Value: place.Branch()}}}, nil
				}
				return command.Result{Text: "This chat is not in a worktree. /worktree new moves it to one."}, nil
			case verb == "list" && name == "":
				reports, err := e.Worktrees().List(ctx, state.Chat.Dir)
				return WorktreeRows(reports), err
			case verb != "new":
				return command.Result{}, errors.New("usage: /worktree " + args)
			case state.Activity.Status != chat.Idle:
				return command.Result{}, errors.New("a turn is running; let it end, or /stop it, before moving the chat")
			}
			t, err := e.NewWorktree(ctx, state.Chat.Dir, name)
			if err != nil {
				return command.Result{}, err
			}
			text := fmt.Sprintf("This chat now works in %s, on the branch %s. %s", t.Dir, t.Branch, t.Origin)
			return command.Result{Text: text}, c.Session.Update(func(c *chat.Conversation) { c.Dir = t.Dir })
		},
	}
}
