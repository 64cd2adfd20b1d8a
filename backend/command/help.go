package command

import (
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
	for _, command := range slices.Concat(c.registry.commands, c.registry.SkillCommands(c.Session.State().Chat.Dir)) {
		row := Row{command.usage(), command.Summary}
		for _, alias := range command.Aliases {
			row.Value += " (also /" + alias + ")"
		}
		if command.Skill && wanted == "" {
			folded++
		} else if command.Skill && wanted == "skills" || strings.Contains(strings.ToLower(row.Label+row.Value), wanted) {
			result.Rows = append(result.Rows, row)
		}
	}
	if len(result.Rows) == 0 {
		return say("No command mentions %q.", c.Args), nil
	} else if folded > 0 {
		result.Text = fmt.Sprintf("/help skills lists %s more, from your skills.", english.Plural(folded, "command", ""))
	}
	return result, nil
}
