// Package below finds the window that lies behind this program's own. It reads
// names and bounds, never pixels, and asks for no permission.
package below

import (
	"context"
	"errors"
	"image"
	"os"
	"runtime"
	"slices"
)

// Bounds is a window's place on the screen.
type Bounds struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

func (b Bounds) rectangle() image.Rectangle { return image.Rect(b.X, b.Y, b.X+b.Width, b.Y+b.Height) }

// Window is a visible, ordinary window.
type Window struct {
	ID     uint64 `json:"id"`
	App    string `json:"app"`
	Title  string `json:"title"`
	Bounds Bounds `json:"bounds"`

	process int
}

// Report is what Look found, or why it could not look.
type Report struct {
	// Window is the nearest one that ours covers some of.
	Window *Window `json:"window,omitempty"`
	// Frontmost is the highest of all the others.
	Frontmost *Window `json:"frontmost,omitempty"`
	Platform  string  `json:"platform"`
	Note      string  `json:"note,omitempty"`
	Error     string  `json:"error,omitempty"`
}

// Look reports on the window behind this process's.
func Look(ctx context.Context) Report {
	report := Report{Platform: runtime.GOOS}
	stack, err := stack(ctx)
	if err == nil {
		err = report.choose(stack, os.Getpid())
	}
	if err != nil {
		report.Error = err.Error()
	}
	return report
}

// choose takes the windows from front to back.
func (r *Report) choose(stack []Window, process int) error {
	ours := slices.IndexFunc(stack, func(w Window) bool { return w.process == process })
	if ours < 0 {
		return errors.New("the Hermes window is minimised or on another desktop")
	}
	for i, w := range stack {
		if w.process == process {
			continue
		}
		if r.Frontmost == nil {
			r.Frontmost = &w
		}
		if r.Window == nil && i > ours && w.Bounds.rectangle().Overlaps(stack[ours].Bounds.rectangle()) {
			r.Window = &w
		}
	}
	switch {
	case r.Window == nil:
		r.Note = "No window lies behind Hermes's."
	case r.Window.Title == "" && r.Platform == "darwin":
		r.Note = "macOS gives the titles of other apps' windows only once Hermes has the Screen Recording permission."
	}
	return nil
}
