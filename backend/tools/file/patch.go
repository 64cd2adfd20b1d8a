package file

import (
	"context"
	"errors"
	"strings"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/edit"
	"hermes/backend/syntax"
	"hermes/backend/tool"
)

// maxDiff limits the diff that goes to the model, which wrote it after all.
const maxDiff = 20_000

type patchArgs struct {
	Mode string `json:"mode,omitempty" enum:"replace,patch" jsonschema:"Default replace"`
	Path string `json:"path,omitempty" jsonschema:"replace: the file"`
	Old  string `json:"old_string,omitempty" jsonschema:"replace: text copied from the file, with enough around it to be unique"`
	// New is a pointer so that forgetting it is not taken for a deletion.
	New   *string `json:"new_string,omitempty" jsonschema:"replace: what takes its place; empty to delete"`
	All   bool    `json:"replace_all,omitempty" jsonschema:"replace: change every occurrence"`
	Patch string  `json:"patch,omitempty" jsonschema:"patch: the V4A text"`
}

func (a patchArgs) isV4A() bool { return a.Mode == "patch" || a.Patch != "" && a.Old == "" }

type patchResult struct {
	Success  bool           `json:"success"`
	Diff     string         `json:"diff"`
	Modified []string       `json:"files_modified,omitempty"`
	Created  []string       `json:"files_created,omitempty"`
	Deleted  []string       `json:"files_deleted,omitempty"`
	Lint     *syntax.Report `json:"lint,omitempty"`
	NoChange bool           `json:"no_change,omitempty"`
	// Strategy names how text was matched.
	Strategy string `json:"strategy,omitempty"`
	Warning  string `json:"warning,omitempty"`
}

func (w workspace) patchTool() tool.Tool {
	return tool.New(tool.Spec[patchArgs]{
		Name: "patch", Toolset: toolset,
		Description: `Edit files and get the diff, with any new syntax errors in lint. Prefer this to sed.
Mode replace swaps old_string for new_string in one file. Small slips in quoting are forgiven; if the result's strategy is not exact, check the diff.
Mode patch changes several places or files, all or none:
*** Begin Patch
*** Update File: path
*** Move to: new path (optional)
@@ a line above the change, such as its function's first (optional)
 unchanged line
-old line
+new line
*** Add File: path
+line
*** Delete File: path
*** End Patch`,
		Action: func(a patchArgs) approval.Action { return approval.Action{Writes: w.targets(a)} },
		Run:    w.patch,
	})
}

// target lists the file that a call writes. A call with no path fails, and so
// is not worth a question about the working directory.
func (w workspace) target(path string) []string {
	if path == "" {
		return nil
	}
	return w.reached(path)
}

func (w workspace) targets(a patchArgs) []string {
	if !a.isV4A() {
		return w.target(a.Path)
	}
	var paths []string
	ops, _ := edit.Parse(a.Patch) // a patch that does not parse touches nothing
	for _, op := range ops {
		paths = append(paths, w.reached(op.Path)...)
		if op.MoveTo != "" {
			paths = append(paths, w.reached(op.MoveTo)...)
		}
	}
	return paths
}

func (w workspace) patch(ctx context.Context, _ tool.Call, a patchArgs) (tool.Result, error) {
	w = w.during(ctx)
	p := &plan{workspace: w, files: map[string]*change{}}
	var err error
	switch {
	case a.isV4A():
		err = p.patch(ctx, a.Patch)
	case a.Path == "" || a.New == nil:
		err = errors.New(`mode "replace" needs path, old_string and new_string; mode "patch" needs patch`)
	default:
		err = p.edit(a.Path, func(text string) (edit.Result, error) { return edit.Replace(ctx, text, a.Old, *a.New, a.All) })
	}
	if err != nil {
		return tool.Result{}, err
	}
	if err := ctx.Err(); err != nil {
		return tool.Result{}, err
	}
	changes := p.changes()
	if err := (&commit{disk: w.disk}).run(changes...); err != nil {
		return tool.Result{}, err
	}

	r := patchResult{
		Success: true, NoChange: len(changes) == 0, Lint: w.lint(ctx, changes...),
		Strategy: strings.Join(p.strategies, ", "), Warning: strings.Join(p.warnings, " "),
	}
	var diffs []chat.FileDiff
	var unified strings.Builder
	for _, c := range changes {
		d := c.diff()
		diffs = append(diffs, d)
		unified.WriteString(d.Unified)
		switch {
		case !c.before.exists:
			r.Created = append(r.Created, c.name)
		case !c.after.exists:
			r.Deleted = append(r.Deleted, c.name)
		default:
			r.Modified = append(r.Modified, c.name)
		}
	}
	r.Diff = tool.Clip(unified.String(), maxDiff)
	return tool.Result{Value: r, Details: summarize(diffs, r.Lint)}, nil
}
