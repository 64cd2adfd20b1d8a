// Package delegate is the tool with which the agent hands work to subagents.
package delegate

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/tool"
)

// The tool's name and toolset.
const (
	Name    = "delegate_task"
	Toolset = "delegation"
)

// Team is the subagents of one conversation.
type Team interface {
	// Start starts all the tasks or none. It returns no results if they are to come in a notice.
	Start(context.Context, []Task) ([]chat.Agent, []Result, error)
	List() []chat.Agent
	Steer(id, note string) error
	Stop(id string) error
}

type args struct {
	Goal    string `json:"goal,omitempty"`
	Context string `json:"context,omitempty"`
	Tasks   []Task `json:"tasks,omitempty" jsonschema:"Several, in parallel"`
	Role    string `json:"role,omitempty" enum:"leaf,orchestrator"`
	// Schema and Toolsets hold for each of Tasks that has none of its own.
	Schema   map[string]any `json:"output_schema,omitempty"`
	Toolsets []string       `json:"toolsets,omitempty" schema:"hidden"`

	Action  string `json:"action,omitempty" enum:"spawn,list,steer,stop"`
	ID      string `json:"subagent_id,omitempty"`
	Message string `json:"message,omitempty"`
}

// Tool returns delegate_task.
func Tool(team Team) tool.Tool {
	return tool.New(tool.Spec[args]{
		Name: Name, Toolset: Toolset,
		Description: "Hand a long or separable task to a subagent with its own context and terminal; only its last reply returns. " +
			"It sees nothing of this chat, so put all it needs in goal and context.",
		Run: func(ctx context.Context, _ tool.Call, a args) (tool.Result, error) {
			done := tool.Result{Value: map[string]any{"success": true}}
			switch a.Action {
			case "list":
				agents := append([]chat.Agent{}, team.List()...)
				return tool.Result{Value: map[string]any{"subagents": agents}, Details: chat.Details{Summary: fmt.Sprint(len(agents), " at work")}}, nil
			case "steer":
				return done, team.Steer(a.ID, a.Message)
			case "stop":
				return done, team.Stop(a.ID)
			}
			return spawn(ctx, team, a)
		},
	})
}

func spawn(ctx context.Context, team Team, a args) (tool.Result, error) {
	tasks, err := a.tasks()
	if err != nil {
		return tool.Result{}, err
	}
	agents, results, err := team.Start(ctx, tasks)
	if err != nil {
		return tool.Result{}, err
	}
	details := chat.Details{Agents: agents, Pending: results == nil}
	if details.Pending {
		var ids []string
		for _, agent := range agents {
			ids = append(ids, agent.ID)
		}
		details.Summary = english.Plural(len(ids), "subagent", "")
		const note = "At work in the background. The results come as a notice when all have finished: do not poll. Do other work meanwhile, or end your reply."
		return tool.Result{Value: map[string]any{"subagent_ids": ids, "note": note}, Details: details}, nil
	}
	completed := 0
	for _, r := range results {
		if r.Status == Completed {
			completed++
		}
	}
	details.Summary, details.Output = fmt.Sprintf("%d of %d completed", completed, len(results)), Report(results)
	return tool.Result{Value: map[string]any{"results": results}, Details: details, Failed: completed == 0}, nil
}

func (a args) tasks() ([]Task, error) {
	tasks := a.Tasks
	if len(tasks) == 0 {
		tasks = []Task{{Goal: a.Goal}}
	}
	for i := range tasks {
		t := &tasks[i]
		if strings.TrimSpace(t.Goal) == "" {
			return nil, errors.New("give a goal, or tasks that each have one")
		}
		t.Context = strings.TrimSpace(a.Context + "\n\n" + t.Context)
		if t.Role == "" {
			t.Role = a.Role
		}
		if len(t.Schema) == 0 {
			t.Schema = a.Schema
		}
		if len(t.Toolsets) == 0 {
			t.Toolsets = a.Toolsets
		}
		if _, err := t.form(); err != nil {
			return nil, fmt.Errorf("output_schema is not a usable JSON Schema: %w", err)
		}
	}
	return tasks, nil
}
