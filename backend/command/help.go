package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

func help() Command {
	return Command{Name: "help", Args: "[skills|text]", Summary: "List the commands, your skills, or those that mention some text", Run: runHelp}
}

func runHelp(_ context.Context, c Call) (result Result, _ error) {
	wanted, folded := strings.ToLower(c.Args), 0
	all := slices.Concat(c.registry.commands, c.registry.SkillCommands(c.Session.State().Chat.Dir))
	for _, topic := range Topics() {
		var rows []Row
		for _, command := range all {
			row := Row{command.usage(), command.Summary}
			for _, alias := range command.Aliases {
				row.Value += " (also /" + alias + ")"
			}
			switch {
			case cmp.Or(command.Topic, Abilities) != topic:
			case command.Skill && wanted == "":
				folded++
			case command.Skill && wanted == "skills" || strings.Contains(strings.ToLower(row.Label+row.Value), wanted):
				rows = append(rows, row)
			}
		}
		if rows != nil && wanted == "" {
			result.Rows = append(result.Rows, Row{Label: string(topic)})
		}
		result.Rows = append(result.Rows, rows...)
	}
	if len(result.Rows) == 0 {
		return say("No command mentions %q.", c.Args), nil
	} else if folded > 0 {
		result.Text = fmt.Sprintf("/help skills lists %s more, from your skills.", english.Plural(folded, "command", ""))
	}
	return result, nil
}
