//go:build unix

package e2e

import (
	"strings"
	"testing"
	"time"

	"hermes/e2e/botserver"
)

const untilGo = "touch began; until [ -e go ]; do sleep 0.05; done"

func when(text string, s step) step {
	s.When = text
	return s
}

func TestAnApprovalBelongsToWhoeverAskedForTheWork(t *testing.T) {
	delegate := call("delegate_task", args{"goal": "dig deep"})
	for name, c := range map[string]struct {
		text  string
		steps []step
	}{
		"a background task":   {"/background dig deep", []step{when("dig deep", shell(untilGo)), when("dig deep", flagged())}},
		"a subagent":          {"sow", []step{when("sow", delegate), when("dig deep", shell(untilGo)), when("dig deep", flagged())}},
		"a subagent's result": {"sow", []step{when("sow", delegate), when("dig deep", shell(untilGo)), when("[A notice", flagged())}},
		"a process's end": {"sow", []step{
			when("sow", call("terminal", args{"command": untilGo, "background": true, "notify_on_complete": true})), when("[A notice", flagged()),
		}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newUser(t).onMattermost("approvals: {mode: manual}\ngroup_sessions_per_user: false\n")
			p.scripts(c.steps...)
			p.saysInClub(owner, c.text)
			p.until("the work runs", func() bool { return p.exists("began") })
			p.saysInClub(guest, "hello")
			p.gets(club, "Heard hello")
			if name == "a subagent's result" { // so that it follows no reply
				p.scripts(when("break it", step{Status: 400, Error: "no such model"}))
				p.saysInClub(guest, "break it")
				p.gets(club, "no such model")
			}
			p.write("go", "")
			p.gets(club, "Send !approve or !deny")
			p.saysInClub(guest, "!approve")
			p.gets(club, "Only the person whose request this is")
			p.saysInClub(owner, "!approve")
			p.ever(club, "Allowed once")
		})
	}
}

func TestRevokingSomebodyEndsTheirWork(t *testing.T) {
	for text, ended := range map[string]string{"weed": "the running turn", "/background weed": `the agent for "weed"`, "/heartbeat every 1h weed": "the heartbeat every 1h"} {
		t.Run(text, func(t *testing.T) {
			p := newUser(t).onMattermost("")
			if strings.HasPrefix(text, "/heartbeat") {
				p.exchange(guest, text, "Every 1h")
			} else {
				p.scripts(shell(untilGo))
				p.says(guest, text)
				p.until("the work runs", func() bool { return p.exists("began") })
			}
			p.run(0, "pairing", "revoke", "mattermost", guest)
			p.gets(guest, "This has been ended: "+ended)
			p.kill()
			p.up()
			p.exchange(owner, "mine", "Heard mine")
			p.lacks(p.transcript(guest), "Heard")
		})
	}
}

func TestWhatWasStoredForSomebodyWhoIsThenRevokedIsNotRun(t *testing.T) {
	p := newUser(t).phone("")
	p.exchange(owner, "/platform pause telegram", "are kept")
	p.says(guest, "held")
	p.says(guest, "/sethome")
	p.until("they are stored", func() bool { return p.bot.Unacknowledged() == 0 })
	p.run(0, "pairing", "revoke", "telegram", guest)
	p.until("the gateway knows", func() bool {
		p.says(guest, "still?")
		return strings.Contains(p.transcript(guest), "pairing approve")
	})
	p.exchange(owner, "/platform resume telegram", "answered again")
	p.until("both are dropped", func() bool { return strings.Count(p.read("~/.hermes/logs/hermes.log"), "no longer let in") >= 2 })
	p.lacks(p.transcript(guest), "Heard", "home channel")
}

func TestStopReachesYourTurnInAGroup(t *testing.T) {
	t.Run("without a mention", func(t *testing.T) {
		p := newUser(t).phone("")
		p.scripts(shell(untilGo))
		p.saysInClub(owner, "work")
		p.until("the work runs", func() bool { return p.exists("began") })
		p.bot.Say(botserver.Post{Chat: club, Group: "Club", User: guest, Text: "/stop"})
		p.bot.Say(botserver.Post{Chat: club, Group: "Club", User: owner, Text: "/stop"})
		p.gets(club, "Stopped.")
		p.lacks(p.transcript(club), "Nothing was running")
	})
	t.Run("from outside its thread", func(t *testing.T) {
		p := newUser(t).phoneOn(contact{"discord", owner + "," + guest, ""}, "")
		p.up()
		p.scripts(shell(untilGo))
		p.bot.Say(botserver.Post{Chat: "200", Group: "team", User: owner, Text: "work", Mention: true})
		p.until("the work runs", func() bool { return p.exists("began") })
		for _, c := range [][2]string{{guest, "Nothing was running"}, {owner, "Stopped."}} {
			p.bot.Say(botserver.Post{Chat: "200", Group: "team", User: c[0], Text: "!stop", Mention: c[0] == guest})
			p.gets("200", c[1])
		}
		p.idle()
	})
}

func TestAnAnswerThatHasWaitedApprovesNothingNewer(t *testing.T) {
	for _, c := range []contact{{"telegram", "42", "42"}, {"slack", "U42", "D100"}, {"mattermost", "alice42", "direct100"}} {
		t.Run(c.platform, func(t *testing.T) {
			u := newUser(t)
			u.configure("approvals: {mode: manual}\n")
			p := u.phoneOn(c, "")
			says := func(text string) { p.bot.Say(botserver.Post{Chat: c.chat, User: c.user, Text: text}) }
			p.up()
			p.scripts(flagged(), flagged())
			says("loosen")
			p.gets(c.chat, "Why it asks")
			says("/whoami") // which is answered only once the question has left the outbox
			p.gets(c.chat, "Your id")
			p.kill()
			says("/approve")
			time.Sleep(time.Second) // Telegram tells no less
			p.bot.Down(true)
			p.gateway = p.start("gateway")
			p.untilRequests(2)
			time.Sleep(time.Second)
			p.bot.Down(false)
			p.wait(c.chat, 0, "a refusal", func(m botserver.Message) bool {
				return strings.Contains(m.Text, "the question that waits now") || strings.Contains(m.Text, "may not have reached") || strings.Contains(m.Text, "Nothing here is waiting")
			})
			p.gets(c.chat, "Why it asks")
			p.lacks(p.transcript(c.chat), "Allowed")
			says("/approve")
			p.ever(c.chat, "Allowed once")
		})
	}
}

// handOff moves a new chat from the terminal.
func (p *phone) handOff(platform string) {
	p.Helper()
	s := p.openScreen(100, 40)
	s.send("from the desk")
	s.shows("Heard from the desk", "Ask anything")
	s.send("/handoff " + platform)
	s.shows("This chat goes on in")
}

func TestAHandOffIsForWhoeverSetTheHomeChannel(t *testing.T) {
	p := newUser(t).onMattermost("approvals: {mode: manual}\ngroup_sessions_per_user: false\n")
	p.saysInClub(owner, "/sethome")
	p.saysInClub(guest, "hello")
	p.gets(club, "Heard hello")
	p.scripts(when("I have moved", flagged()))
	p.handOff("mattermost")
	p.gets(club, "Why it asks")
	p.saysInClub(guest, "!approve")
	p.gets(club, "Only the person whose request this is")
	p.saysInClub(owner, "!approve")
	p.ever(club, "Allowed once")
}

func TestACutOffTurnGoesOnOnlyForSomebodyWhoIsStillLetIn(t *testing.T) {
	const kept, revoked = "+15550011", "+15550022"
	p := newUser(t).phoneOn(contact{"signal", kept + "," + revoked, ""}, "")
	p.up()
	for i, user := range []string{kept, revoked} {
		p.exchange(user, "/title Mine"+user, "Mine") // or a title would be asked for
		p.scripts(step{Hold: true})
		p.says(user, "work")
		p.untilRequests(i + 1)
	}
	p.kill()
	p.run(0, "pairing", "revoke", "signal", revoked)
	p.up()
	p.gets(kept, "Heard work")
	p.until("the other is ended", func() bool { return strings.Contains(p.read("~/.hermes/logs/hermes.log"), "no longer let in") })
	p.lacks(p.transcript(revoked), "Heard")
}
