package skill

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"hermes/backend/chat"
)

const lastRunKey = "curator.last_run"

// Tidied names the skills that a run of the curator marked as stale, and those that it archived.
type Tidied struct{ Stale, Archived []string }

// String is empty if nothing was done.
func (t Tidied) String() (text string) {
	if t.Stale != nil {
		text = "Marked as stale: " + strings.Join(t.Stale, ", ") + "; /curator pin keeps one. "
	}
	if t.Archived != nil {
		text += "Archived: " + strings.Join(t.Archived, ", ") + "; /curator restore brings one back."
	}
	return strings.TrimSpace(text)
}

// Round is one run of the curator.
type Round struct {
	Now time.Time
	// Unasked runs only if one is due, and archives only what an earlier run marked as stale.
	// So nothing disappears the moment that someone is back from a long absence.
	Unasked bool
	DryRun  bool
}

// LastRound returns when the curator last ran, or the zero time.
func (l Library) LastRound() time.Time {
	text, _ := l.Store.Preference(lastRunKey) // if the database is failing, so will the run
	if millis, err := strconv.ParseInt(text, 10, 64); err == nil {
		return time.UnixMilli(millis)
	}
	return time.Time{}
}

// Curate marks and archives the skills that the agent made and nobody has used or pinned.
func (l Library) Curate(ctx context.Context, r Round) (t Tidied, err error) {
	c := l.Config.Curator
	if r.Unasked && (!c.Enabled || r.Now.Sub(l.LastRound()) < time.Duration(c.IntervalHours)*time.Hour) {
		return t, nil
	}
	l.Source = chat.Source{Teacher: chat.Curator}
	err = l.locked(ctx, func() error {
		if _, err := l.readLedger(); err != nil {
			return err
		}
		var errs []error
		act := func(names *[]string, s Skill, do func() error) {
			if !r.DryRun {
				errs = append(errs, do())
			}
			*names = append(*names, s.Name)
		}
		for _, s := range l.All() {
			idle := int(r.Now.Sub(time.UnixMilli(s.Usage.Last)).Hours() / 24)
			switch {
			case s.Origin != Home || !s.Usage.ByAgent || s.Usage.Pinned || s.Usage.Last == 0:
			case idle >= c.ArchiveAfterDays && (s.Usage.Stale || !r.Unasked):
				act(&t.Archived, s, func() error { return l.putAway(s, archived) })
			case idle >= min(c.StaleAfterDays, c.ArchiveAfterDays) && !s.Usage.Stale:
				act(&t.Stale, s, func() error { return l.note(s.Name, func(r record) { r["state"] = "stale" }) })
			}
		}
		if !r.DryRun {
			errs = append(errs, l.Store.Prefer(lastRunKey, strconv.FormatInt(r.Now.UnixMilli(), 10)))
		}
		return errors.Join(errs...)
	})
	return t, err
}
