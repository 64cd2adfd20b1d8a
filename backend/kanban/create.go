package kanban

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
)

// maxOffspring ends workers that make tasks in a loop. It counts all that stem from one task, over any generations.
const maxOffspring = 100

// Create adds a task, whose Status may be Triage, Blocked or none. If another has
// its IdempotencyKey and is not archived, it returns that one instead.
func (b *Boards) Create(by Actor, t Task) (Task, error) {
	board, err := b.Board(t.Board)
	t.Board, t.WorkspaceKind = board.Slug, cmp.Or(t.WorkspaceKind, InScratch)
	if err := cmp.Or(err, t.tidy(), b.CheckWorkspace(t)); err != nil {
		return t, err
	}
	if t.Status != Triage && t.Status != Blocked {
		if t.Status = Todo; t.ScheduledAt != 0 {
			t.Status = Scheduled
		}
	}
	t.ID, t.CreatedBy, t.Origin = "", by.Name, by.Task
	err = b.write(by, func(x *tx) error {
		if t.IdempotencyKey != "" {
			same := x.Raw("SELECT id FROM tasks WHERE board = ? AND idempotency_key = ? AND status != 'archived'", t.Board, t.IdempotencyKey)
			if err := same.Scan(&t.ID).Error; err != nil || t.ID != "" {
				return err
			}
		}
		return x.add(&t)
	})
	if err != nil {
		return t, err
	}
	return b.Task(t.ID)
}

func (x *tx) add(t *Task) error {
	if err := x.mayCreate(*t); err != nil {
		return err
	}
	for taken := int64(1); taken > 0; {
		var random [4]byte
		_, _ = rand.Read(random[:]) // it never fails
		t.ID = "t_" + hex.EncodeToString(random[:])
		if err := x.Model(&Task{}).Where("id = ?", t.ID).Count(&taken).Error; err != nil {
			return err
		}
	}
	if err := x.Create(t).Error; err != nil {
		return err
	}
	for _, parent := range t.Parents {
		if err := x.link(parent, *t); err != nil {
			return err
		}
	}
	// Whoever follows a task hears of its parts too.
	const inherit = "INSERT INTO subscriptions SELECT ?, profile, platform, chat, thread, 0 FROM subscriptions WHERE task_id = ?"
	return errors.Join(x.Exec(inherit, t.ID, t.Origin).Error, x.log(t.ID, "created", ""))
}

func (x *tx) mayCreate(t Task) error {
	if x.by.Task == "" {
		return nil
	}
	own, err := x.own(x.by.Task)
	if err != nil {
		return err
	} else if own.Board != t.Board {
		return fmt.Errorf("a worker stays on its own board, which is %s", own.Board)
	}
	var made int64
	err = x.Raw(`WITH RECURSIVE above(id) AS (SELECT ? UNION SELECT origin FROM tasks JOIN above USING (id) WHERE origin != ''),
		kin(id) AS (SELECT id FROM above UNION SELECT tasks.id FROM tasks JOIN kin ON origin = kin.id)
		SELECT count(*) - 1 FROM kin`, own.ID).Scan(&made).Error
	if err != nil || made < maxOffspring {
		return err
	}
	return fmt.Errorf("one task may give rise to %d others, and that many have been made", maxOffspring)
}

type link struct{ ParentID, ChildID string }

// Link makes child wait until parent is done.
func (b *Boards) Link(by Actor, parent, child string) error {
	return b.write(by, func(x *tx) error {
		t, err := x.ownOrMade(child)
		if err != nil {
			return err
		}
		return cmp.Or(x.link(parent, t), x.log(t.ID, "linked", fold(parent)))
	})
}

func (x *tx) link(parentID string, child Task) error {
	parent, err := find(x.DB, parentID)
	if err != nil {
		return err
	} else if parent.Board != child.Board {
		return fmt.Errorf("%s is on the board %s, and a task can wait only for those of its own", parent.ID, parent.Board)
	}
	var below []string
	err = x.Raw(`WITH RECURSIVE below(id) AS (SELECT ? UNION SELECT child_id FROM links JOIN below ON parent_id = id)
		SELECT id FROM below`, child.ID).Scan(&below).Error
	if err != nil {
		return err
	} else if slices.Contains(below, parent.ID) {
		return fmt.Errorf("that would make a cycle, in which %s waits for itself", child.ID)
	}
	return x.Exec("INSERT OR IGNORE INTO links VALUES (?, ?)", parent.ID, child.ID).Error
}

// Unlink takes a Link back.
func (b *Boards) Unlink(by Actor, parent, child string) error {
	return b.write(by, func(x *tx) error {
		t, err := x.ownOrMade(child)
		if err != nil {
			return err
		}
		gone := x.Exec("DELETE FROM links WHERE parent_id = ? AND child_id = ?", fold(parent), t.ID)
		if gone.Error == nil && gone.RowsAffected == 0 {
			return fmt.Errorf("%s does not wait for %s", t.ID, parent)
		}
		return cmp.Or(gone.Error, x.log(t.ID, "unlinked", fold(parent)))
	})
}

// held is the condition that a row of tasks has a parent which is still open.
const held = `EXISTS (SELECT 1 FROM links JOIN tasks parent ON parent.id = parent_id
	WHERE child_id = tasks.id AND parent.status NOT IN ('done', 'archived'))`

func (x *tx) waits(id string) (waits bool, err error) {
	err = x.Raw("SELECT "+held+" FROM tasks WHERE id = ?", id).Scan(&waits).Error
	return waits, err
}

// settle ends every transaction, so that no task is ever seen to be ready before its time or to wait for nothing.
func (x *tx) settle() error {
	for _, move := range []string{
		"status = 'todo', scheduled_at = 0 WHERE status = 'scheduled' AND scheduled_at BETWEEN 1 AND unixepoch()",
		"status = 'todo' WHERE status = 'ready' AND " + held,
		"status = 'ready', reason = '' WHERE status = 'todo' AND NOT " + held,
	} {
		moved := x.Exec("UPDATE tasks SET " + move)
		if moved.Error != nil {
			return moved.Error
		}
		x.changed = x.changed || moved.RowsAffected > 0
	}
	return nil
}
