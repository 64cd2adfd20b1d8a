package platform_test

import (
	"bytes"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"hermes/backend/platform"
	"hermes/backend/post"
	"hermes/e2e/botserver"
)

func TestMarkdownBecomesTheServicesMarkup(t *testing.T) {
	each(t, func(r *rig) {
		m := r.send(platform.Outgoing{Text: "# Plan\n\n😀 **strong** and *slanted* and ~~gone~~, `a<b>&c`, [docs](https://example.com/a_b?x=1&y=2).\n\n" +
			"1. one\n2. two\n\n```go\nif a < b && *p {}\n```\n\n| k | v |\n|---|---|\n| size | 3 |\n\n> quoted\n\n<b>no tag</b> snake_case_name 2 * 3"})
		for _, part := range []string{"bold:strong", "italic:slanted", "strikethrough:gone", "code:a<b>&c", "code:if a < b && *p {}"} {
			if !styled(m, part) {
				r.Errorf("%q is not among %q", part, m.Styled)
			}
		}
		for _, part := range []string{"Plan", "docs", "two", "size", "quoted", "<b>no tag</b> snake_case_name 2 * 3"} {
			if !strings.Contains(visible(m.Text), part) {
				r.Errorf("%q is not in %q", part, m.Text)
			}
		}
		for _, text := range []string{"#", "```\n```", "[a]: b", "<!-- c -->", "[x](http://nodot)", "42.", "[]()", "\\"} {
			if m := r.send(platform.Outgoing{Text: text}); strings.TrimSpace(m.Text) == "" && r.name != "matrix" && r.name != "email" {
				r.Errorf("%q shows nothing", text)
			}
		}
	})
}

func TestTextPingsNobody(t *testing.T) {
	each(t, func(r *rig) {
		for _, text := range []string{
			"@everyone @here @channel @all @room @alice", `\@all &#64;channel &commat;here **@**all @*all* a.@all`,
			"<@42> <@&7> <@U1> <!channel> <!here|here> <!subteam^S1> &lt;!everyone&gt;",
			"[a](tg://user?id=42) [b](!channel) [c](@U1) [@all](https://example.com/@all) https://example.com/@channel <tg://user?id=42>",
			"[d](<https://example.com/\\>\\<!channel>) `<!channel>` ``a` @all``\n\n```\n<!here>\n```", "| `@all` |\n|---|\n| @here |",
		} {
			m := r.send(platform.Outgoing{Text: text})
			if r.Traits().Edits {
				r.must(r.Edit(r.ctx, m.ID, platform.Outgoing{Place: r.place(), Text: "again " + text}))
			}
		}
		r.send(platform.Outgoing{File: &platform.Upload{Name: "@everyone <!channel> @room.txt", Type: "text/plain", Data: []byte("x")}})
		for _, m := range r.Messages(r.direct) {
			if m.Pings {
				r.Errorf("this pings: %q", m.Text)
			}
		}
	})
}

func TestWhatFitsIsTaken(t *testing.T) {
	each(t, func(r *rig) {
		for _, long := range []struct{ text, mark string }{
			{strings.Repeat("!", 17000), "!"},
			{strings.Repeat("😀", 9000), "😀"},
			{strings.Repeat("a<&_ ", 3500), "<"},
			{strings.Repeat("**é** @x [l](https://example.com/p)\n", 500), "é"},
			{"```\n" + strings.Repeat("x := <-ü\n", 2000) + "```", "ü"},
		} {
			got := 0
			for _, piece := range post.Split(long.text, r.Fits) {
				got += strings.Count(r.send(platform.Outgoing{Text: piece}).Text, long.mark)
			}
			if want := strings.Count(long.text, long.mark); got != want {
				r.Errorf("%d of %d %q arrived", got, want, long.mark)
			}
		}
		if !r.Fits(strings.Repeat("word ", 380)) {
			r.Error("a text that every service takes does not fit")
		}
	})
}

func TestEditsReplaceTheText(t *testing.T) {
	each(t, func(r *rig) {
		if !r.Traits().Edits {
			r.Skip("there are no edits")
		}
		id, err := r.Send(r.ctx, platform.Outgoing{Place: r.place(), Key: newKey(), Text: "The"})
		r.must(err)
		edit := func(text string) error {
			return r.Edit(r.ctx, id, platform.Outgoing{Place: r.place(), Key: "same", Text: text})
		}
		r.must(errors.Join(edit("The *ans"), edit("The *answer*"), edit("The *answer*")))
		if all := r.Messages(r.direct); len(all) != 1 || all[0].Text != "The answer" {
			r.Errorf("the chat has %+v", all)
		}
		r.Delete(r.direct, id)
		if err := edit("Gone"); !errors.Is(err, platform.ErrRejected) {
			r.Error("editing a deleted message gave ", err)
		}
	})
}

func TestUploads(t *testing.T) {
	each(t, func(r *rig) {
		for _, f := range []platform.Upload{
			{Name: `März "1", a;b.pdf`, Type: "application/pdf"}, {Name: "chart.png", Type: "image/png"}, {Name: "reply.ogg", Type: "audio/ogg"},
		} {
			f.Data = []byte("\x00\xff\r\n" + f.Name)
			if m := r.send(platform.Outgoing{File: &f}); m.File == nil || m.File.Name != f.Name || !bytes.Equal(m.File.Data, f.Data) {
				r.Errorf("%s arrived as %+v", f.Name, m.File)
			}
		}
	})
}

func TestFailuresSayWhetherToTryAgain(t *testing.T) {
	each(t, func(r *rig) {
		try := func() error {
			_, err := r.Send(r.ctx, platform.Outgoing{Place: r.place(), Key: newKey(), Text: "hi"})
			return err
		}
		r.must(try())
		r.Fail(http.StatusTooManyRequests, 1)
		if limit, ok := errors.AsType[*platform.RateLimit](try()); !ok || limit.After < time.Second || r.paced && limit.After > 2*time.Second {
			r.Error("a rate limit gave ", limit)
		}
		r.Fail(http.StatusInternalServerError, 1)
		if err := try(); err == nil || errors.Is(err, platform.ErrRejected) || errors.Is(err, platform.ErrUnauthorized) {
			r.Error("an outage gave ", err)
		}
		r.Fail(http.StatusUnauthorized, 1)
		if err := try(); !errors.Is(err, platform.ErrUnauthorized) {
			r.Error("a revoked account gave ", err)
		}
		r.Remove(r.direct)
		if err := try(); !errors.Is(err, platform.ErrRejected) {
			r.Error("a chat that has gone gave ", err)
		}
		if n := len(r.Messages(r.direct)); n != 1 {
			r.Errorf("the chat has %d messages, so some attempt was repeated", n)
		}
	})
}

func TestARateLimitEndsWhenItSays(t *testing.T) {
	each(t, func(r *rig) {
		if !r.paced {
			r.Skip("no limit is documented for a chat")
		}
		r.Pace(true)
		for sent := 0; sent < 12; {
			_, err := r.Send(r.ctx, platform.Outgoing{Place: r.place(), Key: newKey(), Text: "hi"})
			if limit, ok := errors.AsType[*platform.RateLimit](err); ok {
				time.Sleep(limit.After)
				r.send(platform.Outgoing{Text: "after the pause"})
				return
			}
			r.must(err)
			sent++
		}
		r.Log("the machine was too slow to reach the limit")
	})
}

func TestAWrongSecretIsRefusedAndNeverQuoted(t *testing.T) {
	each(t, func(r *rig) {
		if r.secret == "" {
			r.Skip("there is none")
		}
		const wrong = "xoxb-1:wrong-secret"
		r.connect(map[string]string{r.secret: wrong})
		try := func() []error {
			_, err := r.Send(r.ctx, platform.Outgoing{Place: r.place(), Key: newKey(), Text: "hi"})
			return []error{err, r.Listen(r.ctx, r)}
		}
		for _, err := range try() {
			if !errors.Is(err, platform.ErrUnauthorized) || strings.Contains(err.Error(), "wrong-secret") {
				r.Error("a wrong secret gave ", err)
			}
		}
		r.Down(true)
		for _, err := range try() {
			if err == nil || errors.Is(err, platform.ErrUnauthorized) || strings.Contains(err.Error(), "wrong-secret") {
				r.Error("a service that is down gave ", err)
			}
		}
		if len(r.ready) > 0 {
			r.Error("it said that it was ready")
		}
	})
}

func TestARepeatIsNotDoubled(t *testing.T) {
	each(t, func(r *rig) {
		if !r.once {
			r.Skip("the service cannot tell one")
		}
		m := platform.Outgoing{Place: r.place(), Key: strings.Repeat("K", 25), Text: "hi"}
		first, err := r.Send(r.ctx, m)
		r.must(err)
		second, err := r.Send(r.ctx, m)
		if r.must(err); first != second || len(r.Messages(r.direct)) != 1 {
			r.Errorf("the chat has %+v", r.Messages(r.direct))
		}
	})
}

func TestTheLargestFileIsTakenAndNoLarger(t *testing.T) {
	each(t, func(r *rig) {
		data := make([]byte, r.Traits().MaxFile+1)
		_, err := r.Send(r.ctx, platform.Outgoing{Place: r.place(), File: &platform.Upload{Name: "big.bin", Data: data}})
		if !errors.Is(err, platform.ErrRejected) {
			r.Error("a file that is too large gave ", err)
		}
		r.send(platform.Outgoing{File: &platform.Upload{Name: "big.bin", Data: data[1:]}})
	}, "telegram", "discord") // elsewhere the limit is the server's own setting, or far above ours
}

func TestAMessageIsFoundByItsKey(t *testing.T) {
	each(t, func(r *rig) {
		root := r.Say(r.by(botserver.Post{Group: "team", Text: "a subject"}))
		for _, at := range []platform.Place{r.place(), {Chat: r.group, Thread: root}} {
			m := platform.Outgoing{Place: at, Key: newKey(), Text: "the same"}
			r.send(m) // with another key
			none, err := r.Adapter.(platform.Finder).Find(r.ctx, m)
			r.must(err)
			sent, err := r.Send(r.ctx, m)
			r.must(err)
			r.send(m)
			if found, err := r.Adapter.(platform.Finder).Find(r.ctx, m); none != "" || found != sent || err != nil {
				r.Errorf("in %s it found %q, and then %q for %s: %v", at, none, found, sent, err)
			}
		}
	}, "slack", "mattermost")
}
