package engine

import "hermes/backend/command"

// newRegistry lists the slash commands. Of two that start alike, the earlier wins, so new ones go last.
func (e *Engine) newRegistry() *command.Registry {
	window := e.options.Surface.Pane
	r := command.NewRegistry(command.Env{
		Settings: e.Settings, Models: e.Models, NewChat: e.freshChat, FindChat: e.Store.Find, Shell: e.RunShell, Learner: e,
		Scheduling: command.Scheduling{Jobs: e.Jobs, StartJob: e.StartJob},
	})
	r.Add(command.Abilities, e.Browsers.command())
	r.Add(command.Chats, e.saveCommand())
	r.Add(command.Chats, e.Checkpoints.commands()...)
	if window {
		r.Add(command.Abilities, e.previewCommand())
		r.Add(command.Chats, e.projectCommand())
	}
	r.Add(command.Settings, e.voiceCommands()...)
	r.Add(command.Chats, command.Compress())
	r.Add(command.Facts, e.contextCommand(), command.Insights(e.insights))
	r.Add(command.Abilities, command.Learning()...)
	r.Add(command.Settings, command.Personality())
	r.Add(command.Abilities, e.refineCommand())
	r.Add(command.Chats, command.Moving()...)
	r.Add(command.Chats, e.asideCommand(), imageCommand(), command.Copy())
	r.Add(command.Abilities, e.toolCommands()...)
	r.Add(command.Settings, command.Fast(), command.Reload())
	r.Add(command.Facts, command.Palette())
	r.Add(command.Upkeep, e.upkeepCommands()...)
	r.Add(command.Abilities, e.mcpCommands()...)
	r.Add(command.Settings, e.hooksCommand())
	r.Add(command.Unattended, e.agentCommands()...)
	r.Add(command.Unattended, command.Goals()...)
	r.Add(command.Unattended, heartbeatCommand(), e.capCommand(), command.MoA())
	r.Add(command.Unattended, e.kanbanCommand())
	r.Add(command.Unattended, command.Automations()...)
	r.Add(command.Messaging, e.messagingCommands()...)
	return r
}
