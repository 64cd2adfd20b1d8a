package board

import (
	"cmp"
	"context"

	"hermes/backend/approval"
	"hermes/backend/kanban"
	"hermes/backend/tool"
)

type createArgs struct {
	Title          string   `json:"title"`
	Assignee       string   `json:"assignee" jsonschema:"The profile that is to do it"`
	Body           string   `json:"body,omitempty" jsonschema:"All that its worker needs, which knows nothing of this chat"`
	Parents        []string `json:"parents,omitempty" jsonschema:"Ids of the tasks that must be done first. It gets their results"`
	Tenant         string   `json:"tenant,omitempty"`
	Priority       int      `json:"priority,omitempty" jsonschema:"Higher starts sooner"`
	WorkspaceKind  string   `json:"workspace_kind,omitempty" enum:"scratch,dir,worktree" jsonschema:"An empty folder unless given"`
	WorkspacePath  string   `json:"workspace_path,omitempty" jsonschema:"The absolute path of the folder or the git repository"`
	Project        string   `json:"project,omitempty" jsonschema:"A project whose folder to use"`
	Triage         bool     `json:"triage,omitempty" jsonschema:"Only propose it: it waits for a person, and needs no approval now"`
	IdempotencyKey string   `json:"idempotency_key,omitempty" jsonschema:"If a task has this key, it is returned and none is made"`
	MaxRuntime     int      `json:"max_runtime_seconds,omitempty"`
	InitialStatus  string   `json:"initial_status,omitempty" enum:"running,blocked"`
	Skills         []string `json:"skills,omitempty"`
	GoalMode       bool     `json:"goal_mode,omitempty" jsonschema:"Have a judge keep its worker going"`
	GoalMaxTurns   int      `json:"goal_max_turns,omitempty"`
	Model          string   `json:"model,omitempty"`
	Provider       string   `json:"provider,omitempty"`
	onBoard
}

func (o Options) create() tool.Tool {
	return tool.New(tool.Spec[createArgs]{
		Name: "kanban_create", Toolset: Toolset, Run: o.add,
		Description: "Put a task on the board. A worker of the assignee's starts on it once its parents are done; you do not wait for it.",
		Action: func(a createArgs) approval.Action {
			if a.Triage || kanban.CheckProfiles(o.Profiles(), a.Assignee) != nil { // nothing will run
				return approval.Action{}
			}
			return o.instructing(a.Assignee)
		},
	})
}

func (o Options) add(_ context.Context, _ tool.Call, a createArgs) (_ tool.Result, err error) {
	t := kanban.Task{
		Board: a.Board, Title: o.Mask(a.Title), Body: o.Mask(a.Body), Assignee: a.Assignee, Parents: a.Parents, Tenant: a.Tenant, Priority: a.Priority,
		WorkspaceKind: a.WorkspaceKind, WorkspacePath: a.WorkspacePath, IdempotencyKey: a.IdempotencyKey, MaxRuntime: a.MaxRuntime,
		Status: kanban.Status(a.InitialStatus), Skills: a.Skills, GoalMode: a.GoalMode, GoalMaxTurns: a.GoalMaxTurns, Model: a.Model, Provider: a.Provider,
	}
	if a.Triage {
		t.Status = kanban.Triage
	}
	if a.Project != "" && t.WorkspacePath == "" {
		if t.WorkspacePath, err = o.Project(a.Project); err != nil {
			return tool.Result{}, err
		}
	}
	if t.WorkspacePath != "" {
		t.WorkspaceKind = cmp.Or(t.WorkspaceKind, kanban.InDir)
	}
	if o.By.Task != "" {
		var own kanban.Task
		own, err = o.task("")
		t.Board, t.Tenant = cmp.Or(t.Board, own.Board), cmp.Or(t.Tenant, own.Tenant)
	}
	if err := cmp.Or(err, kanban.CheckProfiles(o.Profiles(), t.Assignee)); err != nil {
		return tool.Result{}, err
	}
	if t, err = o.Boards.Create(o.By, t); err != nil {
		return tool.Result{}, err
	}
	more := map[string]any{}
	if t.Status == kanban.Ready && !o.Boards.Served() {
		more["note"] = kanban.Unserved
	}
	return about(t, more), nil
}

type linkArgs struct {
	ParentID string `json:"parent_id"`
	ChildID  string `json:"child_id"`
	Board    string `json:"board,omitempty" schema:"hidden"`
}

func (a linkArgs) id() string { return a.ChildID }

func (o Options) link() tool.Tool {
	return tool.New(tool.Spec[linkArgs]{
		Name: "kanban_link", Toolset: Toolset,
		Description: "Make the child task wait until the parent is done.",
		Action:      func(a linkArgs) approval.Action { return o.touching(a.ChildID) },
		Run: changing(o, func(id string, a linkArgs) (kanban.Task, error) {
			if err := o.Boards.Link(o.By, a.ParentID, id); err != nil {
				return kanban.Task{}, err
			}
			return o.Boards.Task(id)
		}),
	})
}

func (o Options) unblock() tool.Tool {
	return tool.New(tool.Spec[onTask]{
		Name: "kanban_unblock", Toolset: Toolset, Check: o.notForWorkers,
		Description: "Let a blocked task go on. Put the answer that it waited for in a comment first.",
		Action:      func(a onTask) approval.Action { return o.touching(a.TaskID) },
		Run:         changing(o, func(id string, _ onTask) (kanban.Task, error) { return o.Boards.Unblock(o.By, id, "") }),
	})
}
