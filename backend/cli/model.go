package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"hermes/backend/cli/ask"
	"hermes/backend/config"
	"hermes/backend/provider"
	"hermes/backend/redact"
	"hermes/backend/setup"
)

func (p *Program) model() *cobra.Command {
	return &cobra.Command{
		Use: "model", Short: "Choose the default model, connecting its provider if need be", Args: arguments(0, 0),
		RunE: p.guided(modelWithoutTerminal, wizard.chooseModel),
	}
}

func (w wizard) chooseModel(ctx context.Context) error {
	s := setup.Setup{Config: w.engine.Settings.LastGood(), Client: w.engine.Models}
	now, _ := provider.Resolve(s.Config, config.Target{})
	offers := s.Offers(ctx)
	choices := make([]ask.Choice, len(offers))
	for i, o := range offers {
		choices[i] = ask.Choice{Label: cell(o.Name, 48), Note: cell(w.engine.Form().Mask(o.Found), 200)}
		switch {
		case o.Found != "":
			choices[i].On = now.Model != "" && (o.Endpoint.Provider == now.Provider && o.Endpoint.BaseURL == "" || o.Endpoint.BaseURL == now.BaseURL)
		case o.Local:
			choices[i].Note = "Enter an address"
		default:
			choices[i].Note = "Enter a key"
		}
	}
	for {
		i, _, err := w.Pick(ctx, ask.List{Title: "Which provider?", Choices: choices})
		if err != nil {
			return err
		}
		if err := w.connect(ctx, s, offers[i], now.Model); !errors.Is(err, ask.ErrBack) {
			return err
		}
	}
}

// connect asks again for whatever the provider refuses, and saves nothing until a request has worked.
func (w wizard) connect(ctx context.Context, s setup.Setup, o setup.Offer, current string) (err error) {
	e := o.Endpoint
	needsAddress, needsKey := o.Found == "" && o.Local, o.Found == "" && !o.Local
	for {
		if needsAddress {
			if e.BaseURL, err = w.Line(ctx, "The server's address", "Such as http://127.0.0.1:8080/v1. Esc goes back.", e.BaseURL); err != nil {
				return err
			}
		}
		if needsKey {
			if e.Key, err = w.Secret(ctx, "API key for "+cell(o.Name, 48), keyHint(o)); err != nil {
				return err
			}
		}
		err = w.tryModels(ctx, s, e, current)
		if err == nil || ctx.Err() != nil || errors.Is(err, ask.ErrBack) || errors.Is(err, ask.ErrInterrupted) {
			return err
		}
		if failedWith(err, provider.Auth) && e.Key == "" && o.Local {
			w.say("The server wants a key.")
		} else {
			w.complain(err, e.Key)
		}
		needsKey = failedWith(err, provider.Auth) || o.Found == "" && !o.Local && e.Key == ""
		if needsAddress = !needsKey && o.Found == "" && o.Local; needsAddress {
			e.Key = "" // it was meant for the last address
		} else if !needsKey {
			return ask.ErrBack
		}
	}
}

func keyHint(o setup.Offer) string {
	hint := "It is tried, and then kept in .env. Esc goes back."
	if o.KeyURL != "" {
		hint = "Get one at " + o.KeyURL + "\n" + hint
	}
	return hint
}

func failedWith(err error, kinds ...provider.Kind) bool {
	failed, ok := errors.AsType[*provider.Error](err)
	return ok && slices.Contains(kinds, failed.Kind)
}

func (w wizard) complain(err error, key string) {
	var typed redact.Masker
	typed.Add(key)
	w.say("✗ %s", typed.Mask(err.Error()))
}

func (w wizard) tryModels(ctx context.Context, s setup.Setup, e setup.Endpoint, current string) error {
	w.say("Fetching the models…")
	models, err := s.Models(ctx, e)
	if err != nil && !failedWith(err, provider.NotFound, provider.Rejected) { // some servers have no list
		return err
	}
	list := ask.List{Title: "Which model?", Open: true}
	if len(models) == 0 {
		list.Title = "The server lists no models. Type the name of one."
	}
	for _, m := range models {
		choice := ask.Choice{Label: cell(m.ID, 200), On: m.ID == current}
		if m.Window > 0 {
			choice.Note = humanize.Comma(int64(m.Window)) + " tokens"
		}
		list.Choices = append(list.Choices, choice)
	}
	for {
		i, name, err := w.Pick(ctx, list)
		if err != nil {
			return err
		} else if i != ask.Typed {
			name = models[i].ID
		}
		w.say("Trying %s…", name)
		if err = s.Adopt(ctx, e, name); err == nil {
			w.say("✓ Model: %s", name)
			return nil
		} else if ctx.Err() != nil || failedWith(err, provider.Auth) {
			return err
		}
		w.complain(err, e.Key)
	}
}
