package prompt

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"hermes/backend/fsutil"
	"hermes/backend/tool"
)

const (
	// maxFileText is how much of one context file a model gets.
	maxFileText = 20_000
	maxFileRead = 1 << 20
)

// File is a context file.
type File struct {
	Path, Text string
}

// Project is the tree in which context files count: a git work tree, or else
// the folder where the conversation started.
type Project struct {
	Root string
	Git  bool
}

// FindProject returns the project that dir belongs to.
func FindProject(dir string) Project {
	for at := dir; ; at = filepath.Dir(at) {
		if _, err := os.Stat(filepath.Join(at, ".git")); err == nil {
			return Project{Root: at, Git: true}
		}
		if at == filepath.Dir(at) {
			return Project{Root: dir}
		}
	}
}

// StartFiles returns the context files from the root down to dir. The file at
// the path soul takes its place among those of dir.
func (p Project) StartFiles(dir, soul string) []File {
	var files []File
	for _, folder := range p.Folders(dir) {
		files = p.appendOwn(files, folder)
		if folder == dir {
			files = appendFile(files, soul)
		}
		files = p.appendCursor(files, folder)
	}
	return files
}

// Files returns the context files of one folder, the most binding first.
func (p Project) Files(folder string) []File {
	return p.appendCursor(p.appendOwn(nil, folder), folder)
}

// Folders returns each folder from the root down to dir, or none if dir is outside.
func (p Project) Folders(dir string) []string {
	if !fsutil.Within(p.Root, dir) {
		return nil
	}
	folders := []string{dir}
	for dir != p.Root && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		folders = append(folders, dir)
	}
	slices.Reverse(folders)
	return folders
}

func (p Project) appendOwn(files []File, folder string) []File {
	names := namesIn(folder)
	agents := "agents.md"
	if override := names["agents.override.md"]; override != "" && read(filepath.Join(folder, override)) != "" {
		agents = "agents.override.md"
	}
	for _, name := range []string{".hermes.md", "hermes.md", agents, "claude.md"} {
		if names[name] != "" {
			files = p.appendInside(files, filepath.Join(folder, names[name]))
		}
	}
	return files
}

func (p Project) appendCursor(files []File, folder string) []File {
	files = p.appendInside(files, filepath.Join(folder, ".cursorrules"))
	rules := filepath.Join(folder, ".cursor", "rules")
	entries, _ := os.ReadDir(rules)
	for _, entry := range entries {
		if strings.EqualFold(filepath.Ext(entry.Name()), ".mdc") {
			files = p.appendInside(files, filepath.Join(rules, entry.Name()))
		}
	}
	return files
}

// appendInside skips a link that leaves the project: a cloned repository could
// otherwise have any file of the user's sent to the model.
func (p Project) appendInside(files []File, path string) []File {
	if _, err := os.Lstat(path); err != nil || !fsutil.Within(fsutil.Resolve(p.Root), fsutil.Resolve(path)) {
		return files
	}
	return appendFile(files, path)
}

// appendFile skips a repeat, since CLAUDE.md is often a copy of AGENTS.md.
func appendFile(files []File, path string) []File {
	text := read(path)
	if text == "" || slices.ContainsFunc(files, func(f File) bool { return f.Text == text }) {
		return files
	}
	return append(files, File{path, text})
}

// namesIn maps the lower-case names of a folder's Markdown files to their real ones.
func namesIn(folder string) map[string]string {
	names := map[string]string{}
	entries, _ := os.ReadDir(folder)
	for _, entry := range slices.Backward(entries) { // so that AGENTS.md beats agents.md
		if name := strings.ToLower(entry.Name()); strings.HasSuffix(name, ".md") {
			names[name] = entry.Name()
		}
	}
	return names
}

// Garbled reports whether a context file has bytes that reach the model as no letter.
func Garbled(path string) bool { return !utf8.ValidString(read(path)) }

// read returns "" for anything but a readable regular file.
func read(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, maxFileRead))
	text, _ := fsutil.Decode(data)
	return tool.Clip(strings.TrimSpace(fsutil.LF(text)), maxFileText)
}
