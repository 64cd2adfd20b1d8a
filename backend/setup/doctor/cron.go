package doctor

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/cron"
)

func (d Doctor) jobs(context.Context) Check {
	now := time.Now().In(d.Config.Zone())
	entries, err := cron.Read(d.Config.Home, now)
	if err != nil {
		return fault(err.Error(), "Correct that file. Until then no job runs.")
	}
	var problems []string
	var active, overdue int
	for _, e := range entries {
		if len(e.Next) == 0 && e.Problem == "" {
			continue
		}
		if problem := cmp.Or(e.Problem, e.Job.LastError, e.Job.Undelivered); problem != "" {
			problems = append(problems, e.Job.Name+": "+problem)
		} else if next, _ := time.ParseInLocation(cron.Moment, e.Next[0], now.Location()); now.Sub(next) > 5*time.Minute {
			overdue++
		}
		active++
	}
	switch count := english.Plural(active, "job", ""); {
	case problems != nil:
		return warning(strings.Join(problems, "\n"), "`hermes cron history` lists the runs, and `hermes cron run JOB` tries one again.")
	case active == 0:
		return fine("none")
	case cron.Serving(d.Config.Home):
		return fine(count + ", and a scheduler is running")
	case overdue > 0:
		return warning(fmt.Sprintf("%s, of which %d overdue", count, overdue), cron.Idle)
	default:
		return fine(count + "; no scheduler is running now, and none is overdue")
	}
}
