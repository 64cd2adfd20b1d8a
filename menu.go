//go:build desktop && !bindings

package main

import (
	"encoding/json"
	"runtime"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"

	"hermes/frontend"
)

// action is an entry of the front end's table of actions.
type action struct {
	Label, Keys string
	// Gap puts a line above it.
	Gap bool
}

// menuBar makes the native menus from the front end's table, and sends it the label of what is chosen.
func menuBar(win *native) (*menu.Menu, error) {
	var menus []struct {
		Name    string
		Actions []action
	}
	if err := json.Unmarshal(frontend.Menus(), &menus); err != nil {
		return nil, err
	}
	bar, mac := menu.NewMenu(), runtime.GOOS == "darwin"
	if mac {
		bar.Append(menu.AppMenu())
	}
	for i, m := range menus {
		if mac && i == len(menus)-1 {
			bar.Append(menu.WindowMenu())
		}
		items := bar.AddSubmenu(m.Name)
		for _, a := range m.Actions {
			if a.Gap {
				items.AddSeparator()
			}
			label, accelerator := a.inMenu()
			items.AddText(label, accelerator, func(*menu.CallbackData) { win.emit("action", a.Label) })
		}
		if i == 0 && mac { // where copy and paste work only through a menu
			bar.Append(menu.EditMenu())
		} else if i == 0 {
			items.AddSeparator()
			items.AddText("Quit", nil, func(*menu.CallbackData) { win.Quit() })
		}
	}
	return bar, nil
}

// inMenu gives an accelerator only on macOS. Elsewhere the menu would take Ctrl keys from the terminal.
func (a action) inMenu() (string, *keys.Accelerator) {
	switch runtime.GOOS {
	case "darwin":
		accelerator, _ := keys.Parse(strings.Replace(a.Keys, "Mod", "CmdOrCtrl", 1))
		return a.Label, accelerator
	case "windows": // where a lone & marks an access key
		return strings.TrimSpace(strings.ReplaceAll(a.Label, "&", "&&") + "\t" + strings.Replace(a.Keys, "Mod", "Ctrl", 1)), nil
	}
	return a.Label, nil
}
