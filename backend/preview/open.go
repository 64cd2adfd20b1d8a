package preview

import (
	"context"
	"errors"

	"hermes/backend/browser"
)

// Open sends a tab to an address that the user typed, which may be relative to
// dir. With no tab, it opens one. It returns only the errors that the tab does not show.
func Open(ctx context.Context, w *browser.Window, tab *browser.Tab, dir, text string) error {
	address, err := browser.Locate(dir, text)
	if err != nil {
		return err
	}
	fresh := tab == nil
	if fresh {
		if tab, err = w.NewTab(); err != nil {
			return err
		}
	}
	w.TakeOver()
	err = Unshown(tab, tab.Go(ctx, address))
	if err != nil && fresh {
		tab.Close()
	}
	return err
}

// Unshown drops an error that the user can already see in the tab.
func Unshown(tab *browser.Tab, err error) error {
	_, errorPage := errors.AsType[*browser.LoadError](err)
	_, dialog := errors.AsType[*browser.PromptError](err)
	if errorPage || dialog || err != nil && err.Error() == tab.Info().Problem {
		return nil
	}
	return err
}
