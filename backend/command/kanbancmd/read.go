package kanbancmd

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"hermes/backend/command"
	"hermes/backend/kanban"
)

func (t *tree) reading() []*cobra.Command {
	var filter kanban.Filter
	var status string
	var mine bool
	list := withJSON(t.verb("list", "List the tasks", 0, 0, t.listing(&filter, &status, &mine)), "ls")
	list.Flags().StringVar(&filter.Assignee, "assignee", "", "only those of this `profile`")
	list.Flags().BoolVar(&mine, "mine", false, "only those of the profile in use")
	list.Flags().StringVar(&status, "status", "", "only those in this `column`")
	list.Flags().StringVar(&filter.Tenant, "tenant", "", "only those with this `name`")
	list.Flags().BoolVar(&filter.Archived, "archived", false, "archived ones too")
	return []*cobra.Command{
		list,
		withJSON(t.verb("show ID", "Show a task, with its comments and runs", 1, 1, detailed(show))),
		t.verb("context ID", "Show what a task's worker is told", 1, 1, detailed(func(d kanban.Detail) command.Result { return command.Result{Text: d.Brief()} })),
		withJSON(t.verb("runs ID", "List the attempts at a task", 1, 1, detailed(func(d kanban.Detail) command.Result {
			return listed(d.Runs, "It has not been started.", runRow)
		}))),
		withJSON(t.verb("attachments ID", "List a task's files", 1, 1, detailed(func(d kanban.Detail) command.Result {
			return listed(d.Attachments, "It has no attachments.", fileRow)
		}))),
		withJSON(t.verb("stats", "Count the tasks in each column", 0, 0, t.stats)),
		withJSON(t.verb("assignees", "List the profiles, and count their tasks", 0, 0, t.assignees)),
	}
}

func listed[T any](items []T, none string, row func(T) command.Row) command.Result {
	r := command.Result{Data: append([]T{}, items...)}
	for _, item := range items {
		r.Rows = append(r.Rows, row(item))
	}
	if len(items) == 0 {
		r.Text = none
	}
	return r
}

func (t *tree) listing(f *kanban.Filter, status *string, mine *bool) Work {
	return func(h Host, _ []string) (_ command.Result, err error) {
		if f.Board = t.board; *mine {
			f.Assignee = h.Profile
		}
		if *status != "" {
			if f.Status, err = kanban.ParseStatus(*status); err != nil {
				return command.Result{}, err
			}
		}
		tasks, err := h.List(*f)
		columns, none := kanban.Statuses(), "There are no tasks."
		slices.SortStableFunc(tasks, func(a, b kanban.Task) int { return slices.Index(columns, a.Status) - slices.Index(columns, b.Status) })
		if h.Unimported() {
			none += " `hermes kanban import` copies those of Python Hermes."
		}
		return listed(tasks, none, TaskRow), err
	}
}

// TaskRow puts a task on one line.
func TaskRow(t kanban.Task) command.Row {
	return command.Row{Label: t.ID, Value: fmt.Sprintf("%-9s  %s (%s)", t.Status, t.Title, cmp.Or(t.Worker(), "nobody"))}
}

func when(unix int64) string { return time.Unix(unix, 0).Format("2006-01-02 15:04") }

func runRow(r kanban.Run) command.Row {
	text := fmt.Sprintf("%s, %s, %s", when(r.StartedAt), r.Profile, cmp.Or(r.Outcome, "running"))
	if r.Chat != "" {
		text += ", chat " + r.Chat
	}
	return command.Row{Label: fmt.Sprint("Run ", r.ID), Value: strings.TrimSpace(text + "\n" + r.Summary)}
}

func fileRow(a kanban.Attachment) command.Row {
	return command.Row{Label: fmt.Sprint("File ", a.ID), Value: fmt.Sprintf("%s (%s)", a.Path, humanize.IBytes(uint64(a.Size)))}
}

func detailed(describe func(kanban.Detail) command.Result) Work {
	return func(h Host, args []string) (command.Result, error) {
		d, err := h.Detail(args[0])
		return describe(d), err
	}
}

func show(d kanban.Detail) command.Result {
	t, r := d.Task, command.Result{Data: d}
	add := func(label, value string) {
		if value != "" {
			r.Rows = append(r.Rows, command.Row{Label: label, Value: value})
		}
	}
	add(t.ID, t.Title)
	add("Status", strings.TrimSuffix(string(t.Status)+": "+t.Reason, ": "))
	if t.ScheduledAt != 0 {
		add("Starts", when(t.ScheduledAt))
	}
	add("Board", t.Board)
	add("Assignee", cmp.Or(t.Assignee, "nobody"))
	add("Reviewer", t.Reviewer)
	add("Tenant", t.Tenant)
	add("Workspace", strings.TrimSuffix(t.WorkspaceKind+":"+t.WorkspacePath, ":"))
	add("Body", t.Body)
	add("Result", t.Result)
	for _, p := range d.Parents {
		add("Waits for", fmt.Sprintf("%s (%s), %s", p.ID, p.Title, p.Status))
	}
	for _, c := range d.Children {
		add("Comes before", fmt.Sprintf("%s (%s)", c.ID, c.Title))
	}
	for _, c := range d.Comments {
		add("Comment", c.Author+": "+c.Body)
	}
	r.Rows = slices.Concat(r.Rows, listed(d.Attachments, "", fileRow).Rows, listed(d.Runs, "", runRow).Rows)
	return r
}

type counts map[kanban.Status]int

func (c counts) String() string {
	var parts []string
	for _, s := range kanban.Statuses() {
		if c[s] > 0 {
			parts = append(parts, fmt.Sprint(c[s], " ", s))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no tasks")
}

// tally counts the tasks of the board, and of each assignee.
func (t *tree) tally(h Host) (all counts, byAssignee map[string]counts, err error) {
	tasks, err := h.List(kanban.Filter{Board: t.board})
	all, byAssignee = counts{}, map[string]counts{}
	for _, name := range h.Profiles {
		byAssignee[name] = counts{}
	}
	for _, task := range tasks {
		if all[task.Status]++; task.Assignee == "" {
			continue
		} else if byAssignee[task.Assignee] == nil {
			byAssignee[task.Assignee] = counts{}
		}
		byAssignee[task.Assignee][task.Status]++
	}
	return all, byAssignee, err
}

func (t *tree) stats(h Host, _ []string) (command.Result, error) {
	all, byAssignee, err := t.tally(h)
	return command.Result{Text: fmt.Sprintf("The board has %s.", all), Data: map[string]any{"by_status": all, "by_assignee": byAssignee}}, err
}

func (t *tree) assignees(h Host, _ []string) (command.Result, error) {
	_, byAssignee, err := t.tally(h)
	r := command.Result{Data: byAssignee}
	for _, name := range slices.Sorted(maps.Keys(byAssignee)) {
		r.Rows = append(r.Rows, command.Row{Label: name, Value: byAssignee[name].String()})
	}
	return r, err
}
