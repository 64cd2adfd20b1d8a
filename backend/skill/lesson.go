package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"hermes/backend/chat"
	"hermes/backend/diff"
	"hermes/backend/fsutil"
)

// Target is that of every lesson about a skill.
const Target = "skill"

// What a lesson did. All but the first two move a whole folder.
const (
	created   = "created"
	edited    = "edited"
	installed = "installed"
	restored  = "restored"
	removed   = "removed"
	archived  = "archived"
)

func (l Library) newLesson(name, act, folder string) chat.Lesson {
	return chat.Lesson{Target: Target, State: chat.Learnt, Source: l.Source, Skill: name, Act: act, Folder: l.relative(folder)}
}

// relative lets a lesson survive the home folder being moved.
func (l Library) relative(dir string) string {
	if rel, err := filepath.Rel(l.Config.Home.Dir, dir); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return dir
}

// commit stores a new lesson, and carries it out unless it is only proposed. The caller holds the lock.
func (l Library) commit(lesson *chat.Lesson) error {
	lesson.Time = time.Now().UnixMilli()
	if lesson.State == chat.Learnt {
		if err := l.carryOut(*lesson, false); err != nil {
			return err
		}
	}
	return l.Store.SaveLesson(lesson)
}

// Settle moves a lesson to a state: it approves, rejects or undoes it, or brings it back.
func (l Library) Settle(ctx context.Context, id int64, to chat.LessonState) error {
	return l.locked(ctx, func() error {
		lesson, err := l.Store.Lesson(id)
		if err := cmp.Or(err, lesson.CanBecome(to)); err != nil {
			return err
		}
		if lesson.State = to; to != chat.Rejected {
			if err := l.carryOut(lesson, to == chat.Undone); err != nil {
				return err
			}
		}
		return l.Store.SaveLesson(&lesson)
	})
}

func (l Library) carryOut(lesson chat.Lesson, undo bool) (err error) {
	defer l.Cache.Clear() // two writes may share a time and a size
	folder, shelf := fsutil.Abs(l.Config.Home.Dir, lesson.Folder), fsutil.Abs(l.Config.Home.Dir, lesson.Shelf)
	shelving := lesson.Shelf != "" && (lesson.Act == installed || lesson.Act == restored) == undo
	switch {
	case lesson.Shelf == "":
		err = rewrite(folder, lesson.Edits, undo)
	case shelving:
		err = move(folder, shelf)
	default:
		err = move(shelf, folder)
	}
	if err != nil {
		return err
	}
	_ = l.note(lesson.Skill, func(r record) { // the change is made, and the curator reports a broken ledger
		switch {
		case shelving:
			r["state"] = "archived"
		case lesson.Act == created && lesson.Chat != "":
			r.touch("created_at")
			r["created_by"] = "agent"
		case lesson.Act == created, lesson.Act == installed:
			r.touch("created_at")
			r["created_by"] = nil
		case lesson.Act == edited:
			r.touch("last_patched_at", "patch_count")
		default: // or the curator would put it straight back
			r.touch("last_viewed_at")
		}
	})
	return nil
}

func move(from, to string) error {
	if _, err := os.Lstat(to); err == nil {
		return fmt.Errorf("%s is in the way", to)
	}
	if _, err := os.Lstat(from); err != nil {
		return fmt.Errorf("the skill is no longer in %s", from)
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	_ = os.Chtimes(from, time.Time{}, time.Now()) // it orders the archive, which can do without
	return os.Rename(from, to)
}

// rewrite makes edits in a folder, or takes them back, and keeps what has changed there since.
// It writes nothing if any of them conflicts.
func rewrite(dir string, edits []chat.Edit, undo bool) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	defer removeIfEmpty(dir)
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	texts := make([]string, len(edits))
	for i, e := range edits {
		if undo {
			e.Old, e.New = e.New, e.Old
		}
		if texts[i], err = merge(root.FS(), e); err != nil {
			return err
		}
	}
	for i, e := range edits {
		file := filepath.Join(dir, e.File)
		if texts[i] != "" {
			if err = root.MkdirAll(filepath.Dir(e.File), 0o700); err == nil {
				err = fsutil.WriteAtomic(file, []byte(texts[i]), modeOf(texts[i]))
			}
		} else if err = root.RemoveAll(e.File); filepath.Dir(file) != dir {
			removeIfEmpty(filepath.Dir(file))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// merge returns what a file is to hold after an edit.
func merge(fsys fs.FS, e chat.Edit) (string, error) {
	now, err := readLimited(fsys, e.File, maxFile)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", err
	case string(now) == e.Old || string(now) == e.New:
		return e.New, nil
	}
	if merged, ok := diff.Merge([]byte(e.Old), now, []byte(e.New)); ok && len(now) > 0 && e.Old != "" && e.New != "" {
		return string(merged), nil
	}
	return "", fmt.Errorf("the skill's %s has changed since, in the same place; undo the later change first, or edit the file", e.File)
}

func modeOf(text string) fs.FileMode {
	if strings.HasPrefix(text, "#!") {
		return 0o755
	}
	return 0o644
}

func removeIfEmpty(dir string) {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() { // a link would go even if its folder is full
		_ = os.Remove(dir)
	}
}

// WithDiffs returns a lesson for a person to read.
func WithDiffs(lesson chat.Lesson) chat.Lesson {
	if lesson.Target != Target {
		return lesson
	}
	for _, e := range lesson.Edits {
		patch := diff.Compare([]byte(e.Old), []byte(e.New))
		d := chat.FileDiff{Path: lesson.Skill + "/" + e.File, Added: patch.Added, Removed: patch.Removed}
		d.Unified = "--- a/" + d.Path + "\n+++ b/" + d.Path + "\n"
		for _, hunk := range patch.Hunks {
			d.Unified += hunk.Text
		}
		lesson.Diffs = append(lesson.Diffs, d)
	}
	lesson.Edits = []chat.Edit{}
	return lesson
}
