package engine

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/crew"
	"hermes/backend/hook"
	"hermes/backend/prompt"
	"hermes/backend/store"
	"hermes/backend/tool"
	"hermes/backend/tools/delegate"
)

// agentErrand returns an errand that has at most this conversation's tools.
func (w *worker) agentErrand(cfg *config.Config, source string, t delegate.Task, model config.Target) *Errand {
	c := w.session.State().Chat
	o := *w.opts()
	o.Surface, o.Source = Surface{Name: o.Surface.Name, prompt: prompt.Subagent}, source
	o.Model, o.Effort = w.orOwn(model), cmp.Or(model.Effort, c.Effort)
	o.Skills, o.MaxTurns, o.RunBudget = nil, &cfg.Delegation.MaxIterations, &cfg.Delegation.Timeout
	if source == chat.FromBackground {
		o.Surface.prompt = prompt.Background
	}
	// What outlasts a subagent, or speaks for its parent, is left to that.
	banned := []string{"memory", "cronjob", "kanban", "skill_manage"}
	if !t.Orchestrates() || w.depth()+1 >= cfg.Delegation.MaxDepth {
		banned = append(banned, delegate.Toolset)
	}
	return &Errand{
		Options: o, Dir: c.Dir, Title: w.secrets.Mask(t.Goal), parent: w,
		Allows: func(own tool.Tool) bool {
			return !anySelects(banned, own) && (len(t.Toolsets) == 0 || anySelects(t.Toolsets, own)) && w.unavailable(w.Settings.LastGood(), own) == nil
		},
	}
}

func (w *worker) depth() int {
	if parent := w.parent(); parent != nil {
		return parent.depth() + 1
	}
	return 0
}

// batch is some agents that start together, and whose results are handed over together.
type batch struct {
	*worker
	work    []delegate.Task
	members []*crew.Member
	agents  []chat.Agent
	ends    []func()
	// release lets go of its entry in the ledger.
	release func()
}

// hire makes an agent for each task, or none. They work until they are stopped or ctx ends.
func (w *worker) hire(ctx context.Context, source string, model config.Target, tasks ...delegate.Task) (_ *batch, err error) {
	cfg, b := w.Settings.LastGood(), &batch{worker: w, work: tasks}
	if err := w.root().crew.Fits(cfg.Delegation.MaxChildren, len(tasks)); err != nil {
		return nil, err
	}
	defer func() {
		for i := 0; err != nil && i < len(b.members); i++ {
			b.ends[i]()
			_ = w.Store.Delete(b.members[i].Session.ID()) // it is empty, and not listed
		}
	}()
	for _, t := range tasks {
		s, end, err := w.startErrand(w.agentErrand(cfg, source, t, model))
		if err != nil {
			return nil, err
		}
		b.members, b.ends = append(b.members, crew.NewMember(ctx, w.session.ID(), s, w.secrets.Mask(t.Goal))), append(b.ends, end)
	}
	if b.agents, err = w.root().crew.Join(cfg.Delegation.MaxChildren, b.members...); err != nil {
		return nil, err
	}
	entry := store.Batch{
		ID: b.agents[0].ID, ConversationID: w.session.ID(), Agents: b.agents,
		Platform: w.opts().Origin.Platform, Background: source == chat.FromBackground,
	}
	if b.release, err = w.ledger().Enter(entry); err != nil {
		w.root().crew.Leave(b.members...)
		return nil, err
	}
	return b, nil
}

// run returns once all have ended, and deliver has taken their results.
func (b *batch) run(deliver func([]delegate.Result)) {
	team := b.root().crew
	results := make([]delegate.Result, len(b.work))
	var working sync.WaitGroup
	for i, m := range b.members {
		working.Go(func() {
			team.Work(m, func(ctx context.Context) {
				defer b.ends[i]()
				facts := map[string]any{"parent_session_id": b.session.ID(), "child_session_id": b.agents[i].ID, "child_goal": b.agents[i].Goal}
				b.fire(ctx, hook.AgentStart, facts)
				r := b.work[i].Do(ctx, func(ctx context.Context, text string) (string, error) { return runErrand(ctx, m.Session, text) })
				r.Index, r.ID, r.Goal, r.Error = i, b.agents[i].ID, b.agents[i].Goal, b.secrets.Mask(r.Error)
				results[i] = r
				facts["child_status"], facts["child_summary"], facts["duration_ms"] = r.Status, b.secrets.Mask(r.Summary), int(r.Seconds*1000)
				b.tasks.Go(func() { b.fireLast(hook.AgentStop, facts) })
			})
		})
	}
	working.Wait()
	defer team.Leave(b.members...)
	defer b.release()
	deliver(results)
	if b.closing() { // nobody may have heard, so the entry stays
		return
	}
	if err := b.ledger().Settle(b.agents[0].ID); err != nil {
		b.Log.Warn("cannot note that agents have ended", "chat", b.session.ID(), "error", err)
	}
}

// closing reports whether the process, or its hold on the chat, is coming to an end.
func (w *worker) closing() bool { return w.ctx.Err() != nil || w.root().closed.Load() }

// notify wakes the model with the results. If all were stopped, nobody wants more work, and its next turn tells it.
func (w *worker) notify(results []delegate.Result) {
	if slices.ContainsFunc(results, func(r delegate.Result) bool { return r.Status != delegate.Interrupted }) {
		notice := w.noticeOf(results)
		w.session.Notify(notice.Text, notice.Agents...)
	}
}

func (w *worker) noticeOf(results []delegate.Result) chat.Message {
	m := chat.Message{Role: chat.User, Kind: chat.Notice, Text: w.secrets.Mask(delegate.Report(results))}
	for _, r := range results {
		m.Agents = append(m.Agents, r.ID)
	}
	return m
}

// team is a conversation's own subagents, for delegate_task.
type team struct{ *worker }

// Start waits unless the conversation will still be there to get a notice.
func (t team) Start(ctx context.Context, tasks []delegate.Task) (agents []chat.Agent, results []delegate.Result, err error) {
	later := t.opts().Surface.Attended && !t.opts().Surface.Lockstep
	if later {
		ctx = t.ctx
	}
	b, err := t.hire(ctx, chat.FromSubagent, t.Settings.LastGood().Delegation.Target(), tasks...)
	if err != nil {
		return nil, nil, err
	}
	if later {
		t.tasks.Go(func() { b.run(t.notify) })
	} else {
		b.run(func(all []delegate.Result) { results = all })
	}
	return b.agents, results, nil
}

func (t team) List() []chat.Agent          { return t.root().crew.List(t.session.ID()) }
func (t team) Steer(id, note string) error { return t.root().crew.Steer(t.session.ID(), id, note) }
func (t team) Stop(id string) error        { return t.root().crew.Stop(t.session.ID(), id) }
