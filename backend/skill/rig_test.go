package skill

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/store"
)

// rig is a library in a home of its own, as the agent has it in a chat.
type rig struct {
	*testing.T
	Library
}

func newRig(t *testing.T, settings string) rig {
	t.Parallel()
	cfg, err := config.Parse(settings, map[string]string{"HAVE": "yes"})
	r := rig{T: t}
	r.must(err)
	cfg.Home.Dir = t.TempDir()
	db, err := store.Open(cfg.Home.Path("hermes.db"))
	r.must(err)
	t.Cleanup(func() { _ = db.Close() })
	r.Library = Library{
		Config: cfg, Store: db, Cache: &Cache{}, Platform: "cli", Source: chat.Source{Chat: "chat"},
		Has: func(name string) bool { return name == "terminal" },
		Screen: func(text string) error {
			if strings.Contains(text, "sk-secret") {
				return errors.New("it cannot hold a secret")
			}
			return nil
		},
	}
	return r
}

func (r rig) as(source chat.Source) rig {
	r.Source = source
	return r
}

func text(name, body string) string {
	return "---\nname: " + name + "\ndescription: About " + name + ".\n---\n" + body + "\n"
}

// write takes a path from the home's skills folder.
func (r rig) write(name, text string) {
	r.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.home(name)), 0o700))
	r.must(os.WriteFile(r.home(name), []byte(text), 0o600))
}

func (r rig) read(name string) string {
	data, err := os.ReadFile(r.home(name))
	if err != nil {
		return "no file"
	}
	return string(data)
}

func (r rig) link(target, name string) {
	if err := os.Symlink(target, r.home(name)); err != nil {
		r.Skip("links cannot be made here:", err)
	}
}

func (r rig) skill(name string) Skill {
	r.Helper()
	s, err := r.Find(name)
	r.must(err)
	return s
}

// offered names the skills that the agent has, other than the bundled ones.
func (r rig) offered() string {
	var names []string
	for _, s := range r.Offered() {
		if s.Origin != Bundled {
			names = append(names, s.Name)
		}
	}
	return strings.Join(names, " ")
}

// change returns the number of the first lesson.
func (r rig) change(operations ...Operation) int64 {
	r.Helper()
	lessons, err := r.Change(r.Context(), operations...)
	r.must(err)
	return lessons[0].ID
}

func (r rig) create(name, body string) int64 {
	r.Helper()
	return r.change(Operation{Action: "create", Name: name, Text: text(name, body)})
}

func (r rig) refuses(why string, operations ...Operation) {
	r.Helper()
	_, err := r.Change(r.Context(), operations...)
	r.fails(err, why)
}

func (r rig) settle(id int64, to chat.LessonState) {
	r.Helper()
	r.must(r.Settle(r.Context(), id, to))
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r rig) fails(err error, why string) {
	r.Helper()
	if err == nil || !strings.Contains(err.Error(), why) {
		r.Errorf("got the error %v, want one about %q", err, why)
	}
}

func (r rig) equal(got, want any) {
	r.Helper()
	if got != want {
		r.Errorf("got %#v, want %#v", got, want)
	}
}

func (r rig) has(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.Errorf("%q is missing in:\n%s", part, text)
		}
	}
}
