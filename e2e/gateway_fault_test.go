//go:build unix

package e2e

import (
	"strings"
	"testing"

	"hermes/e2e/botserver"
)

func TestAKilledGatewayGoesOnWhereItWas(t *testing.T) {
	p := newUser(t).phone("display: {busy_input_mode: queue}\n")
	p.scripts(shell("echo ran >>log.txt"), step{Text: "Half of the reply ", Hold: true})
	draft := p.exchange(owner, "one", "Half of the")
	p.says(owner, "two")
	p.until("the message is stored", func() bool { return p.bot.Unacknowledged() == 0 })
	p.exchange(owner, "/whoami", "Your id") // which is sent only once the draft's id has been stored
	p.kill()
	p.says(owner, "three")
	p.up()
	p.gets(owner, "Heard two")
	p.gets(owner, "Heard three")
	p.equal(p.ever(owner, "Heard one").ID, draft.ID)
	p.equal(p.read("log.txt"), "ran\n")
	for _, word := range []string{"one", "two", "three"} {
		p.equal(strings.Count(p.history(), "user: "+word), 1)
	}
}

func TestATurnThatKeepsBringingTheGatewayDownIsLeft(t *testing.T) {
	p := newUser(t).phone("")
	p.says(owner, "/title Fatal") // or a title would be asked for
	p.gets(owner, "Fatal")
	for n := range 3 {
		p.scripts(step{Hold: true})
		if n == 0 {
			p.says(owner, "fatal")
		} else {
			p.up()
		}
		p.untilRequests(n + 1)
		p.kill()
	}
	p.up()
	p.gets(owner, "stopped several times")
	p.exchange(owner, "/retry", "Heard fatal")
}

// noDrafts keeps a failure that is meant for a reply from going to its unfinished form.
const noDrafts = "gateway: {stream_replies: false}\n"

func TestTheOutboxOutlastsLimitsAndFailures(t *testing.T) {
	p := newUser(t).phone(noDrafts)
	p.bot.Fail(429, 1)
	p.exchange(owner, "limited", "Heard limited")
	p.bot.Fail(500, 2)
	p.exchange(owner, "flaky", "Heard flaky")
	p.bot.Remove(guest)
	p.says(guest, "blocked")
	p.until("it is given up", func() bool { return strings.Contains(p.run(0, "gateway", "status").stdout, "1 not delivered") })

	p.bot.Fail(401, 1)
	p.says(owner, "kept")
	p.until("the breaker trips", func() bool { return strings.Contains(p.run(0, "gateway", "status").stdout, "tripped") })
	p.kill()
	p.up()
	p.gets(owner, "Heard kept")
	p.equal(len(p.bot.Messages(owner)), 3)
}

func TestOnePlatformsTroubleSparesTheOthers(t *testing.T) {
	p := newUser(t).phone(noDrafts)
	telegram := p.read("~/.hermes/.env")
	other := &phone{user: p.user, bot: p.withBot("discord", telegram+"DISCORD_ALLOWED_USERS="+owner), seen: map[string]int{}}
	p.until("Discord is picked up", func() bool { return strings.Contains(p.gateway.stderr.String(), "Discord: connected") })
	other.bot.Fail(401, 1)
	other.bot.Say(botserver.Post{Chat: "500", User: owner, Text: "there"})
	p.until("its breaker trips", func() bool { return strings.Contains(p.gateway.stderr.String(), "Discord: tripped") })
	p.has(p.exchange(owner, "/platform", "tripped").Text, "Telegram", "connected", "Discord")
	p.exchange(owner, "/platform resume discord", "answered again")
	other.gets("500", "Heard there")

	p.exchange(owner, "/platform pause telegram", "are kept")
	p.says(owner, "held")
	p.exchange(owner, "/platform list", "paused")
	p.lacks(p.history(), "held")
	p.exchange(owner, "/platform resume telegram", "Heard held")
}

func TestRestartDrains(t *testing.T) {
	p := newUser(t).phone("")
	p.scripts(shell("touch began; until [ -e go ]; do sleep 0.05; done; echo finished"))
	p.says(guest, "work")
	p.until("the command runs", func() bool { return p.exists("began") })
	p.exchange(owner, "/restart", "Restarting")
	p.says(owner, "meanwhile")
	p.exchange(owner, "/whoami", "Your id")
	p.write("go", "")
	p.gets(guest, "Heard work")
	p.gets(owner, "The gateway is back.")
	p.gets(owner, "Heard meanwhile")
	p.has(p.told(), "finished")
}

func TestAChatThatWasDeletedStartsAfresh(t *testing.T) {
	p := newUser(t).phone("")
	p.exchange(owner, "old", "Heard old")
	p.exchange(owner, "/title Old", "Old")
	p.run(0, "sessions", "delete", "Old", "--yes")
	p.exchange(owner, "new", "Heard new")
	p.equal(p.history(), "user: new")
}
