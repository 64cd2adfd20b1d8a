// Package assets embeds what the wake word needs. It stands apart so that only
// a program that listens carries it.
package assets

import (
	"embed"
	"io/fs"
)

// The speech network is not committed: `make wake-model` adds it to the folder.
//
//go:embed files
var files embed.FS

// Files returns the argument of wake.Load.
func Files() fs.FS {
	sub, _ := fs.Sub(files, "files") // fails only for an invalid name
	return sub
}
