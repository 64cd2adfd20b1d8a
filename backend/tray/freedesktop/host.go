// Package freedesktop speaks to a Linux desktop over its session bus.
package freedesktop

import (
	"context"
	"errors"

	"github.com/godbus/dbus/v5"
)

const watcher, watcherPath = "org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher"

// connect does not start a bus where there is none: nothing else would be on it.
func connect() (*dbus.Conn, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return nil, err
	}
	if err = bus.Auth(nil); err == nil {
		err = bus.Hello()
	}
	if err != nil {
		return nil, errors.Join(err, bus.Close())
	}
	return bus, nil
}

// WatchHost reports whether a panel shows tray icons, now and whenever that
// may have changed, until ctx ends. The icon's library does not tell.
func WatchHost(ctx context.Context, report func(bool)) error {
	bus, err := connect()
	if err != nil {
		return err
	}
	defer bus.Close()
	signals := make(chan *dbus.Signal, 16)
	bus.Signal(signals)
	if err := errors.Join(
		bus.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, watcher)),
		bus.AddMatchSignal(dbus.WithMatchInterface(watcher)),
	); err != nil {
		return err
	}
	for {
		// A watcher alone only keeps the list of icons. It takes a host to show them.
		var hosted bool
		err := bus.Object(watcher, watcherPath).CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get",
			dbus.FlagNoAutoStart, watcher, "IsStatusNotifierHostRegistered").Store(&hosted)
		if ctx.Err() != nil {
			return nil
		}
		report(err == nil && hosted)
		select {
		case <-ctx.Done():
			return nil
		case _, open := <-signals:
			if !open {
				report(false)
				return dbus.ErrClosed
			}
		}
	}
}
