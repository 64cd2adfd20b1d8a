package freedesktop

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"hermes/backend/tray"
	"hermes/backend/tray/icon"
)

const server, serverPath = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"

// Notifier is a tray.Notifier. It connects when it has its first note.
type Notifier struct {
	// Clicked is called for a click, and not when a notification is dismissed.
	Clicked func(tray.Place)

	mu    sync.Mutex
	bus   *dbus.Conn
	shown map[uint32]tray.Place
}

// picture is the specification's image-data.
type picture struct {
	Width, Height, Stride int32
	Alpha                 bool
	Bits, Channels        int32
	Pixels                []byte
}

// Post shows a note.
func (n *Notifier) Post(ctx context.Context, note tray.Note) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	n.mu.Lock()
	defer n.mu.Unlock()
	if err := n.listen(); err != nil {
		return err
	}
	var can []string
	to := n.bus.Object(server, serverPath)
	if err := to.CallWithContext(ctx, server+".GetCapabilities", 0).Store(&can); err != nil {
		return err
	}
	if slices.Contains(can, "body-markup") { // a title never has any
		note.Text = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(note.Text)
	}
	img := icon.Look{}.Image()
	hints := map[string]any{"image-data": picture{int32(img.Rect.Dx()), int32(img.Rect.Dy()), int32(img.Stride), true, 8, 4, img.Pix}}
	var id uint32
	err := to.CallWithContext(ctx, server+".Notify", 0,
		"Hermes", uint32(0), "", note.Title, note.Text, []string{"default", "Open"}, hints, int32(-1)).Store(&id)
	if err == nil {
		n.shown[id] = note.Place
	}
	return err
}

func (n *Notifier) listen() error {
	if n.bus != nil {
		return nil
	}
	bus, err := connect()
	if err != nil {
		return err
	}
	if err := errors.Join(
		bus.AddMatchSignal(dbus.WithMatchSender(server), dbus.WithMatchMember("ActionInvoked")),
		bus.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, server)),
	); err != nil {
		return errors.Join(err, bus.Close())
	}
	n.bus, n.shown = bus, map[uint32]tray.Place{}
	signals := make(chan *dbus.Signal, 16)
	bus.Signal(signals)
	go func() {
		for signal := range signals {
			if place, ok := n.heard(signal); ok {
				n.Clicked(place)
			}
		}
	}()
	return nil
}

// heard returns the place of a note of ours that was clicked.
func (n *Notifier) heard(signal *dbus.Signal) (place tray.Place, clicked bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	var id uint32
	var action, name, before, now string
	if signal.Name == server+".ActionInvoked" && dbus.Store(signal.Body, &id, &action) == nil {
		place, clicked = n.shown[id]
	} else if signal.Name == "org.freedesktop.DBus.NameOwnerChanged" && dbus.Store(signal.Body, &name, &before, &now) == nil && before != "" {
		clear(n.shown) // the next server gives the same numbers to other programs' notes
	}
	return place, clicked
}

// Withdraw takes a place's note off the screen.
func (n *Notifier) Withdraw(place tray.Place) {
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.shown, func(id uint32, of tray.Place) bool {
		if of == place {
			n.bus.Object(server, serverPath).Go(server+".CloseNotification", dbus.FlagNoReplyExpected|dbus.FlagNoAutoStart, nil, id)
		}
		return of == place
	})
}
