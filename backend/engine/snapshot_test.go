package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/config"
)

func TestASnapshotIsRestoredUnderRunningEngines(t *testing.T) {
	u := newUser(t, "")
	turn := func(u *user, text string) {
		u.model.Script(say("ok"))
		u.must(u.chat.Run(t.Context(), chat.Input{Text: text}, func() {}))
	}
	u.enter("/title Kept")
	turn(u, "one")
	u.enter("/snap create first try")
	turn(u, "two")
	other := u.elsewhere(Pipe())
	u.must(config.Set(u.home, config.Setting{Key: "agent.max_turns", Value: 7}))

	if r := u.enter("/snapshot restore First Try"); r.Open != "" || len(u.chat.State().Messages) != 2 || u.engine.Settings.LastGood().Agent.MaxTurns == 7 {
		t.Fatal(r, u.chat.State().Messages)
	}
	turn(u, "three") // as many changes as the other engine has seen
	turn(other, "four")
	if m := other.chat.State().Messages; len(m) != 6 || m[2].Text != "three" {
		t.Fatal(m)
	}

	u.switchTo(u.enter("/new Later").Open)
	rows := u.enter("/snapshot").Rows
	if r := u.enter("/snapshot restore " + rows[0].Label); len(rows) != 2 || r.Open == "" || u.engine.Settings.LastGood().Agent.MaxTurns != 7 {
		t.Fatal(rows, r)
	}
	if r := u.enter("/snapshot prune 1"); r.Text != "Removed 2 snapshots." {
		t.Error(r)
	}
}

func TestNoRestoreWhileATurnRuns(t *testing.T) {
	u := newUser(t, "")
	u.enter("/snapshot create idle")
	u.model.Script(step{Text: "thinking", Hold: true})
	u.enter("go")
	if _, err := u.submit("/snapshot restore idle"); err == nil || !strings.Contains(err.Error(), "a turn is running") {
		t.Error(err)
	}
}

func TestExportAndImportFromAChat(t *testing.T) {
	u := newUser(t, "")
	u.must(os.WriteFile(u.home.Path("SOUL.md"), []byte("Be brief."), 0o600))
	u.enter(`/export -o "my file.tar.gz"`)
	u.enter("/import my file.tar.gz --name Twin")
	if soul, err := os.ReadFile(filepath.Join(u.home.Root, "profiles", "twin", "SOUL.md")); string(soul) != "Be brief." {
		t.Error(err)
	}
	if rows := u.enter("/profile").Rows; rows[2].Value != "default, twin" {
		t.Error(rows)
	}
}
