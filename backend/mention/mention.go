// Package mention finds the files and folders that a message names with @.
package mention

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"hermes/backend/fsutil"
)

const (
	// maxCandidates bounds the looks at the disk that a long paste can cause.
	maxCandidates = 500
	// closers are what a sentence may put right behind a name.
	closers = ".,;:!?)]}'*。、，：！？）」”’"
)

// Mention is something that is on disk.
type Mention struct {
	// Path is absolute.
	Path   string
	Folder bool
	// From and To are the lines that were asked for, counting from 1. They are 0 for the whole file.
	From, To int
}

var (
	// candidate also matches code, in order to pass over it. An e-mail address is no match.
	candidate = regexp.MustCompile("(?s:```.*?(?:```|$))|`[^`\n]*`|" +
		`(?:^|[^\w@./+\-` + "`" + `])@("(?:[^"\\\n]|\\.)+"(?::[\d-]+)?|[^\s"@` + "`]+)")
	lineRange = regexp.MustCompile(`^(.+):([1-9]\d{0,8})(?:-([1-9]\d{0,8}))?$`)
)

// Find returns what text mentions, once each and in order. A name is absolute,
// starts with ~ or is relative to dir. One that names nothing is only a word.
func Find(text, dir string) (found []Mention) {
	if !strings.Contains(text, "@") {
		return nil
	}
	tried := 0
	for _, match := range candidate.FindAllStringSubmatch(text, -1) {
		if match[1] == "" {
			continue
		}
		if tried++; tried > maxCandidates {
			break
		}
		if m, ok := inSentence(match[1], dir); ok && !slices.Contains(found, m) {
			found = append(found, m)
		}
	}
	return found
}

// inSentence takes punctuation off a word until it names something.
func inSentence(word, dir string) (Mention, bool) {
	for range 4 {
		if m, ok := withLines(word, dir); ok {
			return m, true
		}
		last, size := utf8.DecodeLastRuneInString(word)
		if !strings.ContainsRune(closers, last) {
			break
		}
		word = word[:len(word)-size]
	}
	return Mention{}, false
}

func withLines(word, dir string) (Mention, bool) {
	m, ok := locate(word, dir)
	if parts := lineRange.FindStringSubmatch(word); !ok && parts != nil {
		m, ok = locate(parts[1], dir)
		from, _ := strconv.Atoi(parts[2])
		to, _ := strconv.Atoi(parts[3]) // 0 if there is only one line
		m.From, m.To = from, max(from, to)
	}
	return m, ok
}

func locate(name, dir string) (Mention, bool) {
	if strings.HasPrefix(name, `"`) {
		// A Windows path that was typed by hand has no escapes.
		if m, ok := onDisk(strings.Trim(name, `"`), dir); ok {
			return m, true
		}
		if json.Unmarshal([]byte(name), &name) != nil {
			return Mention{}, false
		}
	}
	return onDisk(name, dir)
}

func onDisk(name, dir string) (Mention, bool) {
	// On Windows, merely looking at \\host\share would log in to that host.
	if strings.Trim(name, `./\~`) == "" && name != "./" || strings.HasPrefix(filepath.ToSlash(name), "//") {
		return Mention{}, false
	}
	path := fsutil.Abs(dir, name)
	info, err := os.Stat(path)
	return Mention{Path: path, Folder: err == nil && info.IsDir()}, err == nil
}
