package cron

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// checkSchedule holds any schedule that is accepted to lying ahead, and to meaning the same when it is edited and saved again.
func checkSchedule(t interface{ Fatalf(string, ...any) }, text string, now time.Time) {
	s, err := Parse(text, now)
	if err != nil {
		return
	}
	next := s.Next(now)
	if s.check() != nil || s.Words(now.Location()) == "" || !next.IsZero() && !next.After(now) {
		t.Fatalf("%q became %+v, which next runs at %v", text, s, next)
	}
	if again, err := Parse(s.Text(now), now); err != nil || !again.Next(now).Equal(next) {
		t.Fatalf("%q is shown as %q, which is %+v: %v", text, s.Text(now), again, err)
	}
}

func TestAnyScheduleIsRefusedOrComesAround(t *testing.T) {
	start := at(t, "America/New_York", "2030-03-09T00:00") // the clocks change the next night
	word := rapid.SampledFrom(strings.Fields("every in at tomorrow day weekdays mon, sun 30m 2h 0m 1d 9am 12pm 2:30 24:00 noon 2030-11-03"))
	field := rapid.SampledFrom(strings.Fields("* * * 0 2 7 30 31 */5 */0 1-5 5-1 1,2 feb sun"))
	rapid.Check(t, func(t *rapid.T) {
		now := start.Add(time.Duration(rapid.IntRange(0, 3000).Draw(t, "minutes")) * time.Minute)
		for range 10 {
			checkSchedule(t, strings.Join(rapid.OneOf(rapid.SliceOfN(word, 1, 4), rapid.SliceOfN(field, 5, 5)).Draw(t, "words"), " "), now)
		}
	})
}

func FuzzSchedule(f *testing.F) {
	for _, seed := range []string{"every 1h 30m", "weekdays at 9:15pm", "2030-03-15T09:00+0200", "*/15 0-6 1,15 jan-mar 7", "@weekly", "in an hour"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkSchedule(t, text, at(t, "Europe/Berlin", "2030-01-15T12:00")) })
}
