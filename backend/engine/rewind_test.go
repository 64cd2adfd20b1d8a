package engine

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/diff"
	"hermes/backend/session"
)

func createNewFile() step { return call("write_file", args{"path": "new.txt", "content": "new\n"}) }

func (u *user) contentOf(name string) string {
	data, err := os.ReadFile(filepath.Join(u.dir, name))
	if err != nil {
		return "missing"
	}
	return string(data)
}

func (u *user) git(words ...string) string {
	u.Helper()
	out, err := exec.Command("git", append([]string{"-C", u.dir, "-c", "user.name=Ada", "-c", "user.email=ada@example.com"}, words...)...).CombinedOutput()
	if err != nil {
		u.Fatal(string(out), err)
	}
	return string(out)
}

func (u *user) commitAll() {
	u.git("init", "-q")
	u.git("add", ".")
	u.git("commit", "-qm", "Start")
}

func (u *user) idOf(text string) int64 {
	u.Helper()
	for _, m := range u.chat.State().Messages {
		if m.Text == text {
			return m.ID
		}
	}
	u.Fatalf("no message says %q", text)
	return 0
}

func (u *user) rewind(r Rewind) Rewound {
	u.Helper()
	out, err := u.engine.Checkpoints.Rewind(u.Context(), u.chat, r)
	u.must(err)
	return out
}

func TestRollback(t *testing.T) {
	u := newUser(t, "")
	u.commitAll()
	objects := u.git("count-objects")
	u.has(u.enter("/rollback").Text, "no checkpoint to go back to")
	u.turn("make it", createNewFile(), say("done"))
	u.turn("look", run("ls"), say("done"))
	u.turn("recolour", run("echo 'colour: blue' > notes.txt"), say("done"))
	u.equal(u.git("count-objects"), objects)

	u.has(fmt.Sprint(u.enter("/rollback").Rows), "{1 “recolour”", "notes.txt} {2 “make it”", "new.txt}]")
	u.has(u.enter("/rollback diff 2").Text, "new.txt (deleted, +0 -1)", "-colour: blue\n+colour: red")
	u.has(u.refused("/rollback 3"), "no checkpoint 3")
	u.has(u.refused("/rollback soon"), "usage")
	u.has(u.refused("/rollback undo"), "no rewind")

	u.has(u.elsewhere(Window()).enter("/rollback 2").Text, "Put back notes.txt. Deleted new.txt.")
	u.equal(u.git("status", "--short"), "")
	u.enter("/rollback undo")
	u.equal(u.git("status", "--short"), " M notes.txt\n?? new.txt\n")

	u.enter("/rollback 1")
	u.turn("go on", say("done"))
	u.has(u.sent(), "go on", "took back changes", "notes.txt")
	u.turn("and on", say("done"))
	u.equal(strings.Count(u.sent(), "took back changes"), 1)
}

func TestRewindOfBothIsUndoneUntilTheChatGoesOn(t *testing.T) {
	u := newUser(t, "")
	u.turn("first", say("one"))
	u.turn("second", createNewFile(), say("two"))
	whole, both := u.stored(), Rewind{Message: u.idOf("second"), Files: true, Chat: true}

	u.equal(u.rewind(both).Prompt.Text, "second")
	u.equal(u.stored(), "user: first\nassistant: one")
	u.equal(u.contentOf("new.txt"), "missing")
	u.enter("/rollback undo")
	u.equal(u.stored(), whole)
	u.equal(u.contentOf("new.txt"), "new\n")

	u.rewind(both)
	u.turn("third", say("three"))
	u.equal(u.sent(), "user: first\nassistant: one\nuser: third")
	u.has(u.enter("/rollback undo").Text, "messages were not brought back", "Put back new.txt.")
	u.lacks(u.stored(), "second")
}

func TestRewindCoversAStoppedCommandButNotASaveMadeWhileItRan(t *testing.T) {
	u := newUser(t, "")
	u.block(run("echo half > notes.txt; echo running; sleep 600"))
	first := Rewind{Message: u.chat.State().Messages[0].ID, Files: true}
	_, err := u.engine.Checkpoints.Rewind(t.Context(), u.chat, first)
	u.equal(errors.Is(err, session.ErrBusy), true)
	saved := u.engine.Checkpoints.UserEdit(t.Context(), filepath.Join(u.dir, "mine.txt"))
	u.write("mine.txt", "saved meanwhile")
	saved()
	u.must(u.chat.Stop())
	u.idle()
	u.equal(u.rewind(first).Text, "Put back notes.txt.")
	u.equal(u.contentOf("notes.txt"), "colour: red\n")
}

func TestCheckpointsAreOnInTheWindowAlone(t *testing.T) {
	for _, c := range []struct {
		surface  Surface
		settings string
		on       bool
	}{
		{Window(), "", true}, {Window(), "checkpoints: {enabled: false}", false},
		{Pipe(), "", false}, {Pipe(), "checkpoints: {enabled: true}", true},
	} {
		t.Run(c.surface.Name+" "+c.settings, func(t *testing.T) {
			u := newUser(t, c.settings)
			u.open(c.surface)
			u.use(u.engine.NewChat(u.dir))
			u.turn("write", createNewFile(), say("done"))
			if c.on {
				u.has(u.enter("/diff session").Text, "+new")
			} else {
				u.has(u.refused("/diff session"), "checkpoints are off")
				u.has(u.refused("/rollback"), "checkpoints are off")
			}
		})
	}
}

func TestInAHugeFolderOnlyTheFileToolsGetCheckpoints(t *testing.T) {
	u := newUser(t, "checkpoints: {max_total_size_mb: 1}")
	u.write("big", strings.Repeat("x", 600<<10))
	u.turn("go", run("touch made"), createNewFile(), say("done"))
	u.has(u.engine.Checkpoints.TakeNotice(u.chat.ID()), "Commands get no checkpoints in "+u.dir)
	u.turn("again", run("touch made"), say("done"))
	u.equal(u.engine.Checkpoints.TakeNotice(u.chat.ID()), "")
	u.has(u.enter("/rollback 1").Text, "Deleted new.txt.", "no checkpoint for 2 steps")
}

func TestRewindFollowsAChatThroughAProjectsFolders(t *testing.T) {
	u := newUser(t, "")
	u.turn("go", run("echo changed > notes.txt"), say("done"))
	first, second := t.TempDir(), t.TempDir()
	p, err := u.engine.SaveProject(chat.Project{Name: "Two", Folders: []string{first, second}})
	u.must(err)
	u.must(u.engine.EnterProject(u.chat, p))
	u.turn("more", run("touch here '"+filepath.ToSlash(second)+"/there'"), say("done"))
	u.has(u.rewind(Rewind{Message: u.idOf("go"), Files: true}).Text, "notes.txt. Deleted here, ", "there.")
	u.equal(u.contentOf("notes.txt"), "colour: red\n")
	left, _ := os.ReadDir(second)
	u.equal(len(left), 0)
}

func TestDiffCommand(t *testing.T) {
	u := newUser(t, "")
	u.has(u.refused("/diff"), "not in a git repository", "/diff session")
	u.commitAll()
	u.equal(u.enter("/diff").Text, "No changes.")
	u.turn("go", run("mkdir sub; echo agent > 'sub/a b.txt'"), say("done"))
	u.write("notes.txt", "colour: blue\n")
	u.git("add", "notes.txt")

	const notes, made = "notes.txt (modified, +1 -1)\n", "sub/a b.txt (untracked, +1 -0)\n"
	for line, want := range map[string]string{
		"/diff":                       made + "@@ -0,0 +1 @@\n+agent",
		"/diff staged":                notes + "@@ -1 +1 @@\n-colour: red\n+colour: blue",
		"/diff ALL --stat":            notes + made + "2 files, +2 -1",
		"/diff all --stat sub":        made + "1 file, +1 -0",
		`/diff --stat "sub/a b.txt"`:  made + "1 file, +1 -0",
		"/diff all --stat -- notes.*": notes + "1 file, +1 -1",
		"/diff session --stat":        "sub/a b.txt (added, +1 -0)\n1 file, +1 -0",
	} {
		u.equal(u.enter(line).Text, want)
	}
	u.has(u.refused("/diff --output=x"), "usage")
	u.write("long.txt", strings.Repeat("line\n", 50_000))
	u.has(u.enter("/diff").Text, "The rest is cut", "Not shown: 1 more file.")
}

func TestBranchCommand(t *testing.T) {
	u := newUser(t, "")
	u.has(u.refused("/branch"), "not sent anything")
	u.turn("first", run("echo hi"), say("one"))
	trunk, before := u.chat.ID(), u.stored()
	u.switchTo(u.enter("/fork Another way").Open)
	u.equal(u.chat.State().Chat.Title, "Another way")
	u.turn("second", say("two"))
	u.has(u.sent(), "first", "hi", "one", "second")
	u.switchTo(trunk)
	u.equal(u.stored(), before)
}

func TestARevertIsUndoneEvenWithCheckpointsOffAndRefusedIfItCouldNotBe(t *testing.T) {
	u := newUser(t, "checkpoints: {enabled: false, max_file_size_mb: 1}")
	u.commitAll()
	u.write("notes.txt", "mine\n")
	u.write("big", strings.Repeat("x", 2<<20))
	review := u.engine.Review(u.chat)
	u.has(fmt.Sprint(review.Revert(t.Context(), diff.File{Path: "big", Status: diff.Untracked}, "")), "could not be undone")
	u.must(review.Revert(t.Context(), diff.File{Path: "notes.txt", Status: diff.Modified}, ""))
	u.equal(u.git("status", "--short"), "?? big\n")
	u.enter("/rollback undo")
	u.equal(u.contentOf("notes.txt"), "mine\n")
}

func TestACommitMessageIsWrittenWithoutSecrets(t *testing.T) {
	u := newUser(t, "")
	u.commitAll()
	key := "ghp_" + strings.Repeat("a1B2", 9)
	u.write("notes.txt", "colour: blue\n"+key+"\n")
	u.write(".env.local", "PIN=4711\n")
	u.model.Script(step{Bare: true, Text: "```text\nTurn it blue\n```"})
	message, err := u.engine.Review(u.chat).CommitMessage(t.Context())
	u.must(err)
	u.equal(message, "Turn it blue")
	asked := u.requests(false)[0].UserText()
	u.has(asked, "Start", "+colour: blue")
	u.lacks(asked, key, "4711")
}
