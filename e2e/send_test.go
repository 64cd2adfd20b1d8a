//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"hermes/e2e/botserver"
)

func TestSend(t *testing.T) {
	u := newUser(t)
	p := &phone{user: u, bot: u.withBot("telegram", "TELEGRAM_HOME_CHANNEL="+owner), seen: map[string]int{}}
	u.equal(u.run(0, "send", "--to", "telegram", "done").stdout, "Sent to telegram:11.\n")
	u.equal(u.run(0, "send", "-q", "-t", "Telegram:-100:7", "-s", "[CI] *x*", "passed").stdout, "")
	u.equal(p.gets(club, "[CI] *x*\n\npassed").Thread, "7")
	u.write("report.md", "\xef\xbb\xbfone\r\ntwo\r\n")
	u.has(u.run(0, "send", "-t", "telegram", "-f", "report.md", "--json").stdout, `"chat_id": "11"`, `"message_id"`, `"success": true`)
	u.stdin = "piped\n"
	p.bot.Fail(429, 1)
	u.run(0, "send", "-t", "telegram")
	u.run(0, "send", "-t", "telegram", "-f", "-")
	u.run(0, "send", "-t", "telegram", "MEDIA:"+u.path("notes.txt"))
	u.equal(p.transcript(owner), "done\n--\none\ntwo\n--\npiped\n--\npiped\n--\n")
	u.equal(string(p.bot.Messages(owner)[4].File.Data), "colour: red\n")

	u.stdin = ""
	u.write("binary", "\x00\x01")
	u.write("huge", strings.Repeat("x", 300<<10))
	for words, complaint := range map[string]string{
		"hello": "--to", "-t telegram": "empty", "-t telegram a b": "unexpected", "-t telegram -f missing": "missing",
		"-t telegram -f binary": "not text", "-t telegram -f huge": "256 KiB", "-t telegram -f report.md also": "either",
	} {
		u.has(u.run(2, strings.Fields("send "+words)...).stderr, complaint)
	}
	p.bot.Remove(guest)
	for words, complaint := range map[string]string{
		"pigeon hi": "no platform", "slack hi": "not set up", "telegram:#ops hi": "no channel #ops", "telegram:22 hi": "blocked",
		"telegram MEDIA:~/.hermes/.env": "credentials", "telegram MEDIA:/no/such.png": "such.png",
	} {
		u.has(u.run(1, strings.Fields("send -t "+words)...).stderr, complaint)
	}
	u.has(u.run(1, "send", "-t", "pigeon", "hi", "--json").stdout, `"error"`, `"success": false`)
	u.equal(len(p.bot.Messages(owner))+len(u.model.Requests()), 5)
}

func TestSendFindsChannelsByName(t *testing.T) {
	u := newUser(t)
	u.has(u.run(0, "send", "--list").stdout, "No platform is set up")
	bot := u.withBot("discord", "")
	bot.Say(botserver.Post{Chat: "500", Group: "ops", User: owner, Text: "hello"})
	u.has(u.run(0, "send", "--list", "discord").stdout, "discord:500", "ops")
	u.has(u.run(0, "send", "-l", "--json").stdout, `"discord"`, `"target": "discord:500"`, `"id": "500"`)
	u.run(0, "send", "--to", "discord:#OPS", "deployed")
	u.equal(bot.Messages("500")[0].Text, "deployed")
	u.has(u.run(1, "send", "--to", "discord", "hi").stderr, "no home channel")
}

func TestSendRefusesAChannelWithNoName(t *testing.T) {
	p := newUser(t).phone("telegram: {home_channel: 11}\n")
	p.exchange(guest, "hello", "Heard hello")
	for _, to := range []string{"telegram:#", "telegram:# "} {
		p.has(p.run(2, "send", "-t", to, "private").stderr, "names no channel")
	}
	p.lacks(p.transcript(guest)+p.transcript(owner), "private")
	p.equal(p.run(0, "send", "-t", "telegram:", "x").stdout+p.run(0, "send", "-t", "telegram:22:", "x").stdout, "Sent to telegram:11.\nSent to telegram:22.\n")
}

func TestGatewaySetupTriesTheTokenFirst(t *testing.T) {
	u := newUser(t)
	u.has(u.run(2, "gateway", "setup").stderr, "no terminal", "TELEGRAM_BOT_TOKEN")
	bot := u.withBot("telegram", "")
	token := bot.Env()["TELEGRAM_BOT_TOKEN"]
	u.write("~/.hermes/.env", strings.Replace(u.read("~/.hermes/.env"), "TELEGRAM_BOT_TOKEN="+token, "", 1))
	s := u.inTerminal(100, 40, "gateway", "setup")
	s.answer("Which platform?", "tele"+enter)
	s.answer("Esc goes back", "123456:wrong-wrong-wrong"+enter)
	s.shows("could not be connected")
	u.lacks(u.read("~/.hermes/.env"), "wrong")
	s.answer("Enter keeps", token+enter)
	s.answer("Who may talk", "11 22"+enter)
	s.ends(0)
	u.lacks(s.text(), token)
	u.has(u.read("~/.hermes/.env"), token, "TELEGRAM_ALLOWED_USERS", "11,22")
}

func TestGatewayInstallsAService(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it would ask this system's own manager of services")
	}
	u := newUser(t)
	u.env = append(u.env, "PATH="+u.path("bin"))
	units := func() []string {
		found, _ := filepath.Glob(u.path("~/.config/systemd/user/*"))
		return found
	}
	u.has(u.run(1, "gateway", "install").stderr, "systemctl", "Nothing was installed")
	u.equal(len(units()), 0)

	u.write("bin/systemctl", "#!/bin/sh\necho \"$@\" >>\"$HOME/calls\"\n")
	u.equal(os.Chmod(u.path("bin/systemctl"), 0o700), nil)
	u.run(0, "gateway", "install")
	unit, _ := filepath.Rel(u.home, units()[0])
	u.has(u.read("~/"+unit), `"gateway" "run" "--home=`+u.path("~/.hermes"), "Restart=always")
	u.has(u.run(0, "gateway", "uninstall").stdout, "Removed")
	u.has(u.read("~/calls"), "daemon-reload", "enable --now hermes-gateway-", "stop", "disable")
	u.has(u.run(0, "gateway", "uninstall").stdout, "No gateway is installed")
}
