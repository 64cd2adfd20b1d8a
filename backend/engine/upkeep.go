package engine

import "hermes/backend/command"

// upkeepCommands look after the installation and its folders.
func (e *Engine) upkeepCommands() []command.Command {
	return append(command.Profiles(Secrets), command.Snapshot(e.Sessions), e.worktreeCommand())
}
