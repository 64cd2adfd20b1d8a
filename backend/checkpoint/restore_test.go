//go:build unix

package checkpoint

import (
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAnyStepsAreTakenBackExactlyAndThatIsUndone(t *testing.T) {
	r := newRig(t)
	name := rapid.SampledFrom([]string{"a", "a/b", "a/b/c", "a.b", "d é", "d é/-e"})
	content := rapid.SampledFrom([]string{"", "one\n", "one\r\ntwo", "\xff\x00"})
	rapid.Check(t, func(t *rapid.T) {
		r.dir = r.path("../" + rapid.StringMatching(`[a-z]{8}`).Draw(t, "folder"))
		r.remove(".")
		r.must(os.Mkdir(r.dir, 0o755))
		_, err := r.keeper.Store.DeleteCheckpoints("chat")
		r.must(err)
		// Many of these fail, as a command's may.
		change := func() {
			for range rapid.IntRange(1, 5).Draw(t, "changes") {
				switch path := r.path(name.Draw(t, "name")); rapid.IntRange(0, 5).Draw(t, "kind") {
				case 0:
					_ = os.WriteFile(path, []byte(content.Draw(t, "content")), 0o644)
				case 1:
					_ = os.MkdirAll(path, 0o755)
				case 2:
					_ = os.RemoveAll(path)
				case 3:
					_ = os.Rename(path, r.path(name.Draw(t, "to")))
				case 4:
					_ = os.Chmod(path, 0o700)
				case 5:
					_ = os.Symlink(r.path(name.Draw(t, "target")), path)
				}
			}
		}
		change()
		before := r.tree()
		for range 3 {
			r.command(change)
		}
		after := r.tree()
		record, left := r.rewind(false)
		if got := r.tree(); got != before || left != "" {
			t.Fatalf("rewound to:\n%s\nwant:\n%s\n%s", got, before, left)
		}
		if left, got := r.undo(record), r.tree(); got != after || left != "" {
			t.Fatalf("undone to:\n%s\nwant:\n%s\n%s", got, after, left)
		}
	})
}

func TestTheUsersEditsAreSpared(t *testing.T) {
	r := newRig(t)
	r.write("poem", "1\r\n2\r\n3\r\n4\r\n")
	r.edit("chat", "poem", "one\r\n2\r\n3\r\n4\r\n")
	r.write("poem", "one\r\nbetween\r\n3\r\n4\r\n")
	r.command(func() {
		r.write("poem", "one\r\nbetween\r\nthree\r\n4\r\n")
		r.write("new/agents", "x")
	})
	r.write("poem", "one\r\nbetween\r\nthree\r\nafter\r\n")
	r.write("new/mine", "mine")

	record, left := r.rewind(false)
	r.equal(left, "")
	r.equal(r.read("poem"), "1\r\nbetween\r\n3\r\nafter\r\n")
	r.equal(r.read("new/agents")+" "+r.read("new/mine"), "missing mine")

	r.write("poem", r.read("poem")+"later\r\n")
	r.equal(r.undo(record), "")
	r.equal(r.read("poem"), "one\r\nbetween\r\nthree\r\nafter\r\nlater\r\n")
}

func TestAConflictIsLeftUnlessForcedAndForcingIsUndone(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"deleted", "edited", "remade"} {
		r.write(name, "old\n")
	}
	original := r.tree()
	r.command(func() {
		for _, name := range []string{"created", "deleted", "edited"} {
			r.write(name, "agent\n")
		}
		r.remove("remade")
	})
	for _, name := range []string{"created", "edited", "remade"} {
		r.write(name, "user\n")
	}
	r.remove("deleted")
	users := r.tree()

	_, left := r.rewind(false)
	r.equal(left, "created: it has been edited since it was created\ndeleted: it has been deleted since\n"+
		"edited: the same part has been edited since\nremade: it has been made again since")
	r.equal(r.tree(), users)
	record, _ := r.rewind(true)
	r.equal(r.tree(), original)
	r.equal(r.undo(record), "")
	r.equal(r.tree(), users)
}

func TestAnotherChatsEditDuringACommandIsNotThisChats(t *testing.T) {
	r := newRig(t)
	r.command(func() {
		r.write("ours", "x")
		r.edit("other", "theirs", "y")
	})
	r.rewind(false)
	r.equal(r.read("ours")+" "+r.read("theirs"), "missing y")
}

func TestWhatHasNoCopyIsNamedAndNeverOverwritten(t *testing.T) {
	r := newRig(t)
	r.limits.MaxFileSizeMB = 1
	r.write(".gitignore", "\ufeff# build output\r\n*.log\r\n")
	names := []string{"app.log", "big", "id_rsa", "node_modules/x", ".git/HEAD"}
	for _, name := range names {
		r.write(name, "old")
	}
	r.write("big", strings.Repeat("x", 1<<20+1))
	r.command(func() {
		for _, name := range names {
			r.write(name, "changed")
		}
	})
	_, left := r.rewind(true)
	r.equal(left, "app.log: no copy was kept, because it "+ignored+"\nbig: no copy was kept, because it "+oversized+
		"\nid_rsa: no copy was kept, because it "+protected)
	for _, name := range names {
		r.equal(r.read(name), "changed")
	}
}

func TestAFileToolsEditOfAnIgnoredFileIsKept(t *testing.T) {
	r := newRig(t)
	r.write(".gitignore", "local/\n")
	r.write("local/settings", "old")
	before := r.tree()
	r.edit("chat", "local/settings", "new")
	r.edit("chat", "made/on/the/way", "new")
	r.rewind(false)
	r.equal(r.tree(), before)
}

func TestAnEditOfGitignoreIsNotTakenForFilesComingOrGoing(t *testing.T) {
	r := newRig(t)
	r.write(".gitignore", "hidden\n")
	r.write("hidden/file", "mine")
	r.write("shown", "mine")
	before := r.tree()
	r.command(func() { r.write(".gitignore", "shown\n") })
	r.rewind(false)
	r.equal(r.tree(), before)
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	r := newRig(t)
	r.write("file", "old")
	info, err := os.Stat(r.path("file"))
	r.must(err)
	r.command(func() {
		r.write("file", "new")
		r.must(os.Chtimes(r.path("file"), info.ModTime(), info.ModTime()))
	})
	r.rewind(false)
	r.equal(r.read("file"), "old")
}

func TestNothingIsWrittenThroughALinkThatReplacedAFolder(t *testing.T) {
	r, outside := newRig(t), t.TempDir()
	r.write("dir/file", "old")
	r.command(func() { r.remove("dir/file") })
	r.remove("dir")
	r.must(os.Symlink(outside, r.path("dir")))
	_, left := r.rewind(true)
	r.equal(left, "file: a link has taken the place of its folder")
	r.equal(r.read("dir/file"), "missing")
}

func TestADamagedCopyIsNotRestored(t *testing.T) {
	r := newRig(t)
	r.write("file", "old")
	r.edit("chat", "file", "new")
	r.must(os.WriteFile(r.keeper.path("objects", hashOf([]byte("old"))), []byte("odd"), 0o600))
	_, left := r.rewind(true)
	r.equal(left, "file: "+errGone.Error())
	r.equal(r.read("file"), "new")
}
