// Package cron runs jobs on a schedule. The jobs are in cron/jobs.json, which
// it shares with people's editors and with Python Hermes.
//
// Any number of processes may use one home. An occurrence is claimed before it
// runs, so it runs at most once, and a job never runs beside itself.
package cron

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// The kinds of schedule.
const (
	Once     = "once"
	Interval = "interval"
	Calendar = "cron"
)

// Schedule says when a job runs. Its methods take the time zone from the times that they are given.
type Schedule struct {
	Kind    string  `json:"kind"`
	RunAt   string  `json:"run_at,omitempty"`
	Minutes float64 `json:"minutes,omitempty"`
	Expr    string  `json:"expr,omitempty"`
	Display string  `json:"display"`
}

const maxMinutes = 10 * 366 * 24 * 60

func (s Schedule) check() (err error) {
	switch s.Kind {
	case Once:
		_, err = parseTime(s.RunAt, time.UTC)
	case Interval:
		if s.Minutes < 1 || s.Minutes > maxMinutes {
			err = errors.New("an interval must be from a minute to ten years")
		}
	case Calendar:
		_, err = parseExpr(s.Expr)
	default:
		err = fmt.Errorf("the schedule's kind must be once, interval or cron, not %q", s.Kind)
	}
	return err
}

func (s Schedule) period() time.Duration { return time.Duration(s.Minutes * float64(time.Minute)) }

// Next returns the first occurrence after a time, or zero if there is none.
func (s Schedule) Next(after time.Time) time.Time {
	switch s.Kind {
	case Once:
		if at, err := parseTime(s.RunAt, after.Location()); err == nil && at.After(after) {
			return at.In(after.Location())
		}
	case Interval:
		return after.Add(s.period()).Truncate(time.Second)
	case Calendar:
		if e, err := parseExpr(s.Expr); err == nil {
			return e.next(after)
		}
	}
	return time.Time{}
}

// following returns the occurrence to wait for once the one at due is taken. Those that were missed are passed over.
func (s Schedule) following(due, now time.Time) time.Time {
	if onTime := due.Add(s.period()); s.Kind == Interval && now.Sub(due) < time.Minute {
		return onTime // so that small delays do not add up
	}
	return s.Next(now)
}

// revise corrects a stored time for what may have changed since: the zone, the clock or, by hand, the schedule.
func (s Schedule) revise(stored, now time.Time) time.Time {
	zone := now.Location()
	if s.Kind == Once {
		at, _ := parseTime(s.RunAt, zone) // checked when it was read
		return at.In(zone)
	}
	e, err := parseExpr(s.Expr)
	switch {
	case stored.IsZero(), s.Kind == Interval && stored.After(s.Next(now)):
		return s.Next(now)
	case s.Kind == Interval, err != nil, e.has(stored.In(zone)):
		return stored.In(zone)
	case !e.hourly() && e.has(stored): // the same day's run, by the new zone's clock
		day := onClockOf(zone, stored.UTC().Add(offsetAt(stored)))
		return e.next(day.Add(-time.Second))
	case stored.After(now):
		return e.next(now)
	}
	return stored.In(zone)
}

// parseTime reads ISO 8601. A time without an offset is one of zone.
func parseTime(text string, zone *time.Location) (time.Time, error) {
	iso := strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1)
	for _, layout := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.Parse(layout, iso); err == nil {
			return onClockOf(zone, t), nil
		}
		for _, offset := range []string{"Z07:00", "Z0700"} {
			if t, err := time.ParseInLocation(layout+offset, iso, time.UTC); err == nil { // Parse would pick this machine's zone
				return t, nil
			}
		}
	}
	return time.Time{}, fmt.Errorf("%.40q is not a time such as 2030-03-15T09:00", text)
}

// onClockOf returns when a zone's clocks first show, or jump past, what a time in UTC reads. time.Date leaves both open.
func onClockOf(zone *time.Location, reading time.Time) time.Time {
	before, after := reading.Add(-24*time.Hour).In(zone), reading.Add(24*time.Hour).In(zone)
	for _, offset := range []time.Duration{offsetAt(before), offsetAt(after)} {
		if t := reading.Add(-offset).In(zone); offsetAt(t) == offset {
			return t
		}
	}
	jump, _ := after.ZoneBounds()
	return jump
}

// stamp writes a time as Python does, and zero as nothing.
func stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format("2006-01-02T15:04:05.999999-07:00")
}
