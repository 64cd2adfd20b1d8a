//go:build desktop && !bindings

package main

import (
	"context"
	"os"
	"runtime"

	"github.com/wailsapp/wails/v2/pkg/options"

	"hermes/backend/autostart"
	"hermes/backend/engine"
	"hermes/backend/instance"
	"hermes/backend/tray"
	"hermes/backend/tray/panel"
)

// reside gives the app its life beyond the window: the tray, notifications,
// later launches and start at login. It is called on the main thread, before the app runs.
func reside(ctx context.Context, e *engine.Engine, only *instance.Instance, win *native, app *options.App) (stop func()) {
	settings := e.Settings.LastGood().Desktop
	app.StartHidden = only.Asked.Hidden && settings.Tray
	t := tray.New(tray.Options{
		Window: win, Hidden: app.StartHidden, Chats: win.shell.server.Glances, Voice: e.Voice, Settings: e.Settings, Log: e.Log,
		StartAtLogin: func(on bool) error {
			program, err := os.Executable()
			if err != nil {
				return err
			}
			return autostart.For(program, e.Home).Set(on)
		},
	})
	win.shell.focused = t.Focused

	if runtime.GOOS == "darwin" { // where OnBeforeClose could not tell the close button from Cmd+Q or a logout
		app.HideWindowOnClose = settings.Tray && settings.CloseToTray
	} else {
		app.OnBeforeClose = func(context.Context) (prevent bool) {
			if prevent = !win.quitting.Load(); prevent {
				go t.Close() // this may be the thread that draws the window
			}
			return prevent
		}
	}

	ctx, cancel := context.WithCancel(ctx)
	go func() {
		if err := only.Answer(ctx, func(knock instance.Knock) { knocked(knock, t, win) }); err != nil {
			e.Log.Warn("a second launch will not reach this window", "error", err)
		}
	}()
	ended, removeIcon := make(chan struct{}), func() {}
	go func() {
		defer close(ended)
		select {
		case <-win.shell.ready:
			t.Run(ctx, newNotifier(win.shell.ctx, t.Clicked))
		case <-ctx.Done():
		}
	}()
	if settings.Tray {
		removeIcon = panel.Start(ctx, t)
	}
	return func() {
		cancel()
		removeIcon()
		<-ended
	}
}

func knocked(knock instance.Knock, t *tray.Tray, win *native) {
	switch {
	case knock.Hidden:
	case knock.Toggle:
		t.Toggle()
	default:
		t.Show()
		if knock.Dir != "" {
			win.emit("folder", knock.Dir)
		}
	}
}
