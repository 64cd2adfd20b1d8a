//go:build desktop || bindings

package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	window "github.com/wailsapp/wails/v2/pkg/runtime"

	"hermes/backend/below"
	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/backend/remote"
	"hermes/bridge"
)

// Shell is what only the native window can do for the front end.
type Shell struct {
	server *bridge.Server
	home   config.Home
	// ready is closed once ctx is the window's context.
	ready chan struct{}
	ctx   context.Context
	// focused is told what Focused is.
	focused func(bool)
}

// window waits for the window's context.
func (s *Shell) window() context.Context {
	<-s.ready
	return s.ctx
}

// Focused says whether the window has the keyboard.
func (s *Shell) Focused(has bool) { s.focused(has) }

// SetTitle is Wails's own, but for the caller being able to wait for it.
func (s *Shell) SetTitle(title string) { window.WindowSetTitle(s.window(), title) }

// Address tells the front end where its socket is.
func (s *Shell) Address() bridge.Address { return s.server.Address() }

// PickFolder shows the system's folder chooser. It returns "" if the user cancels.
func (s *Shell) PickFolder(start string) (string, error) {
	return window.OpenDirectoryDialog(s.window(), window.OpenDialogOptions{Title: "Choose a folder", DefaultDirectory: start})
}

// SaveFile asks where a file should go, and writes it there. It returns the path, or "" if the user cancels.
func (s *Shell) SaveFile(file bridge.File) (string, error) {
	path, err := window.SaveFileDialog(s.window(), window.SaveDialogOptions{DefaultFilename: filepath.Base(file.Name), CanCreateDirectories: true})
	if err != nil || path == "" {
		return "", err
	}
	return path, os.WriteFile(path, file.Data, 0o600)
}

// ReadDropped reads a file that was dropped on the window, for a backend that cannot see this machine's.
func (s *Shell) ReadDropped(path string) (bridge.File, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > engine.MaxAttachment {
		return bridge.File{}, errors.New("only files of up to 25 MiB can be sent to another machine")
	}
	data, err := os.ReadFile(path)
	return bridge.File{Name: filepath.Base(path), Data: data}, err
}

// WindowBelow reports on the window behind this one.
func (s *Shell) WindowBelow() below.Report {
	return below.Look(s.window())
}

// Backend says on which machine the window works.
func (s *Shell) Backend() bridge.Backend { return s.server.Backend() }

// Attach makes a dashboard on another machine the backend, from the page's next load.
func (s *Shell) Attach(target remote.Target) error {
	return s.server.Attach(s.window(), target)
}

// Detach goes back to this machine, from the page's next load.
func (s *Shell) Detach() error { return s.server.Detach() }

// Profiles lists the profiles on this machine.
func (s *Shell) Profiles() []string { return s.home.Profiles() }

// NewProfile makes an empty profile and opens its window.
func (s *Shell) NewProfile(name string) error {
	name, err := s.home.NewProfile(name)
	if err != nil {
		return err
	}
	return s.OpenProfile(name)
}

// OpenProfile opens a profile's window, or brings it to the front. This one stays, since its chats may be running.
func (s *Shell) OpenProfile(name string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	other := exec.Command(program, "--profile="+name, "desktop")
	other.Dir, _ = os.UserHomeDir() // as from an icon
	other.Env = append(os.Environ(), "HERMES_HOME="+s.home.Root)
	if err := other.Start(); err != nil {
		return err
	}
	go other.Wait() //nolint:errcheck // it has its own life, and is only reaped here
	return nil
}
