package fsutil

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// Native translates a path that starts at a root but names no drive. Git Bash
// prints /c/Users for C:\Users and /tmp for the temporary folder, and a model
// passes those on to other tools. Any other is on the drive of dir.
func Native(dir, path string) string {
	if path == "" || !os.IsPathSeparator(path[0]) || filepath.VolumeName(path) != "" {
		return path
	}
	switch first, rest, _ := strings.Cut(path[1:], "/"); {
	case path[0] == '/' && len(first) == 1 && unicode.IsLetter(rune(first[0])):
		return strings.ToUpper(first) + ":/" + rest
	case path[0] == '/' && first == "tmp":
		return os.TempDir() + "/" + rest
	}
	return filepath.VolumeName(dir) + path
}

// Plain drops what Windows ignores when it finds the file for a clean path: the
// \\?\ before a drive, and after each name a stream's name, dots and spaces.
func Plain(path string) string {
	if len(path) > 5 && path[5] == ':' && len(filepath.VolumeName(path)) == len(`\\?\C:`) {
		path = path[4:]
	}
	volume := filepath.VolumeName(path)
	names := strings.Split(path[len(volume):], `\`)
	for i, name := range names {
		if name, _, _ = strings.Cut(name, ":"); strings.Trim(name, ". ") != "" {
			names[i] = strings.TrimRight(name, ". ")
		}
	}
	return volume + strings.Join(names, `\`)
}
