// Package todo is the tool with which the agent keeps its task list.
package todo

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"hermes/backend/chat"
	"hermes/backend/tool"
)

const (
	maxItems   = 256
	maxContent = 4000
)

type args struct {
	Todos []item `json:"todos,omitempty" jsonschema:"Leave out to read the list"`
	Merge bool   `json:"merge,omitempty" jsonschema:"Update or add by id instead of replacing the list"`
}

type item struct {
	ID      string `json:"id,omitempty"`
	Content string `json:"content,omitempty"`
	Status  string `json:"status,omitempty" enum:"pending,in_progress,completed,cancelled"`
	Parent  string `json:"parent,omitempty" jsonschema:"Id of the item that this is a step of"`
}

// Tool returns the todo tool. The list lives in the conversation's own results;
// current returns it.
func Tool(current func() chat.TodoList) tool.Tool {
	return tool.New(tool.Spec[args]{
		Name: "todo", Aliases: []string{"todo_list"}, Toolset: "todo",
		Description: "Keep a task list that the user can see. Use it for work of three or more steps. " +
			"Have one item in progress at a time, and mark each as completed when it is.",
		Run: func(_ context.Context, _ tool.Call, a args) (tool.Result, error) {
			list := current()
			if a.Todos != nil {
				items, err := apply(list.Items, a)
				if err != nil {
					return tool.Result{}, err
				}
				list = chat.TodoList{Revision: list.Revision + 1, Items: items}
			}
			summary := map[string]int{"total": len(list.Items), "pending": 0, "in_progress": 0, "completed": 0, "cancelled": 0}
			for _, todo := range list.Items {
				summary[todo.Status]++
			}
			return tool.Result{
				Value:   map[string]any{"todos": list.Items, "revision": list.Revision, "summary": summary},
				Details: chat.Details{Todos: &list, Summary: fmt.Sprintf("%d of %d done", summary["completed"], len(list.Items))},
			}, nil
		},
	})
}

func apply(old []chat.Todo, a args) ([]chat.Todo, error) {
	items := []chat.Todo{}
	if a.Merge {
		items = append(items, old...)
	}
	find := func(id string) int { return slices.IndexFunc(items, func(t chat.Todo) bool { return t.ID == id }) }
	for _, given := range a.Todos {
		for n := len(items) + 1; given.ID == ""; n++ {
			if id := strconv.Itoa(n); find(id) < 0 && !slices.ContainsFunc(a.Todos, func(t item) bool { return t.ID == id }) {
				given.ID = id
			}
		}
		i := find(given.ID)
		if i >= 0 && !a.Merge {
			return nil, fmt.Errorf("two items have the id %q", given.ID)
		}
		if i < 0 {
			i, items = len(items), append(items, chat.Todo{ID: given.ID, Status: "pending"})
		}
		t := &items[i]
		t.Content = cmp.Or(strings.TrimSpace(given.Content), t.Content)
		t.Status, t.Parent = cmp.Or(given.Status, t.Status), cmp.Or(given.Parent, t.Parent)
		switch {
		case t.Content == "":
			return nil, fmt.Errorf("item %q is new, so it needs content", t.ID)
		case utf8.RuneCountInString(t.Content) > maxContent:
			return nil, fmt.Errorf("item %q is over the limit of %d characters", t.ID, maxContent)
		case len(items) > maxItems:
			return nil, fmt.Errorf("the list is over the limit of %d items", maxItems)
		}
	}
	for _, t := range items {
		for parent, depth := t.Parent, 0; parent != ""; parent, depth = items[find(parent)].Parent, depth+1 {
			if find(parent) < 0 || depth == len(items) {
				return nil, fmt.Errorf("the parent of item %q must be another item of the list, with no cycle", t.ID)
			}
		}
	}
	return items, nil
}
