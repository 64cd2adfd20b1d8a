package command

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/pflag"

	"hermes/backend/session"
	"hermes/backend/skill"
)

func curatorGroup() Group {
	pin := func(pinned bool) func(context.Context, skill.Library, string) error {
		return func(ctx context.Context, l skill.Library, name string) error { return l.Pin(ctx, name, pinned) }
	}
	return Group{Name: "curator", Summary: "See how skills are used, and pin, archive or restore them", Verbs: []Verb{
		{Name: "status", Summary: "Show the skills that the curator looks after", Run: curatorStatus},
		{
			Name: "run", Summary: "Mark and archive the unused ones now", Run: runCurator,
			Flags: func(f *pflag.FlagSet) { f.Bool("dry-run", false, "only say what would happen") },
		},
		onSkill("pin", "Keep a skill from being archived, or changed by a review", "Pinned %s.", pin(true)),
		onSkill("unpin", "Take the pin off", "Unpinned %s.", pin(false)),
		onSkill("archive", "Put a skill away", "Archived %s.", func(ctx context.Context, l skill.Library, name string) error { return l.Archive(ctx, name) }),
		onSkill("restore", "Bring one back", "Restored %s.", func(ctx context.Context, l skill.Library, name string) error { return l.Restore(ctx, name) }),
		{Name: "list-archived", Summary: "List what can be brought back", Run: listArchived},
	}}
}

func describeUse(u skill.Usage) string {
	parts := []string{"used " + english.Plural(u.Uses, "time", "")}
	if u.Last != 0 {
		parts = append(parts, "last touched "+humanize.Time(time.UnixMilli(u.Last)))
	}
	for _, mark := range []struct {
		set  bool
		word string
	}{{u.ByAgent, "made by Hermes"}, {u.Stale, "stale"}, {u.Pinned, "pinned"}} {
		if mark.set {
			parts = append(parts, mark.word)
		}
	}
	return strings.Join(parts, ", ")
}

func curatorStatus(_ context.Context, u Use) (result Result, _ error) {
	library := u.library()
	c := library.Config.Curator
	result.Text = fmt.Sprintf("A skill that Hermes made is stale after %d days unused, and archived after %d.", c.StaleAfterDays, c.ArchiveAfterDays)
	if last := library.LastRound(); !last.IsZero() {
		result.Text += " The curator last ran " + humanize.Time(last) + "."
	}
	if !c.Enabled {
		result.Text += " It is off, and runs only when you ask."
	}
	skills := library.All()
	slices.SortStableFunc(skills, func(a, b skill.Skill) int { return int(a.Usage.Last/1000 - b.Usage.Last/1000) })
	for _, s := range skills {
		if s.Usage.ByAgent || s.Usage.Pinned {
			result.Rows = append(result.Rows, Row{s.Name, describeUse(s.Usage)})
		}
	}
	return result, nil
}

func runCurator(ctx context.Context, u Use) (Result, error) {
	tidied, err := u.library().Curate(ctx, skill.Round{Now: time.Now(), DryRun: u.on("dry-run")})
	switch text := tidied.String(); {
	case text == "":
		return say("No skill is due to be marked or archived."), err
	case u.on("dry-run"):
		return say("A real run would do this. %s", text), err
	default:
		return Result{Text: text}, err
	}
}

func listArchived(_ context.Context, u Use) (result Result, _ error) {
	for _, s := range u.library().Archived() {
		result.Rows = append(result.Rows, Row{s.Name, session.OneLine(s.Description, 140)})
	}
	if result.Rows == nil {
		result.Text = "The archive is empty."
	}
	return result, nil
}
