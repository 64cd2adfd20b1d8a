package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"hermes/backend/store"
)

// An entry is a path as a scan saw it.
type entry struct {
	store.Version
	Stamp stamp
	// Settled is set if the same Stamp means the same content.
	Settled bool
	// Rules identifies the ignore rules that were in force here.
	Rules string
}

// A listing holds entries by absolute path. It is not changed once it is complete.
type listing map[string]entry

// TooLargeError says why a folder is not scanned. Its text follows "it" in a sentence.
type TooLargeError struct{ reason string }

func (e *TooLargeError) Error() string { return e.reason }

// A scan lists a folder, and keeps a copy of each file that known does not vouch for.
type scan struct {
	keeper *Keeper
	reader reader
	known  listing
	// sequel is set if the scan will be compared with known. What known has then
	// stays ignored or not, so that an edit of .gitignore does not pass for files coming and going.
	sequel bool
	// sparing is set if nothing new is to be copied or entered.
	sparing bool
	start   time.Time

	found listing
	size  int64
	// unread holds the paths whose entries still lack a hash.
	unread []string
}

func (k *Keeper) scan(ctx context.Context, root string, known listing, sequel bool) (listing, error) {
	s := &scan{keeper: k, reader: k.reader(), known: known, sequel: sequel, start: time.Now()}
	err := s.run(ctx, root)
	if _, huge := errors.AsType[*TooLargeError](err); huge && sequel {
		// The step brought in too much, but what it did to the rest can still be told.
		s.sparing = true
		err = s.run(ctx, root)
	}
	return s.found, err
}

// run copies nothing until the whole has been measured, so a huge folder is given up quickly.
func (s *scan) run(ctx context.Context, root string) error {
	s.found, s.size, s.unread = make(listing, len(s.known)), 0, nil
	if err := s.walk(ctx, root, rulesAbove(root)); err != nil {
		return err
	}
	return s.copy(ctx)
}

func (s *scan) walk(ctx context.Context, dir string, r *rules) error {
	names, err := s.names(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		e := s.found[dir]
		e.Unkept = unreadable
		s.found[dir] = e
		return nil //nolint:nilerr // its entry says so, and the rest can still be kept
	}
	r = r.enter(dir, func(name string) bool { return slices.Contains(names, name) })
	if err := s.withinLimits(ctx, len(names)); err != nil {
		return err
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		info, err := os.Lstat(path)
		if err != nil {
			continue // it has just gone
		}
		e := s.examine(path, info, r)
		s.found[path] = e
		if e.Mode.IsDir() && e.Unkept == "" {
			if err := s.walk(ctx, path, r); err != nil {
				return err
			}
		}
	}
	return s.withinLimits(ctx, 0)
}

// names stops reading a folder once it alone is too large.
func (s *scan) names(dir string) ([]string, error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var all []string
	for len(all) <= s.keeper.maxEntries {
		some, err := f.Readdirnames(512)
		if all = append(all, some...); err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (s *scan) withinLimits(ctx context.Context, more int) error {
	if limit := s.keeper.maxEntries; len(s.found)+more > limit {
		return &TooLargeError{fmt.Sprintf("has over %s files that are not ignored", humanize.Comma(int64(limit)))}
	}
	// The other half is for the changes.
	if s.size > megabytes(s.keeper.Limits().MaxTotalSizeMB)/2 {
		return &TooLargeError{"would take over half of checkpoints.max_total_size_mb"}
	}
	return ctx.Err()
}

func (s *scan) examine(path string, info fs.FileInfo, r *rules) entry {
	e := entry{Version: s.reader.classify(info.Mode(), info.Size()), Stamp: stampOf(info), Rules: r.id}
	old, seen := s.known[path]
	sameKind := seen && old.Mode.IsDir() == info.IsDir()
	switch name := info.Name(); {
	case name == ".git" || name == ".hg" || name == ".svn" || name == ".jj":
		e.Unkept = repository
	case info.IsDir() && slices.Contains(s.keeper.Avoid, path):
		e.Unkept = protected
	case sameKind && (s.sequel || old.Rules == r.id):
		if e.Rules = old.Rules; old.Unkept == ignored {
			e.Unkept = ignored
		}
	case r.ignore(path, info.IsDir()):
		e.Unkept = ignored
	case s.sparing:
		e.Unkept = crowded
	}
	if !needsContent(e.Version) {
		return e
	}
	s.size += info.Size()
	if e.Settled = e.Stamp.settled(s.start); old.Settled && old.Hash != "" && old.Stamp == e.Stamp {
		e.Hash = old.Hash
	} else {
		s.unread = append(s.unread, path)
	}
	return e
}

// copy reads the files that are new or changed, several at a time.
func (s *scan) copy(ctx context.Context) error {
	const workers = 4
	versions, errs := make([]store.Version, len(s.unread)), make([]error, workers)
	var wg sync.WaitGroup
	for w := range min(workers, len(s.unread)) {
		wg.Go(func() {
			for i := w; i < len(s.unread) && errs[w] == nil; i += workers {
				versions[i], errs[w] = s.keeper.keep(s.reader, s.unread[i], s.found[s.unread[i]].Version)
				errs[w] = errors.Join(errs[w], ctx.Err())
			}
		})
	}
	wg.Wait()
	for i, path := range s.unread {
		e := s.found[path]
		e.Version = versions[i]
		s.found[path] = e
	}
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// keep completes a version, and makes sure that its content has a copy.
func (k *Keeper) keep(r reader, path string, v store.Version) (store.Version, error) {
	v, data := r.read(path, v)
	if v.Hash == "" {
		return v, nil
	}
	return v, k.put(v.Hash, data)
}

// compare returns the changes between two listings, in order of path.
func compare(before, after listing) (changes []store.Change) {
	note := func(path string, old, now entry) {
		switch {
		case old.Version == now.Version && (old.Unkept == "" || old.Stamp == now.Stamp):
		case old == entry{} && (now.Unkept == ignored || now.Unkept == special): // build output is not worth a word
		case hidden(path, before) || hidden(path, after):
		default:
			changes = append(changes, store.Change{Path: path, Old: old.Version, New: now.Version})
		}
	}
	for path, old := range before {
		note(path, old, after[path])
	}
	for path, now := range after {
		if _, seen := before[path]; !seen {
			note(path, entry{}, now)
		}
	}
	slices.SortFunc(changes, byPath)
	return changes
}

// hidden reports whether path is in a folder that the scan did not enter, so that its absence means nothing.
func hidden(path string, l listing) bool {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if e, ok := l[dir]; ok {
			return e.Mode.IsDir() && e.Unkept != ""
		}
	}
	return false
}
