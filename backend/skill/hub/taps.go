package hub

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hermes/backend/fsutil"
	"hermes/backend/skill"
)

// Tap is a repository of skills, as Python Hermes stores one.
type Tap struct {
	Repo string `json:"repo"`
	Path string `json:"path"`
}

// Source returns what Fetch takes for the tap.
func (t Tap) Source() string {
	if path := strings.Trim(t.Path, "/"); path != "" {
		return t.Repo + "#" + path
	}
	return t.Repo
}

type tapsFile struct {
	Taps []Tap `json:"taps"`
}

func (h Hub) tapsPath() string { return h.Home.Path("skills", ".hub", "taps.json") }

// Taps returns those that the user added.
func (h Hub) Taps() ([]Tap, error) {
	var file tapsFile
	if err := readJSON(h.tapsPath(), &file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", h.tapsPath(), err)
	}
	return file.Taps, nil
}

// AddTap adds a repository once it has been read, and returns its skills.
func (h Hub) AddTap(ctx context.Context, source string) ([]skill.Skill, error) {
	if u, err := url.Parse(source); err == nil && u.User != nil && strings.HasPrefix(u.Scheme, "http") {
		return nil, errors.New("a tap is shown in lists, so its address cannot hold a login; let git's credential helper keep that")
	}
	if local := fsutil.Abs(h.Dir, source); fsutil.IsDir(local) {
		source = local
	}
	taps, err := h.Taps()
	if err != nil {
		return nil, err
	}
	var tap Tap
	if tap.Repo, tap.Path, _ = strings.Cut(source, "#"); fsutil.IsDir(source) {
		tap = Tap{Repo: source}
	}
	skills, err := h.list(ctx, tap, 0)
	if err == nil && skills == nil {
		err = errors.New("there is no SKILL.md there")
	}
	if err != nil || slices.Contains(taps, tap) {
		return skills, err
	}
	return skills, writeJSON(h.tapsPath(), tapsFile{append(taps, tap)})
}

// RemoveTap removes one. The skills installed from it stay.
func (h Hub) RemoveTap(source string) error {
	taps, err := h.Taps()
	if err != nil {
		return err
	}
	rest := slices.DeleteFunc(slices.Clone(taps), func(t Tap) bool { return t.Repo == source || t.Source() == source })
	if len(rest) == len(taps) {
		return fmt.Errorf("%q is not a tap", source)
	}
	return writeJSON(h.tapsPath(), tapsFile{rest})
}

// Found is a skill that a tap has.
type Found struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Source      string `json:"source"`
}

// Search looks in every tap. One that cannot be read is in the error, and hides no other.
func (h Hub) Search(ctx context.Context, query string) (found []Found, err error) {
	taps, err := h.Taps()
	for _, tap := range taps {
		skills, failed := h.list(ctx, tap, time.Hour)
		if failed != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", tap.Source(), failed))
		}
		for _, s := range skill.Match(skills, query) {
			found = append(found, Found{s.Name, s.Description, tap.Source()})
		}
	}
	return found, err
}

// list returns a tap's skills, as last fetched if that is no longer ago than maxAge.
func (h Hub) list(ctx context.Context, tap Tap, maxAge time.Duration) (skills []skill.Skill, err error) {
	cache := h.Home.Path("cache", "taps", fmt.Sprintf("%.8x.json", sha256.Sum256([]byte(tap.Source()))))
	if info, err := os.Stat(cache); err == nil && time.Since(info.ModTime()) < maxAge && !fsutil.IsDir(tap.Repo) && readJSON(cache, &skills) == nil {
		return skills, nil
	}
	err = h.Fetch(ctx, tap.Source(), func(files fs.FS, name string) error {
		skills = slices.DeleteFunc(skill.Survey(files, name), func(s skill.Skill) bool { return s.Problem != "" })
		return writeJSON(cache, skills)
	})
	return skills, err
}

// Offers reads the skills at a source, or only the one with a name. A name alone is looked for in the taps.
func (h Hub) Offers(ctx context.Context, l skill.Library, source, only string) (offers []skill.Offer, err error) {
	if _, err := os.Stat(fsutil.Abs(h.Dir, source)); err != nil && !strings.ContainsAny(source, `/\:`) {
		found, err := h.Search(ctx, source)
		found = slices.DeleteFunc(found, func(f Found) bool { return skill.Slug(f.Name) != skill.Slug(source) })
		switch len(found) {
		case 0:
			return nil, errors.Join(fmt.Errorf("%q is no folder here, and no tap has a skill of that name", source), err)
		case 1:
			source, only = found[0].Source, found[0].Name
		default:
			return nil, fmt.Errorf("%s and %s both have %s; give one of them, with --name", found[0].Source, found[1].Source, source)
		}
	}
	err = h.Fetch(ctx, source, func(files fs.FS, name string) error {
		offers, err = l.Offers(files, name, only)
		return err
	})
	return offers, err
}

func readJSON(file string, into any) error {
	text, err := fsutil.ReadText(file)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), into)
}

func writeJSON(file string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err == nil {
		err = os.MkdirAll(filepath.Dir(file), 0o700)
	}
	if err != nil {
		return err
	}
	return fsutil.WriteAtomic(file, append(data, '\n'), 0o600)
}
