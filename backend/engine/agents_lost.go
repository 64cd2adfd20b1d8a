package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/crew"
	"hermes/backend/store"
	"hermes/backend/tools/delegate"
)

func (e *Engine) ledger() crew.Ledger {
	return crew.Ledger{Store: e.Store, Dir: e.Home.Path("run", "agents")}
}

// HasCutOffAgents reports whether a chat on a platform has yet to hear that agents which it started were cut off.
func (e *Engine) HasCutOffAgents(id, platform string) (bool, error) {
	batches, err := e.ledger().CutOff(id)
	return slices.ContainsFunc(batches, func(b store.Batch) bool { return !b.Told && b.Platform == platform }), err
}

// cutOffNews tells a person, once, what became of the agents that outlasted their process.
func (e *Engine) cutOffNews(id string) string {
	var news []string
	batches, err := e.ledger().CutOff(id)
	for _, b := range batches {
		results, unread := e.recoverResults(b.Agents, delegate.CutOff)
		if err = errors.Join(err, unread); unread != nil {
			continue
		}
		first, unsaved := e.Store.TellOfBatch(b.ID)
		if err = errors.Join(err, unsaved); !first {
			continue
		}
		for _, r := range results {
			news = append(news, agentNews(r, b.Background))
		}
	}
	if err != nil {
		e.Log.Warn("cannot tell which agents were cut off", "chat", id, "error", err)
	}
	return e.secrets.Mask(strings.Join(news, "\n\n"))
}

func agentNews(r delegate.Result, background bool) string {
	switch {
	case r.Status == delegate.CutOff && background:
		return fmt.Sprintf("A background task was cut off when Hermes or this chat was closed: %s\n\n"+
			"It does not start again by itself. /resume %s opens its chat, where a message carries it on.", r.Goal, r.ID)
	case r.Status == delegate.CutOff:
		return fmt.Sprintf("A subagent was cut off when Hermes or this chat was closed: %s\n\n"+
			"It does not start again by itself. Tell the agent here to go on, or see how far it got with /resume %s.", r.Goal, r.ID)
	case !background:
		return fmt.Sprintf("A subagent had finished: %s\n\nThe agent gets its result with your next message.", r.Goal)
	}
	verb := map[delegate.Status]string{delegate.Completed: "Done", delegate.Failed: "Failed", delegate.Interrupted: "Stopped"}[r.Status]
	return fmt.Sprintf("%s in the background: %s\n\n%s\n\n/resume %s opens that chat.", verb, r.Goal, cmp.Or(r.Error, r.Summary), r.ID)
}

// recoverResults reads how far some agents got. Those that did not finish get the given status.
func (e *Engine) recoverResults(agents []chat.Agent, unfinished delegate.Status) (results []delegate.Result, err error) {
	for _, a := range agents {
		messages, err := e.Store.Messages(a.ID)
		if err != nil {
			return nil, err
		}
		results = append(results, delegate.Recover(a, messages, unfinished))
	}
	return results, nil
}

// mentionCutOffAgents tells the model of the agents that outlasted their process.
func (w *worker) mentionCutOffAgents() error {
	batches, err := w.ledger().CutOff(w.session.ID())
	if err != nil || len(batches) == 0 {
		return err
	}
	if news := w.cutOffNews(w.session.ID()); news != "" {
		w.session.Tell(news)
	}
	for _, b := range batches {
		results, err := w.recoverResults(b.Agents, delegate.CutOff)
		if err != nil {
			return err
		}
		notice := w.noticeOf(results)
		if b.Background {
			notice.Text = "The user had started this task with /background, in a chat of its own.\n" + notice.Text
		}
		// The process may have died between handing them over and noting that.
		had := slices.ContainsFunc(w.session.State().Messages, func(m chat.Message) bool { return slices.Contains(m.Agents, b.ID) })
		if !had && (!b.Background || results[0].Status == delegate.CutOff) {
			if err := w.session.Append(notice); err != nil {
				return err
			}
		}
		if err := w.ledger().Settle(b.ID); err != nil {
			return err
		}
	}
	return nil
}

// mentionLostAgents gives the model the results that it was promised and will not
// otherwise get, because the agents were stopped or their notice was lost.
func (w *worker) mentionLostAgents() error {
	lost := slices.DeleteFunc(awaited(w.session.State().Messages), func(a chat.Agent) bool {
		return w.crew.Has(a.ID) || w.Sessions.Running(a.ID)
	})
	if len(lost) == 0 {
		return nil
	}
	if _, err := w.session.TakeSteers(); err != nil { // one that has just left has its notice there
		return err
	}
	lost = slices.DeleteFunc(awaited(w.session.State().Messages), func(a chat.Agent) bool { return !slices.Contains(lost, a) })
	results, err := w.recoverResults(lost, delegate.Interrupted)
	if err != nil || len(results) == 0 {
		return err
	}
	return w.session.Append(w.noticeOf(results))
}

// awaited returns the agents whose results are still to come.
func awaited(messages []chat.Message) (agents []chat.Agent) {
	for _, m := range messages {
		if m.Details != nil && m.Details.Pending {
			agents = append(agents, m.Details.Agents...)
		}
		agents = slices.DeleteFunc(agents, func(a chat.Agent) bool { return slices.Contains(m.Agents, a.ID) })
	}
	return agents
}
