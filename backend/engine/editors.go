package engine

import (
	"errors"

	"hermes/backend/prompt"
	"hermes/backend/provider"
)

// InEditor is a chat in an editor that speaks the Agent Client Protocol.
func InEditor() Surface {
	return Surface{Name: "acp", Attended: true, Lockstep: true, prompt: prompt.Editor}
}

// HasModel is false if none has been set up. One that is set up wrongly is reported by the first turn.
func (e *Engine) HasModel() bool {
	cfg, broken := e.Settings.Current()
	_, err := provider.Resolve(cfg, e.options.Model)
	return broken != nil || !errors.Is(err, provider.ErrNotConfigured)
}
