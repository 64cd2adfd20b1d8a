package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/compact"
	"hermes/backend/config"
	"hermes/backend/memory"
	"hermes/backend/provider"
	"hermes/backend/tool"
)

// ownModel is the conversation's, outside a turn, so it leaves a model that was chosen for the next one.
func (w *worker) ownModel() (*model, error) {
	cfg, err := w.Settings.Current()
	if err != nil {
		return nil, err
	}
	c := w.session.State().Chat
	routes, err := provider.Chain(cfg, config.Target{Provider: c.Provider, Model: c.Model})
	if err != nil {
		return nil, err
	}
	return &model{worker: w, cfg: cfg, routes: routes, tools: w.runner(cfg), chosen: routes[0]}, nil
}

// Compact does what /compress asks.
func (w *worker) Compact(ctx context.Context, wish compact.Wish) error {
	m, err := w.ownModel()
	if err != nil {
		return err
	}
	if err := m.loadPrefix(); err != nil {
		return err
	}
	if err := m.compact(ctx, wish, true); err != nil {
		return fmt.Errorf("the chat was left as it is: %w", err)
	}
	return nil
}

func (m *model) budget() compact.Budget {
	window := m.Models.Info(m.routes[0]).Window
	return compact.Budget{
		Compression: m.cfg.Compression, Window: min(cmp.Or(window, m.refused), cmp.Or(m.refused, window)),
		Prefix: provider.Estimate(provider.Request{System: m.prefix.System, Tools: m.prefix.Tools}),
	}
}

// view returns the messages to send, and the size of the request with them.
func (m *model) view() ([]chat.Message, int) {
	b := m.budget()
	view := b.Fit(compact.View(m.session.State().Messages))
	return view, b.Size(view)
}

func (m *model) needsRoom(size int) bool {
	b := m.budget()
	return b.Enabled && b.Limit() > 0 && (b.Full(size) || size >= max(b.Limit(), m.putOff))
}

// makeRoom summarises a conversation that has reached its limit. A failure
// stops the turn only if the request would not fit.
func (m *model) makeRoom(ctx context.Context, size int) error {
	b := m.budget()
	full := b.Full(size)
	switch err := m.compact(ctx, compact.Wish{}, full); {
	case err == nil || ctx.Err() != nil:
		return err
	case errors.Is(err, compact.ErrNothingToCut) && (m.refused == 0 || size < m.refused):
		return nil // the size is an estimate, so the provider has the last word
	case full:
		return fmt.Errorf("the chat is too long for the model and could not be shortened: %w", err)
	default:
		m.Log.Warn("no summary", "chat", m.session.ID(), "error", err)
		m.putOff = (size + cmp.Or(b.Window, 2*size)) / 2
		return nil
	}
}

func (m *model) compact(ctx context.Context, wish compact.Wish, needed bool) error {
	const task, timeout = "compression", 5 * time.Minute
	routes, err := m.asideRoutes(task)
	if err != nil {
		return err
	}
	asked := m.Models.Info(routes[0])
	job := compact.Job{
		Budget: m.budget(), Wish: wish, Messages: m.session.State().Messages, Needed: needed,
		Searchable: m.offers("session_search"), AskWindow: asked.Window, AskOutput: asked.MaxOutput,
		Ask: func(ctx context.Context, text string) (string, error) {
			m.session.SetWait(&chat.Wait{Reason: "Summarising the older messages, to make room."})
			reply, err := m.aside(ctx, task, timeout, compact.Instructions, text)
			if errors.Is(err, errCutOff) { // the job sees for itself whether the notes are whole
				err = nil
			}
			return reply, err
		},
	}
	if m.offers("memory") {
		job.Memory = slices.DeleteFunc(m.Memory().Pages(), func(p memory.Page) bool { return !p.Enabled || p.Problem != "" })
	}
	defer m.session.SetWait(nil)
	out, err := job.Run(ctx)
	if err != nil {
		return err
	}
	out.Summary.Label = fmt.Sprintf("Summarised the earlier messages, from about %s tokens to %s.%s",
		roughly(out.Before), roughly(out.Summary.Context), m.keep(ctx, out.Facts))
	if err := m.session.Append(out.Summary); err != nil {
		return err
	}
	m.putOff = 0
	return m.loadPrefix()
}

func roughly(tokens int) string { return humanize.Comma(int64((tokens + 50) / 100 * 100)) }

func (m *model) offers(name string) bool {
	return slices.ContainsFunc(m.tools.Tools, func(t tool.Tool) bool { return t.Name == name })
}

// keep adds facts to the memory, under the rules of the memory tool, and says what came of that.
func (m *model) keep(ctx context.Context, facts []compact.Fact) (said string) {
	count := map[chat.LessonState]int{}
	for _, fact := range facts {
		lesson, err := m.Memory().Learn(ctx, m.session.ID(), fact.Target, []memory.Operation{{Action: "add", Content: fact.Text}})
		if err != nil {
			m.Log.Warn("a memory was not saved", "chat", m.session.ID(), "error", err)
			count[chat.Rejected]++
		} else if len(lesson.Edits) > 0 {
			count[lesson.State]++
			m.Sessions.Announce()
		}
	}
	for _, outcome := range []struct {
		state chat.LessonState
		words string
	}{{chat.Learnt, " Saved %s."}, {chat.Proposed, " Proposed %s for your approval."}, {chat.Rejected, " Could not save %s."}} {
		if n := count[outcome.state]; n > 0 {
			said += fmt.Sprintf(outcome.words, english.Plural(n, "memory", "memories"))
		}
	}
	return said
}
