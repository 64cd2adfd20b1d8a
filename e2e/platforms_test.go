//go:build unix

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"hermes/e2e/botserver"
)

func TestOneGatewayAnswersOnEveryPlatform(t *testing.T) {
	u := newUser(t)
	people := []contact{
		{"telegram", "42", "42"}, {"discord", "42", "100"}, {"slack", "U42", "D100"}, {"signal", "+15550000042", "+15550000042"},
		{"matrix", "@alice:test", "!direct:test"}, {"mattermost", "alice42", "direct100"}, {"email", "alice@home.test", "alice@home.test"},
	}
	if botserver.MailMissing() != nil {
		people = people[:len(people)-1]
	}
	servers := map[string]*botserver.Server{}
	var env strings.Builder
	for _, p := range people {
		servers[p.platform] = botserver.Start(p.platform)
		t.Cleanup(servers[p.platform].Close)
		for name, value := range servers[p.platform].Env() {
			fmt.Fprintf(&env, "%s=%s\n", name, value)
		}
		fmt.Fprintf(&env, "%s_ALLOWED_USERS=%s\n", strings.ToUpper(p.platform), p.user)
	}
	u.write("~/.hermes/.env", env.String())
	u.model.Respond(echo)
	gateway := u.start("gateway", "run")
	u.until("all are connected", func() bool {
		return strings.Count(u.run(0, "gateway", "status").stdout, "connected as") == len(people)
	})
	for _, p := range people {
		gets := func(text string) {
			u.until(p.platform+" shows "+text, func() bool {
				return slices.ContainsFunc(servers[p.platform].Messages(p.chat), func(m botserver.Message) bool { return m.Text == text })
			})
		}
		servers[p.platform].Say(botserver.Post{Chat: p.chat, User: p.user, Text: "**this**"})
		gets("Heard this")
		u.equal(strings.Contains(u.lastTools(), "discord"), p.platform == "discord")
		u.run(0, "send", "--to", p.platform+":"+p.chat, "From a *script*")
		gets("From a script")
	}
	gateway.signal(syscall.SIGTERM).exits(0)
}
