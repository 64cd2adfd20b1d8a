package kanbancmd

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hermes/backend/command"
	"hermes/backend/fsutil"
	"hermes/backend/kanban"
)

func (t *tree) create() *cobra.Command {
	var task kanban.Task
	var workspace string
	var triage bool
	cmd := withJSON(t.verb("create TITLE", "Add a task", 1, many, func(h Host, args []string) (command.Result, error) {
		task.Board, task.Title = t.board, strings.Join(args, " ")
		kind, path, _ := strings.Cut(workspace, ":")
		if task.WorkspaceKind = strings.ToLower(kind); task.WorkspaceKind != kanban.InScratch || path != "" {
			task.WorkspacePath = fsutil.Abs(h.Dir, cmp.Or(path, "."))
		}
		if triage {
			task.Status = kanban.Triage
		}
		return h.add(task)
	}), "add")
	f := cmd.Flags()
	f.StringVar(&task.Body, "body", "", "the `text` that says what is to be done")
	f.StringVar(&task.Assignee, "assignee", "", "the `profile` that is to do it; without one, no worker starts")
	f.StringVar(&task.Reviewer, "reviewer", "", "the `profile` that checks the work before it is done")
	f.StringSliceVar(&task.Parents, "parent", nil, "wait for the task with this `id`; may be repeated")
	f.StringVar(&task.Tenant, "tenant", "", "a `name` to filter by")
	f.IntVar(&task.Priority, "priority", 0, "a higher `number` starts sooner")
	f.StringVar(&workspace, "workspace", kanban.InScratch, "`where` to work: scratch, dir[:PATH] or worktree[:REPOSITORY]")
	f.BoolVar(&triage, "triage", false, "hold it back until it is promoted")
	f.StringVar(&task.IdempotencyKey, "idempotency-key", "", "make no second task with this `key`")
	f.Func("max-runtime", "stop a run after this `time`: 90, 30m, 2h or 1d", func(text string) (err error) {
		task.MaxRuntime, err = seconds(text)
		return err
	})
	f.Func("scheduled-at", "start no sooner than this `time`, such as 2030-01-31T09:00", func(text string) error {
		at, err := moment(text)
		task.ScheduledAt = at.Unix()
		return err
	})
	f.IntVar(&task.MaxRetries, "max-retries", 0, "block it after this `number` of failures in a row, in place of kanban.failure_limit")
	f.StringSliceVar(&task.Skills, "skill", nil, "give its worker the skill with this `name`; may be repeated")
	f.BoolVar(&task.GoalMode, "goal", false, "have a judge keep its worker going")
	f.IntVar(&task.GoalMaxTurns, "goal-max-turns", 0, "the `number` of turns for that, in place of goals.max_turns")
	f.StringVar(&task.Model, "model", "", "use this `model` in place of the profile's")
	f.StringVar(&task.Provider, "provider", "", "the `provider` of that model")
	return cmd
}

func (h Host) add(t kanban.Task) (command.Result, error) {
	before, err := h.Cursor() // a worker may be quicker than the subscription
	if err := cmp.Or(err, kanban.CheckProfiles(h.Profiles, t.Assignee, t.Reviewer)); err != nil {
		return command.Result{}, err
	}
	if t, err = h.Create(kanban.User(), t); err != nil {
		return command.Result{}, err
	}
	r := command.Result{Text: standing(t), Data: t}
	if t.Assignee == "" {
		r.Text += " No worker starts until it has an assignee."
	} else if t.Status == kanban.Ready && !h.Served() {
		r.Text += " " + kanban.Unserved
	}
	if h.Origin.Chat != "" {
		r.Text += " This chat will hear how it ends."
		err = h.Subscribe(kanban.Subscription{TaskID: t.ID, Profile: h.Profile, Place: h.Origin, Cursor: before})
	}
	return r, err
}

func seconds(text string) (int, error) {
	text, unit := strings.ToLower(strings.TrimSpace(text)), 1
	if days, ok := strings.CutSuffix(text, "d"); ok {
		text, unit = days, 24*60*60
	} else if d, err := time.ParseDuration(text); err == nil && d >= time.Second {
		return int(d.Seconds()), nil
	}
	n, err := strconv.ParseUint(text, 10, 30)
	if err != nil {
		return 0, errors.New("give seconds, or a time such as 30m, 2h or 1d")
	}
	return int(n) * unit, nil
}

// moment reads a time, which is this machine's unless it has a zone.
func moment(text string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.ParseInLocation(layout, strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1), time.Local); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time such as 2030-01-31T09:00", text)
}

func (t *tree) edit() *cobra.Command {
	var to kanban.Task
	var cmd *cobra.Command
	cmd = t.verb("edit ID", "Change a task's title, body, priority or reviewer", 1, 1, func(h Host, args []string) (command.Result, error) {
		given := cmd.Flags().Changed
		if !given("title") && !given("body") && !given("priority") && !given("reviewer") {
			return command.Result{}, errors.New("give --title, --body, --priority or --reviewer")
		}
		reviewer, err := h.profile(to.Reviewer)
		if err != nil {
			return command.Result{}, err
		}
		task, err := h.Edit(kanban.User(), args[0], func(t *kanban.Task) {
			replace(given("title"), &t.Title, to.Title)
			replace(given("body"), &t.Body, to.Body)
			replace(given("priority"), &t.Priority, to.Priority)
			replace(given("reviewer"), &t.Reviewer, reviewer)
		})
		return say("%s", standing(task)), err
	})
	cmd.Flags().StringVar(&to.Title, "title", "", "the new `text`")
	cmd.Flags().StringVar(&to.Body, "body", "", "the new `text`")
	cmd.Flags().IntVar(&to.Priority, "priority", 0, "a higher `number` starts sooner")
	cmd.Flags().StringVar(&to.Reviewer, "reviewer", "", "a `profile`, or none")
	return cmd
}

func replace[T any](given bool, field *T, value T) {
	if given {
		*field = value
	}
}

// profile reads the name of one that exists, or "none".
func (h Host) profile(name string) (string, error) {
	if strings.EqualFold(name, "none") {
		return "", nil
	}
	return name, kanban.CheckProfiles(h.Profiles, name)
}
