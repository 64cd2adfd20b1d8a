package gateway

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"hermes/backend/chat"
	"hermes/backend/platform"
	"hermes/backend/terminal"
)

// owner is whoever asked for some work, and the message that its results answer.
// Agents, processes and a heartbeat outlast their turn, and others may have spoken since.
type owner struct{ id, replyTo string }

// heartbeatKey is its key among the owners. Those of agents and processes are their ids.
func heartbeatKey(arrival int64) string { return fmt.Sprint("heartbeat ", arrival) }

func (l *lane) runningProcesses() []*terminal.Process {
	return slices.DeleteFunc(slices.Clone(l.Processes(l.session.ID())), func(p *terminal.Process) bool { return p.Status() != terminal.Running })
}

// ongoing returns the keys of the work that goes on between turns.
func (l *lane) ongoing(a chat.Activity) (keys []string) {
	for _, agent := range a.Agents {
		keys = append(keys, agent.ID)
	}
	for _, p := range l.runningProcesses() {
		keys = append(keys, p.ID)
	}
	if a.Heartbeat != nil {
		keys = append(keys, heartbeatKey(a.Heartbeat.Arrival))
	}
	return keys
}

// claim gives an owner to the work that has none yet. An agent's own agents have the same as it.
func (l *lane) claim(a chat.Activity, who owner) {
	for i, key := range l.ongoing(a) {
		if _, known := l.owners[key]; known {
			continue
		}
		if l.owners[key] = who; i < len(a.Agents) {
			l.owners[key] = cmp.Or(l.owners[l.parentOf(key)], who)
		}
	}
}

func (l *lane) parentOf(agent string) string {
	s, err := l.Sessions.Open(agent)
	if err != nil {
		return ""
	}
	defer s.Release()
	return s.State().Chat.Parent
}

// wokenFor returns the owner of the work whose news, or beat, begins a turn with the last of the messages.
func (l *lane) wokenFor(messages []chat.Message, wasIdle bool) (owner, bool) {
	m := messages[len(messages)-1]
	if m.Kind != chat.Notice {
		who, ok := l.owners[heartbeatKey(m.Arrival)]
		return who, ok && m.StartsTurn()
	}
	if n := len(messages); !wasIdle && n > 1 && (messages[n-2].Role != chat.Assistant || len(messages[n-2].Calls) > 0) {
		return owner{}, false // it has joined somebody's turn
	}
	for key, who := range l.owners {
		if slices.Contains(m.Agents, key) || m.Agents == nil && strings.Contains(m.Text, key) {
			return who, true
		}
	}
	return owner{}, false
}

// askerOf returns whose question it is.
func (l *lane) askerOf(q chat.Question) owner {
	turn := owner{l.route.Asker, l.route.ReplyTo}
	if q.Approval == nil {
		return turn
	}
	return cmp.Or(l.owners[q.Approval.AgentID], turn)
}

// graceTime outlasts the moment in which an editor has taken a file of settings away to save it.
const graceTime = 2 * time.Second

// vet ends all that the conversation has under way once any of it is for somebody who is no longer let in.
func (l *lane) vet() error {
	if l.session == nil || time.Since(l.vetted) < time.Second/2 {
		return nil
	}
	l.vetted = time.Now()
	state := l.session.State()
	var ids []string
	if l.resuming || state.Activity.Status == chat.Running && l.owns(state.Messages) {
		ids = append(ids, l.route.Asker)
	}
	for _, q := range state.Activity.Questions {
		if l.owns(state.Messages) {
			ids = append(ids, l.askerOf(q).id)
		}
	}
	for _, key := range l.ongoing(state.Activity) {
		ids = append(ids, l.owners[key].id)
	}
	if !slices.ContainsFunc(ids, l.hasLostAccess) {
		l.barred = time.Time{}
		return nil
	}
	if l.barred = cmp.Or(l.barred, l.vetted); l.vetted.Sub(l.barred) < graceTime && !l.resuming {
		return nil
	}
	l.Log.Info("work was ended, since whoever asked for it is no longer let in", "platform", l.kind.Name)
	r := l.route
	r.Busy, l.resuming, l.barred = 0, false, time.Time{}
	if err := l.save(r); err != nil {
		return err
	}
	return l.abandon()
}

func (l *lane) hasLostAccess(id string) bool {
	who, known := l.recall(id)
	return known && l.shutsOut(platform.Incoming{Place: l.place(), Direct: l.route.Direct, From: who})
}
