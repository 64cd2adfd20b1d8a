package panel

import (
	"context"
	"runtime"

	"fyne.io/systray"

	"hermes/backend/tray"
)

// Start shows the icon until stop is called, without which it would outlive the process.
func Start(ctx context.Context, t *tray.Tray) (stop func()) {
	systray.SetOnTapped(func() { go t.Show() })
	go func() {
		runtime.LockOSThread() // the menu's messages go to the thread that made it
		systray.Run(func() { t.Hosted(true) }, nil)
	}()
	shown := make(chan struct{})
	go follow(ctx, t, func() { close(shown) })
	return func() {
		select {
		case <-shown:
			systray.Quit()
		default:
		}
	}
}
