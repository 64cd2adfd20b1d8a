package engine

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/config"
	"hermes/backend/platform"
	"hermes/e2e/botserver"
)

// task creates one with /kanban, and returns its id.
func (u *user) task(typed string) string {
	u.Helper()
	return strings.Fields(u.enter("/kanban create " + typed).Text)[0]
}

func TestKanbanInAChat(t *testing.T) {
	u := newUser(t, "")
	shown := func(typed string) string { return fmt.Sprint(u.enter("/kanban " + typed)) }
	u.has(shown(""), "There are no tasks.")
	u.has(shown("help"), "/kanban boards", "/kanban create TITLE")
	u.has(shown("create --help"), "/kanban create TITLE", "--assignee")
	u.has(u.refused("/kanban frob"), `cannot "frob"`)
	u.has(u.refused("/kanban show"), "usage: /kanban show ID")
	u.has(u.refused("/kanban create x --assignee nobody"), `no profile "nobody"; there are default`)
	u.has(u.refused("/kanban create x --max-runtime soon"), "30m")
	u.has(u.refused("/kanban notify-subscribe t_1 --platform pigeon --chat-id 1"), `no platform "pigeon"`)
	u.equal(u.engine.Boards.Exists(), false)

	first := u.task(`Paint Bob's shed --body "Use $COLOUR" --workspace dir --triage`)
	second := u.task("Tidy up --assignee Default --parent " + first)
	u.has(u.refused("/kanban link "+second+" "+first), "cycle")
	u.enter("/kanban comment " + first + " it's urgent")
	u.enter("/kanban attach " + first + " notes.txt")
	u.enter("/kanban edit " + first + " --priority 3 --reviewer default")
	u.has(shown("show "+strings.ToUpper(first)), "Paint Bob's shed", "triage", "Reviewer default", "dir:"+u.dir, "Use $COLOUR", "user: it's urgent", "notes.txt")
	u.has(u.refused("/kanban attach "+first+" "+filepath.Join(u.home.Dir, ".env")), "credentials")
	u.has(u.refused("/kanban complete t_0 "+first+" --result Painted"), `no task "t_0"`, "is in done")
	u.has(shown("context "+second), "Paint Bob's shed (done): Painted")
	u.has(shown("list --mine --json"), `"title": "Tidy up"`, `"status": "ready"`)
	u.has(shown("schedule "+second+" --at 2999-01-31"), "is in scheduled")
	u.has(shown("stats"), "1 scheduled, 1 done")

	u.enter("/kanban boards create ops --switch")
	u.lacks(shown("list"), "Tidy up")
	u.has(shown("--board default ls"), "Tidy up")
}

func TestAMessagingChatHearsOnceOfTheTasksThatItMade(t *testing.T) {
	u := newUser(t, "")
	bot := botserver.Start("telegram")
	t.Cleanup(bot.Close)
	for name, value := range bot.Env() {
		u.must(config.SetEnv(u.home, name, value))
	}
	u.open(Window())
	u.engine.StartDispatcher()
	u.open(Window()) // a second process with a dispatcher, as the gateway is beside the window
	u.engine.StartDispatcher()
	errand := &Errand{Options: u.engine.errandOptions(Pipe(), "telegram"), Dir: u.dir}
	errand.Origin = platform.Place{Platform: "telegram", Chat: "42"}
	s, end, err := u.engine.startErrand(errand)
	u.must(err)
	defer end()
	u.chat = s

	id, dropped := u.task("Paint"), u.task("Sweep")
	u.enter("/kanban notify-unsubscribe " + dropped)
	u.enter("/kanban complete " + dropped)
	u.enter("/kanban block " + id + " Which colour?")
	u.enter("/kanban notify-subscribe " + id + " --platform Telegram --chat-id 7")
	u.enter("/kanban complete " + id + " --result MEDIA:" + filepath.Join(u.dir, "notes.txt"))
	u.eventually("both have heard", func() bool { return len(bot.Messages("42")) > 1 && len(bot.Messages("7")) > 0 })
	heard := append(bot.Messages("42"), bot.Messages("7")...)
	u.equal(len(heard), 3)
	u.equal(heard[0].Text, id+" (Paint) blocked: Which colour?")
	for _, m := range heard[1:] {
		u.has(m.Text, id+" (Paint) completed: media:")
	}
}
