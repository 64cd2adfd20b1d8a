package pairing

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"hermes/backend/config"
)

const paired = `{"22": {"user_name": "Bo"}}`

func allowed(t *testing.T, b Book, platform string) string {
	t.Helper()
	cfg, err := config.Load(b.Home)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(cfg.Platform(platform).List(AllowedUsers), " ")
}

func TestRevokingLetsNobodyInAndSaysWhatRemains(t *testing.T) {
	t.Setenv("SHELL_ALLOWED_USERS", "22,44")
	for _, c := range []struct{ platform, env, yaml, id, left, still string }{
		{"chat", "CHAT_ALLOWED_USERS=22", "chat: {allowed_users: [22, 44]}", "22", "", ""},
		{"shell", "SHELL_ALLOWED_USERS=22", "", "22", "", ""},
		{"email", "EMAIL_ALLOWED_USERS=Bo@Home.test,cy@home.test", "", "bo@home.test", "cy@home.test", ""},
		{"chat", "CHAT_ALLOWED_USERS=11,*", "", "*", "11", ""},
		{"signal", "SIGNAL_GROUP_ALLOWED_USERS=*", "", "22", "", ""},
		{"chat", "CHAT_ALLOWED_USERS=", "chat: {allowed_users: [11]}", "22", "11", ""},
		{"chat", "CHAT_ALLOWED_USERS=", "chat: {allowed_users: [22, 44]}", "22", "22 44", "allowed_users under chat in config.yaml"},
		{"shell", "", "", "22", "22 44", "SHELL_ALLOWED_USERS in the environment"},
		{"chat", "CHAT_ALLOWED_USERS=22,*", "", "22", "*", "the * of CHAT_ALLOWED_USERS in .env"},
		{"chat", "CHAT_GROUP_ALLOWED_USERS=22", "", "22", "", "CHAT_GROUP_ALLOWED_USERS in .env"},
		{"chat", "GATEWAY_ALLOW_ALL_USERS=true", "", "33", "", "GATEWAY_ALLOW_ALL_USERS in .env"},
		{"chat", "CHAT_ALLOWED_USERS=11,22\nGATEWAY_ALLOWED_USERS=22", "chat: {allow_from: [22]}", "22", "11",
			"allow_from under chat in config.yaml, and by GATEWAY_ALLOWED_USERS in .env"},
	} {
		b := newBook(t, map[string]string{".env": c.env, "config.yaml": c.yaml, "pairing/" + approvedFile(c.platform): paired})
		want := "<nil>"
		if c.still != "" {
			want = c.id + " is still let in on " + c.platform + " by " + c.still
		}
		err := b.Revoke(c.platform, c.id)
		admitted, _ := b.Admitted(c.platform, c.id)
		if left := allowed(t, b, c.platform); fmt.Sprint(err) != want || left != c.left || admitted {
			t.Errorf("%+v: %v; %q are left, and paired is %v", c, err, left, admitted)
		}
	}
}

func TestRevocationsAtOnceAllHold(t *testing.T) {
	b := newBook(t, map[string]string{".env": "CHAT_ALLOWED_USERS=0,1,2,3,4,5,6,7,8"})
	var all sync.WaitGroup
	for id := range 8 {
		all.Go(func() {
			if err := b.Revoke("chat", fmt.Sprint(id)); err != nil {
				t.Error(err)
			}
		})
	}
	if all.Wait(); allowed(t, b, "chat") != "8" {
		t.Errorf("%q are left", allowed(t, b, "chat"))
	}
}

func TestReplacingTheAllowlist(t *testing.T) {
	b := newBook(t, map[string]string{
		".env": "CHAT_ALLOWED_USERS=11,22,33\nGATEWAY_ALLOWED_USERS=33", "config.yaml": "chat: {allowed_users: [44]}", "pairing/chat-approved.json": paired,
	})
	for _, c := range []struct{ ids, want string }{
		{"11", "the list is saved, but 22 is still let in on chat by pairing\n33 is still let in on chat by GATEWAY_ALLOWED_USERS in .env"},
		{"", "<nil>"}, {"55 66", "<nil>"}, {"*", "<nil>"},
	} {
		if err := b.Allow("chat", strings.Fields(c.ids)); fmt.Sprint(err) != c.want || allowed(t, b, "chat") != c.ids {
			t.Errorf("%q: %v; %q are allowed", c.ids, err, allowed(t, b, "chat"))
		}
	}
}
