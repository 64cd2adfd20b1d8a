// Package memory keeps the notes that go into every conversation, in Python
// Hermes's files, and records each change to them so that it can be undone.
// Any number of processes may use the same files at once.
package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/text/unicode/norm"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/store"
)

// The targets.
const (
	// Notes are about the user's machines and work.
	Notes = "memory"
	// User is about the person.
	User = "user"
)

// Memory is a profile's, under one snapshot of the settings.
type Memory struct {
	Config *config.Config
	Store  *store.Store
	// Mask hides secrets.
	Mask func(string) string
	// Teacher is recorded with what Learn changes.
	Teacher string
}

// Page is what one file holds.
type Page struct {
	Target  string   `json:"target" ts_type:"'memory' | 'user'"`
	Path    string   `json:"path"`
	Enabled bool     `json:"enabled"`
	Entries []string `json:"entries"`
	// Used and Limit are in characters.
	Used  int `json:"used"`
	Limit int `json:"limit"`
	// Problem says why the file cannot be read.
	Problem string `json:"problem,omitempty"`
}

func (m Memory) blank(target string) Page {
	c, dir := m.Config.Memory, m.Config.Home.Path("memories")
	if target == User {
		return Page{Target: User, Path: filepath.Join(dir, "USER.md"), Enabled: c.UserEnabled, Limit: c.UserLimit}
	}
	return Page{Target: Notes, Path: filepath.Join(dir, "MEMORY.md"), Enabled: c.Enabled, Limit: c.Limit}
}

// Page reads a target's file.
func (m Memory) Page(target string) Page {
	p := m.blank(target)
	f, err := readFile(p.Path)
	if err != nil {
		p.Problem = err.Error()
	}
	p.Entries = f.entries()
	p.Used = Size(p.Entries)
	return p
}

// Pages reads both files.
func (m Memory) Pages() []Page { return []Page{m.Page(User), m.Page(Notes)} }

// An Operation is an edit as the agent words it.
type Operation struct {
	// Action is add, replace or remove.
	Action string
	// Part picks the one entry that has it.
	Part, Content string
}

// Learn carries out all of the agent's operations or none. Where writes need approval, it only proposes them.
// The lesson has no edits if they would change nothing.
func (m Memory) Learn(ctx context.Context, chatID, target string, operations []Operation) (chat.Lesson, error) {
	l := chat.Lesson{Target: target, Source: chat.Source{Chat: chatID, Teacher: m.Teacher}, State: chat.Learnt}
	if !m.blank(target).Enabled {
		return l, fmt.Errorf("the target %s is turned off in the settings", target)
	}
	if m.Config.Memory.WriteApproval {
		l.State = chat.Proposed
	}
	err := m.change(ctx, &l, func(f *file) error {
		for _, op := range operations {
			edit, err := m.resolve(op, f.entries())
			if err != nil {
				return err
			}
			if err := record(&l, f, edit); err != nil {
				return err
			}
		}
		return nil
	})
	return l, err
}

func (m Memory) resolve(op Operation, entries []string) (e chat.Edit, err error) {
	if op.Action != "remove" {
		if e.New, err = tidy(op.Content); err != nil {
			return e, err
		} else if e.New == "" {
			return e, fmt.Errorf("%s needs content", op.Action)
		}
		if err := Screen(e.New, m.Mask); err != nil || op.Action == "add" {
			return e, err
		}
	}
	part := strings.TrimSpace(op.Part)
	having := slices.DeleteFunc(entries, func(entry string) bool { return !strings.Contains(asSeen(entry), asSeen(part)) })
	whole := slices.IndexFunc(having, func(entry string) bool { return asSeen(entry) == asSeen(part) })
	switch {
	case part == "":
		err = fmt.Errorf("%s needs old_text", op.Action)
	case slices.Contains(having, part):
		e.Old = part
	case whole >= 0:
		e.Old = having[whole]
	case len(having) == 1:
		e.Old = having[0]
	default:
		err = fmt.Errorf("old_text must be in exactly one entry, and %.60q is in %d", part, len(having))
	}
	return e, err
}

// asSeen evens out what a model cannot see, and so does not repeat: kinds of space, and how accents are encoded.
func asSeen(text string) string { return norm.NFC.String(strings.Join(strings.Fields(text), " ")) }

// record applies an edit, and notes in the lesson what that really changed, so that undoing it changes no more.
func record(l *chat.Lesson, f *file, e chat.Edit) error {
	if e.Old == e.New {
		return nil
	}
	if slices.Contains(f.entries(), e.New) {
		e.New = ""
	}
	if e != (chat.Edit{}) {
		l.Edits = append(l.Edits, e)
	}
	return f.apply(e)
}

// Edit makes a change of the user's own, with all of its edits or none.
func (m Memory) Edit(ctx context.Context, target string, edits ...chat.Edit) error {
	l := chat.Lesson{Target: m.blank(target).Target, State: chat.Learnt}
	return m.change(ctx, &l, func(f *file) (err error) {
		for _, e := range edits {
			if e.New, err = tidy(e.New); err != nil {
				return err
			}
			if err := record(&l, f, e); err != nil {
				return err
			}
		}
		return nil
	})
}

// Settle moves a lesson to a state: it approves, rejects or undoes it, or brings it back.
func (m Memory) Settle(ctx context.Context, id int64, to chat.LessonState) error {
	l, err := m.Store.Lesson(id)
	if err != nil {
		return err
	}
	return m.change(ctx, &l, func(f *file) error {
		now, err := m.Store.Lesson(id) // under the lock
		if err := cmp.Or(err, now.CanBecome(to)); err != nil {
			return err
		}
		switch l.State = to; to {
		case chat.Learnt:
			l.Edits = nil
			for _, e := range now.Edits {
				err = errors.Join(err, record(&l, f, e))
			}
			if l.Edits == nil && err == nil {
				return errors.New("the memory has that already")
			}
		case chat.Undone:
			for _, e := range slices.Backward(now.Edits) {
				err = errors.Join(err, f.apply(chat.Edit{Old: e.New, New: e.Old}))
			}
		}
		return err
	})
}

// change edits a lesson's file under its lock, and then stores the lesson.
func (m Memory) change(ctx context.Context, l *chat.Lesson, edit func(*file) error) error {
	p := m.blank(l.Target)
	if err := os.MkdirAll(filepath.Dir(p.Path), 0o700); err != nil {
		return err
	}
	lock := flock.New(p.Path + ".lock") // Python Hermes takes the same
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	f, err := readFile(p.Path)
	if err != nil {
		return err
	}
	before := f.entries()
	if err := edit(&f); err != nil || len(l.Edits) == 0 {
		return err
	}
	// A file that is over the limit already may still shrink.
	if used := Size(f.entries()); used > p.Limit && used > Size(before) {
		return fmt.Errorf("that would take %d characters of the %d there is room for; shorten, merge or remove entries", used, p.Limit)
	}
	if l.State != chat.Proposed && !slices.Equal(before, f.entries()) {
		if err := f.write(p.Path); err != nil {
			return err
		}
	}
	if l.Time == 0 {
		l.Time = time.Now().UnixMilli()
	}
	return m.Store.SaveLesson(l)
}
