//go:build unix

package e2e

import "testing"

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
