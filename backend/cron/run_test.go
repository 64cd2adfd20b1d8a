package cron

import (
	"errors"
	"strings"
	"testing"
	"time"

	"hermes/backend/chat"
	"hermes/backend/store"
)

func TestOnlyWhatThereIsToTellReachesTheInbox(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	o.add("1h", Change{})
	for reply, want := range map[string]chat.RunStatus{
		"[SILENT]": chat.RunSilent, "All is well.\n\n**[silent]**": chat.RunSilent, "": chat.RunSilent, "It said [SILENT] twice.": chat.RunOK,
	} {
		o.says(reply, nil)
		o.equal(o.after(time.Hour)[0].Status, want)
	}
	o.says(Silent, errors.New("no key"))
	o.equal(o.after(time.Hour)[0].Report(), "Failed: no key")
	o.equal(o.job().Job.FailureStreak, 1)
	unread, err := o.Store.UnreadRuns()
	o.must(err)
	o.equal(unread, 2)
}

func TestOldResultsMakeWay(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	j := o.add("15m", Change{})
	count := func() int {
		runs, err := o.History(o.Context(), store.RunFilter{})
		o.must(err)
		return len(runs)
	}
	o.during(15 * time.Hour)
	o.equal(len(o.reports(j.ID)), kept)
	o.equal(count(), 60) // none has been read
	o.must(o.Store.ReadRun(0))
	o.after(time.Hour)
	o.equal(count(), kept)
}

func TestAScriptFeedsOrSkipsTheRun(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	o.write("scripts/check.sh", "")
	o.add("1h", Change{Script: new("check.sh")})
	o.printed = "nothing new\n{\"wakeAgent\": false}\n"
	o.equal(o.after(time.Hour)[0].Status, chat.RunSilent)
	o.printed = "```\n3 new"
	o.after(time.Hour)
	o.change(Change{NoAgent: new(true)})
	o.equal(o.after(time.Hour)[0].Output, o.printed)
	o.equal(len(o.prompts), 1)
	o.has(o.prompts[0], "``````\n```\n3 new\n``````")
}

func TestAMonitorWakesTheAgentUntilAChangeIsReported(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	o.add("1h", Change{Monitor: new("https://shop.example/")})
	o.printed = "price 10"
	o.during(3 * time.Hour)
	o.equal(len(o.prompts), 1)
	o.printed = "price 8"
	o.says("", errors.New("offline"))
	o.after(time.Hour)
	o.says("cheaper", nil)
	o.during(3 * time.Hour)
	o.equal(len(o.prompts), 3)
	o.has(o.prompts[2], "-price 10\n+price 8")
}

func TestAJobIsGivenEarlierReports(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	o.add("in 1m", Change{Name: new("Gather")})
	o.add("1h", Change{ContextFrom: Names{"gather"}, Continuity: new(true)})
	for _, reply := range []string{"raw figures", "first digest", Silent, "second digest"} {
		o.says(reply, nil)
		o.after(map[bool]time.Duration{true: time.Minute, false: time.Hour}[len(o.prompts) == 0])
	}
	o.has(o.prompts[3], "raw figures", "first digest")
	o.equal(strings.Contains(o.prompts[3], Silent), false)
}

func TestEveryBlueprintMakesAJob(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	answers := map[string]string{"topic": "{time} travel", "url": "shop.example", "folder": t.TempDir()}
	for _, b := range catalog() {
		values := map[string]string{}
		for _, slot := range b.Slots {
			values[slot.Name] = answers[slot.Name]
		}
		_, err := o.Build(o.Context(), b.Name, values, "")
		o.must(err)
	}
	o.has(o.file(), "news on {time} travel", `"https://shop.example"`)
	_, err := o.Build(o.Context(), "news", nil, "")
	o.fails(err, "needs topic=")
	_, err = o.Build(o.Context(), "disk", map[string]string{"colour": "red"}, "")
	o.fails(err, "no slot called colour")
}
