package command

import (
	"cmp"
	"context"
	"strconv"

	"hermes/backend/insight"
)

// Insights returns /insights.
func Insights(show func(ctx context.Context, days int) (Result, error)) Command {
	return Command{
		Name: "insights", Args: "[days]", Summary: "Chart the tokens, cost and tools of all chats",
		Run: func(ctx context.Context, c Call) (Result, error) {
			c.flag("--days")
			days, err := strconv.Atoi(cmp.Or(c.Args, strconv.Itoa(insight.UsualDays)))
			if err != nil || days < 1 || days > insight.MostDays {
				return Result{}, insight.ErrDays
			}
			return show(ctx, days)
		},
	}
}
