package preview

import (
	"context"
	_ "embed"
	"errors"

	"github.com/chromedp/cdproto/page"

	"hermes/backend/browser"
	"hermes/backend/browser/devtools"
)

var (
	//go:embed script/pane.js
	paneScript string
	//go:embed script/popup.js
	popupScript string
	//go:embed script/clipboard.js
	clipboardScript string
)

// Extension is what pages need for a Viewer to work.
func Extension() browser.Extension {
	return browser.Extension{
		Script: paneScript + popupScript,
		Attach: func(_ *browser.Page, s *devtools.Session) {
			devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: clipboardScript})
		},
	}
}

// Popup is a list or picker that the browser would draw outside the page, where a screencast does not see it.
type Popup struct {
	// Type is "select", or an input's type.
	Type string      `json:"type"`
	Box  browser.Box `json:"box"`
	// Value is an input's value, or the index of the selected option.
	Value   string   `json:"value"`
	Min     string   `json:"min,omitempty"`
	Max     string   `json:"max,omitempty"`
	Options []Option `json:"options,omitempty"`
}

// Option is a line of a select's list.
type Option struct {
	Index    int    `json:"index"`
	Label    string `json:"label"`
	Group    string `json:"group,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
}

// Element is something on the page that the user points at.
type Element struct {
	// At is the point that was asked about.
	At       Point       `json:"at"`
	Box      browser.Box `json:"box"`
	Selector string      `json:"selector"`
	Text     string      `json:"text,omitempty"`
	// Frame is the URL of the iframe that the selector applies in, if any.
	Frame string `json:"frame,omitempty"`
}

// inspect finds the element at a point, going down through frames.
func inspect(ctx context.Context, p *browser.Page, at Point) (*Element, error) {
	frames := p.Frames()
	frame, origin := frames[0], Point{}
	for {
		var hit *struct {
			Element
			IsFrame bool
		}
		if err := frame.Call(ctx, &hit, "paneInspect", at.X-origin.X, at.Y-origin.Y); err != nil || hit == nil {
			return nil, errors.Join(err, errors.New("there is no element there"))
		}
		hit.At, hit.Box.X, hit.Box.Y = at, hit.Box.X+origin.X, hit.Box.Y+origin.Y
		if frame.Parent != "" {
			hit.Frame = frame.URL
		}
		parent := frame.ID
		for _, child := range frames {
			if !hit.IsFrame || child.Parent != parent {
				continue
			}
			b := hit.Box
			if x, y, err := child.Origin(ctx); err == nil && x >= b.X-1 && x < b.X+b.Width-1 && y >= b.Y-1 && y < b.Y+b.Height-1 {
				frame, origin = child, Point{x, y}
			}
		}
		if frame.ID == parent {
			return &hit.Element, nil
		}
	}
}

// inPage moves a box from a frame's viewport to the page's.
func inPage(ctx context.Context, frame browser.Frame, box browser.Box) browser.Box {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	x, y, _ := frame.Origin(ctx) // at worst, a list opens in the wrong place
	box.X, box.Y = box.X+x, box.Y+y
	return box
}
