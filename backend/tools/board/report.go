package board

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"hermes/backend/approval"
	"hermes/backend/fsutil"
	"hermes/backend/kanban"
	"hermes/backend/tool"
)

type handover struct {
	Metadata  map[string]any `json:"metadata,omitempty" jsonschema:"Facts for whoever comes next, such as changed files and how they were checked"`
	Artifacts []string       `json:"artifacts,omitempty" jsonschema:"Paths of files to keep with the task"`
}

func (o Options) handingOver(id string, h handover, reviewer ...string) approval.Action {
	action := o.touching(id, reviewer...)
	for _, path := range h.Artifacts {
		action.Reads = append(action.Reads, fsutil.Abs(o.Dir(), path))
	}
	return action
}

func (o Options) gather(summary string, given handover) (h kanban.Handover, err error) {
	if h.Summary = o.Mask(strings.TrimSpace(summary)); h.Summary == "" {
		return h, errors.New("give a summary, which is all that the next reader gets")
	}
	if given.Metadata != nil {
		written, _ := json.Marshal(given.Metadata) // it was read from JSON
		if json.Unmarshal([]byte(o.Mask(string(written))), &h.Metadata) != nil {
			return h, errors.New("the metadata holds a secret; leave that out")
		}
	}
	for _, path := range given.Artifacts {
		file, err := o.ReadFile(fsutil.Abs(o.Dir(), path))
		if err != nil {
			return h, err
		}
		h.Files = append(h.Files, file)
	}
	return h, nil
}

type completeArgs struct {
	Summary string `json:"summary,omitempty" jsonschema:"What was done, and where the result is. Needed"`
	Result  string `json:"result,omitempty" schema:"hidden"`
	handover
	Created []string `json:"created_cards,omitempty" jsonschema:"Ids of the tasks that you made for this one"`
	onTask
}

func (o Options) complete() tool.Tool {
	return tool.New(tool.Spec[completeArgs]{
		Name: "kanban_complete", Toolset: Toolset,
		Description: "End a task as done, which lets those that wait for it start. If it has a reviewer, it goes to that one first.",
		Action:      func(a completeArgs) approval.Action { return o.handingOver(a.TaskID, a.handover) },
		Run: changing(o, func(id string, a completeArgs) (kanban.Task, error) {
			for _, claimed := range a.Created {
				if made, err := o.Boards.Task(claimed); err != nil || made.Origin != o.By.Task {
					return made, cmp.Or(err, fmt.Errorf("%s is in created_cards, but you did not make it", made.ID))
				}
			}
			if a.Result == a.Summary {
				a.Result = ""
			}
			h, err := o.gather(a.Summary+"\n\n"+a.Result, a.handover)
			if err != nil {
				return kanban.Task{}, err
			}
			return o.Boards.Complete(o.By, id, h)
		}),
	})
}

type reviewArgs struct {
	Summary  string `json:"summary" jsonschema:"What was done, and what to look at"`
	Reviewer string `json:"reviewer,omitempty" jsonschema:"A profile. If neither you nor the task names one, a person reviews"`
	handover
	onTask
}

func (o Options) requestReview() tool.Tool {
	return tool.New(tool.Spec[reviewArgs]{
		Name: "kanban_request_review", Toolset: Toolset,
		Description: "Hand in a task's work to be checked before it counts as done.",
		Action:      func(a reviewArgs) approval.Action { return o.handingOver(a.TaskID, a.handover, a.Reviewer) },
		Run: changing(o, func(id string, a reviewArgs) (kanban.Task, error) {
			h, err := o.gather(a.Summary, a.handover)
			if err := cmp.Or(err, kanban.CheckProfiles(o.Profiles(), a.Reviewer)); err != nil {
				return kanban.Task{}, err
			}
			h.Reviewer = a.Reviewer
			return o.Boards.RequestReview(o.By, id, h)
		}),
	})
}

type changesArgs struct {
	Reason string `json:"reason" jsonschema:"All that must change"`
	onTask
}

func (o Options) requestChanges() tool.Tool {
	return tool.New(tool.Spec[changesArgs]{
		Name: "kanban_request_changes", Toolset: Toolset,
		Description: "As a task's reviewer, send it back to whoever did the work.",
		Action:      func(a changesArgs) approval.Action { return o.touching(a.TaskID) },
		Run: changing(o, func(id string, a changesArgs) (kanban.Task, error) {
			return o.Boards.RequestChanges(o.By, id, o.Mask(a.Reason))
		}),
	})
}

type blockArgs struct {
	Reason string `json:"reason" jsonschema:"The question or the obstacle, for a person who has not seen your work"`
	Kind   string `json:"kind,omitempty" enum:"dependency,needs_input,capability,transient"`
	onTask
}

func (o Options) block() tool.Tool {
	return tool.New(tool.Spec[blockArgs]{
		Name: "kanban_block", Toolset: Toolset,
		Description: "Set a task aside until a person unblocks it. With the kind dependency it starts again by itself, once the parents that you linked are done.",
		Action:      func(a blockArgs) approval.Action { return o.touching(a.TaskID) },
		Run: changing(o, func(id string, a blockArgs) (kanban.Task, error) {
			if strings.TrimSpace(a.Reason) == "" {
				return kanban.Task{}, errors.New("give a reason")
			}
			return o.Boards.Block(o.By, id, a.Kind, o.Mask(a.Reason))
		}),
	})
}

type heartbeatArgs struct {
	Note string `json:"note,omitempty"`
	onTask
}

func (o Options) heartbeat() tool.Tool {
	return tool.New(tool.Spec[heartbeatArgs]{
		Name: "kanban_heartbeat", Toolset: Toolset,
		Description: "Show on a running task's card how long work is getting on.",
		Run: changing(o, func(id string, a heartbeatArgs) (kanban.Task, error) {
			return o.Boards.Heartbeat(o.By, id, o.Mask(a.Note))
		}),
	})
}

type commentArgs struct {
	Body string `json:"body"`
	onTask
}

func (o Options) comment() tool.Tool {
	return tool.New(tool.Spec[commentArgs]{
		Name: "kanban_comment", Toolset: Toolset,
		Description: "Leave a note on a task, for people and for its later workers.",
		Action:      func(a commentArgs) approval.Action { return o.touching(a.TaskID) },
		Run: changing(o, func(id string, a commentArgs) (kanban.Task, error) {
			if err := o.Boards.Comment(o.By, id, o.Mask(a.Body)); err != nil {
				return kanban.Task{}, err
			}
			return o.Boards.Task(id)
		}),
	})
}
