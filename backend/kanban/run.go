package kanban

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"gorm.io/gorm"
)

// Run is one attempt at a task, by one process.
//
// Its dispatcher, from before the claim is committed, and its worker each hold a
// shared lock on one file. So whoever can lock that file alone knows that both are gone.
type Run struct {
	ID      int64  `json:"id"`
	TaskID  string `json:"task_id"`
	Profile string `json:"profile"`
	Review  bool   `json:"review,omitempty"`
	// Live is set until its process is known to be gone, which is a little after the run has ended.
	Live bool `json:"live,omitempty"`
	// PID is for people. Nothing is decided by it.
	PID int `json:"pid,omitempty" gorm:"column:pid"`
	// Chat is the worker's conversation, which is its profile's.
	Chat      string `json:"chat,omitempty"`
	Dir       string `json:"dir,omitempty"`
	Outcome   string `json:"outcome"`
	Summary   string `json:"summary,omitempty"`
	StartedAt int64  `json:"started_at"`
	EndedAt   int64  `json:"ended_at,omitempty"`
}

// Actor returns its worker.
func (r Run) Actor() Actor { return Actor{Name: r.Profile, Task: r.TaskID, Run: r.ID} }

// Limits hold for all dispatchers together. 0 is no limit.
type Limits struct {
	Workers, PerProfile int
	// Failures is how many in a row block a task.
	Failures int
	// Paused lets no more workers start, and NoReviews leaves every review to a person.
	Paused, NoReviews bool
}

func (b *Boards) lockFile(name string) (*flock.Flock, error) {
	file := b.path("run", "board", name+".lock")
	return flock.New(file), os.MkdirAll(filepath.Dir(file), 0o700)
}

func (b *Boards) lock(run int64) (*flock.Flock, error) { return b.lockFile(strconv.FormatInt(run, 10)) }

func (b *Boards) share(run int64) (*flock.Flock, error) {
	lock, err := b.lock(run)
	if err != nil {
		return nil, err
	}
	return lock, lock.RLock()
}

// outlook is what a dispatcher goes by.
type outlook struct {
	live []Run
	// waiting are the tasks that only the limits keep from starting.
	waiting []Task
	// next is the earliest time at which a task is scheduled, or 0.
	next int64
}

func look(db *gorm.DB, board string) (o outlook, err error) {
	err = errors.Join(
		db.Find(&o.live, "live").Error,
		db.Order(turnOrder).Find(&o.waiting, `(status = 'ready' AND assignee != '' OR status = 'review' AND reviewer != '')
			AND ? IN ('', board) AND board IN (SELECT slug FROM boards WHERE NOT archived)
			AND id NOT IN (SELECT task_id FROM runs WHERE live)`, board).Error,
		db.Raw("SELECT coalesce(min(scheduled_at), 0) FROM tasks WHERE status = 'scheduled' AND scheduled_at > 0").Scan(&o.next).Error)
	return o, err
}

// startable returns those of the waiting tasks for which there is room.
func (o outlook) startable(l Limits) (tasks []Task) {
	busy := map[string]int{}
	for _, r := range o.live {
		busy[r.Profile]++
	}
	for _, t := range o.waiting {
		if l.Paused || l.Workers > 0 && len(o.live)+len(tasks) >= l.Workers {
			break
		}
		if (l.PerProfile == 0 || busy[t.Worker()] < l.PerProfile) && (!t.InReview || !l.NoReviews) {
			busy[t.Worker()]++
			tasks = append(tasks, t)
		}
	}
	return tasks
}

// Startable returns the tasks that a dispatcher would start now, of one board or of all.
func (b *Boards) Startable(board string, l Limits) (tasks []Task, err error) {
	err = b.read(func(db *gorm.DB) error {
		o, err := look(db, board)
		tasks = o.startable(l)
		return err
	})
	return tasks, err
}

// claim is a run that this process is to start.
type claim struct {
	Run
	task Task
	lock *flock.Flock
}

// claim takes all that may start, and returns how things then stand.
func (b *Boards) claim(board string, l Limits) (claims []claim, o outlook, err error) {
	err = b.write(Actor{Name: "dispatcher"}, func(x *tx) (err error) {
		if err = x.settle(); err == nil {
			o, err = look(x.DB, board)
		}
		if err != nil {
			return err
		}
		for _, t := range o.startable(l) {
			c := claim{Run: Run{TaskID: t.ID, Profile: t.Worker(), Review: t.InReview, Live: true, StartedAt: time.Now().Unix()}}
			if err := x.Create(&c.Run).Error; err != nil {
				return err
			} else if c.lock, err = b.share(c.ID); err != nil {
				return err
			}
			t.Status, t.RunID, t.Reason = Running, c.ID, ""
			c.task = t
			claims, o.live = append(claims, c), append(o.live, c.Run)
			if err := errors.Join(x.Save(&t).Error, x.log(t.ID, "started", c.Profile)); err != nil {
				return err
			}
		}
		o.waiting = slices.DeleteFunc(o.waiting, func(t Task) bool {
			return slices.ContainsFunc(claims, func(c claim) bool { return c.TaskID == t.ID })
		})
		return nil
	})
	if err != nil {
		for _, c := range claims {
			err = errors.Join(err, c.lock.Close())
		}
		return nil, o, err
	}
	return claims, o, nil
}

// Begin makes this process the worker of a run, until it ends or calls leave.
func (b *Boards) Begin(id int64) (r Run, leave func() error, err error) {
	lock, err := b.share(id)
	if err != nil {
		return r, nil, err
	}
	err = b.write(Actor{}, func(x *tx) error {
		taken := x.Model(&Run{}).Where("id = ? AND outcome = '' AND pid = 0", id).Update("pid", os.Getpid())
		if taken.Error == nil && taken.RowsAffected == 0 {
			return ErrRunOver
		}
		return cmp.Or(taken.Error, x.Take(&r, id).Error)
	})
	if err != nil {
		return r, nil, errors.Join(err, lock.Close())
	}
	return r, lock.Close, nil
}

// Locate records where a run can be watched.
func (b *Boards) Locate(r Run, chat, dir string) error {
	return b.write(r.Actor(), func(x *tx) error {
		x.changed = true
		return x.Model(&r).Updates(Run{Chat: chat, Dir: dir}).Error
	})
}

// Fail ends a run that came to nothing. The task is tried again, or blocked if that makes limit failures in a row.
// Like Interrupt, it does nothing if the run has ended.
func (b *Boards) Fail(r Run, limit int, why string) error { return b.fail(r, failed, limit, why) }

func (b *Boards) fail(r Run, outcome string, limit int, why string) error {
	return b.end(r, func(x *tx, t *Task) error {
		t.Failures++
		if err := x.move(t, t.queue(), outcome, why); err != nil {
			return err
		}
		if limit = cmp.Or(t.MaxRetries, limit); limit == 0 || t.Failures < limit {
			return nil
		}
		if t.Failures > 1 {
			why = fmt.Sprintf("It failed %d times in a row. The last time: %s", t.Failures, why)
		}
		return x.block(t, gaveUp, "", why)
	})
}

// Interrupt ends a run that was stopped through no fault of the task, which will be started again.
func (b *Boards) Interrupt(r Run) error {
	return b.end(r, func(x *tx, t *Task) error { return x.move(t, t.queue(), interrupted, "Hermes was closed.") })
}

// Halt ends a run that another try would not help, and blocks the task.
func (b *Boards) Halt(r Run, why string) error {
	return b.end(r, func(x *tx, t *Task) error { return x.block(t, blocked, "capability", why) })
}

func (b *Boards) end(r Run, do func(*tx, *Task) error) error {
	if _, err := b.change(r.Actor(), r.TaskID, do); !errors.Is(err, ErrRunOver) {
		return err
	}
	return nil
}

// reap closes the books on a run if neither its worker nor its dispatcher holds it. One that had not ended has crashed.
func (b *Boards) reap(r Run, limit int, why string) error {
	lock, err := b.lock(r.ID)
	if err != nil {
		return err
	}
	if free, err := lock.TryLock(); !free {
		return err
	}
	if err = b.fail(r, crashed, limit, why); err == nil {
		err = b.write(Actor{}, func(x *tx) error {
			x.changed = true
			return x.Model(&r).Update("live", false).Error
		})
	}
	if err = errors.Join(err, lock.Close()); err != nil {
		return err
	}
	_ = os.Remove(lock.Path()) // a worker that comes this late finds its run over
	return b.sweep(r.TaskID)
}
