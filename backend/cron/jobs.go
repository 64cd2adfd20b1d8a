package cron

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/store"
)

func readJobs(home config.Home) (*file[Job], error) {
	f, err := readFile(home.Path("cron", "jobs.json"), "jobs", decodeJob)
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, j := range f.records {
		if seen[j.ID] && j.problem == nil {
			j.problem = errors.New("an earlier job has the same id")
		}
		seen[j.ID] = true
	}
	return f, nil
}

// edit changes jobs.json under its lock, unless do fails.
func (s *Scheduler) edit(ctx context.Context, do func(f *file[Job], now time.Time) error) error {
	unlock, err := s.lock(ctx, jobsLock)
	if err != nil {
		return err
	}
	defer unlock()
	f, err := readJobs(s.home())
	if err == nil {
		err = do(f, s.Now())
	}
	if err != nil {
		return err
	}
	return f.save(s.Now())
}

// find returns the job with an id or, failing that, the only one with a name.
func find(jobs []*Job, ref string) (found *Job, err error) {
	var ids []string
	for _, j := range jobs {
		if ref = strings.TrimSpace(ref); j.ID == ref && ref != "" {
			return j, nil
		} else if strings.EqualFold(j.Name, ref) {
			found, ids = j, append(ids, j.ID)
		}
	}
	if len(ids) > 1 {
		return nil, fmt.Errorf("several jobs are called %q; give one of their ids: %s", ref, strings.Join(ids, ", "))
	} else if found == nil {
		return nil, fmt.Errorf("there is no job with the id or name %.80q", ref)
	}
	return found, nil
}

// findSound refuses a job that is broken.
func findSound(jobs []*Job, ref string) (*Job, error) {
	j, err := find(jobs, ref)
	if err == nil && j.problem != nil {
		return nil, j.unreadable()
	}
	return j, err
}

func newID() string {
	var id [6]byte
	_, _ = rand.Read(id[:]) // it never fails
	return fmt.Sprintf("%x", id)
}

// Create adds a job.
func (s *Scheduler) Create(ctx context.Context, c Change) (entry Entry, err error) {
	defer s.Host.Announce()
	c.Schedule = cmp.Or(c.Schedule, new(""))
	err = s.edit(ctx, func(f *file[Job], now time.Time) error {
		if len(f.records) >= maxJobs {
			return fmt.Errorf("there are %d jobs already, which is the limit", maxJobs)
		}
		j := &Job{ID: newID(), Skills: Names{}, Enabled: true, CreatedAt: stamp(now)}
		if from := s.Host.Origin(c.Chat); from.Platform != "" {
			j.Deliver, j.Origin = origin, &Origin{from.Platform, Handle(from.Chat), Handle(from.Thread)}
		}
		err := s.apply(c, j, f.records, now)
		f.records, entry = append(f.records, j), j.entry(now)
		return err
	})
	return entry, err
}

// Update changes the job with an id or a name.
func (s *Scheduler) Update(ctx context.Context, ref string, c Change) (entry Entry, err error) {
	defer s.Host.Announce()
	err = s.edit(ctx, func(f *file[Job], now time.Time) error {
		j, err := findSound(f.records, ref)
		if err != nil {
			return err
		}
		err = s.apply(c, j, f.records, now)
		entry = j.entry(now)
		return err
	})
	return entry, err
}

func (j *Job) unreadable() error { return fmt.Errorf("correct it in cron/jobs.json: %w", j.problem) }

// Remove deletes a job. Its results stay, and a run that is under way goes on.
func (s *Scheduler) Remove(ctx context.Context, ref string) (entry Entry, err error) {
	defer s.Host.Announce()
	err = s.edit(ctx, func(f *file[Job], now time.Time) error {
		j, err := find(f.records, ref)
		if err == nil {
			f.records, entry = slices.DeleteFunc(f.records, func(other *Job) bool { return other == j }), j.entry(now)
		}
		return err
	})
	return entry, err
}

// Entry is a job as it is shown.
type Entry struct {
	Job Job `json:"job"`
	// Words say the schedule, and Text is the form in which to edit it.
	Words string `json:"words"`
	Text  string `json:"text"`
	State string `json:"state" ts_type:"'scheduled' | 'running' | 'paused' | 'completed' | 'broken'"`
	// Next has the next few runs, in the zone of schedules.
	Next    []string `json:"next"`
	Problem string   `json:"problem,omitempty"`
}

func (j *Job) entry(now time.Time) Entry {
	e := Entry{Job: *j, Words: j.Schedule.Words(now.Location()), Text: j.Schedule.Text(now), State: Scheduled, Next: []string{}}
	for t := j.due(now); !t.IsZero() && len(e.Next) < j.left(3); t = j.Schedule.Next(slices.MaxFunc([]time.Time{t, now}, time.Time.Compare)) {
		e.Next = append(e.Next, t.Format(Moment))
	}
	switch {
	case j.problem != nil:
		e.State, e.Problem = "broken", j.unreadable().Error()
	case len(e.Next) > 0:
	case j.State == Completed || j.Enabled && j.State != Paused:
		e.State = Completed
	default:
		e.State = Paused
	}
	return e
}

// Preview shows a schedule as the entry of a new job would.
func (s *Scheduler) Preview(schedule string) (Entry, error) {
	j, now := &Job{Enabled: true}, s.Now()
	err := Change{Schedule: &schedule}.plan(j, now)
	return j.entry(now), err
}

// Read returns the jobs of a home, without a word on which are running.
func Read(home config.Home, now time.Time) ([]Entry, error) {
	f, err := readJobs(home)
	if err != nil {
		return nil, err
	}
	entries := []Entry{}
	for _, j := range f.records {
		entries = append(entries, j.entry(now))
	}
	return entries, nil
}

// List returns every job.
func (s *Scheduler) List(ctx context.Context) ([]Entry, error) {
	entries, err := Read(s.home(), s.Now())
	if err != nil {
		return nil, err
	}
	running, err := s.History(ctx, store.RunFilter{Status: chat.RunRunning})
	for i, e := range entries {
		if slices.ContainsFunc(running, func(r chat.Run) bool { return r.Job == e.Job.ID }) {
			entries[i].State = string(chat.RunRunning)
		}
	}
	return entries, err
}

// Find returns the job with an id or a name.
func (s *Scheduler) Find(ref string) (Entry, error) {
	f, err := readJobs(s.home())
	if err != nil {
		return Entry{}, err
	}
	j, err := find(f.records, ref)
	if err != nil {
		return Entry{}, err
	}
	return j.entry(s.Now()), nil
}

// History returns runs, latest first.
func (s *Scheduler) History(ctx context.Context, f store.RunFilter) ([]chat.Run, error) {
	if err := s.sweep(ctx); err != nil {
		return nil, err
	}
	return s.Store.Runs(f)
}
