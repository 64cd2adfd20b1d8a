//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"hermes/e2e/botserver"
)

// contact is somebody's direct chat on a platform.
type contact struct{ platform, user, chat string }

// phoneOn has not started its gateway.
func (u *user) phoneOn(c contact, env string) *phone {
	u.model.Respond(echo)
	env += fmt.Sprintf("\n%s_ALLOWED_USERS=%s", strings.ToUpper(c.platform), c.user)
	return &phone{user: u, bot: u.withBot(c.platform, env), seen: map[string]int{}}
}

func TestAReplyThatGotNoAnswerIsNotDoubled(t *testing.T) {
	for _, c := range []contact{{"discord", "42", "100"}, {"slack", "U42", "D100"}, {"matrix", "@alice:test", "!direct:test"}, {"mattermost", "alice42", "direct100"}} {
		for _, when := range []string{"letter killed", "letter cut", "draft killed", "draft cut"} {
			t.Run(c.platform+" "+when, func(t *testing.T) {
				p := newUser(t).phoneOn(c, "")
				says := func(text string) { p.bot.Say(botserver.Post{Chat: c.chat, User: c.user, Text: text}) }
				draft := strings.HasPrefix(when, "draft")
				if draft {
					p.scripts(step{Text: "Half of the reply ", Hold: true})
				} else {
					p.configure(noDrafts)
				}
				p.up()
				p.bot.Mute()
				says("one")
				p.gets(c.chat, "")
				if c.platform == "slack" || c.platform == "mattermost" { // which are asked, however long it has been
					p.bot.Forget()
				}
				if strings.HasSuffix(when, "killed") {
					p.kill()
					p.up()
				} else if p.bot.Cut(); draft {
					says("!stop")
				}
				if draft && strings.HasSuffix(when, "killed") {
					p.ever(c.chat, "Heard one")
				}
				says("!whoami")
				p.gets(c.chat, "Your id")
				p.equal(strings.Count(p.transcript(c.chat), "Heard one")+strings.Count(p.transcript(c.chat), "Half of"), 1)
			})
		}
	}
}

func TestWhereAServiceCannotTellAReplyIsNotLost(t *testing.T) {
	p := newUser(t).phone(noDrafts)
	p.bot.Mute()
	p.exchange(owner, "one", "Heard one")
	p.kill()
	p.up()
	p.gets(owner, "Heard one")
}

func TestWhatCameWhileTheGatewayWasDeadIsAnswered(t *testing.T) {
	signal := contact{"signal", "+15550000042", "+15550000042"}
	for name, c := range map[string]contact{"discord": {"discord", "42", "100"}, "slack": {"slack", "U42", "D100"}, "signal": signal, "old signal": signal} {
		t.Run(name, func(t *testing.T) {
			u, env := newUser(t), ""
			if name == "old signal" {
				u.write("~/received.jsonl", "")
				env = "SIGNAL_OUTPUT_FILE=~/received.jsonl"
			}
			p := u.phoneOn(c, env)
			if env != "" {
				p.bot.DateSignal(u.path("~/received.jsonl"))
			}
			p.up()
			p.kill()
			p.bot.Say(botserver.Post{Chat: c.chat, User: c.user, Text: "one"})
			if name != "signal" {
				p.bot.Forget()
			}
			p.up()
			p.gets(c.chat, "Heard one")
			p.kill()
			p.up()
			p.bot.Say(botserver.Post{Chat: c.chat, User: c.user, Text: "two"})
			p.gets(c.chat, "Heard two")
			p.equal(strings.Count(p.history(), "user: one"), 1)
		})
	}
}
