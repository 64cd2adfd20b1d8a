package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hermes/backend/fsutil"
)

// ConsentFile is the name, in a profile's home, of the list of hooks that may run.
const ConsentFile = "shell-hooks-allowlist.json"

// Consent is the user's word that a command may run at an event. What else Python Hermes keeps in it stays.
type Consent map[string]any

func (c Consent) text(key string) string {
	text, _ := c[key].(string)
	return text
}

// Event returns the event that was agreed to.
func (c Consent) Event() Event { return Event(c.text("event")) }

// Command returns the command that was agreed to.
func (c Consent) Command() string { return c.text("command") }

// Covers reports whether the consent is for a hook.
func (c Consent) Covers(h Hook) bool { return c.Event() == h.Event && c.Command() == h.Command }

// Predates reports whether a script was changed after the consent was given.
func (c Consent) Predates(script string) bool {
	then, err := time.Parse(time.RFC3339, c.text("script_mtime_at_approval"))
	info, missing := os.Stat(script)
	return err == nil && missing == nil && info.ModTime().Sub(then) > time.Millisecond
}

// Consents is the path of a ConsentFile.
type Consents string

type consentFile struct {
	Approvals []Consent `json:"approvals"`
}

// Read returns every consent.
func (path Consents) Read() ([]Consent, error) {
	text, err := fsutil.ReadText(string(path))
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var file consentFile
	if err == nil {
		err = json.Unmarshal([]byte(text), &file)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read, so it allows no hook; correct or delete it: %w", path, err)
	}
	return file.Approvals, nil
}

// Grant records consent to a hook whose command starts from dir.
func (path Consents) Grant(h Hook, dir string) error {
	c := Consent{"event": h.Event, "command": h.Command, "approved_at": time.Now().UTC().Format(time.RFC3339), "script_mtime_at_approval": nil}
	if info, err := os.Stat(h.Script(dir)); err == nil {
		c["script_mtime_at_approval"] = info.ModTime().UTC().Format("2006-01-02T15:04:05.000000Z")
	}
	return path.change(func(all []Consent) []Consent {
		return append(slices.DeleteFunc(all, func(old Consent) bool { return old.Covers(h) }), c)
	})
}

// Revoke withdraws the chosen consents.
func (path Consents) Revoke(chosen func(Consent) bool) error {
	return path.change(func(all []Consent) []Consent { return slices.DeleteFunc(all, chosen) })
}

func (path Consents) change(edit func([]Consent) []Consent) error {
	lock := flock.New(string(path) + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	all, err := path.Read()
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(consentFile{append([]Consent{}, edit(all)...)}, "", "  ")
	if err != nil {
		return err
	}
	return fsutil.WriteAtomic(string(path), append(data, '\n'), 0o600)
}
