package command

import (
	"github.com/spf13/pflag"

	"hermes/backend/cron"
	"hermes/backend/fsutil"
)

func listFlags(f *pflag.FlagSet) {
	f.Bool("all", false, "")
	_ = f.MarkHidden("all") // paused jobs are always listed
}

func historyFlags(f *pflag.FlagSet) { f.Int("limit", 20, "list at most so many `runs`") }

func jobFlags(f *pflag.FlagSet) {
	f.String("name", "", "call it by this `name`")
	f.Int("repeat", 0, "stop after so many `runs`; 0 means never")
	f.String("deliver", "", "send results to these `targets` as well as the inbox")
	f.StringSlice("skill", nil, "load the skill with this `name`; may be repeated")
	f.String("script", "", "first run this `file` of the scripts folder")
	f.Bool("no-agent", false, "take the script's output as the result, and ask no model")
	f.String("monitor", "", "run only when the text of this `script or URL` has changed")
	f.StringSlice("context-from", nil, "give each run the last report of this `job`")
	f.Bool("continuity", false, "give each run the job's own last report")
	f.StringSlice("toolsets", nil, "offer only these `toolsets`")
	f.String("workdir", "", "work in this `folder`")
	f.String("model", "", "use this `model`")
	f.String("provider", "", "use this `provider`")
	f.String("reasoning-effort", "", "think at this `level`")
	f.String("cap", "", "let each run spend this `amount`, such as $1 or 200k tokens")
}

func createFlags(f *pflag.FlagSet) {
	jobFlags(f)
	f.Bool("paused", false, "do not run it until it is resumed")
}

func editFlags(f *pflag.FlagSet) {
	jobFlags(f)
	f.String("schedule", "", "run it at these `times`")
	f.String("prompt", "", "give it this `task`")
	f.StringSlice("add-skill", nil, "also load the skill with this `name`")
	f.StringSlice("remove-skill", nil, "no longer load the skill with this `name`")
	f.Bool("clear-skills", false, "load no skills")
	f.Bool("no-continuity", false, "no longer give each run the last report")
	f.Bool("agent", false, "ask a model again")
}

// given returns nil for a flag that was not.
func given[T any](u Use, flag string, get func(string) (T, error)) *T {
	if !u.Flags.Changed(flag) {
		return nil
	}
	value, _ := get(flag) // it has been parsed
	return &value
}

func (u Use) names(flag string) cron.Names {
	if names := given(u, flag, u.Flags.GetStringSlice); names != nil {
		return append(cron.Names{}, *names...)
	}
	return nil
}

func (u Use) jobChange() cron.Change {
	text := func(flag string) *string { return given(u, flag, u.Flags.GetString) }
	either := func(flag, opposite string) *bool {
		if off := given(u, opposite, u.Flags.GetBool); off != nil {
			return new(!*off)
		}
		return given(u, flag, u.Flags.GetBool)
	}
	c := cron.Change{
		Name: text("name"), Prompt: text("prompt"), Schedule: text("schedule"), Repeat: given(u, "repeat", u.Flags.GetInt),
		Deliver: text("deliver"), Skills: u.names("skill"), Script: text("script"), NoAgent: either("no-agent", "agent"), Monitor: text("monitor"),
		ContextFrom: u.names("context-from"), Continuity: either("continuity", "no-continuity"), Toolsets: u.names("toolsets"),
		Model: text("model"), Provider: text("provider"), Effort: text("reasoning-effort"), Cap: text("cap"),
		Workdir: text("workdir"), Paused: given(u, "paused", u.Flags.GetBool),
	}
	if c.Workdir != nil && *c.Workdir != "" {
		c.Workdir = new(fsutil.Abs(u.Dir, *c.Workdir))
	}
	return c
}
