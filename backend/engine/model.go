package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hermes/backend/agent"
	"hermes/backend/chat"
	"hermes/backend/compact"
	"hermes/backend/config"
	"hermes/backend/prompt"
	"hermes/backend/provider"
	"hermes/backend/spend"
	"hermes/backend/store"
	"hermes/backend/tool"
)

// model is the agent's model for one turn.
type model struct {
	*worker
	cfg   *config.Config
	tools *tool.Runner
	// chosen is the user's choice, which routes drops after a fallback.
	chosen provider.Route
	routes []provider.Route
	prefix store.Prefix
	// project is the one that the prefix was made in.
	project string
	// refused is the size in tokens of the latest request that overflowed in this turn. The window is taken to be no larger.
	refused int
	// steps counts the replies that the turn has asked for.
	steps   int
	encoder provider.Encoder
}

func (m *model) loadPrefix() error {
	fresh, err := m.findPrefix()
	if err != nil || !fresh {
		return err
	}
	return m.Store.SavePrefix(m.prefix)
}

// findPrefix takes the stored start of the requests, so that provider caches
// keep hitting. It is built anew only if what it rests on has changed, or after
// a summary, which empties those caches anyway.
func (m *model) findPrefix() (fresh bool, err error) {
	state := m.session.State()
	m.followChat(state.Chat)
	m.project = state.Chat.Project
	view, others := compact.View(state.Messages), m.Folders(state.Chat)[1:]
	m.guide.Reset(m.dir, view)
	parts := []string{m.opts().Surface.prompt, m.chosen.Provider, m.chosen.Model, m.dir, fmt.Sprint(m.opts().TellID, m.opts().NoConfig, m.opts().NoRules)}
	parts = slices.Concat(parts, others, m.opts().Skills, m.mcpBasis())
	for _, t := range m.tools.Tools {
		parts = append(parts, t.Name)
	}
	if len(view) > 0 && view[0].Kind == chat.Summary {
		parts = append(parts, fmt.Sprint("summary ", view[0].ID))
	}
	personality := prompt.Personalities(m.cfg)[strings.ToLower(m.cfg.Display.Personality)]
	if personality != "" {
		parts = append(parts, personality)
	}
	away := m.awayFacts(m.cfg)
	if away != "" {
		parts = append(parts, away)
	}
	basis := strings.Join(parts, "\n")
	if m.prefix, err = m.Store.Prefix(m.session.ID()); err != nil || m.prefix.Basis == basis {
		return false, err
	}
	facts := prompt.Facts{
		Surface: m.opts().Surface.prompt, Dir: m.dir, Others: others, Now: time.Now(), Soul: m.Home.Path("SOUL.md"), Extra: m.cfg.Agent.SystemPrompt,
		Away: away, Personality: personality, NoFiles: m.opts().NoRules,
	}
	if facts.Skills, facts.Loaded = m.skillFacts(); !m.opts().NoRules && state.Chat.Source != chat.FromSubagent {
		facts.Memories = m.memories()
	}
	if m.opts().TellID {
		facts.ID = state.Chat.ID
	}
	system := prompt.System(facts)
	tools := m.mcpBox(m.cfg).Offer(m.tools.Schemas(), m.Models.Info(m.chosen).Window)
	m.prefix = store.Prefix{ConversationID: m.session.ID(), Basis: basis, Tools: tools, System: m.tools.Secrets.Mask(system)}
	return true, nil
}

// maxOverflows bounds the tries at making one request fit.
const maxOverflows = 3

func (m *model) answer(ctx context.Context, on provider.Listener) (provider.Reply, error) {
	if err := errors.Join(m.attachSkills(ctx), m.attachMentions(ctx), m.consult(ctx)); err != nil {
		return provider.Reply{}, err
	}
	c := m.session.State().Chat
	if c.Dir != m.dir || c.Project != m.project {
		if err := m.loadPrefix(); err != nil {
			return provider.Reply{}, err
		}
	}
	var overflow error
	for overflows := 0; ; overflows++ {
		view, size := m.view()
		if m.needsRoom(size) {
			if err := m.makeRoom(ctx, size); err != nil {
				return provider.Reply{}, errors.Join(err, overflow)
			}
			view, size = m.view()
		}
		reply, err := m.complete(ctx, m.routes, provider.Request{
			System: m.prefix.System, Tools: m.prefix.Tools, Messages: prompt.MarkNotices(view), CacheKey: c.ID,
			Effort: cmp.Or(m.mixture().Aggregator.Effort, c.Effort), Encoder: &m.encoder,
		}, on)
		if err == nil {
			reply.Message.Context = reply.Usage.Total()
			return reply, m.record(reply)
		}
		if _, capped := errors.AsType[*spend.Refusal](err); capped {
			return reply, fmt.Errorf("%w: %w", agent.ErrPartial, err)
		}
		if !provider.Overflowed(err) || !m.cfg.Compression.Enabled || overflows == maxOverflows {
			return reply, err
		}
		overflow, m.refused = err, size
	}
}

func (m *model) record(reply provider.Reply) error {
	// Having fallen back, stay there for the turn instead of waiting out the failure at every step.
	for len(m.routes) > 1 && (m.routes[0].Provider != reply.Route.Provider || m.routes[0].Model != reply.Route.Model) {
		m.routes = m.routes[1:]
	}
	window := m.Models.Info(reply.Route).Window
	return m.session.Update(func(c *chat.Conversation) {
		c.ContextUsed, c.ContextWindow = reply.Message.Context, window
		if c.Model == "" {
			c.Provider, c.Model = reply.Route.Provider, reply.Route.Model
		}
	})
}
