package engine

import (
	"context"
	"slices"
	"time"

	"hermes/backend/chat"
	"hermes/backend/goal"
)

// pursue runs a turn and, while the conversation has a goal that is not reached, one more.
func (w *worker) pursue(ctx context.Context, turn func() error) error {
	for {
		err := turn()
		again := false
		if err == nil {
			again, err = w.judgeGoal(ctx)
		}
		// If Hermes itself is ending, the goal stays as it is for when the chat is resumed.
		if w.session.Stopped() && w.ctx.Err() == nil && w.session.State().Chat.Goal.Active() {
			return w.stoppedGoal(err)
		}
		if !again || err != nil {
			return err
		}
	}
}

func (w *worker) stoppedGoal(cause error) error {
	paused := chat.Goal{Status: chat.Paused, Reason: "You stopped it."}
	if err := w.changeGoal(func(g *chat.Goal) { g.Status, g.Reason = paused.Status, paused.Reason }); err != nil {
		return err
	}
	w.session.Tell(goal.Standing(paused))
	return cause
}

// judgeGoal reports whether it has told the model to go on.
func (w *worker) judgeGoal(ctx context.Context) (again bool, err error) {
	c, err := w.Store.Brief(w.session.ID()) // another process may have paused it
	// A waiting message or a subagent's result starts a turn, after which the goal is judged.
	if err != nil || !c.Goal.Active() || w.expectsMore() {
		return false, err
	}
	w.session.SetWait(&chat.Wait{Reason: "Checking whether the goal is reached."})
	reply, failed := w.aside(ctx, "goal_judge", 2*time.Minute, goal.Instructions, w.secrets.Mask(goal.Question(*c.Goal, w.session.State().Messages)))
	if w.session.SetWait(nil); ctx.Err() != nil {
		return false, ctx.Err()
	}
	var now chat.Goal
	err = w.changeGoal(func(g *chat.Goal) {
		switch {
		case g.Status != chat.Pursued:
		case g.Text != c.Goal.Text || !slices.Equal(g.Subgoals, c.Goal.Subgoals): // the verdict was on something else
		case failed != nil:
			g.Status, g.Reason = chat.Paused, "It could not be judged: "+w.Explain(failed).Message+"."
		default:
			*g = goal.Judged(*g, reply)
		}
		now = *g
	})
	switch {
	case err != nil || now.Text == "":
		return false, err
	case !now.Active():
		w.session.Tell(goal.Standing(now))
		return false, nil
	case w.expectsMore():
		return false, nil
	}
	return true, w.session.Append(goal.Prod(now))
}

func (w *worker) expectsMore() bool {
	state := w.session.State()
	return len(state.Activity.Queue) > 0 || slices.ContainsFunc(awaited(state.Messages), func(a chat.Agent) bool { return w.crew.Has(a.ID) })
}

// changeGoal does nothing if there is none.
func (w *worker) changeGoal(change func(*chat.Goal)) error {
	return w.session.Update(func(c *chat.Conversation) {
		if c.Goal != nil {
			g := *c.Goal
			change(&g)
			c.Goal = &g
		}
	})
}
