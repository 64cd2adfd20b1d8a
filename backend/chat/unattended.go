package chat

import (
	"strconv"
	"strings"
)

// Agent is a conversation that works for another one, while it does.
type Agent struct {
	// ID is that of its own conversation.
	ID   string `json:"id"`
	Goal string `json:"goal"`
	// Doing names its latest tool call. It is empty while the model thinks.
	Doing string `json:"doing,omitempty"`
	Steps int    `json:"steps"`
	// Started is in Unix milliseconds.
	Started int64 `json:"started"`
}

// ShortID is enough to tell it from the others of its chat.
func (a Agent) ShortID() string { return a.ID[strings.LastIndex(a.ID, "_")+1:] }

// GoalStatus says whether a goal is being worked on.
type GoalStatus string

// The statuses of a goal.
const (
	Pursued GoalStatus = "active"
	Paused  GoalStatus = "paused"
	Reached GoalStatus = "done"
)

// Goal is what a conversation works towards, turn after turn, until a judge finds it reached.
type Goal struct {
	Text     string     `json:"text"`
	Subgoals []string   `json:"subgoals,omitempty"`
	Status   GoalStatus `json:"status" ts_type:"'active' | 'paused' | 'done'"`
	// Turns counts those judged since it was set or resumed, out of MaxTurns.
	Turns    int `json:"turns"`
	MaxTurns int `json:"maxTurns"`
	// Reason is the judge's latest, or why the goal was paused.
	Reason string `json:"reason,omitempty"`
}

// Active reports whether there is a goal that is being worked on.
func (g *Goal) Active() bool { return g != nil && g.Status == Pursued }

// Heartbeat is a prompt that is sent again and again while its conversation is idle.
type Heartbeat struct {
	Prompt  string `json:"prompt"`
	Seconds int    `json:"seconds"`
	Paused  bool   `json:"paused,omitempty"`
	// Arrival is that of the command that set it.
	Arrival int64 `json:"-"`
}

// Interval gives the time between beats in the largest unit that fits.
func (h Heartbeat) Interval() string {
	n, unit := h.Seconds, "s"
	for _, larger := range []struct {
		seconds int
		unit    string
	}{{60, "m"}, {3600, "h"}, {86400, "d"}} {
		if h.Seconds%larger.seconds == 0 {
			n, unit = h.Seconds/larger.seconds, larger.unit
		}
	}
	return strconv.Itoa(n) + unit
}
