package kanban

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"time"

	"hermes/backend/child"
)

const (
	// lastWords is how long a worker may go on after it has ended its run, and toLeave how long it has once it is told to stop.
	lastWords, toLeave = time.Minute, 10 * time.Second
	// Nobody says when another dispatcher dies, a limit is raised or the clock is set, so while one of these matters we look again.
	lookAgain = 5 * time.Second
)

// Dispatcher starts workers, and sees each to its end. Several may run at once, in any processes.
type Dispatcher struct {
	Boards *Boards
	// Board keeps it to one, unless it is empty.
	Board  string
	Limits func() Limits
	// Command returns the process of a run, which must call Begin, and stop when its input ends.
	// That is how it is told to, and how it learns that the dispatcher is dead. An error blocks the task.
	Command func(context.Context, Run, Task) (*exec.Cmd, error)
	// Report is told of what goes wrong and will be tried again.
	Report func(error)

	workers map[int64]*worker
	exits   chan int64
	tasks   sync.WaitGroup
}

type worker struct {
	stop context.CancelFunc
	// leaving is set once its run has ended.
	leaving *time.Timer
}

// dispatchers names the lock that they all share.
const dispatchers = "dispatchers"

// Unserved is what to say of a task that is ready while the boards are not Served.
const Unserved = "It starts once the window, the dashboard or the gateway is up, or `hermes kanban dispatch` is run."

// Served reports whether any process has a dispatcher.
func (b *Boards) Served() bool {
	lock, err := b.lockFile(dispatchers)
	if err != nil {
		return false
	}
	defer lock.Close()
	free, err := lock.TryLock()
	return err == nil && !free
}

// Serve dispatches until ctx ends, and then stops its workers, whose tasks are ready again.
func (d *Dispatcher) Serve(ctx context.Context) error { return d.run(ctx, false) }

// Drain is Serve until nothing runs and nothing can be started.
func (d *Dispatcher) Drain(ctx context.Context) error { return d.run(ctx, true) }

func (d *Dispatcher) run(ctx context.Context, drain bool) error {
	defer d.tasks.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	changes, err := d.Boards.Changes(ctx)
	if err != nil {
		return err
	}
	present, err := d.Boards.lockFile(dispatchers)
	if err == nil {
		err = present.RLock()
	}
	if err != nil {
		return err
	}
	defer present.Close()
	d.workers, d.exits = map[int64]*worker{}, make(chan int64)
	for reported := ""; ctx.Err() == nil; {
		o, err := d.pass(ctx)
		switch {
		case drain && len(d.workers) == 0 && (err != nil || len(o.live) == 0):
			return err
		case err != nil && err.Error() != reported:
			reported = err.Error()
			d.Report(err)
		}
		var again <-chan time.Time
		if o.next != 0 {
			again = time.After(min(time.Until(time.Unix(o.next, 0)), time.Minute))
		}
		if err != nil || len(o.live) > len(d.workers) || len(o.waiting) > 0 {
			again = time.After(lookAgain)
		}
		select {
		case <-changes:
		case <-again:
		case id := <-d.exits:
			if w := d.workers[id]; w.leaving != nil {
				w.leaving.Stop()
			}
			delete(d.workers, id)
		}
	}
	return ctx.Err()
}

func (d *Dispatcher) pass(ctx context.Context) (o outlook, err error) {
	if !d.Boards.Exists() {
		return o, nil
	}
	db, err := d.Boards.open()
	if err != nil {
		return o, err
	}
	limits := d.Limits()
	err = db.Find(&o.live, "live").Error
	for _, r := range o.live {
		switch w := d.workers[r.ID]; {
		case w == nil:
			err = errors.Join(err, d.Boards.reap(r, limits.Failures, "Its worker was gone, as was the Hermes that started it."))
		case r.Outcome == stopped || r.Outcome == timedOut:
			w.stop()
		case r.Outcome != "" && w.leaving == nil:
			w.leaving = time.AfterFunc(lastWords, w.stop)
		}
	}
	claims, o, unclaimed := d.Boards.claim(d.Board, limits)
	for _, c := range claims {
		own, stop := context.WithCancel(ctx)
		d.workers[c.ID] = &worker{stop: stop}
		d.tasks.Go(func() {
			defer stop()
			if err := d.attend(own, c); err != nil {
				d.Report(err)
			}
			select {
			case d.exits <- c.ID:
			case <-ctx.Done():
			}
		})
	}
	return o, errors.Join(err, unclaimed)
}

// attend runs a worker, and leaves its run ended whatever becomes of it.
func (d *Dispatcher) attend(ctx context.Context, c claim) error {
	var why string
	cmd, err := d.Command(ctx, c.Run, c.task)
	if err != nil {
		err = d.Boards.Halt(c.Run, "Its worker cannot start: "+err.Error()+".")
	} else if why = d.wait(cmd, c); ctx.Err() != nil {
		err = d.Boards.Interrupt(c.Run)
	} else { // before the lock is free, or another dispatcher would give its own reason
		err = d.Boards.fail(c.Run, crashed, d.Limits().Failures, why)
	}
	return errors.Join(err, c.lock.Close(), d.Boards.reap(c.Run, d.Limits().Failures, why))
}

// wait returns how the process ended.
func (d *Dispatcher) wait(cmd *exec.Cmd, c claim) string {
	var said firstBytes
	child.Apart(cmd)
	input, err := cmd.StdinPipe()
	if err != nil {
		return err.Error()
	}
	cmd.Stderr, cmd.Cancel, cmd.WaitDelay = &said, input.Close, toLeave
	if limit := time.Duration(c.task.MaxRuntime) * time.Second; limit > 0 {
		defer time.AfterFunc(limit, func() {
			if err := d.Boards.fail(c.Run, timedOut, d.Limits().Failures, fmt.Sprintf("Its %v were up.", limit)); err != nil {
				d.Report(err)
			}
		}).Stop()
	}
	how := "with no result"
	if err := cmd.Run(); err != nil {
		how = err.Error()
	}
	return strings.TrimSpace(fmt.Sprintf("Its worker died (%s). %s", how, strings.ToValidUTF8(string(said), "")))
}

// firstBytes keeps the start of what is written, which is where a crash gives its cause.
type firstBytes []byte

func (f *firstBytes) Write(p []byte) (int, error) {
	*f = append(*f, p[:min(len(p), 500-len(*f))]...)
	return len(p), nil
}
