package kanban

import (
	"fmt"
	"strings"

	"gorm.io/gorm"
)

// The kinds of Event that are also the outcomes of runs.
const (
	completed       = "completed"
	reviewRequested = "review_requested"
	blocked         = "blocked"
	gaveUp          = "gave_up"
	failed          = "failed"
	crashed         = "crashed"
	timedOut        = "timed_out"
	interrupted     = "interrupted"
	// stopped is the outcome of a run whose task somebody else moved.
	stopped = "stopped"
)

// Event is an entry of the log. IDs only grow, so the last that was read is a cursor.
type Event struct {
	ID        int64  `json:"id"`
	TaskID    string `json:"task_id"`
	Kind      string `json:"kind"`
	Actor     string `json:"actor"`
	Text      string `json:"text,omitempty"`
	CreatedAt int64  `json:"created_at"`
	// Title is the task's, where events of several are listed.
	Title string `json:"title,omitempty" gorm:"->"`
}

// String is one line for a person.
func (e Event) String() string {
	first, _, _ := strings.Cut(strings.TrimSpace(e.Text), "\n")
	return strings.TrimSuffix(fmt.Sprintf("%s (%s) %s: %s", e.TaskID, e.Title, strings.ReplaceAll(e.Kind, "_", " "), first), ": ")
}

func (x *tx) log(id, kind, text string) error {
	x.changed = true
	return x.Create(&Event{TaskID: id, Kind: kind, Actor: x.by.Name, Text: text}).Error
}

// Cursor returns the ID of the latest event.
func (b *Boards) Cursor() (id int64, err error) {
	err = b.read(func(db *gorm.DB) error { return db.Raw("SELECT coalesce(max(id), 0) FROM events").Scan(&id).Error })
	return id, err
}

// Events returns those after a cursor, of one board or of all.
func (b *Boards) Events(board string, after int64) (events []Event, err error) {
	err = b.read(func(db *gorm.DB) error {
		return db.Raw(`SELECT events.*, title FROM events JOIN tasks ON tasks.id = task_id
			WHERE events.id > ? AND ? IN ('', board) ORDER BY events.id`, after, board).Scan(&events).Error
	})
	return events, err
}
