package bridge

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"hermes/backend/fsutil"
	"hermes/backend/kanban"
)

// Board serves the page of tasks.
type Board struct{ service }

// BoardView is what the page shows.
type BoardView struct {
	Board  kanban.Board   `json:"board"`
	Boards []kanban.Board `json:"boards"`
	// Tasks lack their long texts, which Detail has.
	Tasks    []kanban.Task `json:"tasks"`
	Profiles []string      `json:"profiles"`
	Profile  string        `json:"profile"`
	// Paused is set if the settings keep workers from being started.
	Paused bool `json:"paused"`
	// Importable is set while Python Hermes has tasks and this one has none.
	Importable bool `json:"importable"`
}

// View returns a board, or the current one.
func (b *Board) View(slug string, archived bool) (v BoardView, err error) {
	boards := b.engine.Boards
	v.Profiles, v.Profile = b.engine.Home.Profiles(), b.engine.Home.Profile
	v.Paused, v.Importable = b.engine.BoardPaused(), boards.Unimported()
	if v.Board, err = boards.Board(slug); err != nil {
		return v, err
	} else if v.Boards, err = boards.All(); err != nil {
		return v, err
	}
	v.Tasks, err = boards.List(kanban.Filter{Board: v.Board.Slug, Archived: archived})
	for i := range v.Tasks {
		t := &v.Tasks[i]
		t.Body, t.Result, t.Metadata = "", "", nil
	}
	return v, err
}

// Detail returns all about a task.
func (b *Board) Detail(id string) (kanban.Detail, error) { return b.engine.Boards.Detail(id) }

// TaskForm is what a person fills in.
type TaskForm struct {
	Title    string `json:"title"`
	Body     string `json:"body"`
	Assignee string `json:"assignee"`
	Reviewer string `json:"reviewer"`
	Priority int    `json:"priority"`
	// The rest is only for a new task.
	Parents   []string `json:"parents"`
	Workspace string   `json:"workspace"`
	Path      string   `json:"path"`
	Triage    bool     `json:"triage"`
}

func (f TaskForm) fill(t *kanban.Task) {
	t.Title, t.Body, t.Assignee, t.Reviewer, t.Priority = f.Title, f.Body, f.Assignee, f.Reviewer, f.Priority
}

func only(_ any, err error) error { return err }

// Create adds a task to a board.
func (b *Board) Create(slug string, f TaskForm) error {
	t := kanban.Task{Board: slug, Parents: f.Parents, WorkspaceKind: f.Workspace}
	if f.fill(&t); f.Triage {
		t.Status = kanban.Triage
	}
	if f.Workspace != kanban.InScratch && f.Path != "" {
		t.WorkspacePath = fsutil.Abs(b.engine.StartDir(), f.Path)
	}
	return only(b.engine.Boards.Create(kanban.User(), t))
}

// Edit changes a task.
func (b *Board) Edit(id string, f TaskForm) error {
	return only(b.engine.Boards.Edit(kanban.User(), id, f.fill))
}

// Move puts a task in a column.
func (b *Board) Move(id, column string) error {
	to, err := kanban.ParseStatus(column)
	if err != nil {
		return err
	}
	return only(b.engine.Boards.Move(kanban.User(), id, to))
}

// Unblock lets a task go on. The answer may be empty.
func (b *Board) Unblock(id, answer string) error {
	return only(b.engine.Boards.Unblock(kanban.User(), id, answer))
}

// Accept ends a task that is under review. The remark may be empty.
func (b *Board) Accept(id, remark string) error {
	return only(b.engine.Boards.Complete(kanban.User(), id, kanban.Handover{Summary: remark}))
}

// RequestChanges sends a task back to its assignee.
func (b *Board) RequestChanges(id, reason string) error {
	return only(b.engine.Boards.RequestChanges(kanban.User(), id, reason))
}

// Comment leaves a note on a task.
func (b *Board) Comment(id, text string) error {
	return b.engine.Boards.Comment(kanban.User(), id, text)
}

// Link makes child wait for parent.
func (b *Board) Link(parent, child string) error {
	return b.engine.Boards.Link(kanban.User(), parent, child)
}

// Unlink takes a Link back.
func (b *Board) Unlink(parent, child string) error {
	return b.engine.Boards.Unlink(kanban.User(), parent, child)
}

// Attach keeps a file with a task.
func (b *Board) Attach(id string, file File) error {
	return only(b.engine.Boards.Attach(kanban.User(), id, kanban.Upload{Name: file.Name, Data: file.Data}))
}

// Detach removes an attachment.
func (b *Board) Detach(attachment int64) error {
	return b.engine.Boards.Detach(kanban.User(), attachment)
}

// Attachment reads one of a task's.
func (b *Board) Attachment(id string, attachment int64) (File, error) {
	d, err := b.engine.Boards.Detail(id)
	for _, a := range d.Attachments {
		if a.ID == attachment {
			data, err := os.ReadFile(a.Path)
			return File{a.Filename, data}, err
		}
	}
	return File{}, cmp.Or(err, fmt.Errorf("there is no attachment %d", attachment))
}

// AddBoard makes a board, and returns its slug.
func (b *Board) AddBoard(slug, name string) (string, error) {
	made, err := b.engine.Boards.AddBoard(kanban.Board{Slug: slug, Name: name})
	return made.Slug, err
}

// Import copies the boards of Python Hermes.
func (b *Board) Import() (kanban.Imported, error) {
	return b.engine.Boards.Import(b.engine.BoardHost("").Secret)
}

// sendBoardChanges sends once at the start, and then whenever the page should fetch again.
func (s service) sendBoardChanges(ctx context.Context, _ struct{}, p pipe[struct{}, bool]) error {
	changes, err := s.engine.Boards.Changes(ctx)
	for open := err == nil; open; _, open = <-changes {
		p.send(true)
		time.Sleep(100 * time.Millisecond) // many workers change a board faster than it can be read
	}
	return err
}
