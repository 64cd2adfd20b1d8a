package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/pflag"

	"hermes/backend/chat"
	"hermes/backend/session"
	"hermes/backend/skill"
	"hermes/backend/skill/hub"
)

func nameFlag(f *pflag.FlagSet) {
	f.String("name", "", "take only the `skill` with this name from the source")
}

func installVerb() Verb {
	return Verb{
		Name: "install", Aliases: []string{"add"}, Args: "<source>", Run: install,
		Summary: "Install from a folder, a git repository, a URL or a tap, after showing what is there",
		Flags: func(f *pflag.FlagSet) {
			nameFlag(f)
			f.String("category", "", "put it in this `folder` of the skills")
			f.Bool("force", false, "replace a skill that has the same name")
			f.BoolP("yes", "y", false, "do not ask")
			f.String("digest", "", "do not ask if the files are still those that were shown with this `digest`")
		},
	}
}

func install(ctx context.Context, u Use) (Result, error) {
	library := u.library()
	offers, err := u.Hub(u.Dir).Offers(ctx, library, u.Text, u.value("name"))
	if err != nil {
		return Result{}, err
	}
	if i := slices.IndexFunc(offers, func(o skill.Offer) bool { return o.Replaces != "" && o.Problem == "" }); i >= 0 && !u.on("force") {
		return Result{}, fmt.Errorf("%s is installed already; add --force to replace it", offers[i].Name)
	}
	shown := showOffers(offers)
	switch {
	case u.on("yes") || u.value("digest") != "" || !slices.ContainsFunc(offers, func(o skill.Offer) bool { return o.Problem == "" }):
	case u.Confirm != nil:
		if err := u.Confirm(shown, "A skill tells the agent what to do. Install?"); err != nil {
			return Result{}, err
		}
		shown.Rows = nil
	default:
		again := "/skills install " + u.Text
		u.Flags.Visit(func(f *pflag.Flag) { again += fmt.Sprintf(" --%s=%s", f.Name, f.Value) })
		shown.Text = strings.TrimSpace("Nothing is installed yet. If you trust what follows, send the command that is now ready.\n\n" + shown.Text)
		shown.Compose = &chat.Input{Text: again + " --digest=" + skill.Digest(offers)}
		return shown, nil
	}
	names, err := library.Install(ctx, offers, u.value("digest"), u.value("category"))
	return Result{Text: "Installed " + english.WordSeries(names, "and") + ".", Rows: shown.Rows}, err
}

func showOffers(offers []skill.Offer) (result Result) {
	for _, o := range offers {
		lines := []string{o.Description}
		if o.Problem != "" {
			lines = []string{"Left out: " + o.Problem}
		} else if o.Replaces != "" {
			lines = append(lines, "Replaces "+o.Replaces)
		}
		for _, f := range o.Files {
			line := fmt.Sprintf("%s, %s", session.OneLine(f.Path, 300), humanize.Bytes(uint64(f.Size)))
			if f.Executable {
				line += ", a program"
			}
			lines = append(lines, line)
		}
		for _, link := range o.Links {
			lines = append(lines, session.OneLine(link, 300)+" is a link, and is left out")
		}
		result.Rows = append(result.Rows, Row{o.Name, strings.Join(lines, "\n")})
	}
	if len(offers) == 1 {
		result.Text = offers[0].Text
	}
	return result
}

func searchSkills(ctx context.Context, u Use) (result Result, _ error) {
	all := []hub.Found{}
	for _, s := range skill.Match(u.library().Offered(), u.Text) {
		all = append(all, hub.Found{Name: s.Name, Description: s.Description, Source: "installed"})
	}
	found, failed := u.Hub(u.Dir).Search(ctx, u.Text)
	all = append(all, found...)
	for _, f := range all {
		result.Rows = append(result.Rows, Row{f.Name, session.OneLine(f.Description, 140) + " (" + f.Source + ")"})
	}
	switch result.Data = all; {
	case failed != nil:
		result.Text = "Not searched: " + failed.Error()
	case len(all) == 0:
		result.Text = "Nothing matches. /skills tap add SOURCE adds a repository to search."
	}
	return result, nil
}

func tap(ctx context.Context, u Use) (result Result, err error) {
	h := u.Hub(u.Dir)
	switch verb, source, _ := strings.Cut(u.Text, " "); {
	case verb == "add" && source != "":
		skills, err := h.AddTap(ctx, source)
		return say("Added %s, which has %s.", source, english.Plural(len(skills), "skill", "")), err
	case verb == "remove" && source != "":
		return say("Removed %s. What you installed from it stays.", source), h.RemoveTap(source)
	case u.Text != "" && u.Text != "list":
		return result, errors.New("tap takes list, add SOURCE or remove SOURCE")
	}
	taps, err := h.Taps()
	for _, t := range taps {
		result.Text += t.Source() + "\n"
	}
	if len(taps) == 0 {
		result.Text = "There are no taps."
	}
	return result, err
}
