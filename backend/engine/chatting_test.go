package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"hermes/backend/agent"
	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/provider"
)

func TestASideQuestionLeavesTheHistoryAlone(t *testing.T) {
	u := newUser(t, "")
	u.turn("remember 7", say("Noted."))
	before, system := u.stored(), u.lastRequest().System
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	news := ""
	for batch := range u.chat.Watch(ctx) {
		if batch[0].State != nil {
			u.start("/btw which number?", run("echo ran > ran"), say("Seven."))
		}
		if i := slices.IndexFunc(batch, func(e chat.Event) bool { return strings.HasPrefix(e.News, "By the way") }); i >= 0 {
			news = batch[i].News
			break
		}
	}
	u.has(news, "which number?", "Seven.")
	u.has(u.sent(), "remember 7", "side question", "No tool works")
	u.equal(u.lastRequest().System, system)
	u.equal(u.stored(), before)
	u.has(u.refused("/image ran"), "no such file")
}

func TestToolsCanBeTurnedOffInOneChat(t *testing.T) {
	u := newUser(t, "agent:\n  disabled_toolsets: [todo]")
	u.has(u.enter("/tools disable Terminal, patch").Text, "terminal, process, patch")
	u.turn("go", run("echo hi"), say("done"))
	u.has(u.sent(), "there is no tool named")
	u.has(fmt.Sprint(u.enter("/tools").Rows), "{patch file; off: /tools", "{terminal terminal; off: /tools", "{process terminal; off, as above}")
	u.has(fmt.Sprint(u.enter("/toolsets").Rows), "{file read_file, write_file, search_files}", "{terminal off}")
	u.has(u.refused("/tools enable todo"), "agent.disabled_toolsets")
	u.has(u.refused("/tools enable terminal nope"), "no tool or toolset named nope")

	u.enter("/tools enable terminal")
	u.turn("again", say("done"))
	u.has(strings.Join(u.lastRequest().Tools, " "), "write_file search_files terminal")
	u.switchTo(u.enter("/clear").Open)
	u.turn("fresh", say("done"))
	u.has(strings.Join(u.lastRequest().Tools, " "), "write_file patch")
}

func TestQuickCommands(t *testing.T) {
	u := newUser(t, `quick_commands:
  Status: {type: exec, command: cat notes.txt}
  fail: {type: EXEC, command: "echo oh; exit 4"}
  title: {type: alias, target: title Re}
  a: {type: alias, target: /b}
  b: {type: alias, target: /title of}
  round: {type: alias, target: /round}
  odd: Summarise the news`)
	u.equal(u.enter("/status").Text, "colour: red")
	u.has(u.refused("/status $(echo more)"), "usage: /status")
	u.has(u.refused("/fail"), "exit 4", "oh")
	u.equal(u.enter("/A mine").Text, "Title: Re of mine")
	u.has(u.refused("/round"), "no command /round")
	u.has(u.refused("/odd"), "quick_commands.odd needs")
	u.has(fmt.Sprint(u.enter("/help fail").Rows), "/fail")
	u.equal(len(u.model.Requests()), 0)
}

func TestGoingBackAndCopying(t *testing.T) {
	u := newUser(t, "")
	u.turn("one", say("First."))
	u.turn("two", say("Second."))
	u.equal(u.enter("/copy").Copy+u.enter("/copy 2").Copy, "Second.First.")
	u.has(u.refused("/copy 3"), "that many")
	u.enter("/title Big plan")
	id := u.chat.ID()
	u.switchTo(u.enter("/sessions new").Open)
	u.equal(u.enter("/resume").PickChat, true)
	u.equal(u.enter(`/resume "big PLAN"`).Open, id)
	u.has(u.refused("/resume small plan"), "small plan")
}

func TestFastMode(t *testing.T) {
	u := newUser(t, "")
	u.has(u.refused("/fast"), "no fast mode")
	for _, c := range []struct{ model, variable, body, header string }{
		{"openai-api:gpt-5", "OPENAI", `"service_tier":"priority"`, ""},
		{"anthropic:claude-opus-4-6", "ANTHROPIC", `"speed":"fast"`, "fast-mode-"},
	} {
		u.must(config.SetEnv(u.home, c.variable+"_API_KEY", "key"))
		u.must(config.SetEnv(u.home, c.variable+"_BASE_URL", u.model.URL))
		u.switchTo(u.enter("/new Fast").Open)
		u.enter("/model " + c.model)
		u.enter("/fast")
		usage := u.turn("hurry", say("ok")).Chat.Usage
		u.has(string(u.lastRequest().Body), c.body)
		u.has(u.lastRequest().Header.Get("Anthropic-Beta"), c.header)
		u.equal(usage.Unpriced, 1) // the listed prices are those of the normal tier
		u.enter("/fast")
		u.turn("no hurry", say("ok"))
		u.equal(strings.Contains(string(u.lastRequest().Body), c.body), false)
	}
}

func TestTheModelIsWarnedOnceBeforeItsTimeIsUp(t *testing.T) {
	u := newUser(t, "agent:\n  run_budget_seconds: 100")
	u.turn("begin", say("ok")) // GORM must not first meet its tables under the false clock
	u.engine.tasks.Wait()      // nor may the curator hand it a connection from outside
	m, err := u.engine.preview(u.chat)
	u.must(err)
	synctest.Test(t, func(t *testing.T) {
		steps := 0
		err = m.runInTime(t.Context(), agent.Turn{Conversation: u.chat, Tools: m.tools, Model: func(ctx context.Context, _ provider.Listener) (provider.Reply, error) {
			select {
			case <-time.After(9 * time.Second):
			case <-ctx.Done():
				return provider.Reply{}, ctx.Err()
			}
			steps++
			calls := []chat.ToolCall{{ID: fmt.Sprint(steps), Name: "todo", Args: "{}"}}
			return provider.Reply{Message: chat.Message{Role: chat.Assistant, Text: fmt.Sprint("step ", steps), Calls: calls}}, nil
		}})
	})
	u.has(err.Error(), "1m40s were up")
	u.has(u.stored(), "step 9", "stopped in 19s", "step 10", "step 11")
	u.equal(strings.Count(u.stored(), "will be stopped"), 1)
}
