package post

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"hermes/backend/fsutil"
)

func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

var (
	opening  = pattern("[`*]*MEDIA: *")
	quoted   = pattern("^(?:\"([^\"]+)\"|'([^']+)'|[\"'`]([^\"'`]+)[\"'`])")
	absolute = pattern(`^(?:/|~/|[A-Za-z]:[\\/]).`)
	dotted   = pattern(`^\.\.?[\\/].`)
	// fileName ends as a file's does, and not as a version or a web address.
	fileName = pattern(`^(?:[A-Za-z]:)?[^:<]*\.[A-Za-z]\w*$`)
	ending   = pattern(`\.\w+$`)
)

// TakeMedia removes the MEDIA: tags from a text, other than those in blocks of code, and returns their paths.
// A relative path is no tag until it has been through AnchorMedia.
func TakeMedia(text string) (rest string, paths []string) {
	if !strings.Contains(text, "MEDIA:") {
		return text, nil
	}
	rest = replaceTags("", text, func(path, _ string) string {
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
		return ""
	})
	return strings.TrimSpace(rest), paths
}

// AnchorMedia gives the MEDIA: tags of a text their full paths, taking relative ones to be in dir.
func AnchorMedia(dir, text string) string {
	if !strings.Contains(text, "MEDIA:") {
		return text
	}
	return replaceTags(dir, text, func(path, tag string) string {
		if absolute().MatchString(path) {
			return tag
		} else if path = fsutil.Abs(dir, path); strings.Contains(path, `"`) {
			return "MEDIA:'" + path + "'"
		}
		return `MEDIA:"` + path + `"`
	})
}

// replaceTags drops a line of which nothing is left.
func replaceTags(dir, text string, replace func(path, tag string) string) string {
	var open fence
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if open = open.after(line); open.mark != "" {
			kept.WriteString(line)
		} else if changed := replaceInLine(dir, line, replace); changed == line || strings.TrimSpace(changed) != "" {
			kept.WriteString(changed)
		}
	}
	return kept.String()
}

func replaceInLine(dir, line string, replace func(path, tag string) string) string {
	var kept strings.Builder
	for first := true; ; first = false {
		at := opening().FindStringIndex(line)
		if at == nil {
			return kept.String() + line
		}
		before, after := line[:at[0]], line[at[1]:]
		startsLine := first && strings.TrimSpace(before) == ""
		path, length := pathAt(dir, after, startsLine)
		rest := strings.TrimLeft(after[length:], "`*")
		// "SOCIAL MEDIA: notes.txt" and "NO_MEDIA:notes.txt" are prose.
		tight := line[at[1]-1] == ':' && strings.TrimRightFunc(before, inWord) == before
		if isTag(dir, path, startsLine && strings.TrimSpace(rest) == "", tight) {
			kept.WriteString(before + replace(path, line[at[0]:len(line)-len(rest)]))
			line = rest
		} else {
			kept.WriteString(line[:at[1]])
			line = after
		}
	}
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// isTag needs more to go on for a relative path, which may be any word, or an example.
func isTag(dir, path string, alone, tight bool) bool {
	switch {
	case absolute().MatchString(path):
		return true
	case dir == "":
		return false
	}
	return (alone || tight) && isFile(dir, path) || alone && tight && dotted().MatchString(path)
}

// pathAt returns the path that a text starts with, and how much of the text that takes.
// Only the disk can tell a name with spaces from a name with words after it.
func pathAt(dir, text string, startsLine bool) (path string, length int) {
	const mostWords, longest, punctuation = 16, 4096, ".,;:)"
	text = text[:min(len(text), longest)]
	if m := quoted().FindStringSubmatch(text); m != nil {
		return cmp.Or(m[1:]...), len(m[0])
	}
	all, _, _ := strings.Cut(text, " MEDIA:")
	all = strings.TrimRightFunc(all[:strings.IndexAny(all+"*", "`*")], unicode.IsSpace)
	var paths []string
	for i, r := range all + " " {
		if unicode.IsSpace(r) && len(paths) < mostWords {
			paths = append(paths, strings.TrimRight(all[:i], punctuation))
		}
	}
	for _, path := range slices.Backward(append(paths, all)) {
		if isFile(dir, path) {
			return path, len(path)
		}
	}
	// The file is missing, so its name most likely goes as far as the first ending.
	endsLine := strings.Trim(text[len(all):], "`* \t\r\n") == ""
	if path = paths[0]; startsLine && endsLine && ending().MatchString(all) && (absolute().MatchString(all) || dotted().MatchString(all)) {
		path = all
		if i := slices.IndexFunc(paths, fileName().MatchString); i >= 0 {
			path = paths[i]
		}
	}
	return path, len(path)
}

func isFile(dir, path string) bool {
	if path = fsutil.Abs(dir, path); !filepath.IsAbs(path) {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
