package backup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/store"
)

func newRestorer(t *testing.T) Restorer {
	return Restorer{config.Home{Root: t.TempDir()}.Sibling(config.DefaultProfile), func(string) bool { return false }}
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func write(file, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600))
}

func TestABackupOfABusyDatabaseHasAllThatWasCommitted(t *testing.T) {
	from, to, file := newRestorer(t), newRestorer(t), filepath.Join(t.TempDir(), "all.zip")
	db, err := store.Open(from.Home.Path(database))
	must(t, err)
	defer db.Close()
	halfway, ended := make(chan struct{}), make(chan error)
	go func() {
		var err error
		for i := range 400 {
			if err = errors.Join(err, db.Create(chat.Conversation{ID: fmt.Sprint(i)})); i == 50 {
				close(halfway)
			}
		}
		ended <- err
	}()
	<-halfway
	_, err = Write(t.Context(), from.Home, file)
	must(t, err, <-ended)
	_, err = to.Backup(t.Context(), file)
	must(t, err)
	restored, err := store.Open(to.Home.Path(database))
	must(t, err)
	defer restored.Close()
	if n, err := restored.Count(); n <= 50 || err != nil {
		t.Error(n, err)
	}
}

func TestABadBackupChangesNothing(t *testing.T) {
	for problem, names := range map[string][]string{
		"cannot be used": {"config.yaml", "profiles/work/hermes.db"},
		"not a backup":   {"photo.jpg"},
	} {
		r, file := newRestorer(t), filepath.Join(t.TempDir(), "bad.zip")
		_, err := writeZip(file, "", func(z *zipper) (err error) {
			for _, name := range names {
				out, _ := z.Create(name)
				_, err = out.Write([]byte(strings.Repeat("theirs", 100)))
			}
			return err
		})
		must(t, err, write(r.Home.ConfigFile(), "mine"))
		_, err = r.Backup(t.Context(), file)
		if now, _ := os.ReadFile(r.Home.ConfigFile()); string(now) != "mine" || err == nil || !strings.Contains(err.Error(), problem) {
			t.Errorf("%v, and the settings are %q", err, now)
		}
	}
}

func TestRestoreKeepsLinksAndOtherProgramsDatabases(t *testing.T) {
	r, outside := newRestorer(t), t.TempDir()
	file, settings := filepath.Join(outside, "all.zip"), filepath.Join(outside, "config.yaml")
	if err := os.Symlink(settings, r.Home.ConfigFile()); err != nil {
		t.Skip(err)
	}
	must(t, write(settings, "old"), write(r.Home.Path("skills", "a", "SKILL.md"), "old"), write(r.Home.Path("state.db"), strings.Repeat("old", 99)))
	_, err := Write(t.Context(), r.Home, file)
	must(t, err, write(settings, "new"), write(r.Home.Path("state.db"), "new"), write(filepath.Join(outside, "SKILL.md"), "new"),
		os.RemoveAll(r.Home.Path("skills", "a")), os.Symlink(outside, r.Home.Path("skills", "a")))
	done, err := r.Backup(t.Context(), file)
	must(t, err)
	for file, want := range map[string]string{settings: "old", r.Home.Path("state.db"): "new", filepath.Join(outside, "SKILL.md"): "new"} {
		if got, _ := os.ReadFile(file); string(got) != want || len(done.Notes) != 3 {
			t.Errorf("%s has %q; %q", file, got, done.Notes)
		}
	}
}
