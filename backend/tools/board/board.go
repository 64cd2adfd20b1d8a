// Package board has the tools with which a worker reports on its task, and an orchestrator hands out work.
package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/kanban"
	"hermes/backend/tool"
	"hermes/backend/web"
)

// Toolset is the name that turns these tools on.
const Toolset = "kanban"

// Options is what the tools need of a conversation.
type Options struct {
	Boards *kanban.Boards
	// By has a Task if the conversation is a worker.
	By kanban.Actor
	// Profiles returns all that exist. Trusts reports whether the agent may give one work without asking.
	Profiles func() []string
	Trusts   func(profile string) bool
	// Project returns the first folder of one.
	Project func(name string) (string, error)
	// Dir returns the folder from which relative paths start, and ReadFile reads what is to be attached.
	Dir      func() string
	ReadFile func(path string) (kanban.Upload, error)
	Client   func() web.Client
	// Mask keeps this profile's secrets off the board, which the others read.
	Mask func(string) string
	// HandedOver is called when a worker has ended its run.
	HandedOver func() error
}

type onBoard struct {
	Board string `json:"board,omitempty" jsonschema:"Its slug, if not the current one"`
}

// onTask accepts a board and needs none, since ids are unique among all boards.
type onTask struct {
	TaskID string `json:"task_id,omitempty" jsonschema:"A worker may leave out its own"`
	Board  string `json:"board,omitempty" schema:"hidden"`
}

// Tools returns all fourteen.
func Tools(o Options) []tool.Tool {
	return []tool.Tool{
		o.show(), o.list(), o.complete(), o.block(), o.requestReview(), o.requestChanges(), o.heartbeat(),
		o.comment(), o.create(), o.link(), o.unblock(), o.attach(), o.attachURL(), o.attachments(),
	}
}

func (o Options) notForWorkers() error {
	if o.By.Task != "" {
		return errors.New("a worker keeps to its own task")
	}
	return nil
}

// task returns the one that a call means.
func (o Options) task(id string) (kanban.Task, error) {
	if id = cmp.Or(strings.TrimSpace(id), o.By.Task); id == "" {
		return kanban.Task{}, errors.New("give a task_id; kanban_list shows them")
	}
	t, err := o.Boards.Task(id)
	if err != nil || o.By.Task == "" || t.ID == o.By.Task {
		return t, err
	}
	own, err := o.Boards.Task(o.By.Task)
	if err == nil && own.Board != t.Board {
		err = fmt.Errorf("a worker stays on its own board, which is %s", own.Board)
	}
	return t, err
}

// instructing is the action of telling profiles what to do. Their workers have their keys and approvals, not the agent's.
func (o Options) instructing(profiles ...string) approval.Action {
	for _, name := range profiles {
		if name = strings.ToLower(strings.TrimSpace(name)); name != "" && !o.Trusts(name) {
			return approval.Action{Unchecked: fmt.Sprintf("giving work to the profile %s, which may have more rights and is not in kanban.trusted_profiles", name)}
		}
	}
	return approval.Action{}
}

// touching is the action of changing a task. Whatever is written on one, its next worker reads.
func (o Options) touching(id string, more ...string) approval.Action {
	if t, err := o.task(id); err == nil && t.ID != o.By.Task {
		more = append(more, t.Assignee, t.Reviewer)
	}
	return o.instructing(more...)
}

// changing makes the Run of a tool that changes one task.
func changing[A interface{ id() string }](o Options, do func(id string, a A) (kanban.Task, error)) func(context.Context, tool.Call, A) (tool.Result, error) {
	return func(_ context.Context, _ tool.Call, a A) (tool.Result, error) {
		t, err := o.task(a.id())
		if err == nil {
			t, err = do(t.ID, a)
		}
		if err != nil {
			return tool.Result{}, err
		}
		more := map[string]any{}
		if t.ID == o.By.Task && t.RunID != o.By.Run {
			more["note"], err = "Your run is over. Call no more tools, and reply with one line.", o.HandedOver()
		}
		return about(t, more), err
	}
}

func (a onTask) id() string { return a.TaskID }

func about(t kanban.Task, value map[string]any) tool.Result {
	value["ok"], value["task_id"], value["status"] = true, t.ID, t.Status
	return tool.Result{Value: value, Details: chat.Details{Subject: t.Title, Summary: string(t.Status)}}
}
