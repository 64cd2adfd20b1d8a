package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/provider"
	"hermes/backend/spend"
	"hermes/backend/store"
)

// complete is the one way to a model: it keeps to the caps, and charges the chat that the work is for.
func (w *worker) complete(ctx context.Context, routes []provider.Route, request provider.Request, on provider.Listener) (provider.Reply, error) {
	payer := w.root().session
	accounts := slices.DeleteFunc(w.accounts(payer.State().Chat), func(a spend.Account) bool { return a.Cap == chat.Cap{} })
	routes, err := w.affordable(ctx, routes, accounts)
	if err != nil {
		return provider.Reply{}, err
	}
	done, err := w.meter.Admit(ctx, accounts)
	if err != nil {
		return provider.Reply{}, err
	}
	defer done()
	charge := func(r provider.Route, u chat.Usage) error {
		return payer.Charge(w.session, store.Charge{Provider: r.Provider, Model: r.Model, Usage: u})
	}
	on.Wasted = func(r provider.Route, u chat.Usage) {
		if err := charge(r, u); err != nil {
			w.Log.Error("a request that failed was not counted", "chat", payer.ID(), "error", err)
		}
	}
	reply, err := w.Models.Complete(ctx, routes, request, on)
	if err == nil {
		err = charge(reply.Route, reply.Usage)
	}
	for _, warning := range w.meter.Warnings(accounts) {
		w.Log.Warn(warning, "chat", payer.ID())
		payer.Tell(warning)
	}
	return reply, err
}

// accounts returns the chat's and the day's, whether or not they have a cap.
func (e *Engine) accounts(c chat.Conversation) []spend.Account {
	cfg := e.Settings.LastGood()
	own := spend.Account{
		Key: c.ID, Name: "This chat", Raise: "/cap raises it, and the chat can then go on.",
		Spent: func() (store.Tally, error) { return e.Store.SpentOn(c.ID) },
	}
	written := cfg.Spending.PerChat
	if c.Source == chat.FromCron || c.Source == chat.FromKanban {
		own.Name, written = "This job", cmp.Or(cfg.Spending.PerJob, written)
		own.Raise = "To finish this run, open its chat and raise it with /cap."
		if c.Cap == "" { // otherwise the job has its own
			own.Raise = "spending.per_job sets it. " + own.Raise
		}
	}
	now := time.Now().In(cfg.Zone())
	midnight := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	day := spend.Account{
		Key: now.Format(time.DateOnly), Name: "Today's work", Raise: "It can go on tomorrow, or once /cap day has raised it.",
		Spent: func() (store.Tally, error) { return e.Store.SpentSince(midnight) },
	}
	// Both were checked when they were set.
	own.Cap, _ = chat.ParseCap(cmp.Or(c.Cap, written))
	day.Cap, _ = chat.ParseCap(cfg.Spending.PerDay)
	return []spend.Account{own, day}
}

// affordable drops the fallbacks whose cost a cap could not count, and refuses if that of the chosen model is unknown.
func (e *Engine) affordable(ctx context.Context, routes []provider.Route, accounts []spend.Account) ([]provider.Route, error) {
	if !slices.ContainsFunc(accounts, spend.Account.NeedsPrices) {
		return routes, nil
	}
	if !e.Models.Priced(routes[0]) {
		if e.Models.Refresh(ctx, routes[0]); !e.Models.Priced(routes[0]) {
			return nil, &spend.Refusal{
				Reason: fmt.Sprintf("the price of %s is unknown, so a cap in dollars cannot be kept", routes[0].Model),
				Hint:   `State its pricing in config.yaml (0 for a free model), or add tokens to the cap, as in "$5 or 2m tokens".`,
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(routes), func(r provider.Route) bool { return !e.Models.Priced(r) }), nil
}

func (e *Engine) capCommand() command.Command {
	return command.Command{
		Name: "cap", Args: "[day] [$5|2m tokens|none|default]", Summary: "Show the spending caps, or set this chat's or the day's",
		Run: func(_ context.Context, c command.Call) (r command.Result, err error) {
			if err := setCap(c); err != nil {
				return r, err
			}
			if _, err := e.Settings.Current(); err != nil {
				return r, err
			}
			for _, a := range e.accounts(c.Session.State().Chat) {
				spent, unread := a.Spent()
				standing := a.Standing(spent.Usage)
				r.Rows, err = append(r.Rows, command.Row{Label: a.Name, Value: strings.ToUpper(standing[:1]) + standing[1:]}), errors.Join(err, unread)
			}
			return r, err
		},
	}
}

func setCap(c command.Call) error {
	amount, daily := strings.CutPrefix(strings.ToLower(c.Args), "day")
	switch amount = strings.TrimSpace(amount); amount {
	case "":
		return nil
	case "default":
		amount = ""
	}
	if _, err := chat.ParseCap(amount); err != nil {
		return fmt.Errorf("a cap %w", err)
	}
	if daily {
		return config.Set(c.Settings.LastGood().Home, config.Setting{Key: "spending.per_day", Value: cmp.Or(amount, "none")})
	}
	return c.Session.Update(func(to *chat.Conversation) { to.Cap = amount })
}
