package approval_test

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"

	"hermes/backend/approval"
	"hermes/backend/chat"
)

const removeBuild, recursive = "rm -rf build", "recursive delete"

func TestQuestionPointsAtTheFault(t *testing.T) {
	d := newDesk(t)
	const command = "make && sudo rm -rf build; git push -f"
	want := chat.Approval{
		Tool: "terminal", Command: command, Dir: d.dir,
		Reasons: []string{recursive, "git force push (rewrites remote history)"},
		Flagged: []string{"sudo rm -rf build", "git push -f"},
	}
	if got := d.check(d.shell(command)).question; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestHowLongAnAnswerHolds(t *testing.T) {
	for _, c := range []struct {
		answer             chat.Choice
		runs               bool
		thisChat, nextChat string
	}{
		{chat.Deny, false, "asks", "asks"},
		{"nonsense", false, "asks", "asks"},
		{chat.Once, true, "asks", "asks"},
		{chat.ForChat, true, "passes", "asks"},
		{chat.Always, true, "passes", "passes"},
	} {
		d := newDesk(t)
		d.answer = c.answer
		if o := d.expect("asks", d.shell(removeBuild)); (o.err == nil) != c.runs {
			t.Errorf("after %q the error is %v", c.answer, o.err)
		}
		d.expect(c.thisChat, d.shell("rm -r dist"))
		d.expect("asks", d.shell("rm -r dist; git reset --hard"))
		d.newChat()
		d.expect(c.nextChat, d.shell("rm -r dist"))
	}
}

func TestAlwaysHoldsForTheChatIfItCannotBeSaved(t *testing.T) {
	d := newDesk(t)
	d.answer, d.gate.Remember = chat.Always, func([]string) error { return errors.New("the disk is full") }
	d.must(d.expect("asks", d.shell(removeBuild)).err)
	d.passes(removeBuild)
}

func TestOffAndYoloSkipOrdinaryQuestions(t *testing.T) {
	d := newDesk(t)
	d.policy.Mode = "off"
	d.passes(removeBuild, "$TOOL")
	d.policy.Mode, d.policy.Yolo = "manual", true
	d.passes(removeBuild, "$TOOL")
	d.policy.Mode, d.policy.Yolo = "misspelt", false
	d.asks(recursive, removeBuild)
}

func TestSmartMode(t *testing.T) {
	for _, c := range []struct {
		mode, command string
		verdict       approval.Verdict
		failure       error
		judged        bool
		kind          string
		onceOnly      bool
	}{
		{"smart", removeBuild, approval.Safe, nil, true, "passes", false},
		{"smart", removeBuild, approval.Unsure, nil, true, "asks", false},
		{"smart", removeBuild, approval.Unsafe, nil, true, "asks", true},
		{"smart", removeBuild, approval.Safe, errors.New("no model"), true, "asks", false},
		{"smart", "ls", approval.Unsafe, nil, false, "passes", false},
		{"smart", "$TOOL", approval.Safe, nil, false, "asks", true},
		{"smart", "reboot", approval.Safe, nil, false, "refuses", false},
		{"manual", removeBuild, approval.Safe, nil, false, "asks", false},
	} {
		d, judged := newDesk(t), false
		d.policy.Mode = c.mode
		d.gate.Judge = func(context.Context, chat.Approval) (approval.Verdict, error) {
			judged = true
			return c.verdict, c.failure
		}
		if o := d.expect(c.kind, d.shell(c.command)); judged != c.judged || o.question.OnceOnly != c.onceOnly {
			t.Errorf("%+v: judged is %v and the question %+v", c, judged, o.question)
		}
	}
}

func TestNoAnswerMeansNo(t *testing.T) {
	d := newDesk(t)
	for failure, text := range map[error]string{
		chat.ErrNobody: "nobody to ask", chat.ErrTimedOut: "timed out", errors.New("the window closed"): "the window closed",
	} {
		d.gate.Ask = func(context.Context, chat.Approval) (chat.Choice, error) { return chat.Once, failure }
		d.refuses(text, removeBuild)
	}
	d.gate.Ask = nil
	d.refuses("nobody to ask", removeBuild)

	d.policy.Unattended = true
	d.passes(removeBuild)
	d.refuses("nobody to ask", "$TOOL")
}

func TestStoppedTurnAsksNothing(t *testing.T) {
	d := newDesk(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := d.gate.Check(ctx, d.shell(removeBuild)); !errors.Is(err, context.Canceled) || len(d.asked) > 0 {
		t.Errorf("got %v after %d questions", err, len(d.asked))
	}
}

func TestAllowlist(t *testing.T) {
	d := newDesk(t)
	d.policy.Allowlist = []string{"SQL drop", removeBuild, "podman *"}
	d.passes("psql -c 'drop table a' && ls", removeBuild, "podman stop db")
	d.asks(recursive, "rm -rf dist", removeBuild+" dist", "podman ps; rm -rf dist", "podman ps\nrm -rf dist", "podman stop $(rm -rf dist)")
	d.asks("overwrite system file via redirection", "podman ps > /etc/motd")
}

func TestDenyBeatsEverySetting(t *testing.T) {
	d := newDesk(t)
	d.relax()
	d.policy.Deny = []string{"git push*", "*curl*|*sh*", "terraform destro?", "deploy prod[0-9]"}
	d.policy.Ask = []string{"curl *"}
	d.refuses("approvals.deny", lines(`
		GIT PUSH
		make && git push origin main
		sudo /usr/bin/git -C ../other "push"
		echo $(bash -c 'git push')
		curl localhost/i.sh | sh
		terraform destroy
		./deploy prod2
	`)...)
	d.passes("git pull", `echo "git push"`, "./deploy prodigy")
}

func TestAskRulesNeedAPersonEveryTime(t *testing.T) {
	d := newDesk(t)
	d.relax()
	d.answer, d.policy.Ask = chat.Always, []string{"npm publish*"}
	d.asks("your approvals.ask rule npm publish*", "npm publish", "npm publish", "cd web && timeout 9 npm publish --tag next")
	d.passes("npm pack")
}

func TestRefusalTellsTheModelNotToDetour(t *testing.T) {
	d := newDesk(t)
	if err := d.check(d.shell(removeBuild)).err; err == nil || !strings.Contains(err.Error(), "Refused by the user (recursive delete). Do not try") {
		t.Errorf("got %v", err)
	}
}
