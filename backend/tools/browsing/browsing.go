// Package browsing provides the two families of tools that work on pages: the
// browser toolset, and those of desktop_ui that drive the preview pane.
package browsing

import (
	"cmp"
	"context"
	"errors"
	"time"

	"hermes/backend/approval"
	"hermes/backend/browser"
	"hermes/backend/browser/drive"
	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/netguard"
	"hermes/backend/tool"
)

// Options are what one conversation's tools work with.
type Options struct {
	Driver *drive.Driver
	// Window returns the tabs to work in.
	Window   func() *browser.Window
	Settings func() config.Browser
	// Dir returns the folder that relative paths start from.
	Dir func() string
	// Project returns the folder from which files may be uploaded without asking.
	Project func() string
	// Cache is the folder for screenshots and for snapshots that are too long.
	Cache string
	// HasBrowser says why there is no browser, or returns nil.
	HasBrowser func() error
	// HasFiles says why this machine's files are closed to the agent, or returns nil.
	HasFiles func() error
	// HasPerson says why nobody can be asked, or returns nil.
	HasPerson func() error
	// Mask hides the secrets that Hermes knows.
	Mask func(string) string
	// Describe has another model answer a question about a picture. It returns
	// nothing if the conversation's own model is to see the picture.
	Describe func(ctx context.Context, image chat.Image, question string) (string, error)
}

func (o Options) pilot(call tool.Call) drive.Pilot {
	settings := o.Settings()
	return drive.Pilot{
		Driver: o.Driver, Window: o.Window(), DialogPolicy: settings.DialogPolicy,
		Timeout: cmp.Or(settings.CommandTimeout, 30*time.Second),
		Waiting: func() { call.Output("Waiting for you to hand the page back.\n") },
	}
}

// locate reads an address that the model gave.
func (o Options) locate(text string) (browser.Address, error) {
	if netguard.HasSecret(text, o.Mask) {
		return browser.Address{}, errors.New("the address has an API key or another secret in it, so it is not opened")
	}
	address, err := browser.Locate(o.Dir(), text)
	if err == nil && address.Path != "" {
		err = o.HasFiles()
	}
	return address, err
}

// opening is what the gate has to know of an address.
func (o Options) opening(text string) approval.Action {
	if address, err := browser.Locate(o.Dir(), text); err == nil && address.Path != "" {
		return approval.Action{Reads: []string{address.Path}}
	}
	return approval.Action{}
}

// uploading is what the gate has to know of files for a page.
func (o Options) uploading(files []string) approval.Action {
	a := approval.Action{Reads: o.paths(files)}
	for _, path := range a.Reads {
		if !fsutil.Within(fsutil.Resolve(o.Project()), path) {
			a.Exposes = append(a.Exposes, path)
		}
	}
	return a
}

func (o Options) paths(files []string) (paths []string) {
	for _, file := range files {
		paths = append(paths, fsutil.Resolve(fsutil.Abs(o.Dir(), file)))
	}
	return paths
}

var clicks = map[string]drive.Click{"": drive.Single, "click": drive.Single, "double_click": drive.Double, "right_click": drive.Right}

// point does one of the pointer's actions, which both families have.
func (o Options) point(ctx context.Context, p drive.Pilot, action string, t drive.Target, onto string, files []string) (*drive.Report, error) {
	switch {
	case action == "upload" || len(files) > 0:
		if err := o.HasFiles(); err != nil {
			return &drive.Report{}, err
		}
		return p.Upload(ctx, t, o.paths(files))
	case action == "hover":
		return p.Hover(ctx, t)
	case action == "drag":
		return p.Drag(ctx, t, drive.TargetOf(onto))
	}
	return p.Click(ctx, t, clicks[action])
}
