//go:build unix

package e2e

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"hermes/e2e/botserver"
	"hermes/e2e/modelserver"
)

// The people on Telegram. The id of a direct chat is its user's.
const owner, guest, stranger, club = "11", "22", "33", "-100"

// phone is a user with a Telegram bot that lets in owner and guest. Unless scripted, the model repeats what it hears.
type phone struct {
	*user
	bot     *botserver.Server
	gateway *process
	// seen counts the messages of each chat that gets has passed.
	seen map[string]int
}

func (u *user) withBot(platform, env string) *botserver.Server {
	bot := botserver.Start(platform)
	u.Cleanup(bot.Close)
	for name, value := range bot.Env() {
		env = name + "=" + value + "\n" + env // of two, the later counts
	}
	u.write("~/.hermes/.env", env+"\n")
	return bot
}

func (u *user) phone(settings string) *phone {
	u.configure(settings)
	u.model.Respond(echo)
	p := &phone{user: u, bot: u.withBot("telegram", "TELEGRAM_ALLOWED_USERS="+owner+", "+guest), seen: map[string]int{}}
	p.up()
	return p
}

func echo(r modelserver.Request) step {
	if len(r.Tools) == 0 {
		return say("A title")
	}
	first, _, _ := strings.Cut(r.UserText(), "\n")
	return say("Heard " + first)
}

// scripts keeps its steps from the requests for titles.
func (p *phone) scripts(steps ...step) {
	for _, s := range steps {
		s.WithTools = true
		p.model.Script(s)
	}
}

func (p *phone) up() {
	p.Helper()
	p.gateway = p.start("gateway")
	p.until("the gateway is connected", func() bool { return strings.Contains(p.gateway.stderr.String(), "connected as") })
}

func (p *phone) kill() { p.gateway.signal(syscall.SIGKILL).exits(-1) }

func (p *phone) says(user, text string) {
	p.bot.Say(botserver.Post{Chat: user, User: user, Text: text})
}

func (p *phone) saysInClub(user, text string) {
	p.bot.Say(botserver.Post{Chat: club, Group: "Club", User: user, Text: text, Mention: true})
}

func (p *phone) transcript(chat string) string {
	var texts []string
	for _, m := range p.bot.Messages(chat) {
		texts = append(texts, m.Text)
	}
	return strings.Join(texts, "\n--\n")
}

// wait returns the index of the first message from some index on that fits.
func (p *phone) wait(chat string, from int, what string, fits func(botserver.Message) bool) (i int) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.Context(), patience)
	defer cancel()
	if !p.bot.Wait(ctx, func() bool {
		i = slices.IndexFunc(p.bot.Messages(chat)[from:], fits)
		return i >= 0
	}) {
		log, _ := os.ReadFile(p.path("~/.hermes/logs/hermes.log"))
		p.Fatalf("chat %s never got %s. It has:\n%s\nThe log:\n%s", chat, what, p.transcript(chat), log)
	}
	return from + i
}

// gets waits for a message with some text that follows the last one that it returned.
func (p *phone) gets(chat, text string) botserver.Message {
	p.Helper()
	i := p.wait(chat, p.seen[chat], fmt.Sprintf("%q", text), func(m botserver.Message) bool { return strings.Contains(m.Text, text) })
	p.seen[chat] = i + 1
	return p.bot.Messages(chat)[i]
}

// ever waits for any message to have some text, perhaps by an edit.
func (p *phone) ever(chat, text string) botserver.Message {
	p.Helper()
	i := p.wait(chat, 0, fmt.Sprintf("%q", text), func(m botserver.Message) bool { return strings.Contains(m.Text, text) })
	return p.bot.Messages(chat)[i]
}

// exchange is one in a direct chat.
func (p *phone) exchange(user, text, answer string) botserver.Message {
	p.Helper()
	p.says(user, text)
	return p.gets(user, answer)
}

// idle waits for the end of the turn, which comes a moment after its reply.
func (p *phone) idle() {
	p.Helper()
	p.until("the turn ends", func() bool { return strings.Contains(p.run(0, "status").stdout, "Turn running   no") })
}

// press waits for the button, since a list of calls may show a question's words before the question does.
func (p *phone) press(chat, user, label string) {
	p.Helper()
	p.wait(chat, 0, "the button "+label, func(m botserver.Message) bool {
		return slices.ContainsFunc(m.Buttons, func(b botserver.Button) bool { return b.Label == label })
	})
	if err := p.bot.Press(chat, user, label); err != nil {
		p.Fatal(err)
	}
}
