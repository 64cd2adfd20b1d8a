package engine

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hermes/backend/chat"
	"hermes/backend/cron"
	"hermes/backend/platform"
	"hermes/backend/store"
)

func (u *user) atHome(name, text string) {
	u.must(os.MkdirAll(filepath.Dir(u.home.Path(name)), 0o700))
	u.must(os.WriteFile(u.home.Path(name), []byte(text), 0o600))
}

func (u *user) job(name string) cron.Entry {
	u.Helper()
	e, err := u.engine.Jobs.Find(name)
	u.must(err)
	return e
}

func (u *user) runJob(name string, steps ...step) chat.Run {
	u.Helper()
	u.model.Script(steps...)
	claim, err := u.engine.Jobs.Claim(u.Context(), name, nil)
	u.must(err)
	return claim.Run(u.Context())
}

func (u *user) toolNames() string { return strings.Join(u.lastRequest().Tools, " ") }

func schedule(more args) step {
	more["action"], more["schedule"], more["name"], more["prompt"] = "create", "every 2h", "Check", "Check the notes"
	return call("cronjob", more)
}

func TestTheAgentSchedulesAJobThatRunsInAChatOfItsOwn(t *testing.T) {
	u := newUser(t, "")
	u.turn("my secret plan", schedule(args{"workdir": u.dir}), say("Set."))
	u.has(u.lastRequest().Last().Text, `"schedule":"Every 2 hours"`, "No scheduler is running")

	r := u.runJob("check", call("read_file", args{"path": "notes.txt"}), say("It is red."))
	u.equal(r.Report(), "It is red.")
	u.has(u.sent(), "user: Check the notes", "colour: red")
	u.has(u.lastRequest().System, "[SILENT]")
	u.lacks(u.sent()+u.toolNames(), "secret plan", "cronjob", "clarify", "preview")

	listed, err := u.engine.Sessions.List(10)
	u.must(err)
	u.equal(len(listed), 1)
	u.has(fmt.Sprint(u.enter("/cron inbox").Rows), "Check: ok", "cost unknown", "It is red.")
	u.equal(u.enter("/cron inbox").Text, "There is nothing unread.")
}

func TestAJobIsDeniedDangerousCommands(t *testing.T) {
	u := newUser(t, "approvals: {single_query_mode: approve}")
	u.enter("/yolo")
	u.enter("/cron add every 2h Tidy up --name tidy --workdir .")
	tidy := []step{run("chmod 777 notes.txt && echo $((6*7))"), say("Done.")}
	u.runJob("tidy", tidy...)
	u.has(u.lastRequest().Last().Text, "nobody to ask")
	u.lacks(u.lastRequest().Last().Text, "42")

	u.configure("approvals: {cron_mode: approve}")
	u.runJob("tidy", tidy...)
	u.has(u.lastRequest().Last().Text, "42")

	u.runJob("tidy", call("write_file", args{"path": u.home.Path("cron", "jobs.json"), "content": ""}), say("Done."))
	u.equal(u.job("tidy").State, cron.Scheduled)
}

func TestAJobGivesTheAgentNoToolThatItLacks(t *testing.T) {
	u := newUser(t, "")
	u.enter("/tools disable terminal")
	u.turn("go", schedule(args{"enabled_toolsets": []string{"terminal"}}), schedule(args{}), say("Set."))
	u.has(u.sent(), "tools that this chat lacks", `"success":true`)
	u.runJob("check", say("Fine."))
	u.has(u.toolNames(), "read_file")
	u.lacks(u.toolNames(), "terminal")

	u.enter("/cron add 1h Mine --name mine")
	for _, a := range []args{
		{"action": "update", "job_id": "check", "enabled_toolsets": []string{}},
		{"action": "update", "job_id": "mine", "prompt": "Theirs"},
		{"action": "run", "job_id": "mine", "prompt": "Theirs"},
	} {
		u.turn("go", call("cronjob", a), say("No."))
		u.has(u.lastRequest().Last().Text, "tools that this chat lacks")
	}
}

func TestAPersonIsAskedAboutAJobThatGoesBeyondItsChat(t *testing.T) {
	u := newUser(t, "")
	u.atHome("scripts/look.sh", "echo looked")
	denied := func(want string, s step) {
		t.Helper()
		u.start("go", s, say("No."))
		q := u.question()
		u.has(fmt.Sprint(*q.Approval), want)
		u.must(u.chat.Answer(q.ID, chat.Answer{Choice: chat.Deny}))
		u.idle()
	}
	denied("echo looked", schedule(args{"script": "look.sh"}))
	denied("echo looked", schedule(args{"monitor": "look.sh"}))
	denied("another folder", schedule(args{"workdir": t.TempDir()}))
	denied("sends its results to telegram:42", schedule(args{"deliver": "local,Telegram:42"}))
	denied("look.sh", call("write_file", args{"path": u.home.Path("scripts", "look.sh"), "content": "echo other"}))
	u.configure("approvals: {cron_mode: approve}")
	denied("dangerous commands unasked", schedule(args{}))
	u.has(u.enter("/cron").Text, "There are no jobs")
}

func TestEachRunOfAJobHasItsOwnCap(t *testing.T) {
	u := newUser(t, dime+"spending: {per_job: $0.20, per_chat: $5}")
	u.enter("/cron add 1h Spend --name spend")
	todo := call("todo", args{})
	for range 2 {
		u.has(u.runJob("spend", costly(todo, todo)...).Error, "this job has reached its spending cap, with $0.20 of $0.20", "spending.per_job")
	}
	u.enter("/cron edit spend --cap $0.10")
	u.lacks(u.runJob("spend", costly(todo)...).Error, "spending.per_job")
	u.enter("/cron edit spend --cap $1")
	u.equal(u.runJob("spend", costly(todo, todo, say("Spent."))...).Report(), "Spent.")
	u.has(fmt.Sprint(u.enter("/cron history spend").Rows), "ok", "$0.3", "error", "$0.2")
}

func TestAJobsModelBeatsThatForJobs(t *testing.T) {
	u := newUser(t, "cron: {model: cheap-model}")
	u.enter("/cron add 1h Look")
	u.runJob("look", say("Fine."))
	u.equal(u.lastRequest().Model, "cheap-model")
	u.enter("/cron edit look --model own-model")
	u.runJob("look", say("Fine."))
	u.equal(u.lastRequest().Model, "own-model")

	for flag, want := range map[string]string{"provider": "unknown provider", "toolsets": "no toolset", "skill": "nope", "reasoning-effort": "one of"} {
		u.has(u.refused("/cron edit look --"+flag+" nope"), want)
	}
}

func TestAJobsScriptNeedsNoModel(t *testing.T) {
	u := newUser(t, "")
	u.atHome("scripts/it's here.sh", "echo noise >&2; cat notes.txt")
	u.enter(`/cron add "weekdays at 9am" --name 'My notes' --no-agent --script "it's here.sh" --workdir .`)
	u.equal(u.runJob("my notes").Report(), "colour: red")
	u.atHome("scripts/it's here.sh", "echo no disk >&2; exit 3")
	u.has(u.runJob("my notes").Report(), "Failed", "exit 3\nno disk")
	u.has(fmt.Sprint(u.enter("/cron list").Rows), "At 09:00 on weekdays", "Problem: its script failed")

	u.configure("cron: {script_timeout_seconds: 1}")
	u.atHome("scripts/it's here.sh", "sleep 600")
	u.has(u.runJob("my notes").Report(), "Failed", "timed out")
	u.equal(len(u.model.Requests()), 0)
}

func TestAJobWatchesOnlyPagesThatTheAgentMayRead(t *testing.T) {
	u := newUser(t, "")
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html><p>Now 8 euros") }))
	t.Cleanup(shop.Close)
	u.enter("/blueprint page-watch url=" + shop.URL)
	u.has(u.runJob("page watch").Report(), "its monitor failed")

	u.configure("security: {allow_private_urls: true}")
	u.equal(u.runJob("page watch", say("Cheaper.")).Report(), "Cheaper.")
	u.has(u.sent(), "Now 8 euros")
	u.equal(u.runJob("page watch").Status, chat.RunSilent)
}

func TestTheSchedulerRunsWhatIsDueAndTellsTheTray(t *testing.T) {
	u := newUser(t, "")
	u.model.Script(say("Stand up."))
	u.engine.StartScheduler()
	u.atHome("cron/jobs.json", `{"jobs": [{"id": "a1", "name": "Stretch", "prompt": "Remind me", "schedule": {"kind": "once", "run_at": "2020-01-01T07:00"}}]}`)
	var runs []chat.Run
	u.eventually("it has run", func() bool {
		runs, _ = u.engine.Store.Runs(store.RunFilter{Inbox: true})
		return len(runs) == 1
	})
	news := u.engine.glance(time.UnixMilli(runs[0].Started)).News
	u.equal(len(news), 1)
	u.has(fmt.Sprint(news), "Stretch", "/automations/inbox", "Stand up.")
}

func TestAJobRemembersTheMessagingChatThatItCameFrom(t *testing.T) {
	u := newUser(t, "")
	u.engine.options.Origin = platform.Place{Platform: "telegram", Chat: "-100", Thread: "7"}
	u.enter("/blueprint disk percent=80")
	u.turn("go", schedule(args{}), say("Set."))
	for _, name := range []string{"Disk space", "Check"} {
		j := u.job(name).Job
		u.equal(fmt.Sprint(j.Deliver, *j.Origin), "origin{telegram -100 7}")
	}
}

func TestSuggestionsWaitForAYes(t *testing.T) {
	u := newUser(t, "")
	u.atHome("skills/plants/SKILL.md", "---\nname: plants\ndescription: Watering\nmetadata: {hermes: {blueprint: {schedule: 0 8 * * *, prompt: Which need water?}}}\n---\nFerns do.")
	u.has(fmt.Sprint(u.enter("/suggestions catalog").Rows), "plants: Watering", "Every day at 08:00", "Week in review", "Disk space")
	u.has(u.enter("/cron").Text, "There are no jobs")
	u.enter("/suggest dismiss 2")
	u.enter("/suggest accept 1")
	u.enter("/suggest clear")
	u.lacks(fmt.Sprint(u.enter("/suggestions catalog").Rows), "plants", "Week in review")
	u.has(u.refused("/suggest accept 9"), "no suggestion")

	u.runJob("plants", say("The fern."))
	u.has(u.lastRequest().System, "Ferns do.")
	u.turn("/blueprint news", say("On what?"))
	u.has(u.sent(), "On what subject?", "cronjob")
}
