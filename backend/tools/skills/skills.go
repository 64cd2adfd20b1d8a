// Package skills has the tools with which the agent finds, reads and writes skills.
package skills

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/skill"
	"hermes/backend/tool"
)

const toolset = "skills"

// Options is what the tools need.
type Options struct {
	Library func() skill.Library
	// Changed is told of each change.
	Changed func()
}

// Tools returns skills_list, skill_view and skill_manage.
func Tools(o Options) []tool.Tool {
	return []tool.Tool{
		tool.New(tool.Spec[listArgs]{
			Name: "skills_list", Toolset: toolset, ReadOnly: true, Run: o.list,
			Description: "List or search the skills as they are now, including any that your prompt leaves out.",
		}),
		tool.New(tool.Spec[viewArgs]{
			Name: "skill_view", Toolset: toolset, ReadOnly: true, Run: o.view,
			Description: "Read a skill's instructions, or one of its other files.",
		}),
		tool.New(tool.Spec[manageArgs]{
			Name: "skill_manage", Toolset: toolset, Run: o.manage,
			Description: "Write skills, so that the user can see and undo each change. Create one when asked, or after working out a " +
				"procedure that will be needed again; patch one at once when it proves wrong. Delete only when asked.",
		}),
	}
}

type listArgs struct {
	Query    string `json:"query,omitempty" jsonschema:"Words to look for"`
	Category string `json:"category,omitempty"`
}

func (o Options) list(_ context.Context, _ tool.Call, a listArgs) (tool.Result, error) {
	const most = 60
	all := o.Library().Offered()
	found := slices.DeleteFunc(skill.Match(all, a.Query), func(s skill.Skill) bool {
		return a.Category != "" && !strings.HasPrefix(strings.ToLower(cmp.Or(s.Category, "general"))+"/", strings.ToLower(a.Category)+"/")
	})
	var names []string
	entries := []map[string]string{}
	for _, s := range found[:min(len(found), most)] {
		names = append(names, s.Name)
		entries = append(entries, map[string]string{"name": s.Name, "description": fmt.Sprintf("%.300s", s.Description), "category": cmp.Or(s.Category, "general")})
	}
	value := map[string]any{"success": true, "skills": entries, "count": len(found), "categories": skill.Categories(all)}
	if len(found) > most {
		value["note"] = fmt.Sprintf("Only %d are shown. Narrow it with query or category.", most)
	}
	return tool.Result{Value: value, Details: chat.Details{Summary: fmt.Sprint(len(found), " found"), Output: strings.Join(names, "\n")}}, nil
}

type viewArgs struct {
	Name string `json:"name"`
	File string `json:"file_path,omitempty" jsonschema:"One of its linked_files"`
}

type viewed struct {
	Success     bool           `json:"success"`
	Name        string         `json:"name"`
	Description string         `json:"description,omitempty"`
	Tags        []string       `json:"tags,omitempty"`
	Related     []string       `json:"related_skills,omitempty"`
	Path        string         `json:"path,omitempty"`
	Dir         string         `json:"skill_dir,omitempty"`
	Files       []string       `json:"linked_files,omitempty"`
	Settings    map[string]any `json:"config,omitempty"`
	Setup       string         `json:"setup_needed,omitempty"`
	Content     string         `json:"content"`
}

func (o Options) view(ctx context.Context, _ tool.Call, a viewArgs) (tool.Result, error) {
	library := o.Library()
	s, err := library.Usable(a.Name)
	if err != nil {
		return tool.Result{}, fmt.Errorf("%w; skills_list shows those that you can use", err)
	}
	v := viewed{Success: true, Name: s.Name, Dir: s.Dir}
	if a.File != "" { // SKILL.md by name comes as it is written, for patching
		if v.Content, err = s.Read(a.File); errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%s has no file %q; it has %q", s.Name, a.File, s.Files())
		}
	} else {
		var loaded skill.Loaded
		loaded, err = library.Load(ctx, s)
		v.Description, v.Tags, v.Related, v.Files = s.Description, s.Tags, loaded.Related, s.Files()
		v.Content, v.Settings, v.Setup = loaded.Text, loaded.Settings, loaded.Setup()
	}
	if s.Dir != "" {
		v.Path = filepath.Join(s.Dir, cmp.Or(a.File, skill.Main))
	}
	return tool.Result{Value: v, Details: chat.Details{Output: v.Content}}, err
}

type operation struct {
	Action       string `json:"action,omitempty" enum:"create,patch,edit,delete,write_file,remove_file"`
	Name         string `json:"name,omitempty" jsonschema:"Lower case, with hyphens"`
	Content      string `json:"content,omitempty" jsonschema:"For create and edit: all of SKILL.md, starting with YAML front matter that has name and a description of when to use it"`
	Category     string `json:"category,omitempty"`
	OldString    string `json:"old_string,omitempty"`
	NewString    string `json:"new_string,omitempty"`
	ReplaceAll   bool   `json:"replace_all,omitempty"`
	FilePath     string `json:"file_path,omitempty" jsonschema:"A file in references/, templates/, scripts/ or assets/. Without it, patch changes SKILL.md"`
	FileContent  string `json:"file_content,omitempty"`
	AbsorbedInto string `json:"absorbed_into,omitempty" jsonschema:"For delete: the skill that replaces it"`
}

type manageArgs struct {
	operation
	// The schema would say everything twice. The message about approval tells of it.
	Operations []operation `json:"operations,omitempty" schema:"hidden"`
}

func (a manageArgs) operations() (all []skill.Operation, err error) {
	given := a.Operations
	if a.Action != "" || given == nil {
		given = slices.Insert(given, 0, a.operation)
	}
	for _, op := range given {
		next := skill.Operation{
			Action: op.Action, Name: cmp.Or(op.Name, a.Name), Category: op.Category, File: op.FilePath, Into: op.AbsorbedInto,
			Text: cmp.Or(op.FileContent, op.Content),
		}
		switch {
		case next.Action == "" || next.Name == "":
			return nil, errors.New("give action and name")
		case op.Action == "create" || op.Action == "edit" && op.FilePath == "":
			next.File, next.Text = "", cmp.Or(op.Content, op.FileContent)
		case op.Action == "patch" && op.OldString == "":
			return nil, errors.New("patch needs old_string and new_string; edit replaces the whole file")
		case op.Action == "patch":
			next.Old, next.Text, next.All = op.OldString, op.NewString, op.ReplaceAll
		case op.Action != "delete" && op.FilePath == "":
			return nil, fmt.Errorf("%s needs file_path", op.Action)
		}
		all = append(all, next)
	}
	return all, nil
}

func (o Options) manage(ctx context.Context, _ tool.Call, a manageArgs) (tool.Result, error) {
	operations, err := a.operations()
	if err != nil {
		return tool.Result{}, err
	}
	library := o.Library()
	lessons, err := library.Change(ctx, operations...)
	if len(lessons) > 0 {
		o.Changed()
	}
	var done []string
	details := chat.Details{Subject: operations[0].Name}
	for _, lesson := range lessons {
		done, details.Diffs = append(done, lesson.Skill+" was "+lesson.Act+"."), append(details.Diffs, skill.WithDiffs(lesson).Diffs...)
	}
	value := map[string]any{"success": true, "message": strings.Join(done, " ")}
	switch {
	case err != nil:
		return tool.Result{}, err
	case len(lessons) == 0:
		value["message"], details.Summary = "The skill says that already.", "no change"
	case lessons[0].State == chat.Proposed:
		details.Summary = "waits for your approval"
		value["message"] = "Not saved yet: the user must approve it, on the Skills & memory page or with /skills pending. Do not send it again. " +
			`Later calls cannot build on it; changes that belong together go in one call, as {"operations": [{"action": …}, …]}.`
	default:
		if s, err := library.Find(lessons[0].Skill); err == nil {
			value["path"] = s.Dir
		}
	}
	return tool.Result{Value: value, Details: details}, nil
}
