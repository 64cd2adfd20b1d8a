//go:build desktop || bindings

package main

import (
	"context"

	window "github.com/wailsapp/wails/v2/pkg/runtime"

	"hermes/bridge"
)

// Shell is what only the native window can do for the front end.
type Shell struct {
	server *bridge.Server
	// ready is closed once ctx is the window's context.
	ready chan struct{}
	ctx   context.Context
}

// Address tells the front end where its socket is.
func (s *Shell) Address() bridge.Address { return s.server.Address() }

// PickFolder shows the system's folder chooser. It returns "" if the user cancels.
func (s *Shell) PickFolder(start string) (string, error) {
	<-s.ready
	return window.OpenDirectoryDialog(s.ctx, window.OpenDialogOptions{Title: "Choose a folder", DefaultDirectory: start})
}
