package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	fenced    = regexp.MustCompile("(?ms)^```.*?^```")
	link      = regexp.MustCompile(`\]\(([^):\s]+)\)`) // with a colon it leads to the web
	heading   = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInSlug = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestEveryLinkLeadsSomewhereAndTheReadmeHasEveryPage(t *testing.T) {
	project := os.DirFS("../..")
	prose := func(name string) string {
		data, err := fs.ReadFile(project, name)
		if err != nil {
			t.Error(err)
		}
		return fenced.ReplaceAllString(string(data), "")
	}
	topics, _ := fs.Glob(project, "docs/*.md")
	generated, _ := fs.Glob(project, "docs/*/*.md")
	unlisted := slices.Concat(topics, generated)
	for _, page := range slices.Concat([]string{"README.md"}, unlisted) {
		for _, found := range link.FindAllStringSubmatch(prose(page), -1) {
			file, anchor, _ := strings.Cut(found[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := fs.Stat(project, target); err != nil || anchor != "" && !slices.Contains(anchors(prose(target)), anchor) {
				t.Errorf("%s links to %s, which is not there", page, found[1])
			}
			unlisted = slices.DeleteFunc(unlisted, func(name string) bool { return page == "README.md" && name == target })
		}
	}
	if len(topics) == 0 || len(unlisted) > 0 {
		t.Errorf("of %d pages, the README lacks %v", len(topics), unlisted)
	}
}

// anchors names the headings as GitHub does.
func anchors(text string) (all []string) {
	for _, found := range heading.FindAllStringSubmatch(text, -1) {
		all = append(all, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return all
}
