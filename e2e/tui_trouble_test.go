//go:build unix

package e2e

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

const backspace = "\x7f"

func TestACommandOfTheUsersHoldsNobodyCaptive(t *testing.T) {
	const endless = "!echo $$ >pid; echo begun; sleep 600"
	for name, leave := range map[string]func(*screen) (code int){
		"/quit":  func(s *screen) int { s.send("/quit"); return 0 },
		"Ctrl+D": func(s *screen) int { s.press(ctrl('d')); return 0 },
		"SIGHUP": func(s *screen) int { s.equal(s.cmd.Process.Signal(syscall.SIGHUP), nil); return 130 },
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			s := u.openScreen(80, 24)
			s.send(endless)
			s.send("/title Later")
			s.shows("  begun", "Next: /title Later")
			s.ends(leave(s))
			s.shows("  begun")
			pid, err := strconv.Atoi(strings.TrimSpace(u.read("pid")))
			u.equal(err, nil)
			u.until("the command has ended", func() bool { return syscall.Kill(pid, 0) != nil })
		})
	}
}

func TestLeavingKeepsWhatWasOnTheScreen(t *testing.T) {
	u := newUser(t)
	s := u.openScreen(80, 24)
	u.model.Script(step{Text: "Whole.\n\nHalf of it", Hold: true})
	s.press("slip", ctrl('c'), "again", ctrl('c'), "go", enter) // a key between the two is no wish to leave
	s.shows("Half of it")
	s.press("unsent")
	s.shows("› unsent")
	u.equal(s.cmd.Process.Signal(syscall.SIGTERM), nil)
	s.ends(130)
	s.shows("Whole.", "Half of it", "To go on")
	u.has(u.read("~/.hermes/.hermes_history"), "+again", "+unsent")
}

func TestAQuestionThatComesAtABadTime(t *testing.T) {
	inBothLayouts(t, func(u *user, layout string) {
		u.configure("approvals:\n  ask: ['touch *']\n")
		s := u.openScreen(80, 24, layout)
		first := shell("touch one")
		first.Text, first.Hold = "Wait", true
		u.model.Script(first, shell("touch two"), shell("touch three"), say("Over."))
		s.send("go")
		s.shows("Wait")
		s.press("my draft", ctrl('p'))
		s.shows("Commands and skills")
		u.model.Release()
		s.shows("Hermes has a question")
		s.press(escape)
		s.shows("Ctrl+S puts your draft by", "› my draft")

		s.press(ctrl('s'), down)
		s.shows("› 1 Allow once")
		s.press(escape)
		s.shows("touch two", "  1 Allow once", "A number, y or n")
		s.send("/history")
		s.shows("› /history", "› go", "┃ touch two", "Allow it?")
		s.send("n")
		s.shows("┃ touch three", "› my draft")
		s.press(ctrl('s'))
		s.send("y")
		s.shows("Over.", "› my draft")
		for name, missing := range map[string]bool{"one": true, "two": true, "three": false} {
			_, err := os.Stat(u.path(name))
			u.equal(os.IsNotExist(err), missing)
		}
	})
}

func TestAQuestionFitsATinyTerminal(t *testing.T) {
	u := newUser(t)
	u.configure("approvals:\n  ask: ['touch *']\n")
	s := u.openScreen(20, 6)
	u.model.Script(shell("touch one"), call("clarify", args{"questions": []args{
		{"question": "First" + strings.Repeat(" word", 60) + " last?", "choices": []string{"red", "blue"}},
	}}), say("Over."))
	s.send("go")
	s.shows("touch one", "Allow it?", "1 Allow once", "2 Deny")
	s.send("y")
	s.shows("? First word", "last?", "1 red", "2 blue")
	s.send("2")
	s.shows("Over.")
}

func TestAReplyThatIsTriedAgain(t *testing.T) {
	inBothLayouts(t, func(u *user, layout string) {
		s := u.openScreen(80, 24, layout)
		u.model.Script(step{Text: "Lost one.\n\nLost two", Hold: true, Drop: true}, say("Kept."))
		s.send("go")
		s.shows("Lost two")
		u.model.Release()
		s.shows("That reply broke off.", "Kept.", "Ask anything")
		u.equal(strings.Contains(s.text(), "Lost one."), layout == "--cli")
		u.lacks(s.text(), "Lost two")
	})
}

func TestAChatThatIsChangedElsewhere(t *testing.T) {
	u := newUser(t)
	one := u.openScreen(80, 40)
	one.chat("apples", "Red.")
	one.chat("pears", "Yellow.")
	two := u.openScreen(80, 40, "-c")
	two.send("/undo -y")
	one.shows("2 messages were taken back.")
	two.shows("taken back.", "────\n› pears")

	u.run(0, "sessions", "delete", "--yes", regexp.MustCompile(`\d{8}_\w+`).FindString(u.run(0, "sessions", "list").stdout))
	two.press(ctrl('c'), ctrl('c'))
	two.ends(0)
	u.lacks(two.text(), "To go on")
	one.send("plums")
	one.shows("deleted elsewhere", "New chat", "› plums")
	u.model.Script(say("Blue."))
	one.press(enter)
	one.shows("Blue.")
	u.equal(u.history(), "user: plums")
}

func TestAPasteStaysWholeAndStaysText(t *testing.T) {
	u := newUser(t)
	s := u.openScreen(80, 24)
	text := "!touch no" + strings.Repeat("\nmore", 6)
	s.paste(text)
	s.press(backspace, "gone")
	s.shows("› gone")
	s.press(ctrl('u'))
	u.model.Script(say("Once."), say("Twice."))
	s.paste(text)
	s.press(enter)
	s.shows("Once.", "Ask anything")
	s.press(up, enter)
	s.shows("Twice.")
	u.equal(u.history(), "user: "+text+"\nassistant: Once.\nuser: "+text)
}

func TestCompleting(t *testing.T) {
	u := newUser(t)
	u.write("my 文件/it's (1).txt", "found it")
	s := u.openScreen(80, 40)
	s.press("see my", tab, tab)
	s.shows("› see my 文件/it's (1).txt")
	s.press(ctrl('u'), "!cat my", tab, tab, enter)
	s.shows("found it")

	s.press("/ste", enter, "x") // it needs an argument
	s.shows("› /steer x")
	s.press(ctrl('u'), "/vers", enter)
	s.shows("Built with")
	s.press("read @note")
	s.shows("› notes.txt")
	s.press(enter, "and @notes.txt")
	s.shows("› read @notes.txt and @notes.txt\n", "› notes.txt")
	u.model.Script(say("Read."))
	s.press(enter)
	s.shows("Read.", "Ask anything")
	s.send("/new")
	s.press("n", enter, "still")
	s.shows("› still")
	u.lacks(s.text()+u.read("~/.hermes/config.yaml"), "New chat", "destructive")
}
