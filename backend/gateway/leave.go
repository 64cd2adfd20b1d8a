package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/post"
	"hermes/backend/session"
)

// Leaving a conversation ends all that it has under way, so a command that leaves one keeps its place in the queue.

// hold is what a command waits for.
type hold int

const (
	// untilFirst is for one that was sent after a command that waits, and so is meant for the next conversation.
	untilFirst hold = iota + 1
	untilIdle
)

// noticeTime is how long a command waits before its sender is told why.
const noticeTime = 2 * time.Second

var errAgentsAtWork = errors.New("agents are still at work for this chat, and leaving it would end them; wait for them, or send /stop first")

func leaves(c command.Command, args string) bool {
	switch arg := strings.ToLower(args); {
	case c.Topic == "": // a quick command can take one's name
		return false
	case c.Name == "new":
		_, now := command.Confirmed(args)
		return !now
	case c.Name == "resume" || c.Name == "topic":
		return arg != "" && (c.Name == "resume" || arg != "help")
	}
	return c.Name == "branch"
}

// earlier returns what waits before an arrival.
func (l *lane) earlier(a *arrival) []*arrival { return l.queue[:slices.Index(l.queue, a)] }

func (l *lane) isBehindHeld(a *arrival) bool {
	return slices.ContainsFunc(l.earlier(a), func(e *arrival) bool { return e.hold != 0 })
}

// followsOwnLeave reports whether its sender has already asked here for another conversation, and so answers nothing in this one.
func (l *lane) followsOwnLeave(a *arrival) bool {
	return slices.ContainsFunc(l.earlier(a), func(e *arrival) bool { return e.hold != 0 && e.Adopt == "" && e.From.ID == a.From.ID })
}

// asTyped hides the prompt that a handoff is made of.
func (a *arrival) asTyped() string {
	if a.Adopt != "" {
		return "/handoff"
	}
	return cmp.Or(a.Text, "a file")
}

func (l *lane) mayLeave(a *arrival) bool { return len(l.earlier(a)) == 0 && l.status() == chat.Idle }

// holdFor returns what a command must wait for, if anything.
func (l *lane) holdFor(a *arrival, c command.Command, args string) hold {
	urgent := c.Topic == command.Facts || c.Topic == command.Messaging || c.Topic != "" && (c.Name == "stop" || c.Name == "new")
	switch {
	case leaves(c, args) && !l.mayLeave(a):
		return untilIdle
	case !urgent && l.isBehindHeld(a):
		return untilFirst
	}
	return 0
}

// dropEarlier is for "/new now", which leaves no conversation for what was sent before it.
func (l *lane) dropEarlier(a *arrival) (err error) {
	for _, e := range l.earlier(a) {
		err = errors.Join(err, l.finish(e, l.answer(e, "The chat was left before it could use this: "+session.OneLine(l.Mask(e.asTyped()), 200))))
	}
	return err
}

// stillHeld releases an arrival whose time has come, to be sorted again.
func (l *lane) stillHeld(a *arrival) (bool, error) {
	if l.mayLeave(a) || a.hold == untilFirst && l.queue[0] == a {
		a.hold = 0
	}
	if a.hold != untilIdle || a.told || time.Since(time.UnixMilli(a.time)) < noticeTime || l.line().Adapter.Traits().Slow {
		return a.hold != 0, nil
	}
	a.told = true
	name, _, _ := strings.Cut(a.asTyped(), " ")
	return true, l.post(l.answer(a, name+" waits for the running turn to end, as does what you send after it. /stop ends the turn now."))
}

// endedNotice says what leaving the conversation ends. A turn and its agents are told of at the next start instead, if the gateway is what ends.
func (l *lane) endedNotice(forGood bool) (letters []post.Letter) {
	a := l.session.State().Activity
	var ended []string
	if forGood && a.Status == chat.Running {
		ended = append(ended, "the running turn")
	}
	for _, agent := range a.Agents {
		if forGood {
			ended = append(ended, fmt.Sprintf("the agent for %q", session.OneLine(l.Mask(agent.Goal), 60)))
		}
	}
	for _, p := range l.runningProcesses() {
		ended = append(ended, fmt.Sprintf("the process %q", session.OneLine(l.Mask(p.Command), 60)))
	}
	if h := a.Heartbeat; h != nil {
		ended = append(ended, fmt.Sprintf("the heartbeat every %s, %q", h.Interval(), session.OneLine(l.Mask(h.Prompt), 200)))
	}
	if ended == nil {
		return nil
	} else if !forGood {
		return []post.Letter{l.letter("The gateway is stopping, which ends " + strings.Join(ended, "; ") + ".")}
	}
	return []post.Letter{l.letter("This has been ended: " + strings.Join(ended, "; ") + ".")}
}
