package cron

import (
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/platform"
	"hermes/backend/store"
)

// Host does for jobs what needs the rest of Hermes.
type Host interface {
	// Check says what is wrong with a job's skills, toolsets or model.
	Check(*Job) error
	// Ask has the agent do a job. It calls started with the id of the conversation.
	Ask(ctx context.Context, j *Job, prompt string, started func(chat string)) (reply string, err error)
	// Script runs one, and returns its standard output.
	Script(ctx context.Context, j *Job, path string) (string, error)
	// Fetch returns the text at an address.
	Fetch(ctx context.Context, address string) (string, error)
	// Origin says where a conversation takes place. It is zero if on no messaging platform.
	Origin(chat string) platform.Place
	// Post hands a text over for delivery.
	Post(to platform.Place, text string) error
	// Blueprints returns those of the user's skills.
	Blueprints() []Blueprint
	Mask(text string) string
	// Announce tells every window that something may have changed.
	Announce()
}

// Scheduler keeps the jobs of one home. Its methods are safe for concurrent use, and only Serve runs jobs unasked.
type Scheduler struct {
	Settings *config.Live
	Store    *store.Store
	Host     Host
	Log      *slog.Logger
	Clock    func() time.Time
}

func (s *Scheduler) home() config.Home { return s.Settings.LastGood().Home }

// Now is the time by the wall clock, in the zone of schedules.
func (s *Scheduler) Now() time.Time { return s.Clock().Round(0).In(s.Settings.LastGood().Zone()) }

// Notice returns Idle if that is so.
func (s *Scheduler) Notice() string {
	if Serving(s.home()) {
		return ""
	}
	return Idle
}

// Tick runs what is due, and returns those runs once they have ended.
func (s *Scheduler) Tick(ctx context.Context) (runs []chat.Run, err error) {
	for by := s.Now(); ctx.Err() == nil; {
		claims, _, err := s.claimDue(ctx, by, 0)
		ended := make([]chat.Run, len(claims))
		var running sync.WaitGroup
		for i, c := range claims {
			running.Go(func() { ended[i] = c.Run(ctx) })
		}
		running.Wait()
		if runs = append(runs, ended...); err != nil || len(claims) == 0 {
			return runs, err
		}
	}
	return runs, ctx.Err()
}

// glance is the longest sleep while a job waits. Timers stand still while a
// laptop sleeps, and know nothing of the clock being set.
const glance = 30 * time.Second

// Serve runs jobs as they come due, until ctx ends. While there are none it only waits for jobs.json to change.
func (s *Scheduler) Serve(ctx context.Context) error {
	unlock, err := s.lock(ctx, schedulerLock)
	if err != nil {
		return err
	}
	defer unlock()
	var running sync.WaitGroup
	defer running.Wait()
	wake := make(chan struct{}, 1)
	poke := func() {
		select {
		case wake <- struct{}{}:
		default:
		}
	}
	running.Go(func() { s.watch(ctx, poke) })

	var busy atomic.Int64
	var alarm <-chan time.Time
	for reported := ""; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-wake:
		case <-alarm:
		}
		claims, next, err := s.claimDue(ctx, s.Now(), int(busy.Load()))
		for _, c := range claims {
			busy.Add(1)
			running.Go(func() {
				c.Run(ctx)
				busy.Add(-1)
				poke()
			})
		}
		if err != nil && err.Error() != reported && ctx.Err() == nil {
			reported = err.Error()
			s.Log.Error("scheduled jobs cannot be started", "error", err)
		}
		if alarm = nil; err != nil {
			alarm = time.After(glance)
		} else if !next.IsZero() {
			alarm = time.After(min(next.Sub(s.Now()), glance))
		}
	}
}

// watch calls changed once, and again whenever jobs.json may have changed.
func (s *Scheduler) watch(ctx context.Context, changed func()) {
	w, err := fsnotify.NewWatcher()
	if err == nil {
		defer w.Close()
		err = w.Add(s.home().Path("cron"))
	}
	var poll <-chan time.Time
	if err != nil {
		s.Log.Warn("jobs.json cannot be watched, so it is read at intervals", "error", err)
		w, poll = &fsnotify.Watcher{}, time.Tick(glance)
	}
	for changed(); ; {
		select {
		case <-ctx.Done():
			return
		case <-poll:
			changed()
		case <-w.Errors: //nolint:errcheck // whatever it is, events were lost
			changed()
		case e := <-w.Events:
			if filepath.Base(e.Name) == "jobs.json" {
				changed()
				s.Host.Announce()
			}
		}
	}
}
