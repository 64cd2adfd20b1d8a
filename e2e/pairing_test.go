//go:build unix

package e2e

import "testing"

func TestRevokingTheLastUserBringsNoOlderListBack(t *testing.T) {
	p := newUser(t).phone("telegram: {allowed_users: [22, 44]}\n")
	p.run(0, "pairing", "revoke", "telegram", owner)
	p.exchange(guest, "hello", "Heard hello")
	p.equal(p.run(0, "pairing", "revoke", "telegram", guest).stdout, "22 can no longer talk to Hermes on telegram.\n")
	for _, who := range []string{guest, "44"} {
		p.exchange(who, "and now?", "pairing approve")
	}
}

func TestRevokingSaysWhereSomeoneIsStillLetIn(t *testing.T) {
	u := newUser(t)
	u.configure("telegram: {group_allowed_chats: [-100]}\n")
	u.write("~/.hermes/.env", "TELEGRAM_ALLOWED_USERS=11,22\nGATEWAY_ALLOWED_USERS=22\n")
	r := u.run(1, "pairing", "revoke", "telegram", guest)
	u.equal(r.stdout, "")
	u.has(r.stderr, "22 is still let in on telegram by GATEWAY_ALLOWED_USERS in .env")
	u.has(u.run(0, "pairing", "revoke", "telegram", owner).stdout, "still answered", "group_allowed_chats under telegram in config.yaml")
}
