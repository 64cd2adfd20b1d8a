//go:build unix

package e2e

import (
	"slices"
	"strings"
	"syscall"
	"testing"

	"hermes/e2e/modelserver"
)

// holdsAgents has every agent wait for ever, and the chat itself delegate when it is told to.
func holdsAgents(r modelserver.Request) step {
	switch text := r.UserText(); {
	case len(r.Tools) == 0:
		return say("A title")
	case text == "Dig" || text == "Weed":
		return step{Hold: true}
	case text == "delegate" && r.Last().Role == "user":
		return call("delegate_task", args{"goal": "Dig"})
	}
	return echo(r)
}

func (u *user) timesAsked(text string) int {
	return len(slices.DeleteFunc(u.model.Requests(), func(r modelserver.Request) bool { return r.UserText() != text }))
}

func TestAChatHearsOfAgentsThatEndedWithTheGateway(t *testing.T) {
	for signal, code := range map[syscall.Signal]int{syscall.SIGKILL: -1, syscall.SIGTERM: 0} {
		t.Run(signal.String(), func(t *testing.T) {
			p := newUser(t).phone("")
			p.model.Respond(holdsAgents)
			p.exchange(owner, "delegate", "Heard delegate")
			p.says(owner, "/background Weed")
			p.until("both are at work", func() bool { return p.timesAsked("Dig")+p.timesAsked("Weed") == 2 })
			p.exchange(owner, "/agents", "Weed")
			p.gateway.signal(signal).exits(code)

			p.up()
			news := p.gets(owner, "A subagent was cut off").Text
			p.has(news, "Dig", "A background task was cut off", "Weed", "/resume")
			p.exchange(owner, "/agents", "No agent")
			p.exchange(owner, "well?", "Heard well?")
			p.exchange(owner, "and?", "Heard and?")
			history := p.run(0, "sessions", "export", "-").stdout
			p.equal(strings.Count(history, "Subagent cut off when Hermes was closed"), 2)
			p.equal(strings.Count(p.transcript(owner), "A subagent was cut off"), 1)
			p.equal(p.timesAsked("Dig")+p.timesAsked("Weed"), 2)
		})
	}
}

func TestARunThatWasKilledWhileItWaitedSaysWhichSubagentWasCutOff(t *testing.T) {
	u := newUser(t)
	u.model.Respond(holdsAgents)
	p := u.start("chat", "-Q", "-q", "delegate")
	u.until("the subagent is at work", func() bool { return u.timesAsked("Dig") == 1 })
	p.signal(syscall.SIGKILL).exits(-1)

	u.has(u.run(0, "chat", "-Q", "-c", "-q", "go on").stderr, "A subagent was cut off", "Dig", "/resume")
	u.has(u.lastRequest().UserText(), "go on", "Subagent cut off when Hermes was closed: Dig", "only the rest")
	u.lacks(u.run(0, "chat", "-Q", "-c", "-q", "and?").stderr, "cut off")
	u.equal(u.timesAsked("Dig"), 1)
}
