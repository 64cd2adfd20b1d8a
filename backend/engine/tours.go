package engine

import (
	"hermes/backend/browser"
	"hermes/backend/tool"
)

func (w *worker) tourTools() []tool.Tool { return nil }

func (e *Engine) tourExtensions() []browser.Extension { return nil }
