package command

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/cron"
	"hermes/backend/session"
)

func blueprintCommand() Command {
	return Command{
		Name: "blueprint", Aliases: []string{"bp"}, Args: "[name] [slot=value…]", Summary: "Set up a scheduled job from a template",
		Run: func(ctx context.Context, c Call) (Result, error) {
			words := quotedWords(c.Args)
			if len(words) == 0 {
				return listBlueprints(c.Jobs.Blueprints()), nil
			}
			b, err := c.Jobs.Blueprint(words[0])
			if err != nil {
				return Result{}, err
			} else if len(words) == 1 {
				return Result{}, c.Session.Send(chat.Input{Text: b.Guide(), Arrival: c.Arrival}, session.Queue)
			}
			values, last := map[string]string{}, ""
			for _, word := range words[1:] {
				if slot, value, ok := strings.Cut(word, "="); ok {
					last = strings.ToLower(slot)
					values[last] = value
				} else if last != "" {
					values[last] += " " + word
				} else {
					return Result{}, fmt.Errorf("write %q as slot=value", word)
				}
			}
			e, err := c.Jobs.Build(ctx, b.Name, values, c.Session.ID())
			return jobChanged(c.Jobs, e, err)
		},
	}
}

func listBlueprints(all []cron.Blueprint) (r Result) {
	for _, b := range all {
		words := []string{b.Name}
		for _, slot := range b.Slots {
			words = append(words, slot.Name+"="+cmp.Or(slot.Default, "…"))
		}
		r.Rows = append(r.Rows, Row{strings.Join(words, " "), b.Summary})
	}
	r.Text = "/blueprint <name> has Hermes ask you for the rest. With slot=value, it creates the job at once."
	return r
}

func suggestionsGroup() Group {
	return Group{Name: "suggestions", Aliases: []string{"suggest"}, Summary: "Accept or dismiss suggested jobs", Verbs: []Verb{
		{Name: "list", Summary: "List those that wait", Run: listSuggestions(false)},
		{Name: "catalog", Summary: "Suggest some jobs to start with", Run: listSuggestions(true)},
		{Name: "accept", Args: "<number>", Summary: "Create the job", Run: func(ctx context.Context, u Use) (Result, error) {
			e, err := u.Jobs.Accept(ctx, u.Text, u.chat())
			return jobChanged(u.Jobs, e, err)
		}},
		{Name: "dismiss", Args: "<number>", Summary: "Turn one down for good", Run: func(ctx context.Context, u Use) (Result, error) {
			return Result{Text: "It will not be suggested again."}, u.Jobs.Dismiss(ctx, u.Text)
		}},
		{Name: "clear", Summary: "Forget those that were accepted", Run: func(ctx context.Context, u Use) (Result, error) {
			n, err := u.Jobs.ClearSuggestions(ctx)
			return Result{Text: "Forgot " + english.Plural(n, "accepted suggestion", "") + "."}, err
		}},
	}}
}

func listSuggestions(starters bool) func(context.Context, Use) (Result, error) {
	return func(ctx context.Context, u Use) (Result, error) {
		all, err := u.Jobs.Suggestions(ctx, starters)
		r := Result{Text: "Nothing is suggested. /blueprint lists the templates."}
		if !starters {
			r.Text = "Nothing is suggested. /suggestions catalog adds some to start with."
		}
		for i, one := range all {
			plan, _ := u.Jobs.Preview(*cmp.Or(one.Job.Schedule, new(""))) // accepting it says what is wrong
			text := []string{one.Title + ": " + one.Description, plan.Words, *cmp.Or(one.Job.Prompt, new(""))}
			if script := cmp.Or(one.Job.Script, one.Job.Monitor); script != nil {
				text = append(text, "Runs "+*script)
			}
			if to := one.Job.Deliver; to != nil {
				text = append(text, "Sends its results to "+*to)
			}
			r.Rows = append(r.Rows, Row{strconv.Itoa(i + 1), strings.TrimSpace(strings.Join(text, "\n"))})
			r.Text = "/suggestions accept <number> creates one, and /suggestions dismiss <number> turns it down."
		}
		return r, err
	}
}
