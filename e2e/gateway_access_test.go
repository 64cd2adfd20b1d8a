//go:build unix

package e2e

import (
	"strings"
	"testing"

	"hermes/e2e/botserver"
)

func TestStrangersArePairedOrIgnored(t *testing.T) {
	p := newUser(t).phone("")
	offer := p.exchange(stranger, "let me in", "hermes pairing approve telegram ").Text
	p.says(stranger, "/yolo")
	p.saysInClub(stranger, "and here?")
	p.exchange(owner, "hello", "Heard hello") // which the others came before
	p.equal(len(p.bot.Messages(stranger))+len(p.bot.Messages(club)), 1)
	p.has(p.run(0, "pairing", "list").stdout, stranger, "asked")
	p.has(p.run(1, "pairing", "approve", "telegram", "WRONG234").stderr, "nobody on telegram waits")
	p.has(p.run(0, "pairing", "approve", "Telegram", strings.ToLower(offer[len(offer)-8:])).stdout, "can now talk")
	p.exchange(stranger, "thanks", "Heard thanks")
	p.lacks(p.history(), "let me in")

	p.run(0, "pairing", "revoke", "telegram", stranger)
	p.configure("unauthorized_dm_behavior: Ignore\n")
	p.says(stranger, "still here?")
	p.says("44", "and I?")
	p.exchange(owner, "bye", "Heard bye")
	p.equal(len(p.bot.Messages(stranger))+len(p.bot.Messages("44")), 2)
}

func TestGroupsNeedAMention(t *testing.T) {
	p := newUser(t).phone("")
	chatter := func(chat, text string) { p.bot.Say(botserver.Post{Chat: chat, Group: "Club", User: owner, Text: text}) }
	chatter(club, "among ourselves")
	p.saysInClub(owner, "mine")
	p.equal(p.gets(club, "Heard mine").ReplyTo != "", true)
	p.has(p.lastRequest().System, `group "Club"`)
	p.lacks(p.history(), "among ourselves")
	p.saysInClub(guest, "theirs")
	p.gets(club, "Heard theirs")
	p.lacks(p.history(), "mine")

	p.configure("group_sessions_per_user: false\ntelegram:\n  free_response_channels: '-100, -200'\n  allowed_channels: [-100]\n  channel_prompts: {'-100': Rhyme.}\n")
	chatter("-200", "elsewhere")
	chatter(club, "freely")
	p.gets(club, "Heard freely")
	p.saysInClub(guest, "shared")
	p.gets(club, "Heard shared")
	p.has(p.history(), "freely", "whose id is "+owner, "shared", "whose id is "+guest)
	p.has(p.lastRequest().System, "Rhyme.")
	p.equal(p.transcript("-200"), "")
}

const tiers = `approvals: {mode: manual}
platforms:
  telegram:
    extra:
      allow_admin_from: [11]
      user_allowed_commands: [/Status, reset, queue, sessions, resume, loose]
      group_allow_admin_from: "11"
      group_user_allowed_commands: deny
quick_commands:
  loose: {type: alias, target: /yolo on}
  whoami: {type: exec, command: touch got-round}
`

func TestNoSpellingGetsRoundTheTiers(t *testing.T) {
	p := newUser(t).phone(tiers)
	for _, text := range []string{"/yolo", "/YOLO on", "/yo", "  /yolo", "/loose", "/whoami", "/set-home", "/bg x", "/plan x", "/queue /plan x", "/q /PLAN x"} {
		p.exchange(guest, text, "is for admins here")
	}
	p.equal(p.exists("got-round"), false)
	p.equal(len(p.model.Requests()), 0)
	p.lacks(p.exchange(guest, "/help", "/status").Text, "/model")
	p.exchange(guest, "/new", "new chat")
	p.exchange(owner, "secret plans", "Heard")
	p.exchange(owner, "/title Secret", "Secret")
	p.exchange(owner, "/loose", "YOLO is on")
	p.exchange(guest, "/sessions all", "Only an admin")
	p.exchange(guest, "/resume Secret", "No chat here")
	p.saysInClub(guest, "/status")
	p.gets(club, "is for admins here")
}

func TestOnlyThoseEntitledAnswerApprovals(t *testing.T) {
	p := newUser(t).phone("approvals: {mode: manual}\n")
	p.scripts(flagged())
	p.saysInClub(guest, "loosen it")
	p.gets(club, "chmod o+w")
	p.press(club, stranger, "Allow once")
	p.press(club, owner, "Allow once")
	p.gets(club, "Only the person whose request this is")
	p.exchange(guest, "/approve", "Nothing here is waiting")
	p.bot.Say(botserver.Post{Chat: club, Group: "Club", User: guest, Text: "/deny"})
	p.gets(club, "Heard loosen it")
	p.lacks(p.lastRequest().Last().Text, "it ran")
	p.equal(len(p.ever(club, "Denied, by").Buttons), 0)

	p.configure(tiers)
	p.scripts(flagged())
	p.saysInClub(guest, "once more")
	p.gets(club, "Why it asks")
	p.press(club, guest, "Allow once")
	p.gets(club, "Only an admin can give that answer")
	p.press(club, owner, "This chat")
	p.gets(club, "Heard once more")
	p.has(p.lastRequest().Last().Text, "it ran")
}

func TestAnAgentCannotLetAnybodyIn(t *testing.T) {
	u := newUser(t)
	for _, command := range []string{"hermes pairing approve telegram ABCD2345", "hermes gateway", "hermes gateway install"} {
		u.has(u.resultOf(shell(command+" --no-such-flag"), "--yolo"), "Not run: it needs approval")
	}
	u.env = append(u.env, "HERMES_NESTED=1")
	u.has(u.run(1, "gateway").stderr, "an agent cannot start the gateway")
}

func TestSignalsListOfGroupsLetsNobodyIn(t *testing.T) {
	u := newUser(t)
	u.model.Respond(echo)
	p := &phone{user: u, bot: u.withBot("signal", "SIGNAL_GROUP_ALLOWED_USERS=*\nSIGNAL_ALLOWED_USERS=+15550011"), seen: map[string]int{}}
	p.up()
	for _, user := range []string{"+15550033", "+15550011"} {
		p.bot.Say(botserver.Post{Chat: "group:Y2x1Yg==", Group: "Club", User: user, Text: "from " + user, Mention: true})
	}
	p.gets("group:Y2x1Yg==", "Heard from +15550011")
	for _, r := range u.model.Requests() {
		u.lacks(r.UserText(), "+15550033")
	}
}

func TestSlackTakesOnlyWholeNamesAfterABang(t *testing.T) {
	u := newUser(t)
	u.model.Respond(echo)
	p := &phone{user: u, bot: u.withBot("slack", "SLACK_ALLOWED_USERS=U11"), seen: map[string]int{}}
	p.up()
	for _, c := range [][2]string{{"!whoami", "Your id on Slack"}, {"!nice work", "Heard !nice work"}, {"!y", "Heard !y"}} {
		p.bot.Say(botserver.Post{Chat: "D11", User: "U11", Text: c[0]})
		p.gets("D11", c[1])
	}
}
