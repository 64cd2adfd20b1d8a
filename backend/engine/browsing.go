package engine

import "hermes/backend/browser"

// browserExtensions lists what is added to every page.
func (e *Engine) browserExtensions() []browser.Extension {
	return nil
}
