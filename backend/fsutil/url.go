package fsutil

import (
	"net/url"
	"path/filepath"
)

// FromURL returns the path in a file: URL.
func FromURL(u *url.URL) string {
	path := filepath.FromSlash(u.Path)
	if len(path) > 1 && filepath.VolumeName(path[1:]) != "" { // /C:/…
		return path[1:]
	}
	return path
}
