package kanban

import (
	"errors"
	"fmt"

	"gorm.io/gorm"
)

func noTask(id string) error { return fmt.Errorf("there is no task %q", id) }

func find(db *gorm.DB, id string) (t Task, err error) {
	if err = db.Take(&t, "id = ?", fold(id)).Error; errors.Is(err, gorm.ErrRecordNotFound) {
		return t, noTask(id)
	}
	t.Parents = []string{}
	return t, errors.Join(err, db.Model(&link{}).Where("child_id = ?", t.ID).Order("rowid").Pluck("parent_id", &t.Parents).Error)
}

// Task returns one from any board, since ids are unique among them all.
func (b *Boards) Task(id string) (t Task, err error) {
	if !b.Exists() {
		return t, noTask(id)
	}
	err = b.read(func(db *gorm.DB) (err error) {
		t, err = find(db, id)
		return err
	})
	return t, err
}

// Filter picks tasks of one board. What is left empty picks all that are not archived, on the current board.
type Filter struct {
	Board, Assignee, Tenant string
	Status                  Status
	Archived                bool
}

// turnOrder is that in which tasks are started.
const turnOrder = "priority DESC, created_at, tasks.rowid"

// List returns tasks in the order in which they would start.
func (b *Boards) List(f Filter) ([]Task, error) {
	tasks := []Task{}
	board, err := b.Board(f.Board)
	if err != nil {
		return nil, err
	}
	var links []link
	err = b.read(func(db *gorm.DB) error {
		q := db.Where(&Task{Board: board.Slug, Assignee: fold(f.Assignee), Tenant: f.Tenant, Status: f.Status})
		if !f.Archived && f.Status != Archived {
			q = q.Where("status != 'archived'")
		}
		return errors.Join(q.Order(turnOrder).Find(&tasks).Error, db.Order("rowid").Find(&links).Error)
	})
	parents := map[string][]string{}
	for _, l := range links {
		parents[l.ChildID] = append(parents[l.ChildID], l.ParentID)
	}
	for i, t := range tasks {
		tasks[i].Parents = append([]string{}, parents[t.ID]...)
	}
	return tasks, err
}

// Detail is all that is known of a task.
type Detail struct {
	Task        Task         `json:"task"`
	Parents     []Task       `json:"parents"`
	Children    []Task       `json:"children"`
	Comments    []Comment    `json:"comments"`
	Runs        []Run        `json:"runs"`
	Attachments []Attachment `json:"attachments"`
	Events      []Event      `json:"events"`
}

// Detail returns a task with what belongs to it, oldest first.
func (b *Boards) Detail(id string) (d Detail, err error) {
	if d.Task, err = b.Task(id); err != nil {
		return d, err
	}
	id = d.Task.ID
	err = b.read(func(db *gorm.DB) (err error) {
		for _, rows := range []any{&d.Comments, &d.Runs, &d.Attachments, &d.Events} {
			err = errors.Join(err, db.Order("id").Find(rows, "task_id = ?", id).Error)
		}
		return errors.Join(err,
			db.Order(turnOrder).Find(&d.Parents, "id IN (SELECT parent_id FROM links WHERE child_id = ?)", id).Error,
			db.Order(turnOrder).Find(&d.Children, "id IN (SELECT child_id FROM links WHERE parent_id = ?)", id).Error)
	})
	for i, a := range d.Attachments {
		d.Attachments[i].Path = b.attachmentPath(a)
	}
	return d, err
}
