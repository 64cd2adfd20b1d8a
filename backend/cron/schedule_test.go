package cron

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

func at(t *testing.T, zone, text string) time.Time {
	t.Helper()
	in, err := time.LoadLocation(zone)
	if err != nil {
		t.Fatal(err)
	}
	moment, err := parseTime(text, in)
	if err != nil {
		t.Fatal(err)
	}
	return moment.In(in)
}

func TestSchedulesAsPeopleWriteThem(t *testing.T) {
	now := at(t, "Europe/Berlin", "2030-01-15T12:00") // a Tuesday
	for text, want := range map[string]string{
		"30m":                      "Every 30 minutes: Tue 15 Jan 12:30",
		" Every  2H ":              "Every 2 hours: Tue 15 Jan 14:00",
		"every 1h 30m":             "Every 90 minutes: Tue 15 Jan 13:30",
		"every day":                "Every day: Wed 16 Jan 12:00",
		"in 30m":                   "Once, on Tue 15 Jan 2030, 12:30: Tue 15 Jan 12:30",
		"in an hour":               "Once, on Tue 15 Jan 2030, 13:00: Tue 15 Jan 13:00",
		"tomorrow at noon":         "Once, on Wed 16 Jan 2030, 12:00: Wed 16 Jan 12:00",
		"2030-03-15 09:00":         "Once, on Fri 15 Mar 2030, 09:00: Fri 15 Mar 09:00",
		"2030-03-15T09:00:00Z":     "Once, on Fri 15 Mar 2030, 10:00: Fri 15 Mar 10:00",
		"2030-03-15T09:00+0200":    "Once, on Fri 15 Mar 2030, 08:00: Fri 15 Mar 08:00",
		"every monday 9am":         "At 09:00 on Mondays: Mon 21 Jan 09:00",
		"weekdays at 9:15pm":       "At 21:15 on weekdays: Tue 15 Jan 21:15",
		"every mon, wed at 12am":   "At 00:00 on Mondays and Wednesdays: Wed 16 Jan 00:00",
		"every 1d at 09:00":        "Every day at 09:00: Wed 16 Jan 09:00",
		"every day at 9 am":        "Every day at 09:00: Wed 16 Jan 09:00",
		"@weekly":                  "At 00:00 on Sundays: Sun 20 Jan 00:00",
		"*/15 * * * *":             "Every 15 minutes: Tue 15 Jan 12:15",
		"0 */6 * * *":              "Every day at 00:00, 06:00, 12:00 and 18:00: Tue 15 Jan 18:00",
		"0 9 * * 6-7":              "At 09:00 on weekends: Sat 19 Jan 09:00",
		"0 9 * * 7,wed":            "At 09:00 on Sundays and Wednesdays: Wed 16 Jan 09:00",
		"0 9 * * sat-sun":          "At 09:00 on weekends: Sat 19 Jan 09:00",
		"0 9 * * MON-FRI":          "At 09:00 on weekdays: Wed 16 Jan 09:00",
		"0 9 L * *":                "At 09:00 on the last day of the month: Thu 31 Jan 09:00",
		"0 9 1 * fri":              "At 09:00 on the 1st of the month and on Fridays: Fri 18 Jan 09:00",
		"0 0 29 feb *":             "At 00:00 on the 29th of the month in February: Sun 29 Feb 00:00",
		"":                         "is not a schedule",
		"whenever":                 "is not a schedule",
		"daily at 25:00":           "is not a schedule",
		"daily at 13pm":            "is not a schedule",
		"every 0m":                 "from a minute to ten years",
		"every 9999999w":           "from a minute to ten years",
		"2020-01-01T09:00":         "that time has passed",
		"today at 9am":             "that time has passed",
		"0 9 30 2 *":               "never comes",
		"0 0 9 * * *":              "five fields",
		"61 * * * *":               "not a cron expression",
		strings.Repeat("1m ", 100): "at most 200",
	} {
		s, err := Parse(text, now)
		if err != nil {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%q: %v, want %s", text, err, want)
			}
			continue
		}
		if got := s.Words(now.Location()) + ": " + s.Next(now).Format("Mon 2 Jan 15:04"); got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
		if again, err := Parse(s.Text(now), now); err != nil || !again.Next(now).Equal(s.Next(now)) {
			t.Errorf("%q is edited as %q, which means something else (%v)", text, s.Text(now), err)
		}
	}
}

// Among these, clocks change at midnight, by half an hour, and backwards in summer.
func TestADailyTimeComesOnceOnEachDayOfTheYear(t *testing.T) {
	for _, zone := range []string{"UTC", "America/New_York", "Europe/Dublin", "America/Santiago", "America/Havana", "Australia/Lord_Howe", "Africa/Casablanca"} {
		for _, clock := range []string{"00:00", "00:30", "01:30", "02:00", "02:15", "03:00", "09:00", "23:30"} {
			for _, year := range []string{"2027", "2039"} { // the later one is past the zones' tables, and before a leap year
				now := at(t, zone, year+"-12-31T23:45")
				s, _ := Parse("daily at "+clock, now)
				day, moved := time.Date(now.Year()+1, 1, 1, 0, 0, 0, 0, time.UTC), 0
				for range 370 {
					if now = s.Next(now); now.Format(time.DateOnly) != day.Format(time.DateOnly) {
						t.Fatalf("%s in %s: the run of %s is at %s", clock, zone, day.Format(time.DateOnly), now)
					} else if now.Format("15:04") != clock {
						moved++
					}
					day = day.AddDate(0, 0, 1)
				}
				if moved > 2 {
					t.Errorf("%s in %s: %d runs were at another time", clock, zone, moved)
				}
			}
		}
	}
}
