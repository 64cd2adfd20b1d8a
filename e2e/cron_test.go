//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"hermes/e2e/botserver"
)

// overdue writes a jobs.json with one hourly job, which has long been due.
func (u *user) overdue(task string) {
	u.write("~/.hermes/cron/jobs.json", fmt.Sprintf(`{"jobs": [{"id": "0123456789ab", "name": "Hourly", %s, "workdir": %q,
		"schedule": {"kind": "interval", "minutes": 60}, "next_run_at": "2020-01-01T09:00:00+00:00"}]}`, task, u.dir))
}

func TestFourTickersRunADueJobOnce(t *testing.T) {
	u := newUser(t)
	u.overdue(`"prompt": "Count"`)
	u.model.Script(shell("echo ran >>count"), say("Counted."))
	var tickers []*process
	for range 4 {
		tickers = append(tickers, u.start("cron", "tick"))
	}
	printed := ""
	for _, p := range tickers {
		printed += p.exits(0).stdout
	}
	u.equal(strings.Count(printed, "Counted."), 1)
	u.equal(u.read("count"), "ran\n")
	u.equal(len(u.model.Requests()), 2)
	u.equal(u.run(0, "cron", "tick"), result{})
}

func TestARunThatWasKilledIsRecordedAndNotRepeated(t *testing.T) {
	u := newUser(t)
	u.overdue(`"prompt": "Count"`)
	u.model.Script(step{Text: "thinking", Hold: true})
	ticker := u.start("cron", "tick")
	u.untilRequests(1)
	u.has(u.run(0, "cron", "list").stdout, "Hourly", "running")
	u.has(u.run(1, "cron", "run", "hourly").stderr, "running already")
	ticker.signal(syscall.SIGKILL).exits(-1)

	u.equal(u.run(0, "cron", "tick"), result{})
	u.has(u.run(0, "cron", "history").stdout, "Hourly: interrupted")
	u.equal(len(u.model.Requests()), 1)
}

func TestTheDashboardRunsJobsThatAnotherProcessMakesDue(t *testing.T) {
	u := newUser(t)
	u.has(u.run(0, "cron", "create", "every 1h", "Look").stdout, "No scheduler is running")
	dashboard := u.start("dashboard", "--port", "0", "--no-open")
	u.until("it serves", func() bool { return strings.Contains(u.run(0, "cron", "status").stdout, "A scheduler is running") })
	u.write("~/.hermes/scripts/hello.sh", "echo hello")
	u.overdue(`"script": "hello.sh", "no_agent": true`)
	u.until("it has run", func() bool { return strings.Contains(u.run(0, "cron", "inbox").stdout, "hello") })
	dashboard.signal(syscall.SIGTERM).exits(0)

	u.has(u.run(0, "cron", "pause", "hourly").stdout, "paused")
	u.has(u.run(0, "cron", "list", "--json").stdout, `"state": "paused"`)
	u.has(u.run(1, "cron", "create", "soon", "Look").stderr, "not a schedule")
	u.run(2, "cron", "remove")
	u.run(0, "cron", "remove", "0123456789ab")
	u.has(u.run(0, "cron", "list").stdout, "hermes cron add")
}

func TestAJobThatRunsOnceGivesItsTimeOnce(t *testing.T) {
	u := newUser(t)
	u.equal(strings.Count(u.run(0, "cron", "create", "2099-03-15T09:00", "Look").stdout, "15 Mar 2099"), 1)
	u.has(u.run(0, "cron", "create", "every 2h", "Look").stdout, "Every 2 hours; next on")
}

func TestATickDeliversWithoutAGateway(t *testing.T) {
	u := newUser(t)
	telegram := botserver.Start("telegram")
	t.Cleanup(telegram.Close)
	for name, value := range telegram.Env() {
		u.env = append(u.env, name+"="+value)
	}
	u.env = append(u.env, "TELEGRAM_HOME_CHANNEL=42")
	u.overdue(`"prompt": "Look", "deliver": "telegram,all"`)
	u.model.Script(say("All quiet."))
	u.run(0, "cron", "tick")
	messages := telegram.Messages("42")
	u.equal(len(messages), 1)
	u.has(fmt.Sprint(messages), "Hourly", "All quiet.")
}
