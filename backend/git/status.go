package git

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/diff"
)

// Area is a pair of things to compare.
type Area string

// The areas. Untracked files are in Unstaged and All.
const (
	// Staged is the index against HEAD.
	Staged Area = "staged"
	// Unstaged is the working tree against the index.
	Unstaged Area = "unstaged"
	// All is the working tree against HEAD.
	All Area = "all"
)

// maxFiles is how many files a Status lists.
const maxFiles = 3000

// Status is the state of a working tree. Paths start from Root.
type Status struct {
	Root string `json:"root"`
	// Branch is empty if HEAD is detached.
	Branch   string `json:"branch"`
	Upstream string `json:"upstream"`
	Ahead    int    `json:"ahead"`
	Behind   int    `json:"behind"`
	// Unborn is set until the first commit.
	Unborn bool `json:"unborn"`
	// Operation is a merge, rebase or the like that is under way.
	Operation string `json:"operation"`
	// Trunk is set on the branch that pull requests are merged into.
	Trunk     bool `json:"trunk"`
	HasRemote bool `json:"hasRemote"`
	HasGH     bool `json:"hasGH"`

	Conflicts []diff.File `json:"conflicts"`
	Staged    []diff.File `json:"staged"`
	Unstaged  []diff.File `json:"unstaged"`
	// Count is how many files have changed, and Omitted how many of them are not listed.
	Count   int `json:"count"`
	Omitted int `json:"omitted"`
}

// Status does not look inside submodules, which have configurations of their own.
func (r *Repository) Status(ctx context.Context) (Status, error) {
	out, err := r.look(ctx, "status", "--porcelain=v2", "-z", "--branch", "--untracked-files=all", "--renames", "--ignore-submodules=dirty")
	s := Status{Root: r.Root, Operation: r.operation(), Conflicts: []diff.File{}, Staged: []diff.File{}, Unstaged: []diff.File{}}
	for records := fields(out); len(records) > 0; records = records[1:] {
		var from string
		record := records[0]
		if strings.HasPrefix(record, "2 ") && len(records) > 1 {
			from, records = records[1], records[1:]
		}
		if header, ok := strings.CutPrefix(record, "# branch."); ok {
			s.addHeader(header)
		} else if record != "" {
			s.addFile(record, diff.Path(from))
		}
	}
	_, noGH := r.find("gh")
	s.Trunk, s.HasRemote, s.HasGH = r.isTrunk(s.Branch), r.hasRemote, noGH == nil
	return s, err
}

func (s *Status) addHeader(header string) {
	switch name, value, _ := strings.Cut(header, " "); name {
	case "oid":
		s.Unborn = value == "(initial)"
	case "head":
		if value != "(detached)" {
			s.Branch = value
		}
	case "upstream":
		s.Upstream = value
	case "ab":
		_, _ = fmt.Sscanf(value, "+%d -%d", &s.Ahead, &s.Behind)
	}
}

func (s *Status) addFile(record string, from diff.Path) {
	n := map[byte]int{'?': 2, '1': 9, '2': 10, 'u': 11}[record[0]] // the last field is the path
	parts := strings.SplitN(record, " ", n)
	if n == 0 || len(parts) < n {
		return
	}
	path := diff.Path(parts[n-1])
	if s.Count++; s.Count > maxFiles && record[0] != 'u' {
		s.Omitted++
		return
	}
	add := func(list *[]diff.File, code byte) {
		switch code {
		case '.':
		case 'A', 'C':
			*list = append(*list, diff.File{Path: path, Status: diff.Added})
		case 'D':
			*list = append(*list, diff.File{Path: path, Status: diff.Deleted})
		case 'R':
			*list = append(*list, diff.File{Path: path, From: from, Status: diff.Renamed})
		default:
			*list = append(*list, diff.File{Path: path, Status: diff.Modified})
		}
	}
	switch record[0] {
	case '?':
		s.Unstaged = append(s.Unstaged, diff.File{Path: path, Status: diff.Untracked})
	case 'u':
		s.Conflicts = append(s.Conflicts, diff.File{Path: path, Status: diff.Conflicted})
	default:
		add(&s.Staged, parts[1][0])
		add(&s.Unstaged, parts[1][1])
	}
}

// Files lists those that changed in an area.
func (r *Repository) Files(ctx context.Context, area Area) ([]diff.File, error) {
	s, err := r.Status(ctx)
	switch area {
	case Staged:
		return s.Staged, err
	case Unstaged:
		return slices.Concat(s.Conflicts, s.Unstaged), err
	}
	files := slices.Concat(s.Conflicts, s.Staged, s.Unstaged)
	slices.SortStableFunc(files, func(a, b diff.File) int { return strings.Compare(string(a.Path), string(b.Path)) })
	return slices.CompactFunc(files, func(a, b diff.File) bool { return a.Path == b.Path }), err
}

// Subjects returns those of the latest commits, of which there may be none.
func (r *Repository) Subjects(ctx context.Context, n int) []string {
	out, _ := r.look(ctx, "log", "--no-show-signature", "--format=%s", "-z", fmt.Sprint("--max-count=", n), "--")
	return fields(out)
}
