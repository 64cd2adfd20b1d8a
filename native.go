//go:build desktop && !bindings

package main

import (
	"sync/atomic"

	window "github.com/wailsapp/wails/v2/pkg/runtime"

	"hermes/backend/tray"
)

// native is the window as the tray works it. Each method waits until there is one.
type native struct {
	shell *Shell
	// quitting tells a real quit from the close button, which Wails reports alike.
	quitting atomic.Bool
}

func (n *native) Minimise() { window.WindowMinimise(n.shell.window()) }

func (n *native) Open(place tray.Place) {
	switch {
	case place.Chat != "":
		n.emit("chat", place.Chat)
	case place.Page != "":
		n.emit("page", place.Page)
	default:
		n.emit("action", "New chat")
	}
	n.Show()
}

func (n *native) Quit() {
	n.quitting.Store(true)
	window.Quit(n.shell.window())
}

func (n *native) emit(event, value string) { window.EventsEmit(n.shell.window(), event, value) }
