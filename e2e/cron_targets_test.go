//go:build unix

package e2e

import (
	"testing"

	"hermes/e2e/botserver"
)

func TestAJobDeliversToAChannelByName(t *testing.T) {
	u := newUser(t)
	p := &phone{user: u, bot: u.withBot("discord", ""), seen: map[string]int{}}
	p.bot.Say(botserver.Post{Chat: "500", Group: "ops", User: owner, Text: "hello"})
	u.overdue(`"prompt": "Look", "deliver": "discord:#,discord:#ops,discord:500"`)
	u.model.Script(say("All quiet."))
	u.run(0, "cron", "tick")
	u.equal(len(p.bot.Messages("500")), 1)
	u.has(p.transcript("500"), "All quiet.")
	u.has(u.read("~/.hermes/cron/jobs.json"), "names no channel")

	u.has(u.run(0, "cron", "create", "every 1h", "water", "--deliver", "discord:#opps").stdout, "no channel #opps")
	u.has(u.run(1, "cron", "create", "every 1h", "water", "--deliver", "discord:#").stderr, "names no channel")
}
