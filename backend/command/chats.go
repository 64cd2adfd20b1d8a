package command

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"hermes/backend/chat"
)

// Moving returns the commands that lead to another chat.
func Moving() []Command {
	return []Command{{
		Name: "clear", Summary: "Start a new chat on an empty screen",
		Run: func(ctx context.Context, c Call) (Result, error) {
			result, err := startChat(ctx, c)
			result.Clear = true
			return result, err
		},
	}, {
		Name: "resume", Args: "[title|id]", Summary: "Go back to an earlier chat", Run: resume,
	}, {
		Name: "sessions", Aliases: []string{"switch"}, Args: "[new]", Summary: "Pick another chat; a turn that is running goes on",
		Run: func(ctx context.Context, c Call) (Result, error) {
			if first, title, _ := strings.Cut(c.Args, " "); strings.EqualFold(first, "new") {
				c.Args = title
				return startChat(ctx, c)
			}
			return resume(ctx, c)
		},
	}}
}

func resume(_ context.Context, c Call) (Result, error) {
	if c.Args == "" {
		return Result{PickChat: true}, nil
	}
	id, err := c.FindChat(strings.Trim(c.Args, `"'`))
	return Result{Open: id}, err
}

// Palette returns /palette.
func Palette() Command {
	return Command{
		Name: "palette", Summary: "Search the commands and skills",
		Run: func(context.Context, Call) (Result, error) { return Result{PickCommand: true}, nil },
	}
}

// Copy returns /copy.
func Copy() Command {
	return Command{
		Name: "copy", Args: "[N]", Summary: "Copy the last reply, or the Nth from the end",
		Run: func(_ context.Context, c Call) (Result, error) {
			n, err := strconv.Atoi(cmp.Or(c.Args, "1"))
			if err != nil || n < 1 {
				return Result{}, c.usageError()
			}
			for _, m := range slices.Backward(c.Session.State().Messages) {
				if m.Role != chat.Assistant || strings.TrimSpace(m.Text) == "" {
					continue
				}
				if n--; n == 0 {
					return Result{Copy: m.Text, Text: "Copied."}, nil
				}
			}
			return Result{}, errors.New("this chat does not have that many replies")
		},
	}
}
