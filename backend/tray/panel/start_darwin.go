//go:build cgo

package panel

import (
	"context"

	"fyne.io/systray"

	"hermes/backend/tray"
)

// Start shows the icon until the process ends. AppKit wants it called on the
// main thread, before the window's loop runs there.
func Start(ctx context.Context, t *tray.Tray) (stop func()) {
	start, _ := systray.RunWithExternalLoop(nil, nil)
	start()
	t.Hosted(true)
	go follow(ctx, t, func() {})
	return func() {}
}
