//go:build unix

package e2e

import (
	"fmt"
	"testing"
)

func TestANewHomeLeavesTheOldThreadBehind(t *testing.T) {
	p := newUser(t).phone("telegram: {home_channel: -100, home_channel_thread_id: 7}\n")
	p.equal(p.run(0, "send", "-t", "telegram", "before").stdout, "Sent to telegram:-100:7.\n")
	p.exchange(owner, "/sethome", "home channel")
	p.equal(p.run(0, "send", "-t", "telegram", "after").stdout, "Sent to telegram:11.\n")
}

func TestSignalNumbersNeedNoQuotes(t *testing.T) {
	const number = "+15550011"
	u := newUser(t)
	u.configure("signal:\n  allowed_users: [+15550011]\n  allow_admin_from: [+15550011]\n  home_channel: +15550011\n")
	p := &phone{user: u, bot: u.withBot("signal", ""), seen: map[string]int{}}
	p.equal(p.run(0, "send", "-t", "signal", "hello").stdout, "Sent to signal:"+number+".\n")
	p.up()
	p.exchange(number, "/sethome", "now the home channel")
}

func TestAPlatformInTheLegacyGatewayFile(t *testing.T) {
	u := newUser(t)
	bot := u.withBot("telegram", "")
	token := bot.Env()["TELEGRAM_BOT_TOKEN"]
	u.write("~/.hermes/.env", "TELEGRAM_BOT_TOKEN=\n")
	const file = "~/.hermes/gateway.json"
	u.write(file, fmt.Sprintf("\ufeff{\"platforms\": {\"telegram\": {\r\n"+
		`"enabled": true, "token": %q, "home_channel": {"platform": "telegram", "chat_id": "11"}, "extra": {"base_url": %q}}}}`+"\r\n", token, bot.URL))
	u.equal(u.run(0, "send", "-t", "telegram", "hello").stdout, "Sent to telegram:11.\n")

	u.write("copy.txt", "mine is "+u.read(file))
	for _, path := range []string{file, u.path("copy.txt")} {
		u.has(u.run(1, "send", "-t", "telegram", "MEDIA:"+path).stderr, "credentials")
	}
	u.equal(len(bot.Messages(owner)), 1)
	copied := u.resultOf(call("read_file", args{"path": "copy.txt"}))
	u.has(copied, "mine is", "[redacted secret]")
	u.lacks(copied, token)
	u.lacks(u.resultOf(call("read_file", args{"path": u.path(file)}), "--yolo"), "home_channel")

	u.write(file, "{\n\"platforms\": {,}}")
	u.model.Respond(echo)
	u.has(u.run(1, "send", "-t", "telegram", "hello").stderr, "gateway.json, line 2", "not valid JSON")
	u.has(u.run(0, "chat", "-q", "hello").stderr, "gateway.json, line 2", "ignored")
}
