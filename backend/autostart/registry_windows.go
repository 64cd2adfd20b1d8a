package autostart

import (
	"errors"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// Set adds or removes the entry.
func (e Entry) Set(on bool) error {
	run, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Run`, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer run.Close()
	if on {
		return run.SetStringValue(e.name, windows.ComposeCommandLine(e.command))
	}
	if err := run.DeleteValue(e.name); !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	return nil
}
