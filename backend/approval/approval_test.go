// The commands in these tests are only ever classified. Nothing here runs one.
package approval_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hermes/backend/approval"
	"hermes/backend/chat"
)

// A desk is a user's home with Hermes's files and a project in it, and a
// person who gives the same answer to every question.
type desk struct {
	*testing.T
	home, dir string
	policy    approval.Policy
	gate      *approval.Gate
	answer    chat.Choice
	asked     []chat.Approval
}

func newDesk(t *testing.T) *desk {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	d := &desk{T: t, home: filepath.Join(root, "ada"), answer: chat.Deny}
	d.dir = d.path("project")
	for name := range strings.FieldsSeq(`.hermes/config.yaml .hermes/.env .hermes/auth.json .hermes/hermes.db
		.hermes/skills/notes/SKILL.md .hermes/profiles/work/.env .ssh/id_ed25519 .ssh/id_ed25519.pub .ssh/config
		project/main.go project/build/app project/seed/config.yaml`) {
		d.must(os.MkdirAll(filepath.Dir(d.path(name)), 0o700))
		d.must(os.WriteFile(d.path(name), nil, 0o600))
	}
	d.policy = approval.Policy{Mode: "manual", HermesRoot: d.path(".hermes"), UserHome: d.home}
	d.newChat()
	return d
}

func (d *desk) newChat() {
	d.gate = &approval.Gate{
		Policy: func() approval.Policy { return d.policy },
		Ask: func(_ context.Context, q chat.Approval) (chat.Choice, error) {
			d.asked = append(d.asked, q)
			return d.answer, nil
		},
		Remember: func(labels []string) error {
			d.policy.Allowlist = append(d.policy.Allowlist, labels...)
			return nil
		},
	}
}

// relax turns on every setting that saves a question.
func (d *desk) relax() {
	d.policy.Mode, d.policy.Yolo, d.policy.Unattended, d.policy.Allowlist = "off", true, true, []string{"*"}
}

func (d *desk) path(name string) string { return filepath.Join(d.home, name) }

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) shell(command string) approval.Action {
	return approval.Action{Tool: "terminal", Command: command, Dir: d.dir}
}

// An outcome is what came of one check.
type outcome struct {
	// kind is passes, asks (which covers any answer) or refuses.
	kind     string
	question chat.Approval
	err      error
}

func (d *desk) check(a approval.Action) outcome {
	d.asked = nil
	o := outcome{kind: "passes", err: d.gate.Check(d.Context(), a)}
	if len(d.asked) > 0 {
		o.kind, o.question = "asks", d.asked[0]
	} else if o.err != nil {
		o.kind = "refuses"
	}
	return o
}

func (d *desk) expect(kind string, a approval.Action) outcome {
	d.Helper()
	o := d.check(a)
	if o.kind != kind {
		d.Errorf("%.200q %v%v: the gate %s (%v), want it to be one that %s", a.Command, a.Reads, a.Writes, o.kind, o.err, kind)
	}
	return o
}

func (d *desk) passes(commands ...string) {
	d.Helper()
	for _, command := range commands {
		d.expect("passes", d.shell(command))
	}
}

// asks expects a question about each command, with label among its reasons.
func (d *desk) asks(label string, commands ...string) {
	d.Helper()
	for _, command := range commands {
		if o := d.expect("asks", d.shell(command)); o.kind == "asks" && !slices.Contains(o.question.Reasons, label) {
			d.Errorf("%q: the reasons are %q, want %q", command, o.question.Reasons, label)
		}
	}
}

// refuses expects each command to be refused with no question, for a reason that has text in it.
func (d *desk) refuses(text string, commands ...string) {
	d.Helper()
	for _, command := range commands {
		if o := d.expect("refuses", d.shell(command)); o.kind == "refuses" && !strings.Contains(o.err.Error(), text) {
			d.Errorf("%.200q: the refusal is %q, want it to say %q", command, o.err, text)
		}
	}
}

// lines splits a list of commands. Within one, ⏎ stands for a line break and ´ for a backquote.
func lines(list string) (commands []string) {
	for line := range strings.Lines(list) {
		if line = strings.TrimSpace(line); line != "" {
			commands = append(commands, strings.NewReplacer("⏎", "\n", "´", "`").Replace(line))
		}
	}
	return commands
}
