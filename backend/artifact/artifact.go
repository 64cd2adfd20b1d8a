// Package artifact picks out the images, files and links that messages produced.
package artifact

import (
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/xurls/v2"

	"hermes/backend/chat"
	"hermes/backend/fsutil"
)

// maxPerMessage keeps a reply that lists a whole site from filling the page.
const maxPerMessage = 50

const (
	images = ".png .jpg .jpeg .gif .webp .svg"
	// products are what commands make for people. A source file that a reply merely names is not one.
	products = images + " .pdf .csv .tsv .xlsx .docx .pptx .odt .ods .epub .html .zip .gz .mp3 .wav .ogg .mp4 .webm .mov"
)

// Finder finds artifacts. It compiles its patterns when it is made.
type Finder struct{ address, link, code *regexp.Regexp }

// NewFinder returns a Finder.
func NewFinder() *Finder {
	address, _ := xurls.StrictMatchingScheme(`https?://`) // fails only for a scheme that is no pattern
	return &Finder{
		address: address,
		link:    regexp.MustCompile(`\[([^\[\]\n]*)\]\(<?((?:[^()<>\n]|\([^()\n]*\))+)>?\)`),
		code:    regexp.MustCompile("`([^`\n]+)`"),
	}
}

// In returns the artifacts of a message. Relative paths start from dir.
func (f *Finder) In(m chat.Message, dir string) (found []chat.Artifact) {
	switch {
	case m.Role == chat.Tool && !m.Failed:
		for _, path := range written(m) {
			found = append(found, file(fsutil.Abs(dir, path)))
		}
	case m.Role == chat.Assistant:
		found = f.inReply(m.Text, dir)
	}
	return found[:min(len(found), maxPerMessage)]
}

func written(result chat.Message) (paths []string) {
	if result.Details != nil && result.Details.Machine == "" {
		for _, diff := range result.Details.Diffs {
			paths = append(paths, cmp.Or(diff.File, diff.Path))
		}
		if result.Details.Picture != "" {
			paths = append(paths, result.Details.Picture)
		}
	}
	if key, ok := map[string]string{"browser_vision": "screenshot_path", "text_to_speech": "file_path"}[result.Tool]; ok {
		var value map[string]any
		_ = json.NewDecoder(strings.NewReader(result.Text)).Decode(&value) // a result that was cut names nothing
		if path, _ := value[key].(string); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

func (f *Finder) inReply(text, dir string) (found []chat.Artifact) {
	labels, named := map[string]string{}, []string{}
	for _, match := range f.link.FindAllStringSubmatch(text, -1) {
		labels[match[2]] = match[1]
		if path, err := url.PathUnescape(strings.TrimPrefix(match[2], "file://")); err == nil {
			named = append(named, path)
		}
	}
	for _, match := range f.code.FindAllStringSubmatch(text, -1) {
		named = append(named, match[1])
	}
	for word := range strings.FieldsSeq(text) {
		named = append(named, strings.TrimRight(strings.TrimLeft(word, `("'*`), `.,;:!?)"'*`))
	}
	for _, name := range named {
		// On Windows, looking for //host/share would sign in to that host.
		if !hasExtension(products, name) || strings.HasPrefix(filepath.ToSlash(name), "//") {
			continue
		}
		if path := fsutil.Abs(dir, name); isFile(path) {
			found = append(found, file(path))
		}
	}
	for _, address := range f.address.FindAllString(prose(text), maxPerMessage) {
		if u, err := url.Parse(address); err == nil && u.Host != "" {
			label := cmp.Or(labels[address], strings.TrimSuffix(u.Host+u.Path, "/"))
			found = append(found, chat.Artifact{Kind: chat.LinkArtifact, Target: address, Label: label})
		}
	}
	return found
}

// prose leaves out fenced code, whose addresses are mostly examples.
func prose(text string) string {
	var b strings.Builder
	fenced := false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			fenced = !fenced
		} else if !fenced {
			b.WriteString(line)
		}
	}
	return b.String()
}

func file(path string) chat.Artifact {
	a := chat.Artifact{Kind: chat.FileArtifact, Target: path, Label: filepath.Base(path)}
	if hasExtension(images, path) {
		a.Kind = chat.ImageArtifact
	}
	return a
}

func hasExtension(list, name string) bool {
	return slices.Contains(strings.Fields(list), strings.ToLower(filepath.Ext(name)))
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// MarkMissing notes which of the files have gone.
func MarkMissing(list []chat.Artifact) {
	for i, a := range list {
		list[i].Missing = a.Kind != chat.LinkArtifact && !isFile(a.Target)
	}
}
