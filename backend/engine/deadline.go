package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"hermes/backend/agent"
	"hermes/backend/chat"
	"hermes/backend/provider"
)

// runInTime runs a turn within its budget, and tells the model once when little of that is left.
func (m *model) runInTime(ctx context.Context, turn agent.Turn) error {
	budget := m.cfg.Agent.RunBudget
	if m.opts().RunBudget != nil {
		budget = *m.opts().RunBudget
	}
	if budget == 0 {
		return turn.Run(ctx)
	}
	end, answer, told := time.Now().Add(budget), turn.Model, false
	turn.Model = func(ctx context.Context, on provider.Listener) (provider.Reply, error) {
		if left := time.Until(end); left < budget/5 && !told {
			told = true
			text := fmt.Sprintf("This turn will be stopped in %v. Start nothing new; reply now with what is done and what is left.", left.Round(time.Second))
			if err := m.session.Append(chat.Message{Role: chat.User, Kind: chat.Notice, Text: text}); err != nil {
				return provider.Reply{}, err
			}
		}
		return answer(ctx, on)
	}
	late := fmt.Errorf("%w: its %v were up (agent.run_budget_seconds or --run-budget)", agent.ErrPartial, budget)
	// Cancelling, unlike a deadline, is what every tool takes for a stop.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(budget, func() { cancel(late) }).Stop()
	err := turn.Run(ctx)
	if err != nil && errors.Is(context.Cause(ctx), late) {
		return late
	}
	return err
}
