package cron

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"hermes/backend/chat"
	"hermes/backend/store"
)

// Claim is the sole right to one run of a job. Whoever has it must call Run.
type Claim struct {
	// Note is added to the prompt, for this run only.
	Note string

	s       *Scheduler
	job     Job
	run     chat.Run
	release func()
}

// claimDue claims the jobs that were due by a time, as far as there is room
// beside so many busy ones. It also says when to look again, if ever.
func (s *Scheduler) claimDue(ctx context.Context, by time.Time, busy int) (claims []*Claim, next time.Time, err error) {
	if err := s.sweep(ctx); err != nil {
		return nil, next, err
	}
	if f, err := readJobs(s.home()); err != nil || len(f.records) == 0 {
		return nil, next, err
	}
	cfg, err := s.Settings.Current() // without them even the zone is unknown
	if err != nil {
		return nil, next, err
	}
	unlock, err := s.lock(ctx, tickLock)
	if err != nil {
		return nil, next, err
	}
	defer unlock()

	var failures error
	err = s.edit(ctx, func(f *file[Job], now time.Time) error {
		for _, j := range f.records {
			j.replan(now, cfg.Cron.CatchUp)
			room := cfg.Cron.MaxParallel == 0 || busy+len(claims) < cfg.Cron.MaxParallel
			if due := j.due(now); room && !due.IsZero() && !due.After(by) {
				c, err := s.claimOccurrence(j, due, now)
				if failures = errors.Join(failures, err); c != nil {
					claims = append(claims, c)
				}
			}
		}
		next = earliest(f.records, now, by)
		return nil
	})
	if err != nil { // jobs.json still has them as due, and Python Hermes would run them too
		for _, c := range claims {
			c.end(ctx, "", fmt.Errorf("it was not started: %w", err))
		}
		return nil, next, err
	}
	return claims, next, failures
}

// replan stores when the job is due, if that is missing or out of date.
func (j *Job) replan(now time.Time, catchUp bool) {
	due := j.due(now)
	if due.IsZero() {
		return
	}
	if !catchUp && j.Schedule.Kind != Once && now.Sub(due) > min(max(j.Schedule.Next(due).Sub(due)/2, 2*time.Minute), 2*time.Hour) {
		due = j.Schedule.Next(now)
	}
	if stored, _ := parseTime(j.NextRunAt, now.Location()); !stored.Equal(due) {
		j.NextRunAt = stamp(due)
	}
}

// earliest returns when the first job is due. One that was due by now and had to wait counts as due a little later.
func earliest(jobs []*Job, now, by time.Time) time.Time {
	var times []time.Time
	for _, j := range jobs {
		if due := j.due(now); due.After(by) {
			times = append(times, due)
		} else if !due.IsZero() {
			times = append(times, now.Add(glance))
		}
	}
	if times == nil {
		return time.Time{}
	}
	return slices.MinFunc(times, time.Time.Compare)
}

var (
	errRunning = errors.New("it is running already")
	errClaimed = errors.New("that occurrence has had its run")
)

// claimOccurrence moves the job on, unless it is still running. The claim is nil if there is nothing to run.
func (s *Scheduler) claimOccurrence(j *Job, due, now time.Time) (*Claim, error) {
	c, err := s.claim(j, due.UnixMilli(), now)
	switch {
	case errors.Is(err, errRunning):
		return nil, nil
	case err == nil:
		j.Repeat.Completed++
	case !errors.Is(err, errClaimed):
		return nil, err
	}
	j.advance(j.Schedule.following(due, now))
	return c, nil
}

func (s *Scheduler) claim(j *Job, due int64, now time.Time) (*Claim, error) {
	release, err := s.occupy(j.ID)
	if err != nil {
		return nil, err
	} else if release == nil {
		return nil, errRunning
	}
	c := &Claim{s: s, job: *j, release: release}
	c.run = chat.Run{Job: j.ID, Name: j.Name, Due: due, Started: now.UnixMilli(), Status: chat.RunRunning}
	if claimed, err := s.Store.ClaimRun(&c.run); !claimed {
		release()
		if err == nil {
			err = errClaimed
		}
		return nil, err
	}
	return c, nil
}

// Claim is for a run by hand, which leaves the job's schedule and its count of runs as they are. vet may be nil.
func (s *Scheduler) Claim(ctx context.Context, ref string, vet Vet) (c *Claim, err error) {
	if err := s.sweep(ctx); err != nil {
		return nil, err
	}
	err = s.edit(ctx, func(f *file[Job], now time.Time) error {
		j, err := findSound(f.records, ref)
		if err == nil && vet != nil {
			err = vet(j, false)
		}
		if err == nil {
			c, err = s.claim(j, 0, now)
		}
		return err
	})
	return c, err
}

var errInterrupted = errors.New("the run was cut off before it ended, and is not repeated")

// sweep records the runs whose process has died.
func (s *Scheduler) sweep(ctx context.Context) error {
	open := store.RunFilter{Status: chat.RunRunning}
	if runs, err := s.Store.Runs(open); err != nil || len(runs) == 0 {
		return err
	}
	return s.edit(ctx, func(f *file[Job], now time.Time) error {
		runs, err := s.Store.Runs(open) // again, since some may have ended meanwhile
		for i := 0; err == nil && i < len(runs); i++ {
			var release func()
			if release, err = s.occupy(runs[i].Job); release != nil {
				r := runs[i]
				r.Status, r.Error, r.Ended, r.Unread = chat.RunInterrupted, errInterrupted.Error(), now.UnixMilli(), true
				note(f.records, r, now)
				err = s.Store.SaveRun(r, kept)
				release()
				s.Host.Announce()
			}
		}
		return err
	})
}

// note tells a job, if it is still there, how its run ended.
func note(jobs []*Job, r chat.Run, now time.Time) {
	i := slices.IndexFunc(jobs, func(j *Job) bool { return j.ID == r.Job })
	if i < 0 {
		return
	}
	j := jobs[i]
	j.LastRunAt, j.LastError, j.Undelivered = stamp(now), r.Error, r.Undelivered
	if r.Error == "" {
		j.LastStatus, j.FailureStreak = string(chat.RunOK), 0
	} else {
		j.LastStatus, j.FailureStreak = string(chat.RunFailed), j.FailureStreak+1
	}
}
