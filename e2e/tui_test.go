//go:build unix

package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"hermes/e2e/modelserver"
)

func inBothLayouts(t *testing.T, test func(u *user, layout string)) {
	t.Parallel()
	for _, layout := range []string{"--cli", "--tui"} {
		t.Run(layout, func(t *testing.T) { test(newUser(t), layout) })
	}
}

func TestATaskInTheTerminal(t *testing.T) {
	inBothLayouts(t, func(u *user, layout string) {
		s := u.openScreen(80, 40, layout)
		u.model.Script(
			call("patch", args{"path": "notes.txt", "old_string": "red", "new_string": "blue"}),
			shell("cat notes.txt; exit 3"),
			step{Text: "# Done\n\nIt is **blue** now.\n\n- one\n- 两个", Hold: true},
		)
		s.send("make it blue")
		s.shows("› make it blue", "Edited notes.txt", "-colour: red", "+colour: blue", "✗ Ran cat notes.txt; exit 3 · exit 3", "colour: blue",
			"Done", "It is blue now.", "• 两个", "Working")
		s.press("and then")
		s.shows("› and then")
		u.model.Release()
		s.drops("Working")
		s.shows("• 两个", "› and then", "test-model")
		u.equal(strings.Count(s.text(), "It is blue now."), 1)
		u.has(u.lastRequest().System, "in a terminal")

		s.press(ctrl('c'), ctrl('c'))
		s.ends(0)
		id := regexp.MustCompile(`--resume (\S+)`).FindStringSubmatch(s.text())[1]
		s = u.openScreen(80, 40, layout, "-r", id)
		s.shows("› make it blue", "+colour: blue", "• 两个")
		s.press(up)
		s.shows("• 两个", "› and then")
		u.equal(s.cmd.Process.Signal(syscall.SIGTERM), nil)
		s.ends(130)
	})
}

func TestALongReplyReachesTheScrollbackOnce(t *testing.T) {
	u := newUser(t)
	var lines []string
	for i := range 90 {
		lines = append(lines, fmt.Sprintf("line-%02d", i))
	}
	s := u.openScreen(40, 12)
	u.model.Script(step{Text: strings.Join(lines[:30], "\n\n") + "\n\n```\n" + strings.Join(lines[30:], "\n") + "\n```\nThe end.", ChunkDelayMs: 2})
	s.send("count")
	s.shows("The end.", "Ask anything")
	s.send("/quit")
	s.ends(0)
	u.equal(strings.Join(regexp.MustCompile(`line-\d+`).FindAllString(s.text(), -1), " "), strings.Join(lines, " "))
	u.lacks(s.text(), "Working", "────")
}

func TestTextCannotTakeOverTheTerminal(t *testing.T) {
	inBothLayouts(t, func(u *user, layout string) {
		const trap = "a\x1b]0;TRAP\x07b\x1b[31mc\x1b]52;c;VFJBUA==\x07d"
		u.env = append(u.env, "NO_COLOR=1")
		u.write("trap.txt", trap)
		s := u.openScreen(24, 40, layout)
		u.model.Script(shell("cat trap.txt"), step{Reasoning: trap, Text: trap + " `" + trap + "` &#27;[31m 宽字符宽字符宽字符宽字符宽字符 end"})
		s.send("go")
		s.shows("abcd", "abcd `abcd`", "end", "Ask anything")
		s.send("/title x")
		s.paste(trap)
		s.shows("Title: x", "› abcd")
		u.lacks(s.raw.String(), "TRAP", "VFJBUA")
		u.equal(regexp.MustCompile(`\x1b\[(\d+;)*[349]\d(;\d+)*m`).FindString(strings.NewReplacer("39m", "", "49m", "").Replace(s.raw.String())), "")
	})
}

func TestAnsweringInTheTerminal(t *testing.T) {
	inBothLayouts(t, func(u *user, layout string) {
		u.configure("approvals:\n  ask: ['touch *']\n")
		s := u.openScreen(80, 40, layout)
		u.model.Script(shell("touch one #\rhidden"), shell("touch two"), call("clarify", args{"questions": []args{
			{"question": "Which size?", "choices": []string{"2", "8"}},
			{"question": "Which colours?", "choices": []string{"red", "green", "blue"}, "multi_select": true},
			{"question": "Anything else?"},
		}}), say("Noted."))
		s.send("go")
		s.shows("Needs your approval", `touch one #\rhidden`, "1 Allow once")
		s.press(enter, "yes please")
		s.shows("  1 Allow once", "› yes please")
		_, err := os.Stat(u.path("one"))
		u.equal(os.IsNotExist(err), true)
		s.press(ctrl('u'), "4", enter)
		s.shows("Choose one number")
		s.press("y", enter)
		s.shows("touch two", "1 Allow once")
		s.press(escape)
		s.shows("not allowed", "Which size? (1 of 3)")
		s.press(down, down, enter, "3, 1", enter, "no, thanks", enter)
		s.shows("Noted.")
		u.has(u.lastRequest().Last().Text, `"8"`, "blue", "red", "no, thanks")
		u.equal(u.read("one"), "")
		_, err = os.Stat(u.path("two"))
		u.equal(os.IsNotExist(err), true)
	})
}

func TestWritingAMessage(t *testing.T) {
	u := newUser(t)
	u.write("src/main file.go", "package main")
	u.write("~/.hermes/.hermes_history", "\ufeff\r\n# 2026-01-01\r\n+from\r\n+Python\r\n")
	u.write("~/edit.sh", `printf ' and more\n' >>"$1"`)
	u.env = append(u.env, "EDITOR=sh "+u.path("~/edit.sh"))
	s := u.openScreen(80, 30)
	sent := func(want string) {
		u.Helper()
		reply := fmt.Sprint("reply ", len(u.model.Requests()))
		u.model.Script(say(reply))
		s.press(enter)
		s.shows(reply)
		s.drops("Working")
		u.has(u.history()+"\n", "user: "+want+"\n")
	}
	s.press(up, ctrl('j'), "three", "\x1b\r", "four")
	sent("from\nPython\nthree\nfour")

	s.paste("!touch no\r\tindented\r")
	s.shows("[Text 1: 2 lines]")
	sent("!touch no\n\tindented\n")

	s.press("see no", tab, "and @mainf")
	s.shows("› src/main file.go")
	s.press(tab)
	sent(`see notes.txt and @"src/main file.go" `)
	u.has(u.lastRequest().Last().Text, "package main")

	s.press("later", ctrl('s'), "first")
	sent("first")
	s.press(ctrl('g'))
	s.shows("› later and more")
	sent("later and more")

	s.send("!echo mine; exit 2")
	s.shows("  mine", "✗ exit 2")
	s.press("my key is sk-ant-api03-0123456789abcdefghijklmnop")
	sent("my key is sk-ant-api03-0123456789abcdefghijklmnop")
	u.lacks(u.history(), "mine")
	u.lacks(u.read("~/.hermes/.hermes_history"), "0123456789abcdef")
}

func TestTypingWhileTheAgentWorks(t *testing.T) {
	u := newUser(t)
	u.configure("display:\n  busy_input_mode: queue\n")
	u.model.Script(step{Text: "Half of it", Hold: true})
	s := u.openScreen(80, 30, "chat", "-q", "/help is literal")
	s.shows("› /help is literal", "Half of it")

	u.model.Script(say("It is Tuesday."))
	s.send("/btw what day is it?")
	s.shows("By the way: what day is it?", "It is Tuesday.")
	s.send("next")
	s.shows("Queued: next")
	s.press(escape)
	s.shows("Half of it", "Stopped.", "Enter sends what is queued")
	u.model.Script(step{Status: 400, Error: "not today"}, step{Status: 400, Error: "not today"}, say("Today, then."))
	s.press(enter)
	s.shows("not today", "Enter tries again")
	s.press(enter)
	s.shows("not today", "not today", "Enter tries again")
	s.press(enter)
	s.shows("Today, then.")
	u.equal(u.history(), "user: /help is literal\nassistant: Half of it\nuser: next")
}

func TestCommandsInTheTerminal(t *testing.T) {
	inBothLayouts(t, func(u *user, layout string) {
		u.configure("quick_commands:\n  Fresh: {type: alias, target: /new}\n  where: {type: exec, command: cat notes.txt}\n")
		u.model.SetModels(modelserver.Model{ID: "test-model"}, modelserver.Model{ID: "grok-fast"}, modelserver.Model{ID: "other"})
		s := u.openScreen(80, 50, layout)
		s.send("/mod")
		s.shows("Model for this chat", "grok-fast")
		s.press("gkf", enter)
		s.shows("Using grok-fast")
		s.chat("apples", "Red.")
		u.equal(u.lastRequest().Model, "grok-fast")
		s.send("/title Fruit")
		s.send("/where")
		s.send("/copy")
		s.shows("colour: red", "Copied.")
		u.until("the terminal is asked to copy", func() bool { return strings.Contains(s.raw.String(), "\x1b]52;c;UmVkLg==") })

		s.send("/fresh")
		s.shows("Leave this chat")
		s.press(escape)
		s.send("/undo -y")
		s.shows("2 messages were taken back.", "› apples")
		u.model.Script(say("Green."))
		s.press(enter)
		s.shows("Green.", "Ask anything")
		s.send("/fresh")
		s.press(down, enter)
		s.shows("New chat")
		u.has(u.read("~/.hermes/config.yaml"), "destructive_slash_confirm: false")
		s.chat("pears", "Yellow.")
		u.equal(u.history(), "user: pears")

		s.send("/sessions")
		s.shows("Go to a chat")
		s.press("fruit", enter)
		s.shows("── Fruit ──", "Green.")
		s.press(ctrl('p'), "contex", enter)
		s.shows("› /context")
		s.press(enter)
		s.shows("Conversation")
		s.send("/clear")
		s.drops("Green.\n\n› /context")
		s.send("/resume Fruit")
		s.shows("── Fruit ──", "Green.", "Ask anything")
		s.send("/quit --delete")
		s.ends(0)
		u.lacks(u.run(0, "sessions", "list").stdout, "Fruit")
	})
}

func TestTheFullScreenScrollsAndUnfolds(t *testing.T) {
	u := newUser(t)
	u.configure("display:\n  interface: tui\n  runtime_footer: {enabled: true}\n")
	s := u.openScreen(80, 24)
	u.model.Script(shell("seq 101 140"))
	s.chat("count", "Counted.")
	s.shows("… 36 more lines", "140", "Counted.", "test-model · ", "~/project")
	row := strings.Count(strings.Split(s.text(), "● Ran")[0], "\n") + 1
	s.press(fmt.Sprintf("\x1b[<0;5;%dM", row))
	s.shows("135")
	s.press(strings.Repeat("\x1b[<64;5;5M", 20))
	s.shows("› count", "101", "More below")
	s.send("/focus on")
	s.shows("› count", "Counted.", "1 tool call hidden", "◉ focus")
	u.lacks(s.text(), "seq")
}

func TestOneConversationInTwoProcesses(t *testing.T) {
	u := newUser(t)
	u.configure("approvals:\n  ask: ['touch *']\n")
	one := u.openScreen(80, 40)
	one.chat("hello", "Hello there.")
	two := u.openScreen(80, 40, "-c", "--tui")
	u.model.Script(shell("touch made"), step{Text: "Going on", Hold: true})
	one.send("work")
	two.shows("Hello there.", "› work", "touch made", "Allow once")
	two.send("/steer mind the gap")
	one.shows("Steering: mind the gap")
	two.send("1")
	one.shows("Ran touch made", "↳ mind the gap", "Going on")
	two.shows("Going on")
	two.press(escape)
	one.shows("Stopped.", "Ask anything")
	two.shows("Stopped.", "Ask anything")
	two.chat("from two", "Seen by both.")
	one.shows("› from two", "Seen by both.", "Ask anything")
	one.chat("from one", "Fine.")
	u.has(u.history(), "hello", "work", "mind the gap", "from two", "from one")
}

func TestTheAgentCannotOpenAChatOfItsOwn(t *testing.T) {
	u := newUser(t)
	u.model.Script(call("terminal", args{"command": binary + " chat -q inner", "pty": true}), say("Inner reply."))
	u.ask("outer")
	u.has(u.lastRequest().Last().Text, "Inner reply.", "session_id")
}
