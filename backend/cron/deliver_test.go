package cron

import (
	"errors"
	"strings"
	"testing"
	"time"

	"hermes/backend/platform"
)

const withTelegram = "TELEGRAM_BOT_TOKEN=1:made-up\nTELEGRAM_HOME_CHANNEL=5\n"

// delivered runs the job, and returns what was posted.
func (o *owner) delivered() string {
	o.posts = nil
	o.after(time.Hour)
	return strings.Join(o.posts, "; ")
}

func TestEachTargetGetsAResultOnce(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	o.write(".env", withTelegram)
	o.write("config.yaml", "cron: {wrap_response: false}")
	o.from = platform.Place{Platform: "telegram", Chat: "-100", Thread: "7"}
	o.add("1h", Change{})
	o.equal(o.delivered(), "telegram:-100:7 done")
	for list, want := range map[string]string{
		"local":                      "",
		"Telegram":                   "telegram:5 done",
		"telegram:8, telegram:8:1":   "telegram:8 done; telegram:8:1 done",
		"origin,ALL,telegram:5,,all": "telegram:-100:7 done; telegram:5 done",
	} {
		o.change(Change{Deliver: &list})
		o.equal(o.delivered(), want)
	}
}

func TestATargetThatIsNotSetUpIsReported(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	j := o.add("1h", Change{Deliver: new("telegram,all")})
	o.has(o.Caveat(&j), "cannot reach telegram: Telegram is not set up", "all: no platform has a home channel")

	o.write(".env", withTelegram)
	o.write("cron/jobs.json", strings.Replace(o.file(), "telegram,", "whatsapp,", 1))
	o.equal(o.delivered(), "telegram:5 **job**\n\ndone")
	o.has(o.job().Job.Undelivered, `no platform "whatsapp"`)
}

func TestSilenceAndRepeatedFailuresAreNotSent(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	o.write(".env", withTelegram)
	o.add("1h", Change{Deliver: new("telegram")})
	for range 2 {
		o.says("", errors.New("no key"))
		o.has(o.delivered(), "Failed: no key")
		o.equal(o.delivered(), "")
		o.says(Silent, nil)
		o.equal(o.delivered(), "")
	}
}

func TestAResultNamesFilesInTheJobsFolder(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	o.write(".env", withTelegram)
	o.add("1h", Change{Deliver: new("telegram"), Workdir: &o.dir.Dir})
	o.says("MEDIA:./chart.png", nil)
	o.has(o.delivered(), `MEDIA:"`+o.dir.Path("chart.png")+`"`)
}
