package below

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
)

// listWindows reaches Core Graphics without cgo. It sends no Apple event, so it needs no permission.
// The options are "on screen only" and "no desktop elements".
const listWindows = `ObjC.import("CoreGraphics");
JSON.stringify(ObjC.deepUnwrap(ObjC.castRefToObject($.CGWindowListCopyWindowInfo(1 | 16, 0))))`

func stack(ctx context.Context) (found []Window, err error) {
	out, err := exec.CommandContext(ctx, "/usr/bin/osascript", "-l", "JavaScript", "-e", listWindows).Output()
	if err != nil {
		return nil, fmt.Errorf("macOS did not list its windows: %w", err)
	}
	var all []struct {
		ID      uint64                                `json:"kCGWindowNumber"`
		App     string                                `json:"kCGWindowOwnerName"`
		Title   string                                `json:"kCGWindowName"`
		Process int                                   `json:"kCGWindowOwnerPID"`
		Layer   int                                   `json:"kCGWindowLayer"`
		Alpha   float64                               `json:"kCGWindowAlpha"`
		Bounds  struct{ X, Y, Width, Height float64 } `json:"kCGWindowBounds"`
	}
	if err := json.Unmarshal(out, &all); err != nil {
		return nil, err
	}
	for _, w := range all {
		if b := w.Bounds; w.Layer == 0 && w.Alpha > 0 { // the menu bar, the Dock and overlays are on other layers
			found = append(found, Window{w.ID, w.App, w.Title, Bounds{int(b.X), int(b.Y), int(b.Width), int(b.Height)}, w.Process})
		}
	}
	return found, nil
}
