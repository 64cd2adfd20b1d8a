package checkpoint

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/store"
)

// rig is a folder, a Keeper of it, and one chat that works there.
type rig struct {
	testing.TB
	keeper *Keeper
	dir    string
	limits config.Checkpoints
	turn   int64
}

func newRig(t testing.TB) *rig {
	r := &rig{TB: t, dir: fsutil.Resolve(t.TempDir())}
	home := t.TempDir()
	db, err := store.Open(filepath.Join(home, "hermes.db"))
	r.must(err)
	t.Cleanup(func() { r.must(db.Close()) })
	r.keeper = New(Options{
		Dir: filepath.Join(home, "rewind"), Store: db, Limits: func() config.Checkpoints { return r.limits },
		Protected: func() func(string) bool { return func(path string) bool { return filepath.Base(path) == "id_rsa" } },
	})
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) equal(got, want any) {
	r.Helper()
	if got != want {
		r.Errorf("got:\n%v\nwant:\n%v", got, want)
	}
}

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

func (r *rig) write(name, text string) {
	r.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	r.must(os.WriteFile(r.path(name), []byte(text), 0o644))
}

func (r *rig) remove(name string) { r.must(os.RemoveAll(r.path(name))) }

func (r *rig) read(name string) string {
	data, err := os.ReadFile(r.path(name))
	if err != nil {
		return "missing"
	}
	return string(data)
}

// tree describes all that is in the folder.
func (r *rig) tree() string {
	var out strings.Builder
	r.must(fs.WalkDir(os.DirFS(r.dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		info, err := os.Lstat(r.path(name))
		r.must(err)
		content, _ := os.Readlink(r.path(name))
		if info.Mode().IsRegular() {
			content = r.read(name)
		}
		fmt.Fprintf(&out, "%s %v %q\n", name, info.Mode(), content)
		return nil
	}))
	return out.String()
}

// command runs change as a turn of one step that may touch anything.
func (r *rig) command(change func()) {
	r.Helper()
	step, err := r.keeper.Begin(r.Context())
	r.must(err)
	r.must(step.WatchFolder(r.Context(), r.dir))
	change()
	r.end(step, "chat")
}

// edit writes a file in a step that names it.
func (r *rig) edit(chat, name, text string) {
	r.Helper()
	step, err := r.keeper.Begin(r.Context())
	r.must(err)
	_, err = step.WatchFile(r.path(name))
	r.must(err)
	r.write(name, text)
	r.end(step, chat)
}

func (r *rig) end(step *Step, chat string) {
	r.turn++
	r.must(step.End(&store.Checkpoint{ConversationID: chat, Kind: store.ByTool, Turn: r.turn}))
}

func (r *rig) checkpoints() []store.Checkpoint {
	list, err := r.keeper.Store.Checkpoints("chat")
	r.must(err)
	return list
}

// rewind takes back all of the chat's steps. It returns its record, and the problems as lines.
func (r *rig) rewind(force bool) (store.Checkpoint, string) {
	r.Helper()
	record := store.Checkpoint{ConversationID: "user", Kind: store.ByRewind}
	moves, err := r.keeper.Rewind(r.Context(), &record, Trails(r.checkpoints()...), func(string) bool { return force })
	r.must(err)
	return record, problems(moves)
}

func (r *rig) undo(record store.Checkpoint) string {
	r.Helper()
	moves, err := r.keeper.Undo(r.Context(), record)
	r.must(err)
	return problems(moves)
}

func problems(moves []Move) string {
	var lines []string
	for _, m := range moves {
		if m.Problem != nil && m.Status() != "" {
			lines = append(lines, fmt.Sprintf("%s: %v", filepath.Base(m.Trail.Path()), m.Problem))
		}
	}
	return strings.Join(lines, "\n")
}

// kept returns how many bytes the copies take.
func (r *rig) kept() (total int64) {
	sizes, err := r.keeper.objectSizes()
	r.must(err)
	for _, size := range sizes {
		total += size
	}
	return total
}
