package engine

import (
	"context"

	"hermes/backend/chat"
	"hermes/backend/memory"
	"hermes/backend/prompt"
	"hermes/backend/skill"
	"hermes/backend/tool"
	"hermes/backend/tools/remember"
)

// Memory returns the profile's, as the settings now have it.
func (e *Engine) Memory() memory.Memory {
	return memory.Memory{Config: e.Settings.LastGood(), Store: e.Store, Mask: e.secrets.Mask}
}

// EditMemory makes a change of the user's own.
func (e *Engine) EditMemory(ctx context.Context, target string, edit chat.Edit) error {
	defer e.Announce()
	return e.Memory().Edit(ctx, target, edit)
}

// SettleLesson approves, rejects or undoes a change, or brings it back.
func (e *Engine) SettleLesson(ctx context.Context, id int64, to chat.LessonState) error {
	defer e.Announce()
	if l, _ := e.Store.Lesson(id); l.Target == skill.Target { // either way, Settle reports a failure to read it
		return e.Skills("").Settle(ctx, id, to)
	}
	return e.Memory().Settle(ctx, id, to)
}

// Announce tells every window that what Hermes has learnt may have changed.
func (e *Engine) Announce() { e.Sessions.Announce() }

// memoryTool records a teacher with its changes, if one is given.
func (w *worker) memoryTool(teacher string) tool.Tool {
	taught := func() memory.Memory {
		m := w.Memory()
		m.Teacher = teacher
		return m
	}
	return remember.Tool(remember.Options{Memory: taught, Chat: func() string { return w.session.ID() }, Changed: w.Announce})
}

// memories are for a system prompt.
func (e *Engine) memories() (all []prompt.Memory) {
	for _, p := range e.Memory().Pages() {
		if p.Enabled && len(p.Entries) > 0 {
			all = append(all, prompt.Memory{Target: p.Target, Entries: p.Entries, Used: p.Used, Limit: p.Limit})
		}
	}
	return all
}

func (e *Engine) memoryWarnings() (warnings []string) {
	for _, p := range e.Memory().Pages() {
		if p.Enabled && p.Problem != "" {
			warnings = append(warnings, "a memory is left out: "+p.Problem)
		}
	}
	soul := e.Home.Path("SOUL.md")
	if prompt.Garbled(soul) {
		warnings = append(warnings, soul+" is not UTF-8 text, so some of its letters are lost; save it as that")
	}
	return warnings
}
