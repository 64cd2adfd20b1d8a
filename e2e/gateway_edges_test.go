//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"hermes/e2e/botserver"
)

// onMattermost has the quickest pace. Its direct chats have their user's id too.
func (u *user) onMattermost(settings string) *phone {
	u.configure(settings)
	u.model.Respond(echo)
	p := &phone{user: u, bot: u.withBot("mattermost", "MATTERMOST_ALLOWED_USERS="+owner+","+guest), seen: map[string]int{}}
	p.up()
	return p
}

func TestANoteForAStoppedTurnDoesNotComeBack(t *testing.T) {
	p := newUser(t).onMattermost("")
	p.scripts(shell("touch began; until [ -e never ]; do sleep 0.05; done"))
	p.says(owner, "work")
	p.until("the command runs", func() bool { return p.exists("began") })
	p.says(owner, "/steer gently")
	p.says(owner, "/queue later")
	p.exchange(owner, "/stop", "Heard later")
	p.exchange(owner, "last", "Heard last")
	p.lacks(p.history(), "gently")
	p.has(p.transcript(owner), "ended before it could use this: gently")
}

func TestCommandsAnswerInAChatThatBeganOnTheComputer(t *testing.T) {
	p := newUser(t).onMattermost("")
	p.run(0, "chat", "-q", "desk")
	p.exchange(owner, "/resume "+strings.Fields(p.exchange(owner, "/sessions all", "desk").Text)[1], "Back in")
	p.exchange(owner, "/review", "Heard [A notice")
	p.idle()
	p.exchange(owner, "/retry", "Heard desk")
}

func TestQuestionsShowNoSecret(t *testing.T) {
	u := newUser(t)
	u.model.Respond(echo)
	const secret = "made_up_secret_0123456789_abcdef"
	p := &phone{user: u, bot: u.withBot("telegram", "TELEGRAM_ALLOWED_USERS="+owner+"\nSHOP_API_KEY="+secret), seen: map[string]int{}}
	p.up()
	p.scripts(call("clarify", args{"questions": []args{{"question": "Use _" + secret + "_?", "choices": []string{secret, "no"}}}}))
	p.lacks(fmt.Sprint(p.exchange(owner, "order", "Use")), "0123456789")
}

func TestAskingWhoYouAreTakesOverNoApproval(t *testing.T) {
	p := newUser(t).onMattermost("approvals: {mode: manual}\ngroup_sessions_per_user: false\n")
	p.scripts(call("terminal", args{"command": "until [ -e go ]; do sleep 0.05; done", "background": true, "notify_on_complete": true}))
	p.saysInClub(owner, "watch")
	p.gets(club, "Heard watch")
	p.saysInClub(guest, "/whoami")
	p.gets(club, "Your id")
	p.scripts(flagged())
	p.write("go", "")
	p.gets(club, "Why it asks")
	p.saysInClub(guest, "/approve")
	p.gets(club, "Only the person whose request this is")
}

func TestDiscordWithoutThreadsStillTakesAnswers(t *testing.T) {
	u := newUser(t)
	u.configure("approvals: {mode: manual}\n")
	u.model.Respond(echo)
	p := &phone{user: u, bot: u.withBot("discord", "DISCORD_ALLOWED_USERS="+owner), seen: map[string]int{}}
	p.bot.ForbidThreads()
	p.up()
	p.scripts(flagged())
	p.bot.Say(botserver.Post{Chat: "200", Group: "team", User: owner, Text: "loosen it", Mention: true})
	p.gets("200", "Why it asks")
	p.press("200", owner, "Allow once")
	reply := p.gets("200", "Heard loosen it")
	p.bot.Say(botserver.Post{Chat: "200", Group: "team", User: owner, Mention: true, ReplyTo: reply.ID}) // a mention, and no more
	p.gets("200", "Heard [From")
	p.has(p.history(), `In reply to "Heard loosen it"`)
}

func TestAFileIsNamedFromTheChatsFolder(t *testing.T) {
	p := newUser(t).onMattermost("")
	p.scripts(say("Here.\nMEDIA:./notes.txt"))
	p.equal(p.exchange(owner, "send", "Here.").Text, "Here.")
	p.wait(owner, 0, "the file", func(m botserver.Message) bool { return m.File != nil && m.File.Name == "notes.txt" })
}
