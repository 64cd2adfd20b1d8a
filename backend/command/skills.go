package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/fsutil"
	"hermes/backend/session"
	"hermes/backend/skill"
)

func skillsGroup() Group {
	return Group{Name: "skills", Summary: "List, inspect, install and remove skills, or review changes to them", Verbs: slices.Concat([]Verb{
		{Name: "list", Aliases: []string{"ls"}, Args: "[words]", Summary: "List the installed skills, and say what is wrong with any", Lists: true, Run: listSkills},
		{Name: "inspect", Aliases: []string{"show", "view"}, Args: "<name|source>", Summary: "Show a skill, installed or not", Flags: nameFlag, Run: inspectSkill},
		{Name: "search", Args: "[words]", Summary: "Search the installed skills and your taps", Lists: true, Run: searchSkills},
		installVerb(),
		onSkill("remove", "Move a skill to the archive", "Removed %s. /curator restore brings it back.", func(ctx context.Context, l skill.Library, name string) error {
			return l.Remove(ctx, name)
		}, "uninstall"),
		onSkill("disable", "Keep a skill from the agent", "%s is off.", func(_ context.Context, l skill.Library, name string) error { return l.Enable(name, false) }),
		onSkill("enable", "Offer it again", "%s is on.", func(_ context.Context, l skill.Library, name string) error { return l.Enable(name, true) }),
		{Name: "tap", Args: "[list | add SOURCE | remove SOURCE]", Summary: "Keep the repositories that search looks in", Run: tap},
		{Name: "trust", Args: "[folder]", Summary: "Use this project's own skills", Run: trust(true)},
		{Name: "untrust", Args: "[folder]", Summary: "Stop using them", Run: trust(false)},
	}, gate("skills").verbs())}
}

// onSkill makes a verb that does one thing to a skill, and says done with its name.
func onSkill(name, summary, done string, do func(context.Context, skill.Library, string) error, aliases ...string) Verb {
	return Verb{Name: name, Aliases: aliases, Args: "<name>", Summary: summary, Run: func(ctx context.Context, u Use) (Result, error) {
		return say(done, u.Text), do(ctx, u.library(), u.Text)
	}}
}

func skillRow(s skill.Skill) Row {
	row := Row{s.Name, session.OneLine(s.Description, 140)}
	switch {
	case s.Problem != "":
		row.Value = "Broken: " + s.Problem + " (" + s.Dir + ")"
	case s.Hidden != "":
		row.Value = "Not offered: " + s.Hidden
	case s.Origin != skill.Home:
		row.Value += " (" + string(s.Origin) + ")"
	}
	return row
}

func listSkills(_ context.Context, u Use) (result Result, err error) {
	skills := skill.Match(u.library().All(), u.Text)
	for _, s := range skills {
		result.Rows = append(result.Rows, skillRow(s))
	}
	if result.Data = skills; len(skills) == 0 {
		result.Text = fmt.Sprintf("No skill mentions %q.", u.Text)
		return result, nil
	}
	result.Text, err = gate("skills").reminder(u)
	return result, err
}

func inspectSkill(ctx context.Context, u Use) (Result, error) {
	library := u.library()
	s, err := library.Find(u.Text)
	if err != nil {
		offers, failed := u.Hub(u.Dir).Offers(ctx, library, u.Text, u.value("name"))
		if failed != nil {
			return Result{}, errors.Join(err, failed)
		}
		return showOffers(offers), nil
	}
	text, _ := s.Read(skill.Main) // Problem has the reason
	rows := []Row{
		{"Name", s.Name}, {"From", cmp.Or(s.Dir, "Part of Hermes")}, {"Files", strings.Join(s.Files(), "\n")},
		{"Use", describeUse(s.Usage)}, {"Broken", s.Problem}, {"Not offered", s.Hidden},
	}
	return Result{Text: text, Rows: slices.DeleteFunc(rows, func(r Row) bool { return r.Value == "" })}, nil
}

func trust(trusted bool) func(context.Context, Use) (Result, error) {
	return func(_ context.Context, u Use) (Result, error) {
		library := u.Skills(fsutil.Abs(u.Dir, u.Text))
		if !trusted {
			return say("The skills of %s are no longer used.", library.Project), library.Trust(false)
		} else if !fsutil.IsDir(fsutil.Abs(u.Dir, u.Text)) {
			return Result{}, fmt.Errorf("%q is not a folder", u.Text)
		}
		result := say("The skills in .hermes/skills and .agents/skills of %s are used from now on, with any that are added or changed later.", library.Project)
		for _, s := range library.All() {
			if s.Origin == skill.Project {
				result.Rows = append(result.Rows, Row{s.Name, session.OneLine(s.Description, 140)})
			}
		}
		return result, library.Trust(true)
	}
}

func bundlesGroup() Group {
	return Group{Name: "bundles", Summary: "List the commands that load several skills at once", Verbs: []Verb{{
		Name: "list", Summary: "List the bundles", Run: listBundles,
	}}}
}

func listBundles(_ context.Context, u Use) (result Result, _ error) {
	library := u.library()
	bundles, broken := library.Bundles()
	for _, slug := range slices.Sorted(maps.Keys(bundles)) {
		b := bundles[slug]
		row := Row{"/" + slug, b.Description + "\n" + strings.Join(b.Skills, ", ")}
		for _, name := range b.Skills {
			if _, err := library.Usable(name); err != nil {
				row.Value += "\nLeft out: " + err.Error()
			}
		}
		result.Rows = append(result.Rows, row)
	}
	if broken != nil {
		result.Text = "Broken: " + broken.Error()
	} else if len(bundles) == 0 {
		result.Text = "There are no bundles. Each is a YAML file with a list named skills, in " + library.Config.Home.Path("skill-bundles") + "."
	}
	return result, nil
}

func reloadSkills() Command {
	return Command{
		Name: "reload-skills", Aliases: []string{"reload_skills"}, Summary: "Read the skills again, and renew this chat's list of them",
		Run: func(_ context.Context, c Call) (Result, error) {
			library := c.Learner.Skills(c.Session.State().Chat.Dir)
			library.Cache.Clear()
			result := say("The agent has %s.", english.Plural(len(library.Offered()), "skill", ""))
			for _, s := range library.All() {
				if s.Problem != "" || s.Hidden == skill.Untrusted {
					result.Rows = append(result.Rows, skillRow(s))
				}
			}
			return result, library.Store.DropPrefix(c.Session.ID())
		},
	}
}

// SkillCommands returns one for each quick command, bundle and skill that can be used in a folder, unless a command has its name.
func (r *Registry) SkillCommands(dir string) []Command {
	commands, taken := []Command{}, map[string]bool{}
	for _, c := range r.quickCommands() {
		if _, builtIn := r.exact(c.Name); !builtIn {
			commands, taken[c.Name] = append(commands, c), true
		}
	}
	add := func(name, description string, bundled bool) {
		if _, builtIn := r.exact(name); !builtIn && !taken[name] {
			taken[name] = true
			commands = append(commands, Command{Name: name, Args: "[request]", Summary: session.OneLine(description, 140), Skill: !bundled})
		}
	}
	library := r.env.Learner.Skills(dir)
	bundles, _ := library.Bundles() // /bundles reports the broken ones
	for _, slug := range slices.Sorted(maps.Keys(bundles)) {
		add(slug, bundles[slug].Description, false)
	}
	for _, s := range library.Offered() {
		add(skill.Slug(s.Name), s.Description, s.Origin == skill.Bundled)
	}
	return commands
}
