package file

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"strings"
	"time"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/search"
	"hermes/backend/tool"
)

const (
	defaultResults = 50
	maxResults     = 1000
	maxContext     = 20
	// groupFrom is the number of matches from which text is cheaper than a list.
	groupFrom  = 5
	searchTime = time.Minute
)

type searchArgs struct {
	Pattern string `json:"pattern" jsonschema:"A regular expression (RE2; start with (?i) to ignore case), or a glob such as *.go for target files"`
	Target  string `json:"target,omitempty" enum:"content,files" jsonschema:"Search inside files (default) or by their names"`
	Path    string `json:"path,omitempty" jsonschema:"Folder or file to search; default the working directory"`
	Glob    string `json:"file_glob,omitempty" jsonschema:"Search only inside files like this: *.py, src/**/*.{ts,tsx}, !*_test.go"`
	Limit   int    `json:"limit,omitempty" jsonschema:"Results to return; default 50"`
	Offset  int    `json:"offset,omitempty" jsonschema:"Results to skip"`
	Output  string `json:"output_mode,omitempty" enum:"content,files_only,count" jsonschema:"Matching lines (default), only paths, or matches per file"`
	Context int    `json:"context,omitempty" jsonschema:"Lines to show on each side of a match"`
}

// onPage reports whether the nth result, counted from 0, is asked for.
func (a searchArgs) onPage(n int) bool { return n >= a.Offset && n-a.Offset < a.Limit }

type searchResult struct {
	Total     int            `json:"total_count"`
	Truncated bool           `json:"truncated,omitempty"`
	Matches   []match        `json:"matches,omitzero"`
	Text      string         `json:"matches_text,omitempty"`
	Files     []string       `json:"files,omitzero"`
	Counts    map[string]int `json:"counts,omitzero"`
	Hint      string         `json:"hint,omitempty"`

	details chat.Details
}

type match struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Content string `json:"content"`
	Context bool   `json:"context,omitempty"`
}

func (w workspace) searchTool() tool.Tool {
	return tool.New(tool.Spec[searchArgs]{
		Name: "search_files", Toolset: toolset, ReadOnly: true,
		Description: "Find lines by regular expression, or files by name, in order of path. Prefer this to grep, find and ls. " +
			"Hidden and git-ignored files are left out, unless path names them; a glob such as .github/** also reaches hidden ones.",
		Action: func(a searchArgs) approval.Action { return approval.Action{Reads: w.reached(a.Path)} },
		Run:    w.search,
	})
}

func (w workspace) search(ctx context.Context, _ tool.Call, a searchArgs) (tool.Result, error) {
	a.Offset, a.Context = max(a.Offset, 0), min(max(a.Context, 0), maxContext)
	a.Limit = min(cmp.Or(max(a.Limit, 0), defaultResults), maxResults)
	limited, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	w = w.reading(limited, a.Path)
	tree := search.Tree{Root: w.abs(a.Path), Glob: a.Glob, Skip: w.Skip(), Command: w.command}
	tree.Remote, _ = w.disk.(search.Remote)

	run := w.findLines
	if a.Target == "files" {
		run = w.findFiles
	}
	r, err := run(limited, tree, a)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return w.notFound(tree.Root), nil
	case err != nil || ctx.Err() != nil:
		return tool.Result{}, cmp.Or(err, ctx.Err())
	case limited.Err() != nil:
		r.Truncated, r.Hint = true, "The search ran out of time, so these results are incomplete. Narrow the path."
	case r.Total == 0:
		r.Hint = "Nothing found. Hidden and git-ignored files are only searched if path names them."
	}
	return tool.Result{Value: r, Details: r.details}, nil
}

func (w workspace) findFiles(ctx context.Context, tree search.Tree, a searchArgs) (searchResult, error) {
	if tree.Glob = a.Pattern; a.Pattern != "" && !strings.ContainsAny(a.Pattern, "*?[{/!") {
		if tree.Glob += "*"; a.Pattern[0] != '.' { // a plain word is part of a name
			tree.Glob = "*" + tree.Glob
		}
	}
	paths, err := tree.Files(ctx)
	if err != nil {
		return searchResult{}, err
	}
	r := searchResult{Files: []string{}}
	for path := range paths {
		if a.onPage(r.Total) {
			r.Files = append(r.Files, w.show(path))
		}
		r.Total++
	}
	r.endPage(a.Offset+len(r.Files), r.Total)
	r.details = chat.Details{Summary: count(r.Total, "file", "files"), Output: strings.Join(r.Files, "\n")}
	return r, nil
}

func (w workspace) findLines(ctx context.Context, tree search.Tree, a searchArgs) (searchResult, error) {
	q, collect := search.Query{Pattern: a.Pattern}, w.perFile
	if a.Output == "" || a.Output == "content" {
		q.Offset, q.Limit, q.Context, collect = a.Offset, a.Limit, a.Context, w.perLine
	}
	files, err := tree.Grep(ctx, q)
	if err != nil {
		return searchResult{}, err
	}
	return collect(files, a), nil
}

// perFile collects the output modes that page by file.
func (w workspace) perFile(files iter.Seq[search.File], a searchArgs) searchResult {
	names, counts := []string{}, map[string]int{}
	var rows []string
	var matches, total int
	for f := range files {
		if a.onPage(total) {
			name := w.show(f.Path)
			names, counts[name] = append(names, name), f.Matches
			rows = append(rows, fmt.Sprintf("%s: %d", name, f.Matches))
		}
		matches, total = matches+f.Matches, total+1
	}
	r := searchResult{Total: total, Files: names}
	if a.Output == "count" {
		r = searchResult{Total: matches, Counts: counts}
	}
	r.endPage(a.Offset+len(names), total)
	r.details = chat.Details{Summary: tally(matches, total), Output: strings.Join(rows, "\n")}
	return r
}

func (w workspace) perLine(files iter.Seq[search.File], a searchArgs) searchResult {
	r := searchResult{Matches: []match{}}
	var total, shown, size int
	for f := range files {
		r.Total, total = r.Total+f.Matches, total+1
		for _, line := range f.Lines {
			if size > maxPageChars && shown > 0 {
				break
			}
			r.Matches = append(r.Matches, match{w.show(f.Path), line.Number, line.Text, !line.Match})
			if size += len(line.Text) + len(f.Path); line.Match {
				shown++
			}
		}
	}
	r.endPage(a.Offset+shown, r.Total)
	r.details = chat.Details{Summary: tally(r.Total, total), Output: group(r.Matches)}
	if shown >= groupFrom {
		r.Matches, r.Text = nil, r.details.Output
	}
	return r
}

func (r *searchResult) endPage(next, total int) {
	if next < total {
		r.Truncated, r.Hint = true, fmt.Sprintf("There are more results. Go on with offset=%d, or narrow the search.", next)
	}
}

// group writes each path once, above its lines: "12: match", "13- context".
func group(matches []match) string {
	var out strings.Builder
	for i, m := range matches {
		if i == 0 || m.Path != matches[i-1].Path {
			fmt.Fprintln(&out, m.Path)
		}
		mark := ':'
		if m.Context {
			mark = '-'
		}
		fmt.Fprintf(&out, "  %d%c %s\n", m.Line, mark, m.Content)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func tally(matches, files int) string {
	if matches == 0 {
		return "no matches"
	}
	return count(matches, "match", "matches") + " in " + count(files, "file", "files")
}
