package engine

import (
	"slices"
	"sync"

	"hermes/backend/browser"
	"hermes/backend/browser/chrome"
	"hermes/backend/config"
	"hermes/backend/tool"
	"hermes/backend/tools/browsing"
)

// browserExtensions lists what is added to every page.
func (e *Engine) browserExtensions() []browser.Extension {
	return []browser.Extension{e.driver.Extension()}
}

// browsingTools returns the browser toolset and the tools of the preview pane.
func (w *worker) browsingTools() []tool.Tool {
	installed := sync.OnceValue(func() error {
		_, err := chrome.Find(w.Settings.LastGood().Browser.Executable)
		return err
	})
	pane := browsing.Options{
		Driver: &w.driver, Window: func() *browser.Window { return w.Browsers.Own(w.session.ID()) },
		Settings: func() config.Browser { return w.Settings.LastGood().Browser },
		Dir:      w.shell.Dir, Project: func() string { return w.dir }, Cache: w.Home.Path("cache", "browser"),
		HasFiles:   func() error { return onThisMachine(w.Settings.LastGood()) },
		HasBrowser: installed, HasPerson: w.needsPerson, Mask: w.secrets.Mask, Describe: w.describeImage,
	}
	tools := pane
	tools.Window = func() *browser.Window { return w.Browsers.ForTools(w.session.ID()) }
	tools.HasBrowser = func() error {
		if w.Browsers.isConnected() {
			return nil
		}
		return installed()
	}
	return slices.Concat(browsing.Tools(tools), browsing.PaneTools(pane))
}

func (b *Browsers) isConnected() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.connection() != nil
}
