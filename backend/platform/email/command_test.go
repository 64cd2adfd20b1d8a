package email

import (
	"testing"

	"github.com/emersion/go-message/mail"
)

func TestASignatureIsNoPartOfACommand(t *testing.T) {
	heard := func(kind, body string) string {
		return parse([]byte("Subject: Re: x\r\nContent-Type: " + kind + "\r\n\r\n" + body)).incoming(&mail.Address{Address: "alice@home.test"}).Text
	}
	for _, command := range []string{"/approve", "/approve session", "/new", "/steer use the\nother folder"} {
		for _, after := range []string{
			"Sent from my iPhone", "Get Outlook for iOS<https://outlook.test>", "Von meinem iPad gesendet", "-- ", "--\nAlice", "-- \r\nAlice", " \nThanks",
			"________________________________\nFrom: Hermes <hermes@bot.test>\n\nHermes asks", "-----Original Message-----\nFrom: Hermes",
			"\nOn Monday, Hermes <hermes@bot.test> wrote:\n> Shall I?", "> Shall I?\nAlice",
		} {
			if got := heard("text/plain", command+"\r\n"+after); got != command {
				t.Errorf("%q before %q arrived as %q", command, after, got)
			}
		}
	}
	for _, c := range []struct{ kind, body, want string }{
		{"text/plain", "/Approve\nAlice Smith | Sales", "/Approve"},
		{"text/plain", "/approve\nOn Monday, Hermes <hermes@bot.test> wrote:\n> Shall I?", "/approve"},
		{"text/plain", "Yes.\nOn Monday, Hermes <hermes@bot.test> wrote:\n> Shall I?", "Yes."},
		{"text/plain", "Archive all\nbut May\nOn Monday, Hermes <hermes@bot.test> wrote:\n> Shall I?", "Archive all\nbut May"},
		{"text/plain", "One\n\ntwo\nOn Monday, Hermes <\nhermes@bot.test> wrote:\n> Shall I?", "One\n\ntwo"},
		{"text/plain", "Yes.\n\nOn Monday, Hermes\n<hermes@bot.test> wrote:\n> Shall I?", "Yes."},
		{"text/plain", "Yes.\n\nOn Monday, Hermes <hermes@bot.test>\nwrote:\n> Shall I?", "Yes."},
		{"text/plain", "Mind this:\n> Shall I?", "Mind this:"},
		{"text/plain", "/background\nsort the mail\n- by date\n--dry-run first", "/background\nsort the mail\n- by date\n--dry-run first"},
		{"text/html", "<div>/status<br>Sent from my iPhone</div>", "/status"},
	} {
		if got := heard(c.kind, c.body); got != c.want {
			t.Errorf("%q arrived as %q", c.body, got)
		}
	}
}
