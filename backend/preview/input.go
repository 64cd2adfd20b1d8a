package preview

import (
	"context"
	"runtime"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/chromedp/cdproto/input"

	"hermes/backend/browser"
	"hermes/backend/browser/devtools"
)

// Input is something that happened in the pane. One field is set.
type Input struct {
	View  *View  `json:"view,omitempty"`
	Mouse *Mouse `json:"mouse,omitempty"`
	Key   *Key   `json:"key,omitempty"`
	// Compose is an input method's unfinished text, and Text what it, or anything else but a key, finally gives.
	Compose *string `json:"compose,omitempty"`
	Text    string  `json:"text,omitempty"`
	Paste   string  `json:"paste,omitempty"`
	// Choose answers the latest Popup, with an option's index or an input's value.
	Choose *string `json:"choose,omitempty"`
	// Inspect asks for the Element at a point.
	Inspect *Point `json:"inspect,omitempty"`
	// Drawn says that a picture has been shown or skipped.
	Drawn bool `json:"drawn,omitempty"`
}

// View describes the pane.
type View struct {
	// Viewport is nil while no page could be seen.
	Viewport *browser.Viewport `json:"viewport,omitempty"`
	// Scale is the screen's pixels per point.
	Scale float64 `json:"scale"`
}

// Point is in the page's viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Mouse and Key are DOM events in the protocol's terms. Modifiers adds 1 for Alt, 2 for Control, 4 for Meta and 8 for Shift.
type Mouse struct {
	Type      string  `json:"type" ts_type:"'mousePressed' | 'mouseReleased' | 'mouseMoved' | 'mouseWheel'"`
	At        Point   `json:"at"`
	Button    string  `json:"button,omitempty"`
	Buttons   int64   `json:"buttons,omitempty"`
	Clicks    int64   `json:"clicks,omitempty"`
	DeltaX    float64 `json:"deltaX,omitempty"`
	DeltaY    float64 `json:"deltaY,omitempty"`
	Modifiers int64   `json:"modifiers,omitempty"`
}

// Key is a key going down or up.
type Key struct {
	Up      bool   `json:"up,omitempty"`
	Key     string `json:"key"`
	Code    string `json:"code"`
	KeyCode int64  `json:"keyCode"`
	// Text is what the key types, if anything.
	Text      string `json:"text,omitempty"`
	Repeat    bool   `json:"repeat,omitempty"`
	Modifiers int64  `json:"modifiers,omitempty"`
}

// patience bounds each question to a page, so that a stuck one cannot hold up the pane.
const patience = time.Second

func (v *Viewer) handle(ctx context.Context, in Input) {
	if in.View != nil {
		v.setView(*in.View)
		return
	}
	p := v.page()
	if p == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if in.Inspect != nil {
		if element, err := inspect(ctx, p, *in.Inspect); err == nil {
			v.out.Update(Update{Element: element})
		}
		return
	}
	if passing := in.Mouse != nil && in.Mouse.Type != "mousePressed" || in.Key != nil && in.Key.Up; !passing {
		v.acted = time.Now()
		v.window.TakeOver()
	}
	switch {
	case in.Mouse != nil:
		// While the agent drives, a pointer that merely crosses the pane must not close its menus.
		if in.Mouse.Type != "mouseMoved" || v.window.State().Driver != browser.Agent {
			in.Mouse.send(p)
		}
	case in.Key != nil:
		in.Key.send(p)
	case in.Compose != nil:
		end := int64(len(utf16.Encode([]rune(*in.Compose))))
		devtools.Send(p.Session, input.ImeSetComposition, input.ImeSetCompositionParams{Text: *in.Compose, SelectionStart: end, SelectionEnd: end})
	case in.Choose != nil && v.popup.Page == p:
		_ = v.popup.Call(ctx, nil, "paneChoose", *in.Choose) // fails only if the control has gone
	case in.Text != "" || in.Paste != "" && !pagePastes(ctx, p, in.Paste):
		devtools.Send(p.Session, input.InsertText, input.InsertTextParams{Text: in.Text + in.Paste})
	}
}

func (v *Viewer) setView(view View) {
	v.window.Browser().SetScale(view.Scale)
	if view.Viewport != nil {
		v.window.Resize(*view.Viewport)
	}
	v.visible.Store(view.Viewport != nil)
	offer(v.wake, struct{}{})
}

func (m *Mouse) send(p *browser.Page) {
	if m.Type == "mouseWheel" {
		devtools.Send(p.Session, devtools.Wheel, devtools.WheelParams{Type: m.Type, X: m.At.X, Y: m.At.Y, DeltaX: m.DeltaX, DeltaY: m.DeltaY, Modifiers: m.Modifiers})
		return
	}
	devtools.Send(p.Session, input.DispatchMouseEvent, input.DispatchMouseEventParams{
		Type: input.DispatchMouseEventType(m.Type), X: m.At.X, Y: m.At.Y, Modifiers: m.Modifiers,
		Button: input.MouseButton(m.Button), Buttons: m.Buttons, ClickCount: m.Clicks,
	})
}

func (k *Key) send(p *browser.Page) {
	params := input.DispatchKeyEventParams{
		Type: "rawKeyDown", Key: k.Key, Code: k.Code, WindowsVirtualKeyCode: k.KeyCode, Modifiers: k.Modifiers, AutoRepeat: &k.Repeat,
	}
	switch {
	case k.Up:
		params.Type = "keyUp"
	case k.Text != "":
		params.Type, params.Text = "keyDown", k.Text
	case runtime.GOOS == "darwin":
		params.Commands = k.macCommands()
	}
	devtools.Send(p.Session, input.DispatchKeyEvent, params)
}

// macCommands names what the key does in a text field. On macOS the system does that, not the browser.
func (k *Key) macCommands() []string {
	const alt, meta, shift = 1, 4, 8
	command := map[int64]map[string]string{
		meta: {
			"a": "selectAll", "c": "copy", "x": "cut", "z": "undo", "backspace": "deleteToBeginningOfLine",
			"arrowleft": "moveToLeftEndOfLine", "arrowright": "moveToRightEndOfLine",
			"arrowup": "moveToBeginningOfDocument", "arrowdown": "moveToEndOfDocument",
		},
		alt: {"arrowleft": "moveWordLeft", "arrowright": "moveWordRight", "backspace": "deleteWordBackward"},
	}[k.Modifiers&^shift][strings.ToLower(k.Key)]
	switch shifted := k.Modifiers&shift != 0; {
	case command == "":
		return nil
	case shifted && command == "undo":
		command = "redo"
	case shifted && strings.HasPrefix(command, "move"):
		command += "AndModifySelection"
	}
	return []string{command}
}

// pagePastes offers pasted text to the page's own handlers, and reports whether one dealt with it.
func pagePastes(ctx context.Context, p *browser.Page, text string) (handled bool) {
	for _, frame := range p.Frames() {
		if frame.Call(ctx, &handled, "panePaste", text) == nil && handled {
			break
		}
	}
	return handled
}
