package devtools

import "github.com/chromedp/cdproto/cdp"

// Wheel turns the mouse wheel. The browser wants both deltas, and cdproto's own type leaves out one that is zero.
var Wheel = cdp.Command[WheelParams, cdp.Empty]{Method: "Input.dispatchMouseEvent"}

// WheelParams are in CSS pixels. Type must be "mouseWheel".
type WheelParams struct {
	Type      string  `json:"type"`
	X         float64 `json:"x"`
	Y         float64 `json:"y"`
	DeltaX    float64 `json:"deltaX"`
	DeltaY    float64 `json:"deltaY"`
	Modifiers int64   `json:"modifiers"`
}
