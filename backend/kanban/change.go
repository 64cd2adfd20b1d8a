package kanban

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
)

// maxRounds ends a worker and a reviewer that cannot agree.
const maxRounds = 5

// ErrRunOver is why a worker can change its task no more.
var ErrRunOver = errors.New("this run is over, so the task is no longer yours; stop here")

// own returns a task that the actor may change.
func (x *tx) own(id string) (Task, error) {
	t, err := find(x.DB, id)
	switch {
	case err != nil || x.by.Task == "":
		return t, err
	case t.ID != x.by.Task:
		return t, fmt.Errorf("a worker acts only on its own task, which is %s", x.by.Task)
	case x.by.Run != 0 && t.RunID != x.by.Run:
		return t, ErrRunOver
	}
	return t, nil
}

// ownOrMade also lets a worker prepare the tasks that it has made.
func (x *tx) ownOrMade(id string) (Task, error) {
	if t, err := find(x.DB, id); err == nil && t.Origin != "" && t.Origin == x.by.Task {
		_, err := x.own(t.Origin)
		return t, err
	}
	return x.own(id)
}

// change runs do on a task, and returns the task as it then stands.
func (b *Boards) change(by Actor, id string, do func(*tx, *Task) error) (Task, error) {
	if !b.Exists() {
		return Task{}, noTask(id)
	}
	err := b.write(by, func(x *tx) error {
		t, err := x.own(id)
		if err == nil {
			err = do(x, &t)
		}
		if err != nil {
			return err
		}
		return x.Save(&t).Error
	})
	if err != nil {
		return Task{}, err
	}
	return b.Task(id)
}

// move puts a task in another column, and ends its run. Whoever started that then stops the worker.
func (x *tx) move(t *Task, to Status, kind, text string) error {
	if t.RunID != 0 {
		outcome := kind
		if x.by.Run != t.RunID {
			outcome = stopped
		}
		if err := x.Model(&Run{ID: t.RunID}).Updates(Run{Outcome: outcome, Summary: text, EndedAt: time.Now().Unix()}).Error; err != nil {
			return err
		}
	}
	t.Status, t.RunID, t.Reason, t.BlockKind, t.ScheduledAt = to, 0, "", "", 0
	if to == Done {
		t.CompletedAt = time.Now().Unix()
	} else if to != Archived {
		t.CompletedAt = 0
	}
	return x.log(t.ID, kind, text)
}

// queue returns where a task waits for its next run.
func (t Task) queue() Status {
	if t.InReview {
		return Review
	}
	return Todo
}

func (t Task) cannot(be string) error {
	return fmt.Errorf("%s cannot be %s, since its status is %s", t.ID, be, t.Status)
}

// Edit changes a task's title, body, assignee, reviewer, priority or limits.
func (b *Boards) Edit(by Actor, id string, edit func(*Task)) (Task, error) {
	return b.change(by, id, func(x *tx, t *Task) error {
		worker := t.Worker()
		edit(t)
		if err := t.tidy(); err != nil {
			return err
		} else if t.Status == Running && t.Worker() != worker {
			return x.move(t, t.queue(), "reassigned", t.Worker())
		}
		return x.log(t.ID, "edited", "")
	})
}

// Handover is what a worker leaves for whoever comes next.
type Handover struct {
	Summary  string
	Metadata map[string]any
	Files    []Upload
	// Reviewer replaces the task's, unless it is empty.
	Reviewer string
}

// Complete ends a task. If a worker does so and the task has a reviewer, it goes to that one first.
func (b *Boards) Complete(by Actor, id string, h Handover) (Task, error) {
	return b.change(by, id, func(x *tx, t *Task) error {
		if t.over() {
			return t.cannot("completed")
		}
		return x.handOver(t, h, by.Task != "" && t.Reviewer != "" && !t.InReview)
	})
}

// RequestReview hands a task to its reviewer, or to a person if it has none.
func (b *Boards) RequestReview(by Actor, id string, h Handover) (Task, error) {
	return b.change(by, id, func(x *tx, t *Task) error {
		switch {
		case t.over():
			return t.cannot("reviewed")
		case t.InReview && by.Task != "":
			return errors.New("you are the reviewer: complete the task, or request changes")
		case by.Task != "" && t.Reviewer != "":
			h.Reviewer = "" // a worker does not choose another judge of its work
		}
		return x.handOver(t, h, true)
	})
}

func (x *tx) handOver(t *Task, h Handover, forReview bool) error {
	if h.Summary = strings.TrimSpace(h.Summary); t.InReview && t.Result != "" && h.Summary != "" {
		t.Result += "\n\nReview: " + h.Summary // those who depend on it need the work more than the verdict
	} else {
		t.Result = cmp.Or(h.Summary, t.Result)
	}
	if h.Metadata != nil {
		t.Metadata = h.Metadata
	}
	t.Reviewer, t.InReview, t.Failures = cmp.Or(h.Reviewer, t.Reviewer), forReview, 0
	if err := t.tidy(); err != nil {
		return err
	}
	for _, file := range h.Files {
		if _, err := x.attach(t.ID, file); err != nil {
			return err
		}
	}
	if forReview {
		return x.move(t, Review, reviewRequested, h.Summary)
	}
	return x.move(t, Done, completed, h.Summary)
}

// RequestChanges sends a task that is under review back to its assignee.
func (b *Boards) RequestChanges(by Actor, id, reason string) (Task, error) {
	return b.change(by, id, func(x *tx, t *Task) error {
		if !t.InReview || t.over() {
			return fmt.Errorf("%s is not under review", t.ID)
		} else if err := needText("the reason", reason); err != nil {
			return err
		}
		t.InReview, t.Failures = false, 0
		if err := cmp.Or(x.comment(t.ID, "Changes requested: "+reason), x.move(t, Todo, "changes_requested", reason)); err != nil || by.Task == "" {
			return err
		}
		if t.Rounds++; t.Rounds < maxRounds {
			return nil
		}
		return x.block(t, blocked, "needs_input", fmt.Sprintf("The reviewer has sent it back %d times, last with: %s", maxRounds, reason))
	})
}

// Block sets a task aside until it is unblocked. With the kind "dependency"
// and a parent that is still open, it waits for that instead.
func (b *Boards) Block(by Actor, id, kind, reason string) (Task, error) {
	return b.change(by, id, func(x *tx, t *Task) error {
		waits, err := x.waits(t.ID)
		if err := cmp.Or(err, checkText("the reason", reason)); err != nil {
			return err
		} else if t.over() {
			return t.cannot("blocked")
		} else if kind == "dependency" && waits && !t.InReview {
			return x.move(t, Todo, "waiting", reason)
		}
		return x.block(t, blocked, kind, reason)
	})
}

func (x *tx) block(t *Task, event, kind, reason string) error {
	err := x.move(t, Blocked, event, reason)
	t.Reason, t.BlockKind = reason, kind
	return err
}

// Unblock lets a task go on. The answer, if there is one, is a comment that its next worker reads.
func (b *Boards) Unblock(by Actor, id, answer string) (Task, error) {
	return b.change(by, id, func(x *tx, t *Task) error {
		if t.Status != Blocked && t.Status != Scheduled {
			return t.cannot("unblocked")
		} else if strings.TrimSpace(answer) != "" {
			if err := x.comment(t.ID, answer); err != nil {
				return err
			}
		}
		t.Failures, t.Rounds = 0, 0
		return x.move(t, t.queue(), "unblocked", "")
	})
}

// Schedule keeps a task from starting before a time.
func (b *Boards) Schedule(by Actor, id string, at time.Time) (Task, error) {
	return b.change(by, id, func(x *tx, t *Task) error {
		if t.over() || t.InReview {
			return t.cannot("scheduled")
		}
		err := x.move(t, Scheduled, "scheduled", at.Format(time.RFC3339))
		t.ScheduledAt = max(at.Unix(), 1)
		return err
	})
}

// Move does what a person means by putting a task in a column.
func (b *Boards) Move(by Actor, id string, to Status) (Task, error) {
	t, err := b.change(by, id, func(x *tx, t *Task) error {
		waits, err := x.waits(t.ID)
		switch {
		case err != nil || t.Status == to:
			return err
		case to == Running:
			return errors.New("only the dispatcher starts a task; give it an assignee and make it ready")
		case to == Scheduled:
			return errors.New("a task is scheduled by giving it a time")
		case to == Todo && !waits:
			return fmt.Errorf("%s waits for no other task, so it would start at once; triage holds a task back", t.ID)
		case to == Ready && waits && t.Status == Todo:
			return fmt.Errorf("%s waits for tasks that are not done; finish them, or remove the links", t.ID)
		case to == Blocked:
			return x.block(t, blocked, "", "")
		case t.Status == Archived && t.IdempotencyKey != "":
			t.IdempotencyKey = "" // another may have taken it since
		}
		t.InReview, t.Failures, t.Rounds = to == Review, 0, 0
		if to == Done {
			return x.move(t, to, completed, "")
		}
		return x.move(t, to, "moved", string(to))
	})
	if err != nil {
		return t, err
	}
	return t, b.sweep(t.ID)
}

// sweep removes the scratch folder of an archived task, once no worker is in it.
func (b *Boards) sweep(id string) error {
	d, err := b.Detail(id)
	if n := len(d.Runs); err != nil || d.Task.Status != Archived || n > 0 && d.Runs[n-1].Live {
		return err
	}
	return os.RemoveAll(b.Scratch(d.Task.ID))
}

// Heartbeat shows on a running task how it is getting on.
func (b *Boards) Heartbeat(by Actor, id, note string) (Task, error) {
	return b.change(by, id, func(x *tx, t *Task) error {
		if t.Status != Running {
			return fmt.Errorf("%s is not running", t.ID)
		}
		t.Reason = cmp.Or(oneLine(note), t.Reason)
		return cmp.Or(checkText("the note", note), x.log(t.ID, "heartbeat", oneLine(note)))
	})
}

// Comment is a remark on a task, which all its later workers read.
type Comment struct {
	ID        int64  `json:"id"`
	TaskID    string `json:"-"`
	Author    string `json:"author"`
	Body      string `json:"body"`
	CreatedAt int64  `json:"created_at"`
}

// Comment adds one.
func (b *Boards) Comment(by Actor, id, body string) error {
	return b.write(by, func(x *tx) error {
		t, err := x.ownOrMade(id)
		if err != nil {
			return err
		}
		return x.comment(t.ID, body)
	})
}

func (x *tx) comment(id, body string) error {
	if err := needText("the comment", body); err != nil {
		return err
	}
	return errors.Join(x.Create(&Comment{TaskID: id, Author: x.by.Name, Body: strings.TrimSpace(body)}).Error, x.log(id, "commented", ""))
}
