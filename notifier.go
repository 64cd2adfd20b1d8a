//go:build desktop && !bindings

package main

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync"

	window "github.com/wailsapp/wails/v2/pkg/runtime"

	"hermes/backend/tray"
	"hermes/backend/tray/freedesktop"
)

// newNotifier does without Wails's notifications on Linux, where those report being dismissed as a click.
func newNotifier(app context.Context, clicked func(tray.Place)) tray.Notifier {
	if runtime.GOOS == "linux" {
		return &freedesktop.Notifier{Clicked: clicked}
	}
	return wailsNotifier{app, sync.OnceValue(func() error {
		window.OnNotificationResponse(app, func(result window.NotificationResult) {
			if chat, page, _ := strings.Cut(result.Response.ID, " "); result.Response.ActionIdentifier == "DEFAULT_ACTION" {
				clicked(tray.Place{Chat: chat, Page: page})
			}
		})
		return window.InitializeNotifications(app)
	})}
}

type wailsNotifier struct {
	app     context.Context
	prepare func() error
}

func (w wailsNotifier) Post(ctx context.Context, note tray.Note) error {
	posted := make(chan error, 1)
	go func() { posted <- w.post(note) }() // macOS first asks the user, which cannot be cancelled
	select {
	case err := <-posted:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w wailsNotifier) post(note tray.Note) error {
	if err := w.prepare(); err != nil {
		return err
	}
	if allowed, err := window.RequestNotificationAuthorization(w.app); !allowed {
		return errors.Join(errors.New("the system does not allow it"), err)
	}
	// For Windows the texts are put in CDATA sections as they are, which this would end.
	text := strings.NewReplacer("]]>", "]]\u200b>").Replace
	return window.SendNotification(w.app, window.NotificationOptions{ID: idOf(note.Place), Title: text(note.Title), Body: text(note.Text)})
}

func (w wailsNotifier) Withdraw(place tray.Place) {
	if w.prepare() == nil {
		_ = window.RemoveDeliveredNotification(w.app, idOf(place)) // it may have gone by itself
	}
}

func idOf(place tray.Place) string { return place.Chat + " " + place.Page }
