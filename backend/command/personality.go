package command

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hermes/backend/config"
	"hermes/backend/prompt"
	"hermes/backend/session"
)

// Personality returns /personality.
func Personality() Command {
	return Command{
		Name: "personality", Args: "[name|none]", Summary: "List the manners of speaking, or choose one",
		Run: func(_ context.Context, c Call) (result Result, err error) {
			cfg := c.Settings.LastGood()
			all := prompt.Personalities(cfg)
			switch name := strings.ToLower(c.Args); {
			case name == "":
				for _, name := range slices.Sorted(maps.Keys(all)) {
					row := Row{name, session.OneLine(all[name], 120)}
					if strings.EqualFold(name, cfg.Display.Personality) {
						row.Label += " (in use)"
					}
					result.Rows = append(result.Rows, row)
				}
				return result, nil
			case all[name] != "":
				return say("The personality is now %s.", name), c.save("display.personality", name)
			case name == "none" || name == "default" || name == "neutral":
				return say("Hermes is itself again."), config.Set(cfg.Home, config.Unset("display.personality"))
			}
			return result, fmt.Errorf("there is no personality %q; /personality lists them", c.Args)
		},
	}
}
