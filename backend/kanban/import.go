package kanban

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"hermes/backend/fsutil"
	"hermes/backend/legacy"
)

// Imported says what came of copying Python Hermes's boards.
type Imported struct {
	Tasks int `json:"tasks"`
	// Left names what was not copied, and why.
	Left []string `json:"left,omitempty"`
}

// Importable returns Python Hermes's databases, by the slugs of their boards.
func (b *Boards) Importable() map[string]string {
	files := map[string]string{DefaultBoard: b.path("kanban.db")}
	dirs, _ := os.ReadDir(b.path("kanban", "boards"))
	for _, dir := range dirs {
		if slug := dir.Name(); isName(slug) && slug != DefaultBoard {
			files[slug] = b.path("kanban", "boards", slug, "kanban.db")
		}
	}
	for slug, file := range files {
		if _, err := os.Stat(file); err != nil {
			delete(files, slug)
		}
	}
	return files
}

// Unimported reports whether Python Hermes has boards, and no task is here yet.
func (b *Boards) Unimported() bool {
	var tasks int64
	return len(b.Importable()) > 0 && b.read(func(db *gorm.DB) error { return db.Model(&Task{}).Count(&tasks).Error }) == nil && tasks == 0
}

// foreign is the content of one kanban.db.
type foreign struct {
	tasks    []foreignTask
	links    []link
	comments []Comment
	runs     []struct {
		TaskID, Profile, Outcome, Summary, Error, Metadata string
		StartedAt, EndedAt                                 int64
	}
	events []struct {
		TaskID, Kind, Payload string
		CreatedAt             int64
	}
	attachments []struct {
		Attachment
		StoredPath string
	}
}

type foreignTask struct {
	ID, Title, Body, Assignee, Status, CreatedBy, Tenant, Result, Skills, BlockKind, LastFailureError string
	WorkspaceKind, WorkspacePath, IdempotencyKey, ModelOverride, ProviderOverride                     string
	Priority, MaxRuntimeSeconds, MaxRetries, GoalMaxTurns                                             int
	CreatedAt, CompletedAt, ScheduledAt                                                               int64
	GoalMode                                                                                          bool
}

// Import copies the tasks of Python Hermes that are not here yet, and changes none of its files.
// secret is as for ReadUpload.
func (b *Boards) Import(secret func(string) bool) (result Imported, err error) {
	for slug, file := range b.Importable() {
		var f foreign
		unread := legacy.Tables(file, map[string]any{
			"tasks": &f.tasks, "task_links": &f.links, "task_comments": &f.comments,
			"task_runs": &f.runs, "task_events": &f.events, "task_attachments": &f.attachments,
		})
		if unread != nil {
			err = errors.Join(err, unread)
			continue
		}
		board := Board{Slug: slug, Name: slug}
		if about, err := fsutil.ReadFile(filepath.Join(filepath.Dir(file), "board.json"), fsutil.MaxFile); err == nil {
			_ = json.Unmarshal(about, &struct{ Name, Description *string }{&board.Name, &board.Description}) // the slug will do
		}
		in := importing{foreign: f, board: board, secret: secret, fresh: map[string]Task{}}
		if failed := b.write(Actor{Name: "import"}, in.copy); failed != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", file, failed))
			continue
		}
		result.Tasks, result.Left = result.Tasks+len(in.fresh), append(result.Left, in.left...)
	}
	slices.Sort(result.Left)
	return result, err
}

type importing struct {
	foreign
	board  Board
	secret func(string) bool
	fresh  map[string]Task
	left   []string
}

func (in *importing) leave(what string, why error) {
	in.left = append(in.left, fmt.Sprintf("%s: %v", what, why))
}

func (in *importing) copy(x *tx) error {
	x.changed = true
	err := x.Clauses(clause.OnConflict{DoNothing: true}).Create(&in.board).Error
	for _, old := range in.tasks {
		if _, missing := find(x.DB, old.ID); missing == nil {
			continue
		}
		t, unfit := in.convert(old)
		if unfit == nil {
			unfit = x.Create(&t).Error
		}
		if unfit != nil {
			in.leave(fmt.Sprintf("the task %q", old.ID), unfit)
			continue
		}
		in.fresh[t.ID] = t
	}
	for _, l := range in.links {
		if child, ok := in.fresh[l.ChildID]; ok {
			if refused := x.link(l.ParentID, child); refused != nil {
				in.leave(fmt.Sprintf("the link from %s to %s", l.ParentID, l.ChildID), refused)
			}
		}
	}
	return errors.Join(err, in.copyHistory(x), in.copyFiles(x))
}

func (in *importing) copyHistory(x *tx) (err error) {
	add := func(task string, row any) {
		if _, ok := in.fresh[task]; ok {
			err = errors.Join(err, x.Create(row).Error)
		}
	}
	for _, c := range in.comments {
		c.ID = 0
		add(c.TaskID, &c)
	}
	for _, r := range in.runs {
		add(r.TaskID, &Run{TaskID: r.TaskID, Profile: r.Profile, Outcome: cmp.Or(r.Outcome, interrupted), Summary: cmp.Or(r.Summary, r.Error), StartedAt: r.StartedAt, EndedAt: r.EndedAt})
	}
	for _, e := range in.events {
		add(e.TaskID, &Event{TaskID: e.TaskID, Kind: e.Kind, Text: e.Payload, CreatedAt: e.CreatedAt})
	}
	return err
}

func (in *importing) copyFiles(x *tx) error {
	for _, old := range in.attachments {
		if _, ok := in.fresh[old.TaskID]; !ok {
			continue
		}
		file, err := ReadUpload(old.StoredPath, in.secret)
		if err != nil {
			in.leave("an attachment of "+old.TaskID, err)
			continue
		}
		a := old.Attachment
		a.ID, a.Filename, a.Size = 0, plainName(a.Filename), int64(len(file.Data))
		if err := x.keep(&a, file.Data); err != nil {
			return err
		}
	}
	return nil
}

func (in *importing) convert(old foreignTask) (t Task, err error) {
	t = Task{
		ID: old.ID, Board: in.board.Slug, Title: old.Title, Body: old.Body, Assignee: old.Assignee, Priority: old.Priority, Tenant: old.Tenant,
		WorkspaceKind: cmp.Or(old.WorkspaceKind, InScratch), WorkspacePath: old.WorkspacePath, IdempotencyKey: old.IdempotencyKey,
		MaxRuntime: old.MaxRuntimeSeconds, MaxRetries: old.MaxRetries, GoalMode: old.GoalMode, GoalMaxTurns: old.GoalMaxTurns,
		Model: old.ModelOverride, Provider: old.ProviderOverride, Result: old.Result, BlockKind: old.BlockKind,
		CreatedBy: old.CreatedBy, CreatedAt: old.CreatedAt, CompletedAt: old.CompletedAt, ScheduledAt: old.ScheduledAt,
	}
	if !isName(t.ID) {
		return t, errors.New("its id is not a plain name")
	} else if t.Status, err = ParseStatus(old.Status); err != nil {
		return t, err
	}
	_ = json.Unmarshal([]byte(old.Skills), &t.Skills) // mostly there are none
	if t.WorkspaceKind == InScratch {
		t.WorkspacePath = ""
	}
	said := old.LastFailureError
	for _, r := range in.runs {
		if r.TaskID == t.ID {
			if said = cmp.Or(r.Summary, r.Error, said); r.Outcome == completed || r.Outcome == reviewRequested {
				t.Result = cmp.Or(old.Result, r.Summary)
				_ = json.Unmarshal([]byte(r.Metadata), &t.Metadata)
			}
		}
	}
	switch t.InReview = t.Status == Review; t.Status {
	case Blocked:
		t.Reason = said
	case Ready, Todo:
		if t.ScheduledAt != 0 {
			t.Status = Scheduled
		}
	case Running:
		t.Status, t.Reason = Blocked, "Python Hermes was running it when it was imported. Unblock it if that run did not finish."
	}
	return t, t.tidy()
}
