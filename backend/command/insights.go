package command

import (
	"cmp"
	"context"
	"strconv"

	"hermes/backend/insight"
)

// Insights returns /insights, for a surface that has the page.
func Insights() Command {
	return Command{
		Name: "insights", Args: "[days]", Summary: "Chart the tokens, cost and tools of all chats",
		Run: func(_ context.Context, c Call) (Result, error) {
			c.flag("--days")
			days, err := strconv.Atoi(cmp.Or(c.Args, strconv.Itoa(insight.UsualDays)))
			if err != nil || days < 1 || days > insight.MostDays {
				return Result{}, insight.ErrDays
			}
			return Result{Page: "/insights/" + strconv.Itoa(days)}, nil
		},
	}
}
