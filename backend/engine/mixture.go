package engine

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/compact"
	"hermes/backend/config"
	"hermes/backend/provider"
	"hermes/backend/tool"
)

const adviserInstructions = "You advise an AI agent that has tools, which you have not. From the conversation below, say briefly how it should " +
	"deal with the latest request: the approach, the likely pitfalls and, if you know it, the answer. Claim to have done nothing."

// mixture returns the preset that is answering, which is empty for a plain model.
func (m *model) mixture() config.Mixture {
	if name, ok := m.routes[0].Mixture(); ok {
		return m.cfg.MoA.Presets[name]
	}
	return config.Mixture{}
}

// consult asks a mixture's advisers, and stores what they say, so that later requests repeat it byte for byte.
func (m *model) consult(ctx context.Context) error {
	mixture := m.mixture()
	if m.steps++; !mixture.AdvisesAt(m.steps - 1) {
		return nil
	}
	advisers := english.Plural(len(mixture.Advisers), "adviser", "")
	m.session.SetWait(&chat.Wait{Reason: "Asking " + advisers + "."})
	defer m.session.SetWait(nil)
	exchange := exchangeOf(compact.View(m.session.State().Messages))
	advice := make([]string, len(mixture.Advisers))
	var asking sync.WaitGroup
	var failed atomic.Int32
	for i, adviser := range mixture.Advisers {
		asking.Go(func() {
			text, err := m.advice(ctx, adviser, exchange)
			if err != nil { // the others will do
				text = "(No advice: " + m.Explain(err).Message + ")"
				failed.Add(1)
			}
			advice[i] = fmt.Sprintf("%s:\n%s", adviser.Model, text)
		})
	}
	if asking.Wait(); ctx.Err() != nil {
		return ctx.Err()
	}
	if n := int(failed.Load()); n > 0 {
		advisers = fmt.Sprintf("%d of %s", len(advice)-n, advisers)
	}
	text := "Heard " + advisers + ".\nThey had no tools and may be wrong. Weigh what they say, and act for yourself.\n\n" + strings.Join(advice, "\n\n")
	return m.session.Append(chat.Message{Role: chat.User, Kind: chat.Notice, Text: m.secrets.Mask(text)})
}

func (m *model) advice(ctx context.Context, adviser config.Target, exchange string) (string, error) {
	route, err := provider.Resolve(m.cfg, adviser)
	var reply provider.Reply
	if err == nil {
		room := 2 * cmp.Or(m.Models.Info(route).Window, 32_000) // in bytes, so about half of the window
		reply, err = m.complete(ctx, []provider.Route{route}, provider.Request{
			System: adviserInstructions, Effort: adviser.Effort, Messages: []chat.Message{{Role: chat.User, Text: tool.Clip(exchange, room)}},
		}, provider.Listener{})
	}
	return tool.Clip(reply.Message.Text, 16<<10), err
}

// exchangeOf has what was said, and the start of what tools have returned since the latest prompt.
func exchangeOf(messages []chat.Message) string {
	var said, results []string
	for _, m := range messages {
		switch {
		case m.Role == chat.Tool:
			results = append(results, "Result of "+m.Tool+": "+tool.Clip(m.Text, 1000))
		case m.Kind != chat.Notice && m.Text != "":
			said = append(said, fmt.Sprintf("%s: %s", m.Role, m.Text))
		}
		if m.StartsTurn() {
			results = nil
		}
	}
	return strings.Join(append(said, results...), "\n\n")
}
