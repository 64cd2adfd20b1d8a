package checkpoint

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"hermes/backend/store"
)

func TestAHugeFolderIsRefusedBeforeAnythingIsCopied(t *testing.T) {
	for want, shrink := range map[string]func(*rig){
		"has over 5 files":         func(r *rig) { r.keeper.maxEntries = 5 },
		"max_total_size_mb":        func(r *rig) { r.limits.MaxTotalSizeMB = 1 },
		"is a home or root folder": func(r *rig) { r.keeper.Avoid = []string{r.dir} },
	} {
		r := newRig(t)
		for i := range 6 {
			r.write(fmt.Sprint("dir/", i), strings.Repeat("x", 100<<10))
		}
		shrink(r)
		step, err := r.keeper.Begin(t.Context())
		r.must(err)
		err = step.WatchFolder(t.Context(), r.dir)
		step.Abandon()
		if _, huge := errors.AsType[*TooLargeError](err); !huge || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		r.equal(r.kept(), int64(0))
	}
}

func TestAStepThatMakesTheFolderHugeIsStillTakenBackElsewhere(t *testing.T) {
	r := newRig(t)
	r.keeper.maxEntries = 5
	r.write("file", "old")
	r.command(func() {
		r.write("file", "new")
		for i := range 10 {
			r.write(fmt.Sprint("unpacked/", i), "x")
		}
	})
	_, left := r.rewind(false)
	r.equal(r.read("file"), "old")
	r.equal(left, "unpacked: later edits of it cannot be told apart, because it "+crowded)
}

func TestPruningKeepsTheLatestWithinEachLimit(t *testing.T) {
	version := func(i int) string { return fmt.Sprint(i, strings.Repeat("x", 300<<10)) }
	for name, limit := range map[string]func(*rig){
		"turns": func(r *rig) { r.limits.MaxSnapshots = 2 },
		"size":  func(r *rig) { r.limits.MaxTotalSizeMB = 1 },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			limit(r)
			for i := range 9 {
				r.command(func() { r.write("file", version(i)) })
				r.must(r.keeper.Prune())
			}
			r.equal(r.kept(), int64(3*len(version(0))))
			r.rewind(false)
			r.equal(r.read("file") == version(6), true)
		})
	}
}

func TestPruningDropsWhatIsOldButNothingThatAStepNeeds(t *testing.T) {
	r := newRig(t)
	r.limits.RetentionDays = 7
	r.must(r.keeper.Store.AddCheckpoint(&store.Checkpoint{ConversationID: "chat", Time: time.Now().AddDate(0, 0, -8).UnixMilli()}))
	r.write("file", "old")
	step, err := r.keeper.Begin(t.Context())
	r.must(err)
	_, err = step.WatchFile(r.path("file"))
	r.must(errors.Join(err, r.keeper.Prune()))
	r.equal(len(r.checkpoints()), 0)
	r.write("file", "new")
	r.end(step, "chat")
	r.rewind(false)
	r.equal(r.read("file"), "old")
}
