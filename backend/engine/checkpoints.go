package engine

import "hermes/backend/command"

// Checkpoints keeps the states of folders from before the agent changed them.
type Checkpoints struct{ engine *Engine }

func newCheckpoints(e *Engine) *Checkpoints { return &Checkpoints{e} }

func (c *Checkpoints) commands() []command.Command { return nil }

// Forget drops the checkpoints of a chat that was deleted.
func (c *Checkpoints) Forget(_ string) {}

func (c *Checkpoints) close() {}
