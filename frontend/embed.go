// Package frontend holds the built front end.
package frontend

import (
	"embed"
	"io/fs"
)

// dist always has .keep, so that a fresh clone compiles before the front end is built.
//
//go:embed all:dist
var dist embed.FS

// Assets returns the front end's files. It has no index.html until it is built.
func Assets() fs.FS {
	assets, _ := fs.Sub(dist, "dist") // fails only for an invalid name
	return assets
}
