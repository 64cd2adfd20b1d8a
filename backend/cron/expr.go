package cron

import (
	"fmt"
	"strings"
	"time"

	robfig "github.com/robfig/cron/v3"
)

// expr is a cron expression. The library reads it and matches a clock with a
// fixed offset; what happens when the offset changes is decided here.
type expr struct {
	spec *robfig.SpecSchedule
	// lastDay is set for L as the day of the month.
	lastDay bool
}

func parseExpr(text string) (e expr, err error) {
	fields := strings.Fields(strings.ToLower(text))
	if len(fields) != 5 || strings.Contains(text, "=") {
		return e, fmt.Errorf("%.60q does not have the five fields of cron: minute, hour, day, month and weekday", text)
	}
	if e.lastDay = fields[2] == "l" && fields[4] == "*"; e.lastDay {
		fields[2] = "28-31"
	}
	// Sunday is 7 as well as 0, and may end a range.
	days := strings.Split(fields[4], ",")
	for i, day := range days {
		switch from, to, _ := strings.Cut(day, "-"); {
		case day == "7":
			days[i] = "0"
		case from != to && (to == "7" || to == "sun"):
			days[i] = from + "-6,0"
		}
	}
	fields[4] = strings.Join(days, ",")
	parsed, err := robfig.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return e, fmt.Errorf("%.60q is not a cron expression: %w", text, err)
	}
	e.spec = parsed.(*robfig.SpecSchedule)
	if e.spec.Minute == 0 || e.spec.Hour == 0 || e.spec.Dow == 0 || e.spec.Dom == 0 || e.onClock(time.Unix(0, 0), 0).IsZero() {
		return e, fmt.Errorf("%.60q names a time that never comes", text)
	}
	return e, nil
}

// hourly reports whether it runs in every hour, and so follows elapsed time rather than the time of day.
func (e expr) hourly() bool {
	const allHours = 1<<24 - 1
	return e.spec.Hour&allHours == allHours
}

func (e expr) has(t time.Time) bool { return e.next(t.Add(-time.Second)).Equal(t) }

// onClock returns the next match on a clock that is never changed.
func (e expr) onClock(after time.Time, offset time.Duration) time.Time {
	t := e.spec.Next(after.In(time.FixedZone("", int(offset.Seconds()))))
	for e.lastDay && !t.IsZero() && t.AddDate(0, 0, 1).Day() != 1 {
		t = e.spec.Next(t)
	}
	return t
}

// next walks through the stretches in which the zone keeps one offset. A time
// of day that the clocks skip comes as they jump, and one that they repeat
// comes only the first time.
func (e expr) next(after time.Time) time.Time {
	zone := after.Location()
	for within := after; ; {
		start, end := within.ZoneBounds()
		if !end.IsZero() && !end.After(within) { // as on the last day of a leap year
			end = within.Add(24 * time.Hour)
		}
		offset := offsetAt(within)
		t := e.onClock(after, offset)
		switch setBack := offsetAt(start.Add(-time.Second).In(zone)) - offset; {
		case t.IsZero():
			return t
		case end.IsZero() || t.Before(end):
			if e.hourly() || start.IsZero() || !t.Before(start.Add(setBack)) {
				return t.In(zone)
			}
			after = t
		case !e.hourly() && t.Before(end.Add(offsetAt(end)-offset)):
			return end
		default:
			after, within = end.Add(-time.Second), end
		}
	}
}

func offsetAt(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}
