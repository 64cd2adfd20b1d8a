package cron

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Moment is the layout in which people are shown a time.
const Moment = "Mon 2 Jan 2006, 15:04"

// Words says the schedule in plain words.
func (s Schedule) Words(zone *time.Location) string {
	switch s.Kind {
	case Once:
		if at, err := parseTime(s.RunAt, zone); err == nil {
			return "Once, on " + at.In(zone).Format(Moment)
		}
	case Interval:
		return every(int(s.Minutes))
	case Calendar:
		if e, err := parseExpr(s.Expr); err == nil {
			return e.words()
		}
	}
	return s.Display
}

// Text is the schedule in a form that Parse reads.
func (s Schedule) Text(now time.Time) string {
	if again, err := Parse(s.Display, now); err == nil && again == s {
		return s.Display
	} else if s.Kind == Interval {
		return strings.ToLower(every(int(s.Minutes)))
	}
	return s.Expr + s.RunAt
}

func every(minutes int) string {
	n, unit := minutes, "minute"
	if minutes%(24*60) == 0 {
		n, unit = minutes/(24*60), "day"
	} else if minutes%60 == 0 {
		n, unit = minutes/60, "hour"
	}
	return "Every " + strings.TrimPrefix(english.Plural(n, unit, ""), "1 ")
}

func (e expr) words() string {
	clock, days := e.clockWords(), e.dayWords()
	switch {
	case days == "" && strings.HasPrefix(clock, "At "):
		return "Every day at " + clock[len("At "):]
	case days == "":
		return clock
	}
	return clock + " " + days
}

func (e expr) clockWords() string {
	minutes, hours := members(e.spec.Minute, 0, 59), members(e.spec.Hour, 0, 23)
	if len(minutes)*len(hours) <= 6 {
		var times []string
		for _, h := range hours {
			for _, m := range minutes {
				times = append(times, fmt.Sprintf("%02d:%02d", h, m))
			}
		}
		return "At " + english.WordSeries(times, "and")
	}
	text := "Every hour at minute " + series(minutes, strconv.Itoa)
	if step := 60 / len(minutes); 60%len(minutes) == 0 && slices.Equal(minutes, multiples(step, 60)) {
		text = every(step)
	}
	if step := 24 / len(hours); e.hourly() {
		return text
	} else if text == every(60) && 24%len(hours) == 0 && slices.Equal(hours, multiples(step, 24)) {
		return every(step*60) + " from midnight"
	}
	return text + " in hours " + series(hours, strconv.Itoa)
}

func (e expr) dayWords() string {
	const star = 1 << 63 // the library's mark on a field that was *
	var days []string
	if e.lastDay {
		days = append(days, "the last day of the month")
	} else if e.spec.Dom&star == 0 {
		days = append(days, "the "+series(members(e.spec.Dom, 1, 31), humanize.Ordinal)+" of the month")
	}
	switch week := members(e.spec.Dow, 0, 6); {
	case e.spec.Dow&star != 0:
	case slices.Equal(week, []int{1, 2, 3, 4, 5}):
		days = append(days, "weekdays")
	case slices.Equal(week, []int{0, 6}):
		days = append(days, "weekends")
	default:
		days = append(days, series(week, func(d int) string { return time.Weekday(d).String() + "s" }))
	}
	text := ""
	if days != nil {
		text = "on " + strings.Join(days, " and on ")
	}
	if months := members(e.spec.Month, 1, 12); len(months) < 12 {
		text += " in " + series(months, func(m int) string { return time.Month(m).String() })
	}
	return strings.TrimSpace(text)
}

func members(set uint64, first, last int) (all []int) {
	for i := first; i <= last; i++ {
		if set&(1<<i) != 0 {
			all = append(all, i)
		}
	}
	return all
}

func multiples(step, below int) (all []int) {
	for i := 0; i < below; i += step {
		all = append(all, i)
	}
	return all
}

// series names the numbers, or the ends of a long unbroken run of them.
func series(numbers []int, name func(int) string) string {
	if n := len(numbers); n > 3 && numbers[n-1]-numbers[0] == n-1 {
		return name(numbers[0]) + " to " + name(numbers[n-1])
	}
	names := make([]string, len(numbers))
	for i, n := range numbers {
		names[i] = name(n)
	}
	return english.WordSeries(names, "and")
}
