// Package projects has the tools that make projects and move a chat between them.
package projects

import (
	"context"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/project"
	"hermes/backend/tool"
)

// Toolset is the name that turns these tools on or off.
const Toolset = "project"

// Options is what the tools need of a conversation.
type Options struct {
	List func() (project.List, error)
	Save func(chat.Project) (chat.Project, error)
	Chat func() chat.Conversation
	// Enter moves the conversation into a project.
	Enter func(chat.Project) error
	// Dir returns the folder from which relative paths start.
	Dir func() string
}

type createArgs struct {
	Name string `json:"name"`
	Path string `json:"path,omitempty" jsonschema:"An existing folder to work in"`
}

type switchArgs struct {
	Project string `json:"project" jsonschema:"Its name, slug or id"`
}

// Tools returns project_create, project_list and project_switch.
func Tools(o Options) []tool.Tool {
	return []tool.Tool{
		tool.New(tool.Spec[createArgs]{
			Name: "project_create", Toolset: Toolset, Run: o.create,
			Description: "Make a named project in the user's sidebar and move this chat into it. If the folder has a project already, that one is used.",
		}),
		tool.New(tool.Spec[struct{}]{
			Name: "project_list", Toolset: Toolset, ReadOnly: true, Run: o.list,
			Description: "List the user's projects with their folders, and say which one this chat is in.",
		}),
		tool.New(tool.Spec[switchArgs]{
			Name: "project_switch", Toolset: Toolset, Run: o.switchTo,
			Description: "Move this chat to another project. Its first folder becomes your working folder.",
		}),
	}
}

func (o Options) create(_ context.Context, _ tool.Call, args createArgs) (tool.Result, error) {
	all, err := o.List()
	if err != nil {
		return tool.Result{}, err
	}
	dir := project.Folder(o.Dir(), args.Path)
	p, exists := all.Having(dir)
	if !exists {
		if p, err = o.Save(chat.Project{Name: args.Name, Folders: []string{dir}}); err != nil {
			return tool.Result{}, err
		}
	}
	return o.enter(p)
}

func (o Options) switchTo(_ context.Context, _ tool.Call, args switchArgs) (tool.Result, error) {
	all, err := o.List()
	if err != nil {
		return tool.Result{}, err
	}
	p, err := all.Find(args.Project)
	if err != nil {
		return tool.Result{}, err
	}
	return o.enter(p)
}

type described struct {
	ID      string   `json:"id"`
	Slug    string   `json:"slug"`
	Name    string   `json:"name"`
	Primary string   `json:"primary_path"`
	Others  []string `json:"other_paths,omitempty"`
}

func describe(p chat.Project) described {
	return described{p.ID, p.Slug, p.Name, p.Primary(), p.Folders[min(1, len(p.Folders)):]}
}

func (o Options) enter(p chat.Project) (tool.Result, error) {
	if err := o.Enter(p); err != nil {
		return tool.Result{}, err
	}
	return tool.Result{
		Value: struct {
			Success bool `json:"success"`
			described
		}{true, describe(p)},
		Details: chat.Details{Subject: p.Name, Output: strings.Join(p.Folders, "\n")},
	}, nil
}

func (o Options) list(context.Context, tool.Call, struct{}) (tool.Result, error) {
	all, err := o.List()
	if err != nil {
		return tool.Result{}, err
	}
	type listed struct {
		described
		Active bool `json:"active"`
	}
	var activeID any
	active, ok := all.Of(o.Chat())
	if ok {
		activeID = active.ID
	}
	rows, names := []listed{}, []string{}
	for _, p := range all {
		rows, names = append(rows, listed{describe(p), p.ID == active.ID}), append(names, p.Name)
	}
	return tool.Result{
		Value:   map[string]any{"active_id": activeID, "projects": rows},
		Details: chat.Details{Output: strings.Join(names, "\n")},
	}, nil
}
