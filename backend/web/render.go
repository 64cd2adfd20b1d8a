package web

import (
	"context"
	_ "embed"
	"errors"
	"net/url"
	"os"
	"slices"
	"time"

	"hermes/backend/browser"
	"hermes/backend/browser/drive"
)

//go:embed script/render.js
var renderScript string

const renderTimeout = 30 * time.Second

// render reads a page once its scripts have settled, in a browser of its own that has none of the user's logins.
func (c Client) render(ctx context.Context, at *url.URL) (Page, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*renderTimeout)
	defer cancel()
	flags, err := c.Guard.Gate(ctx)
	if err != nil {
		return Page{}, err
	}
	downloads, err := os.MkdirTemp("", "hermes-downloads-")
	if err != nil {
		return Page{}, err
	}
	defer os.RemoveAll(downloads)
	settings, driver := c.Browser, &drive.Driver{}
	settings.Headed, settings.Idle = false, 0
	settings.Args = slices.Concat(settings.Args, flags) // of two alike, the later flag holds
	b := browser.New(browser.Options{
		Settings: func() browser.Settings { return settings }, Downloads: downloads,
		Extensions: []browser.Extension{driver.Extension(), {Script: renderScript}},
	})
	defer b.Close()
	if _, err := b.Start(ctx); err != nil {
		return Page{}, err
	}
	pilot := drive.Pilot{Driver: driver, Window: b.NewWindow(), Timeout: renderTimeout, DialogPolicy: drive.AutoDismiss}
	if _, err := pilot.Navigate(ctx, browser.Address{URL: at.String()}); err != nil {
		return Page{}, err
	}
	// The first tab, since the page may have opened others.
	tabs := pilot.Window.Tabs()
	if len(tabs) == 0 {
		return Page{}, errors.New("the page closed itself")
	}
	page, err := tabs[0].Page(ctx)
	if err != nil {
		return Page{}, err
	}
	var now struct{ URL, HTML string }
	if err := page.Main().Call(ctx, &now, "renderedPage"); err != nil {
		return Page{}, err
	}
	if at, err = c.parse(now.URL); err != nil { // the browser's own page about an error
		return Page{}, errors.New("it leads on to an address that is refused or does not load")
	}
	built, err := convert(now.HTML, at)
	return built.Page, err
}
