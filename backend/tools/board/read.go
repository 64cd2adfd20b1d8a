package board

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/kanban"
	"hermes/backend/tool"
)

// card is a task in short.
type card struct {
	ID       string        `json:"id"`
	Title    string        `json:"title"`
	Status   kanban.Status `json:"status"`
	Assignee string        `json:"assignee"`
	Reviewer string        `json:"reviewer,omitempty"`
	Priority int           `json:"priority,omitempty"`
	Tenant   string        `json:"tenant,omitempty"`
	Parents  []string      `json:"parents,omitempty"`
	Reason   string        `json:"reason,omitempty"`
}

func cardOf(t kanban.Task) card {
	return card{t.ID, t.Title, t.Status, t.Assignee, t.Reviewer, t.Priority, t.Tenant, t.Parents, t.Reason}
}

func (o Options) detail(id string) (kanban.Detail, error) {
	t, err := o.task(id)
	if err != nil {
		return kanban.Detail{}, err
	}
	return o.Boards.Detail(t.ID)
}

func (o Options) show() tool.Tool {
	return tool.New(tool.Spec[onTask]{
		Name: "kanban_show", Toolset: Toolset, ReadOnly: true,
		Description: "Read a task as it stands now, with the results of those before it, its earlier runs and its comments.",
		Run: func(_ context.Context, _ tool.Call, a onTask) (tool.Result, error) {
			d, err := o.detail(a.TaskID)
			if err != nil {
				return tool.Result{}, err
			}
			r := about(d.Task, map[string]any{"task": cardOf(d.Task), "worker_context": d.Brief()})
			r.Details.Output = d.Brief()
			return r, nil
		},
	})
}

type listArgs struct {
	Assignee string `json:"assignee,omitempty"`
	Status   string `json:"status,omitempty" enum:"triage,todo,scheduled,ready,running,blocked,review,done,archived"`
	Tenant   string `json:"tenant,omitempty"`
	Archived bool   `json:"include_archived,omitempty"`
	Limit    int    `json:"limit,omitempty" jsonschema:"50 unless given, and at most 200"`
	onBoard
}

func (o Options) list() tool.Tool {
	return tool.New(tool.Spec[listArgs]{
		Name: "kanban_list", Toolset: Toolset, ReadOnly: true, Check: o.notForWorkers,
		Description: "List the tasks of a board in the order in which they would start, and the profiles that can be given one.",
		Run: func(_ context.Context, _ tool.Call, a listArgs) (tool.Result, error) {
			tasks, err := o.Boards.List(kanban.Filter{Board: a.Board, Assignee: a.Assignee, Tenant: a.Tenant, Status: kanban.Status(a.Status), Archived: a.Archived})
			cards, lines := []card{}, []string{}
			for _, t := range tasks[:min(len(tasks), cmp.Or(max(a.Limit, 0), 50), 200)] {
				cards, lines = append(cards, cardOf(t)), append(lines, fmt.Sprintf("%s  %s  %s", t.ID, t.Status, t.Title))
			}
			return tool.Result{
				Value:   map[string]any{"ok": true, "tasks": cards, "total": len(tasks), "profiles": o.Profiles()},
				Details: chat.Details{Summary: fmt.Sprintf("%d found", len(tasks)), Output: strings.Join(lines, "\n")},
			}, err
		},
	})
}

func (o Options) attachments() tool.Tool {
	return tool.New(tool.Spec[onTask]{
		Name: "kanban_attachments", Toolset: Toolset, ReadOnly: true,
		Description: "List the files that are kept with a task, with their paths.",
		Run: func(_ context.Context, _ tool.Call, a onTask) (tool.Result, error) {
			d, err := o.detail(a.TaskID)
			return about(d.Task, map[string]any{"attachments": d.Attachments}), err
		},
	})
}
