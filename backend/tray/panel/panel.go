//go:build !darwin || cgo

// Package panel puts a tray's icon and menu on the screen. The library behind
// it has one icon for the whole process, and cannot show it a second time.
package panel

import (
	"context"
	"runtime"
	"strings"
	"sync/atomic"

	"fyne.io/systray"

	"hermes/backend/chat"
	"hermes/backend/tray"
)

// slots is the most recent chats that the menu lists.
const slots = 6

// menu keeps the same items throughout, since a menu that is built anew closes under the pointer.
type menu struct {
	none, wake *systray.MenuItem
	recent     [slots]*systray.MenuItem
	shown      atomic.Pointer[tray.View]
}

// follow draws the tray's views until ctx ends. It calls start before the first.
func follow(ctx context.Context, t *tray.Tray, start func()) {
	var m *menu
	for view := range t.Views(ctx) {
		if m == nil {
			start()
			m = newMenu(ctx, t)
		}
		m.draw(view)
	}
}

func newMenu(ctx context.Context, t *tray.Tray) *menu {
	m := &menu{}
	m.shown.Store(&tray.View{})
	on := func(item *systray.MenuItem, clicked func()) *systray.MenuItem {
		go func() {
			for {
				select {
				case <-item.ClickedCh:
					clicked()
				case <-ctx.Done():
					return
				}
			}
		}()
		return item
	}
	on(systray.AddMenuItem("Show Hermes", ""), t.Show)
	on(systray.AddMenuItem("New chat", ""), func() { t.Open(tray.Place{}) })
	systray.AddSeparator()
	m.none = systray.AddMenuItem("No chats yet", "")
	m.none.Disable()
	for i := range m.recent {
		m.recent[i] = on(systray.AddMenuItem("", ""), func() {
			if id := at(m.shown.Load().Recent, i).ID; id != "" {
				t.Open(tray.Place{Chat: id})
			}
		})
		m.recent[i].Hide()
	}
	systray.AddSeparator()
	m.wake = on(systray.AddMenuItemCheckbox("Wake word", "", false), func() { t.SetWake(ctx, !m.shown.Load().Wake) })
	systray.AddSeparator()
	on(systray.AddMenuItem("Quit", ""), t.Quit)
	return m
}

// draw sends the panel only what has changed.
func (m *menu) draw(now tray.View) {
	before := m.shown.Swap(&now)
	if now.Look != before.Look || before.Tooltip == "" {
		systray.SetIcon(picture(now))
	}
	if now.Tooltip != before.Tooltip {
		systray.SetTooltip(now.Tooltip)
	}
	for i, item := range m.recent {
		if c := at(now.Recent, i); c != at(before.Recent, i) {
			item.SetTitle(label(c, runtime.GOOS))
			choose(c.ID != "", item.Show, item.Hide)
		}
	}
	if none := len(now.Recent) == 0; none != (len(before.Recent) == 0) {
		choose(none, m.none.Show, m.none.Hide)
	}
	if now.Wake != before.Wake {
		choose(now.Wake, m.wake.Check, m.wake.Uncheck)
	}
}

func picture(v tray.View) []byte {
	if runtime.GOOS == "windows" {
		return v.Look.ICO()
	}
	return v.Look.PNG()
}

// label doubles the character that would mark a mnemonic.
func label(c chat.Heading, system string) string {
	if c.Waiting {
		c.Title = "● " + c.Title
	}
	switch system {
	case "darwin":
		return c.Title
	case "windows":
		return strings.ReplaceAll(c.Title, "&", "&&")
	}
	return strings.ReplaceAll(c.Title, "_", "__")
}

func at(chats []chat.Heading, i int) chat.Heading {
	if i < len(chats) {
		return chats[i]
	}
	return chat.Heading{}
}

func choose(on bool, yes, no func()) {
	if on {
		yes()
	} else {
		no()
	}
}
