//go:build !darwin && !windows

package panel

import (
	"context"
	"log/slog"

	"fyne.io/systray"

	"hermes/backend/tray"
	"hermes/backend/tray/freedesktop"
)

// Start shows the icon whenever the desktop has a tray, until the process ends.
func Start(ctx context.Context, t *tray.Tray) (stop func()) {
	go func() {
		if err := freedesktop.WatchHost(ctx, t.Hosted); err != nil {
			slog.Info("there is no session bus, and so no tray", "error", err)
		}
	}()
	go follow(ctx, t, func() {
		// The title is also the name by which a panel remembers the icon. One
		// that first comes without a picture is dropped by some.
		systray.SetTitle("Hermes")
		systray.SetIcon(picture(tray.View{}))
		systray.SetOnTapped(t.Show)
		start, _ := systray.RunWithExternalLoop(nil, nil)
		start()
	})
	return func() {}
}
