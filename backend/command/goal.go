package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/goal"
	"hermes/backend/session"
)

// A goal is repeated in every turn, so it has limits.
const (
	maxGoal     = 20_000
	maxSubgoals = 50
)

var errNoGoal = errors.New("this chat has no goal; /goal <text> sets one")

// Goals returns /goal and /subgoal.
func Goals() []Command {
	return []Command{{
		Name: "goal", Args: "[text|status|pause|resume|clear]", Summary: "Keep working, turn after turn, until a judge finds a goal reached",
		Run: runGoal,
	}, {
		Name: "subgoal", Args: "[text|remove N|clear]", Summary: "Add a criterion to the goal, or list them",
		Run: runSubgoal,
	}}
}

func runGoal(_ context.Context, c Call) (Result, error) {
	budget := c.Settings.LastGood().Goals.MaxTurns
	switch strings.ToLower(c.Args) {
	case "", "status":
		g := c.Session.State().Chat.Goal
		if g == nil {
			return say("This chat has no goal. /goal <text> sets one."), nil
		}
		return say("%s\n%s", goal.Statement(*g), goal.Standing(*g)), nil
	case "pause":
		_, err := c.editGoal(func(g *chat.Goal) error {
			g.Status, g.Reason = chat.Paused, ""
			return nil
		})
		return say("The goal is paused. A turn that is running ends as usual."), err
	case "resume":
		g, err := c.editGoal(func(g *chat.Goal) error {
			g.Status, g.Reason, g.Turns, g.MaxTurns = chat.Pursued, "", 0, budget
			return nil
		})
		if err == nil {
			err = c.Session.Offer(goal.Prod(g))
		}
		if errors.Is(err, session.ErrBusy) {
			return say("The goal goes on after the turn that is running or waiting."), nil
		}
		return Result{}, err
	case "clear":
		return say("This chat has no goal now."), c.Session.Update(func(to *chat.Conversation) { to.Goal = nil })
	}
	if len(c.Args) > maxGoal {
		return Result{}, fmt.Errorf("a goal may be at most %d bytes long; put the rest in a file and name that", maxGoal)
	}
	g := &chat.Goal{Text: c.Args, Status: chat.Pursued, MaxTurns: budget}
	if err := c.Session.Update(func(to *chat.Conversation) { to.Goal = g }); err != nil {
		return Result{}, err
	}
	return Result{}, c.Session.Send(c.prompt(), session.Queue)
}

func runSubgoal(_ context.Context, c Call) (Result, error) {
	words := strings.Fields(strings.ToLower(c.Args))
	g, err := c.editGoal(func(g *chat.Goal) error {
		switch {
		case len(words) == 0:
		case len(words) == 1 && words[0] == "clear":
			g.Subgoals = nil
		case len(words) <= 2 && words[0] == "remove":
			n, err := strconv.Atoi(words[len(words)-1])
			if err != nil || n < 1 || n > len(g.Subgoals) {
				return errors.New("there is no subgoal with that number; /subgoal lists them")
			}
			g.Subgoals = slices.Delete(g.Subgoals, n-1, n)
		case g.Status == chat.Reached:
			return errors.New("the goal has been reached; /goal <text> sets a new one")
		case len(g.Subgoals) >= maxSubgoals || len(c.Args) > maxGoal:
			return fmt.Errorf("a goal may have %d subgoals of at most %d bytes", maxSubgoals, maxGoal)
		default:
			g.Subgoals = append(g.Subgoals, c.Args)
		}
		return nil
	})
	return Result{Text: goal.Statement(g)}, err
}

// editGoal changes a copy, and keeps that unless edit fails.
func (c Call) editGoal(edit func(*chat.Goal) error) (g chat.Goal, err error) {
	unsaved := c.Session.Update(func(to *chat.Conversation) {
		if err = errNoGoal; to.Goal == nil {
			return
		}
		g = *to.Goal
		g.Subgoals = slices.Clone(g.Subgoals)
		if err = edit(&g); err == nil {
			to.Goal = new(g)
		}
	})
	return g, errors.Join(err, unsaved)
}
