//go:build desktop && !bindings && !linux

package main

import (
	"runtime"

	window "github.com/wailsapp/wails/v2/pkg/runtime"
)

func (n *native) Show() {
	ctx := n.shell.window()
	if runtime.GOOS == "darwin" { // on Windows this would also end being maximised
		window.Show(ctx)
		window.WindowUnminimise(ctx)
	}
	window.WindowShow(ctx)
}

// Hide hides the whole app on macOS, so that its icon in the Dock brings it back.
func (n *native) Hide() { window.Hide(n.shell.window()) }
