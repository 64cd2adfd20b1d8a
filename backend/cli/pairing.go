package cli

import (
	"context"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"hermes/backend/command"
	"hermes/backend/engine"
	"hermes/backend/pairing"
	"hermes/backend/post"
)

func (p *Program) pairing() *cobra.Command {
	// about is for a verb that takes a platform and one thing more.
	about := func(work func(e *engine.Engine, name, arg string) (command.Result, error)) func(*cobra.Command, []string) error {
		return p.withResult(func(_ context.Context, e *engine.Engine, args []string) (command.Result, error) {
			kind, err := post.KindOf(strings.ToLower(args[0]))
			if err != nil {
				return command.Result{}, usageError{err}
			}
			defer e.Announce()
			return work(e, kind.Name, args[1])
		})
	}
	cmd := group("pairing", "Let in the people who have written to your bots, or shut them out")
	cmd.RunE = p.withResult(listPeople)
	cmd.AddCommand(withJSON(&cobra.Command{
		Use: "list", Short: "List who waits and who was let in", Args: arguments(0, 0), RunE: p.withResult(listPeople),
	}), &cobra.Command{
		Use: "approve <platform> <code>", Short: "Let in whoever was given a code", Args: arguments(2, 2),
		RunE: about(func(e *engine.Engine, name, code string) (command.Result, error) {
			who, err := pairing.Book{Home: e.Home}.Approve(name, code)
			return said("%s can now talk to Hermes on %s.", describePerson(who), name), err
		}),
	}, &cobra.Command{
		Use: "revoke <platform> <user>", Short: "Shut someone out again, by their id", Args: arguments(2, 2),
		RunE: about(func(e *engine.Engine, name, id string) (command.Result, error) {
			result := said("%s can no longer talk to Hermes on %s.", id, name)
			if but := pairing.OpenGroups(e.Settings.LastGood().Platform(name)); but != "" {
				result = said("%s can no longer talk to Hermes directly on %s. %s", id, name, but)
			}
			return result, pairing.Book{Home: e.Home}.Revoke(name, id)
		}),
	}, &cobra.Command{
		Use: "clear-pending", Short: "Drop all the requests that wait", Args: arguments(0, 0),
		RunE: p.withResult(func(_ context.Context, e *engine.Engine, _ []string) (command.Result, error) {
			defer e.Announce()
			total := 0
			for _, kind := range post.Kinds() {
				n, err := pairing.Book{Home: e.Home}.Dismiss(kind.Name, "")
				if total += n; err != nil {
					return command.Result{}, err
				}
			}
			return said("Dropped %s.", english.Plural(total, "request", "")), nil
		}),
	})
	return cmd
}

func describePerson(who pairing.Person) string {
	if who.Name == "" {
		return cell(who.ID, 80)
	}
	return cell(who.Name, 40) + " (" + cell(who.ID, 80) + ")"
}

func listPeople(_ context.Context, e *engine.Engine, _ []string) (r command.Result, err error) {
	all := []pairing.Person{}
	for _, kind := range post.Kinds() {
		people, err := pairing.Book{Home: e.Home}.People(kind.Name)
		if err != nil {
			return r, err
		}
		for _, who := range people {
			when := humanize.Time(time.UnixMilli(who.Time))
			state := "let in " + when
			if who.Request != "" {
				state = "asked " + when + ": hermes pairing approve " + who.Platform + " " + who.Request
			}
			all, r.Rows = append(all, who), append(r.Rows, command.Row{Label: kind.Name + "  " + describePerson(who), Value: state})
		}
	}
	if r.Data = all; len(all) == 0 {
		r.Text = "Nobody waits, and nobody has been paired."
	}
	return r, nil
}
