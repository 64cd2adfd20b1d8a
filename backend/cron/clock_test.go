package cron

import (
	"context"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"hermes/backend/chat"
	"hermes/backend/store"
)

const (
	day     = 24 * time.Hour
	newYork = "America/New_York"
)

func TestBothChangesOfTheClocks(t *testing.T) {
	const spring, autumn = "2030-03-09T00:10", "2030-11-02T00:10" // they change a day later
	for _, c := range []struct {
		schedule, start string
		span            time.Duration
		want            string
	}{
		{"daily at 9am", spring, 3 * day, "9 09:00 EST, 10 09:00 EDT, 11 09:00 EDT"},
		{"daily at 9am", autumn, 3 * day, "2 09:00 EDT, 3 09:00 EST, 4 09:00 EST"},
		{"30 2 * * *", spring, 3 * day, "9 02:30 EST, 10 03:00 EDT, 11 02:30 EDT"},
		{"30 1 * * *", autumn, 3 * day, "2 01:30 EDT, 3 01:30 EDT, 4 01:30 EST"},
		{"0,30 2,3 * * *", "2030-03-10T00:10", day, "10 03:00 EDT, 10 03:30 EDT"},
		{"0 * * * *", "2030-03-10T00:10", 3 * time.Hour, "10 01:00 EST, 10 03:00 EDT, 10 04:00 EDT"},
		{"0 * * * *", "2030-11-03T00:10", 3 * time.Hour, "3 01:00 EDT, 3 01:00 EST, 3 02:00 EST"},
		{"every 24h", "2030-03-09T09:10", 2 * day, "10 10:00 EDT, 11 10:00 EDT"},
		{"every 24h", "2030-11-02T09:10", 2 * day, "3 08:00 EST, 4 08:00 EST"},
		{"2030-11-03T01:30", autumn, 3 * day, "3 01:30 EDT"},
		{"2030-03-10T02:30", spring, 3 * day, "10 03:00 EDT"},
		{"tomorrow at 2:30", spring, 3 * day, "10 03:00 EDT"},
	} {
		t.Run(c.schedule+" from "+c.start, func(t *testing.T) {
			o := newOwner(t, newYork, c.start)
			o.pass(-10 * time.Minute)
			o.add(c.schedule, Change{})
			o.equal(o.during(c.span), c.want)
		})
	}
}

func TestMissedRunsBecomeOne(t *testing.T) {
	o := newOwner(t, newYork, "2030-01-01T08:00")
	o.add("daily at 9am", Change{})
	o.add("every 10m", Change{Name: new("often")})
	o.add("in 5m", Change{Name: new("once")})
	o.restart()
	o.equal(len(o.after(30*day)), 3)
	o.equal(len(o.after(time.Minute)), 0)
	o.equal(o.job().Next[0], "Thu 31 Jan 2030, 09:00")

	o.write("config.yaml", "timezone: "+newYork+"\ncron: {catch_up_missed: false}")
	o.equal(len(o.after(5*day)), 0)
	o.equal(o.job().Next[0], "Tue 5 Feb 2030, 09:00")
}

func TestAnOccurrenceNeverRunsTwice(t *testing.T) {
	o := newOwner(t, newYork, "2030-01-01T08:00")
	o.add("daily at 9am", Change{})
	before := o.file()
	o.equal(len(o.after(time.Hour)), 1)

	o.pass(-time.Hour) // the clock is set back
	o.equal(o.during(3*time.Hour), "")

	o.write("cron/jobs.json", before) // an editor saves what it had open
	o.restart()
	o.equal(o.during(day), "2 09:00 EST")

	o.write("config.yaml", "timezone: America/Los_Angeles") // where it is 08:00
	o.equal(o.during(2*day), "3 09:00 PST")
}

func TestRunsAreCountedAndPaused(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	o.add("every 1h", Change{Repeat: new(3)})
	o.equal(o.during(time.Hour), "1 09:00 UTC")

	o.change(Change{Paused: new(true)})
	o.equal(o.during(3*time.Hour), "")
	c, err := o.Claim(o.Context(), "job", nil) // by hand, which does not count
	o.must(err)
	o.equal(c.Run(o.Context()).Status, chat.RunOK)
	o.equal(o.job().State, Paused)

	o.change(Change{Paused: new(false)})
	o.equal(o.during(5*time.Hour), "1 13:00 UTC, 1 14:00 UTC")
	o.equal(o.job().State, Completed)
}

func TestAJobDoesNotRunBesideItself(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	o.add("every 1h", Change{})
	c, err := o.Claim(o.Context(), "job", nil)
	o.must(err)
	_, err = o.Claim(o.Context(), "job", nil)
	o.fails(err, "running already")
	o.equal(o.during(3*time.Hour), "")
	c.Run(o.Context())
	o.equal(o.during(30*time.Minute), "1 11:15 UTC")
}

func TestJobsWaitForRoom(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	for range 6 {
		o.add("in 1m", Change{})
	}
	o.pass(time.Minute)
	claims, _, err := o.claimDue(o.Context(), o.Now(), 3)
	o.must(err)
	o.equal(len(claims), 1)
	claims[0].Run(o.Context())
	o.equal(len(o.after(0)), 5)
}

func TestNothingIsClaimedWhilePythonHermesTicks(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	o.add("in 1m", Change{})
	o.pass(time.Minute)
	theirs := flock.New(o.dir.Path("cron", ".tick.lock"))
	o.must(theirs.Lock())
	ctx, cancel := context.WithTimeout(o.Context(), 50*time.Millisecond)
	defer cancel()
	runs, _ := o.Tick(ctx)
	o.equal(len(runs), 0)
	o.must(theirs.Unlock())
	o.equal(len(o.after(0)), 1)
}

func TestServingNoticesNewJobsAndRecordsAnInterruption(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	ctx, stop := context.WithCancel(o.Context())
	o.reply = func(ctx context.Context) (string, error) {
		o.equal(o.Notice(), "")
		stop()
		return "", ctx.Err()
	}
	served := make(chan error)
	go func() { served <- o.Serve(ctx) }()
	o.write("cron/jobs.json", `{"jobs": [{"id": "a1", "name": "job", "prompt": "look", "schedule": {"kind": "once", "run_at": "2030-01-01T07:00"}}]}`)
	o.must(<-served)
	o.equal(o.Notice(), Idle)

	runs, err := o.History(o.Context(), store.RunFilter{})
	o.must(err)
	o.equal(runs[0].Status, chat.RunInterrupted)
	o.equal(len(o.after(day)), 0)
}
