package cron

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const maxScheduleText = 200

// Examples has one schedule of each form.
const Examples = `"in 30m", "every 2h", "weekdays at 9am", "0 9 * * 1" or "2030-03-15T09:00"`

// Parse reads a schedule as people write it.
func Parse(text string, now time.Time) (Schedule, error) {
	if len(text) > maxScheduleText {
		return Schedule{}, fmt.Errorf("a schedule has at most %d characters", maxScheduleText)
	}
	s, err := parse(strings.Join(strings.Fields(strings.ToLower(text)), " "), now)
	if err == nil {
		err = s.check()
	}
	if err == nil && s.Next(now).IsZero() {
		err = errors.New("that time has passed")
	}
	return s, err
}

func parse(text string, now time.Time) (Schedule, error) {
	once := func(at time.Time) (Schedule, error) {
		return Schedule{Kind: Once, RunAt: stamp(at), Display: "once at " + at.In(now.Location()).Format("2006-01-02 15:04")}, nil
	}
	text = cmp.Or(map[string]string{
		"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *",
		"hourly": "every hour",
	}[text], text)
	if delay, ok := strings.CutPrefix(text, "in "); ok {
		if minutes, ok := parseMinutes(delay); ok && minutes <= maxMinutes {
			return once(now.Add(time.Duration(minutes) * time.Minute).Truncate(time.Second))
		}
	}
	rest := strings.TrimPrefix(text, "every ")
	if minutes, ok := parseMinutes(rest); ok {
		return Schedule{Kind: Interval, Minutes: float64(minutes), Display: fmt.Sprintf("every %dm", minutes)}, nil
	}
	if at, err := parseTime(text, now.Location()); err == nil {
		return once(at)
	}
	if days, hour, minute, ok := cutClock(rest); ok {
		if ahead := slices.Index([]string{"today", "tomorrow"}, days); ahead >= 0 {
			return once(onClockOf(now.Location(), time.Date(now.Year(), now.Month(), now.Day()+ahead, hour, minute, 0, 0, time.UTC)))
		} else if weekdays, ok := parseDays(days); ok {
			return Schedule{Kind: Calendar, Expr: fmt.Sprintf("%d %d * * %s", minute, hour, weekdays), Display: text}, nil
		}
	}
	if regexp.MustCompile(`^[\d*][\d*,/-]* [\d*]`).MatchString(text) && strings.Count(text, " ") > 2 {
		return Schedule{Kind: Calendar, Expr: text, Display: text}, nil
	}
	return Schedule{}, fmt.Errorf("%q is not a schedule; write one like %s", text, Examples)
}

// parseMinutes reads "90m", "1h 30m", "2 days" or "hour".
func parseMinutes(text string) (total int, ok bool) {
	part := regexp.MustCompile(`^(?:(\d{1,7}) ?|an? )?(minutes?|mins?|m|hours?|hrs?|h|days?|d|weeks?|w) ?`)
	for first := true; text != ""; first = false {
		m := part.FindStringSubmatch(text)
		if m == nil || m[1] == "" && !first {
			return 0, false
		}
		n, _ := strconv.Atoi(cmp.Or(m[1], "1"))
		total += n * map[byte]int{'m': 1, 'h': 60, 'd': 24 * 60, 'w': 7 * 24 * 60}[m[2][0]]
		text, ok = text[len(m[0]):], true
	}
	return total, ok
}

// cutClock takes a time of day off the end of a text.
func cutClock(text string) (before string, hour, minute int, ok bool) {
	text = strings.NewReplacer("noon", "12pm", "midnight", "12am").Replace(text)
	m := regexp.MustCompile(`^(.+?) (?:at )?(\d\d?)(?::([0-5]\d))? ?(am|pm)?$`).FindStringSubmatch(text)
	if m == nil {
		return "", 0, 0, false
	}
	hour, _ = strconv.Atoi(m[2])
	minute, _ = strconv.Atoi(m[3])
	if m[4] == "" {
		return m[1], hour, minute, hour < 24
	}
	return m[1], hour%12 + map[string]int{"pm": 12}[m[4]], minute, hour >= 1 && hour <= 12
}

// parseDays returns the weekday field of a cron expression.
func parseDays(text string) (field string, ok bool) {
	switch strings.TrimSuffix(text, "s") {
	case "day", "daily", "1d", "1 day":
		return "*", true
	case "weekday":
		return "1-5", true
	case "weekend":
		return "0,6", true
	}
	var days []string
	for word := range strings.FieldsSeq(strings.NewReplacer(",", " ", " and ", " ").Replace(text)) {
		day := weekday(word)
		if day < 0 {
			return "", false
		}
		days = append(days, strconv.Itoa(int(day)))
	}
	return strings.Join(days, ","), len(days) > 0
}

// weekday returns -1 for a word that names none.
func weekday(word string) time.Weekday {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(day.String())+"s", word) {
			return day
		}
	}
	return -1
}
