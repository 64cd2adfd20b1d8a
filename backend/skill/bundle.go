package skill

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Bundle is one slash command that loads several skills.
type Bundle struct {
	Name, Description string
	Skills            []string
	// Instruction goes before the skills.
	Instruction string
}

// Bundles returns those that can be read by their slugs, and what is wrong with the rest.
func (l Library) Bundles() (bundles map[string]Bundle, err error) {
	dir := l.Config.Home.Path("skill-bundles")
	entries, _ := os.ReadDir(dir) // most homes have none
	bundles = map[string]Bundle{}
	for _, e := range entries {
		ext := filepath.Ext(e.Name())
		if !strings.EqualFold(ext, ".yaml") && !strings.EqualFold(ext, ".yml") || isClutter(e.Name()) {
			continue
		}
		b, failed := readBundle(dir, e.Name())
		if failed != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", filepath.Join(dir, e.Name()), failed))
			continue
		}
		b.Name = Slug(cmp.Or(b.Name, strings.TrimSuffix(e.Name(), ext)))
		b.Description = oneLine(cmp.Or(b.Description, "Load "+strings.Join(b.Skills, ", ")), maxDescription)
		bundles[b.Name] = b
	}
	return bundles, err
}

func readBundle(dir, name string) (b Bundle, err error) {
	data, err := readLimited(os.DirFS(dir), name, maxFile)
	if err != nil {
		return b, err
	}
	text, err := decode(data, "it")
	if err == nil {
		err = decodeYAML(strings.ReplaceAll(text, "\r\n", "\n"), &b)
	}
	if b.Skills = words(b.Skills); err == nil && b.Skills == nil {
		err = errors.New("it lists no skills")
	}
	return b, err
}
