package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"hermes/backend/browser"
	"hermes/backend/browser/chrome"
	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/provider"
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
		HasFiles:   func() error { return checkBackend(w.Settings.LastGood()) },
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

const visionInstructions = "Answer the question from the screenshot of a web page. Say what is there, quote text exactly, and say so if it cannot be told."

// describeImage asks the model of auxiliary.vision, if there is one and the conversation's own is not known to see.
func (w *worker) describeImage(ctx context.Context, image chat.Image, question string) (string, error) {
	cfg, c := w.Settings.LastGood(), w.session.State().Chat
	if cfg.Auxiliary["vision"].Model == "" {
		return "", nil
	}
	if route, err := provider.Resolve(cfg, config.Target{Provider: c.Provider, Model: c.Model}); err == nil {
		if sees := w.Models.Info(route).Vision; sees != nil && *sees {
			return "", nil
		}
	}
	return w.aside(ctx, "vision", 2*time.Minute, visionInstructions, question, image)
}
