package filetree

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/sahilm/fuzzy"
	"golang.org/x/text/unicode/norm"

	"hermes/backend/fsutil"
	"hermes/backend/search"
)

const (
	maxMatches = 50
	maxQuery   = 300
	// indexTime bounds the wait on a slow disk.
	indexTime = 2 * time.Second
)

// Match is a file or a folder that was found.
type Match struct {
	Path string `json:"path"`
	// Label is its path from the first root, or from the parent of another, with forward slashes. A folder's ends in one.
	Label string `json:"label"`
}

// Found answers a query.
type Found struct {
	Query   string  `json:"query"`
	Matches []Match `json:"matches"`
	// Partial is set if the tree is too large to have been searched to its depths.
	Partial bool `json:"partial,omitempty"`
}

// Index is the names in a tree at one moment, without the ignored ones.
type Index struct {
	entries []Match
	// labels are those of the entries, unaccented.
	labels  []string
	partial bool
}

// Index reads the tree level by level, so that what a limit cuts off is the deepest.
func (t Tree) Index(ctx context.Context, withFolders bool) Index {
	ctx, cancel := context.WithTimeout(ctx, indexTime)
	defer cancel()
	type folder struct {
		Match
		rules search.Folder
	}
	var queue []folder
	for i, root := range t.Roots {
		top := folder{Match{Path: root}, t.top(root)}
		if i > 0 {
			top.Label = filepath.Base(root) + "/"
		}
		queue = append(queue, top)
	}
	var index Index
	room := maxEntries
	for ; len(queue) > 0 && room > 0 && ctx.Err() == nil; queue = queue[1:] {
		in := queue[0]
		entries, _ := readDir(in.Path, maxEntries) // an unreadable folder has nothing to find
		slices.SortFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(a.Name(), b.Name()) })
		for _, e := range entries {
			m := Match{filepath.Join(in.Path, e.Name()), in.Label + e.Name()}
			if e.Name() == ".git" || in.rules.Ignores(e.Name(), e.IsDir()) || slices.Contains(t.Roots, m.Path) {
				continue
			}
			isDir := leadsToDir(in.Path, e)
			if room--; isDir {
				m.Label += "/"
			}
			if e.IsDir() && ctx.Err() == nil { // a link is not followed, since it may lead in a circle
				queue = append(queue, folder{m, in.rules.Enter(e.Name())})
			}
			if withFolders || !isDir {
				index.entries, index.labels = append(index.entries, m), append(index.labels, unaccented(m.Label))
			}
		}
	}
	index.partial = room <= 0 || ctx.Err() != nil
	return index
}

func leadsToDir(parent string, e fs.DirEntry) bool {
	return e.IsDir() || e.Type()&fs.ModeSymlink != 0 && fsutil.IsDir(filepath.Join(parent, e.Name()))
}

// Find returns the best matches for letters that appear in a path in order. Case, accents and spaces do not count.
func (x Index) Find(query string) Found {
	found := Found{Query: query, Matches: []Match{}, Partial: x.partial}
	query = strings.TrimPrefix(strings.ToLower(filepath.ToSlash(unaccented(strings.TrimSpace(query)))), "./")
	if query == "" {
		found.Matches = append(found.Matches, x.entries[:min(len(x.entries), maxMatches)]...)
	}
	if query == "" || len(query) > maxQuery {
		return found
	}
	letters := strings.ReplaceAll(query, " ", "")
	var ranked []candidate
	for _, m := range fuzzy.FindNoSort(letters, x.labels) {
		ranked = append(ranked, rank(m, query, letters))
	}
	slices.SortFunc(ranked, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(b.score, a.score), cmp.Compare(a.index, b.index))
	})
	for _, c := range ranked[:min(len(ranked), maxMatches)] {
		found.Matches = append(found.Matches, x.entries[c.index])
	}
	return found
}

// unaccented also makes one spelling of a name that macOS stores decomposed and a keyboard types composed.
func unaccented(s string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(s))
}

type candidate struct{ index, tier, score int }

// rank puts a match in the name before one in the folders, and a whole query before scattered letters.
func rank(m fuzzy.Match, query, letters string) candidate {
	name := path.Base(m.Str)
	switch lower := strings.ToLower(name); {
	case strings.HasPrefix(lower, query):
		return candidate{m.Index, 0, -len(name)}
	case strings.Contains(lower, query):
		return candidate{m.Index, 1, -len(name)}
	case strings.Contains(strings.ToLower(m.Str), query):
		return candidate{m.Index, 2, -len(m.Str)}
	}
	if inName := fuzzy.FindNoSort(letters, []string{name}); len(inName) > 0 {
		return candidate{m.Index, 3, inName[0].Score}
	}
	return candidate{m.Index, 4, m.Score}
}
