//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"hermes/e2e/botserver"
)

func TestANewChatKeepsItsPlaceInABacklog(t *testing.T) {
	for _, mode := range []string{"interrupt", "queue"} {
		t.Run(mode, func(t *testing.T) {
			p := newUser(t).onMattermost("display: {busy_input_mode: " + mode + "}\n")
			p.kill()
			for _, text := range []string{"one", "/queue two", "/new", "/title Second", "three"} {
				p.says(owner, text)
			}
			p.up()
			for _, text := range []string{"Heard one", "Heard two", "This is a new chat", "Title: Second", "Heard three"} {
				p.gets(owner, text)
			}
			p.equal(p.history(), "user: three")
			p.exchange(owner, "/title", "Second")
		})
	}
}

func TestLeavingAChatWaitsForItsTurn(t *testing.T) {
	for text, answer := range map[string]string{"/new": "This is a new chat", "/branch": "This is the branch", "/resume Old": "Back in Old"} {
		t.Run(text, func(t *testing.T) {
			p := newUser(t).onMattermost("")
			p.exchange(owner, "/title Old", "Old")
			p.exchange(owner, "/new", "new chat")
			p.scripts(shell(untilGo + "; touch done"))
			p.says(owner, "work")
			p.until("the work runs", func() bool { return p.exists("began") })
			p.exchange(owner, text, "waits for the running turn")
			p.says(owner, "later")
			p.exchange(owner, "/status", "test-model")
			p.write("go", "")
			for _, text := range []string{"Heard work", answer, "Heard later"} {
				p.gets(owner, text)
			}
			p.equal(p.exists("done"), true)
		})
	}
}

func TestWhatLeavingAChatEndsIsTold(t *testing.T) {
	p := newUser(t).onMattermost("")
	p.scripts(shell(untilGo))
	p.says(owner, "/background dig")
	p.until("the work runs", func() bool { return p.exists("began") })
	p.exchange(owner, "/heartbeat every 1h look", "Every 1h")
	p.exchange(owner, "/new", "Agents are still at work")
	p.has(p.exchange(owner, "/new now", "This has been ended").Text, `the agent for "dig"`, `the heartbeat every 1h, "look"`)
	p.gets(owner, "This is a new chat")

	p.exchange(owner, "/heartbeat every 2h listen", "Every 2h")
	p.exchange(owner, "/restart", "The gateway is stopping, which ends the heartbeat every 2h")
	p.gets(owner, "The gateway is back.")
}

func TestAnApprovalThatARestartCutsShortIsWithdrawnAndExplained(t *testing.T) {
	for signal, code := range map[syscall.Signal]int{syscall.SIGTERM: 0, syscall.SIGKILL: killed} {
		t.Run(signal.String(), func(t *testing.T) {
			p := newUser(t).phone("approvals: {mode: manual}\n")
			p.scripts(flagged(), when("Hermes was restarted", flagged()))
			first := p.exchange(owner, "loosen", "Why it asks")
			p.exchange(owner, "/whoami", "Your id") // which is sent only once the question's id has been stored
			p.gateway.signal(signal).exits(code)
			p.up()
			p.gets(owner, "Why it asks")
			if m := p.ever(owner, "no longer waits"); m.ID != first.ID || len(m.Buttons) > 0 {
				t.Errorf("the first question is %+v", m)
			}
			p.press(owner, owner, "Allow once")
			p.gets(owner, "Heard")
			p.has(p.lastRequest().Last().Text, ran)
			p.kill()
			p.up()
			p.exchange(owner, "/whoami", "Your id")
			p.equal(strings.Count(p.transcript(owner), "no longer waits"), 1)
		})
	}
}

func TestAModelThatIsChosenBeforeAnyMessageIsKept(t *testing.T) {
	p := newUser(t).phoneOn(contact{"slack", "U11", ""}, "")
	inChannel := func(text, answer string) {
		p.bot.Say(botserver.Post{Chat: "C1", Group: "team", User: "U11", Text: text, Mention: true})
		p.gets("C1", answer)
	}
	p.up()
	inChannel("!model for-the-team", "for-the-team")
	p.bot.Say(botserver.Post{Chat: "D1", User: "U11", Text: "!model for-me"})
	p.gets("D1", "for-me")
	p.kill()
	p.up()
	inChannel("in a thread", "Heard in a thread")
	p.equal(p.lastRequest().Model, "for-the-team")
	p.bot.Say(botserver.Post{Chat: "D1", User: "U11", Text: "direct"})
	p.gets("D1", "Heard direct")
	p.equal(p.lastRequest().Model, "for-me")
}

func TestReasoningIsShownWhereItIsAskedFor(t *testing.T) {
	p := newUser(t).onMattermost(noDrafts + "display: {show_reasoning: true}\n")
	thought := step{Reasoning: "Perhaps MEDIA:/tmp/a.txt\n\n" + strings.Repeat("and so on ", 100) + "the end", Text: "So be it."}
	answer := func(user string) string {
		p.scripts(thought)
		return p.exchange(user, "think", "So be it.").Text
	}
	p.exchange(owner, "/reasoning show", "Reasoning is shown")
	cut := answer(owner)
	p.has(cut, "Perhaps MEDIA:/tmp/a.txt")
	p.lacks(cut, "the end")
	p.equal(answer(guest), "So be it.")
	p.exchange(owner, "/reasoning full", "in full")
	p.has(answer(owner), "the end")
	p.exchange(owner, "/reasoning hide", "hidden")
	p.equal(answer(owner), "So be it.")
	p.exchange(owner, "/reasoning high", "Reasoning effort: high")
	p.has(p.read("~/.hermes/config.yaml"), "show_reasoning: true")
}

func TestNoReplyIsLostToTheCommandBehindIt(t *testing.T) {
	const people, rounds = 12, 4
	u := newUser(t)
	u.configure(noDrafts)
	p := u.phoneOn(contact{"mattermost", "*", ""}, "")
	p.up()
	for i := range people * rounds {
		p.says(fmt.Sprint("user", i%people), fmt.Sprint("message ", i, "."))
		p.says(fmt.Sprint("user", i%people), "/new")
	}
	for i := range people * rounds {
		p.gets(fmt.Sprint("user", i%people), fmt.Sprint("Heard message ", i, "."))
	}
}

func TestWhatWaitsToLeaveAChatActsOnTheRightOne(t *testing.T) {
	working := func(t *testing.T, first step) *phone {
		p := newUser(t).onMattermost(noDrafts)
		p.exchange(owner, "/sethome", "home channel")
		p.scripts(first)
		p.says(owner, "work")
		return p
	}
	t.Run("a message is no answer for the old chat", func(t *testing.T) {
		p := working(t, call("clarify", args{"questions": []args{{"question": "Which folder?"}}}))
		p.gets(owner, "Which folder?")
		p.says(owner, "/new")
		p.says(owner, "a poem")
		p.exchange(owner, "/stop", "Heard a poem")
		p.equal(p.history(), "user: a poem")
	})
	t.Run("a handoff keeps nobody from answering", func(t *testing.T) {
		p := working(t, call("clarify", args{"questions": []args{{"question": "Which folder?"}}}))
		p.gets(owner, "Which folder?")
		p.handOff("mattermost")
		p.gets(owner, "/handoff waits")
		p.exchange(owner, "docs", "Heard work")
		p.gets(owner, "Heard I have moved")
		p.lacks(p.history(), "docs")
	})
	t.Run("now drops what was for the old chat", func(t *testing.T) {
		p := working(t, shell(untilGo))
		p.until("the work runs", func() bool { return p.exists("began") })
		for _, text := range []string{"/queue deploy it", "/branch", "/new now"} {
			p.says(owner, text)
		}
		p.exchange(owner, "fresh", "Heard fresh")
		p.has(p.transcript(owner), "before it could use this: deploy it", "before it could use this: /branch")
		p.lacks(p.transcript(owner), "Heard deploy", "This is the branch")
	})
	t.Run("a handoff comes after", func(t *testing.T) {
		p := working(t, shell(untilGo))
		p.until("the work runs", func() bool { return p.exists("began") })
		p.exchange(owner, "/new", "waits for the running turn")
		p.handOff("mattermost")
		p.gets(owner, "/handoff waits")
		p.write("go", "")
		p.gets(owner, "Heard I have moved")
		p.has(p.history(), "user: from the desk")
	})
}

func TestAThreadTakesNoModelThatNobodyChose(t *testing.T) {
	p := newUser(t).phoneOn(contact{"slack", "U11", ""}, "")
	p.up()
	p.bot.Say(botserver.Post{Chat: "C1", Group: "team", User: "U11", Text: "/hermes hello there", Picked: true})
	p.gets("C1", "Heard hello there")
	p.kill()
	p.run(0, "config", "set", "model.default", "the-next")
	p.up()
	p.bot.Say(botserver.Post{Chat: "C1", Group: "team", User: "U11", Text: "again", Mention: true})
	p.gets("C1", "Heard again")
	p.equal(p.lastRequest().Model, "the-next")
}
