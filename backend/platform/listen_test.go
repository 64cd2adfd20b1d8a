package platform_test

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"hermes/backend/platform"
	"hermes/e2e/botserver"
)

func TestDirectMessagesArriveInOrderAndAreAnswered(t *testing.T) {
	each(t, func(r *rig) {
		r.listen()
		began := time.Now()
		texts := []string{"hello", "/new my title", "😀 a < b && c > d", "two\nlines"}
		for _, text := range texts {
			r.Say(r.by(botserver.Post{Text: text}))
		}
		var in platform.Incoming
		for _, text := range texts {
			if in = r.heard(); in.Text != text || !in.Direct || in.Place != r.place() || in.From.ID != r.user && in.From.Alias != r.user {
				r.Errorf("%q arrived as %+v", text, in)
			}
		}
		if in.Sent < began.UnixMilli() || in.Sent > time.Now().Add(time.Second).UnixMilli() {
			r.Errorf("it was sent at %s, and not at %s", began, time.UnixMilli(in.Sent))
		}
		if platform.ParsePlace(in.Place.String()) != in.Place {
			r.Errorf("%s cannot be read back", in.Place)
		}
		r.must(r.Typing(r.ctx, in.Place))
		if m := r.send(platform.Outgoing{Place: in.Place, ReplyTo: in.ID, Text: "hi"}); m.Text != "hi" || m.Thread != "" {
			r.Errorf("the answer is %+v", m)
		}
	})
}

func TestOwnMessagesAndOtherBotsAreNotHeard(t *testing.T) {
	each(t, func(r *rig) {
		r.listen()
		r.hear(botserver.Post{Text: "first"})
		r.send(platform.Outgoing{Text: "mine"})
		r.Say(r.by(botserver.Post{User: r.other, Bot: true, Text: "a bot's"}))
		if in := r.hear(botserver.Post{Text: "last"}); in.Text != "last" {
			r.Errorf("heard %+v", in)
		}
	})
}

func TestGroupsSayWhetherTheBotIsMeant(t *testing.T) {
	each(t, func(r *rig) {
		if r.group == "" {
			r.Skip("there are no groups")
		}
		r.listen()
		if in := r.hear(botserver.Post{Group: "team", Text: "lunch?"}); in.Direct || in.Mentioned || in.Place.Chat != r.group || in.Channel != "team" {
			r.Errorf("talk arrived as %+v", in)
		}
		for _, text := range []string{"what is 😀?", "/status now"} {
			if in := r.hear(botserver.Post{Group: "team", Mention: true, Text: text}); !in.Mentioned || in.Text != text {
				r.Errorf("a mention arrived as %+v", in)
			}
		}
		if r.quotes {
			mine := r.send(platform.Outgoing{Place: platform.Place{Platform: r.name, Chat: r.group}, Text: "It is a face."})
			if in := r.hear(botserver.Post{Group: "team", ReplyTo: mine.ID, Text: "why?"}); !in.Mentioned || in.Quoted != "It is a face." || in.Text != "why?" {
				r.Errorf("a reply to the bot arrived as %+v", in)
			}
			theirs := r.Say(r.by(botserver.Post{Group: "team", User: r.other, Text: "noon"}))
			r.heard()
			if in := r.hear(botserver.Post{Group: "team", ReplyTo: theirs, Text: "fine"}); in.Mentioned || in.Quoted != "noon" {
				r.Errorf("a reply to someone else arrived as %+v", in)
			}
		}
		channels, err := r.Channels(r.ctx)
		if r.must(err); slices.Contains(channels, platform.Channel{ID: r.group, Name: "team"}) != r.named {
			r.Errorf("the channels are %v", channels)
		}
	})
}

func TestAnswersStayInTheirThread(t *testing.T) {
	each(t, func(r *rig) {
		if !r.threads {
			r.Skip("there are no threads")
		}
		r.listen()
		thread := cmp.Or(r.thread, r.Say(r.by(botserver.Post{Group: "team", Text: "a subject"})))
		r.heard()
		in := r.hear(botserver.Post{Group: "team", Thread: thread, Text: "more"})
		if in.Mentioned || platform.ParsePlace(in.Place.String()) != in.Place || cmp.Or(in.Parent, in.Place.Chat) != r.group {
			r.Errorf("it arrived as %+v", in)
		}
		for _, out := range []platform.Outgoing{{Text: "here"}, {File: &platform.Upload{Name: "a.txt", Type: "text/plain", Data: []byte("a")}}} {
			out.Place, out.ReplyTo = in.Place, in.ID
			if m := r.send(out); m.Thread != thread && m.Chat != thread {
				r.Errorf("the answer is %+v", m)
			}
		}
	})
}

func TestFilesAndVoiceNotesCanBeFetched(t *testing.T) {
	each(t, func(r *rig) {
		r.listen()
		for _, f := range []botserver.File{{Name: "März notes.pdf"}, {Name: "photo.jpg"}, {Name: "voice.ogg", Voice: !r.mute}} {
			f.Data = []byte("\x00\xff\r\n" + f.Name)
			in := r.hear(botserver.Post{File: &f})
			if len(in.Files) != 1 || in.Files[0].Name != f.Name || in.Files[0].Voice != f.Voice || in.Text != "" {
				r.Fatalf("%s arrived as %+v", f.Name, in)
			}
			if secret := r.Env()[r.secret]; secret != "" && strings.Contains(in.Files[0].Ref, secret) {
				r.Error("the reference holds the token")
			}
			later, err := r.adapter(nil) // as after a restart
			r.must(err)
			body, err := later.Fetch(r.ctx, in.Files[0])
			r.must(err)
			data, err := io.ReadAll(body)
			if r.must(errors.Join(err, body.Close())); !bytes.Equal(data, f.Data) {
				r.Errorf("%s holds %q", f.Name, data)
			}
		}
		if in := r.hear(botserver.Post{Text: "look", File: &botserver.File{Name: "a.png", Data: []byte("x")}}); in.Text != "look" || len(in.Files) != 1 {
			r.Errorf("a caption arrived as %+v", in)
		}
	})
}

func TestButtonsComeBack(t *testing.T) {
	each(t, func(r *rig) {
		if !r.Traits().Buttons {
			r.Skip("there are no buttons")
		}
		r.listen()
		r.hear(botserver.Post{Text: "go"})
		var buttons []platform.Button
		for i := range 5 {
			buttons = append(buttons, platform.Button{Label: strconv.Itoa(i) + strings.Repeat("long ", i*i*4), Data: strings.Repeat(strconv.Itoa(i), 64)})
		}
		m := r.send(platform.Outgoing{Text: "Which?", Buttons: buttons})
		if len(m.Buttons) != 5 {
			r.Fatalf("the message is %+v", m)
		}
		for range 2 { // the second press is no repeat of the first
			r.must(r.Press(r.direct, r.user, "0"))
			if in := r.heard(); in.Pressed != buttons[0].Data || in.From.ID != r.user || in.Place != r.place() || !in.Direct || in.Text != "" {
				r.Errorf("the press arrived as %+v", in)
			}
		}
		r.must(r.Edit(r.ctx, m.ID, platform.Outgoing{Place: r.place(), Text: "Chosen."}))
		if m := r.Messages(r.direct)[0]; len(m.Buttons) != 0 {
			r.Errorf("the buttons stay: %+v", m)
		}
	})
}

func TestWhatWasNotStoredComesAgain(t *testing.T) {
	each(t, func(r *rig) {
		first := r.listen()
		r.hear(botserver.Post{Text: "stored"})
		r.full.Store(true)
		r.Say(r.by(botserver.Post{Text: "not stored"}))
		if err := first.result(); !errors.Is(err, errFull) {
			r.Fatal("Listen ended with ", err)
		}
		r.full.Store(false)
		r.Say(r.by(botserver.Post{Text: "while away"}))
		r.connect(nil)
		r.listen()
		if in := r.heard(); in.Text != "not stored" || in.Key != r.refused {
			r.Errorf("first came %+v, after %q was refused", in, r.refused)
		}
		if in := r.heard(); in.Text != "while away" {
			r.Errorf("then came %+v", in)
		}
	})
}

func TestListenEndsWithItsConnectionAndGoesOn(t *testing.T) {
	each(t, func(r *rig) {
		first := r.listen()
		r.hear(botserver.Post{Text: "before"})
		r.Down(true)
		if err := first.result(); err == nil || r.ctx.Err() != nil || errors.Is(err, platform.ErrUnauthorized) {
			r.Fatal("Listen ended with ", err)
		}
		r.Down(false)
		r.Expire()
		const missed = 110 // more than any service gives at once
		for i := range missed {
			r.Say(r.by(botserver.Post{Text: strconv.Itoa(i)}))
		}
		r.listen()
		for i := range missed {
			if in := r.heard(); in.Text != strconv.Itoa(i) {
				r.Fatalf("message %d is %+v", i, in)
			}
		}
	})
}

func TestANewConnectionThatTheServiceAsksForIsNoFailure(t *testing.T) {
	each(t, func(r *rig) {
		r.listen()
		r.hear(botserver.Post{Text: "before"})
		r.Expire()
		if in := r.hear(botserver.Post{Text: "after"}); in.Text != "after" {
			r.Errorf("heard %+v", in)
		}
	}, "discord", "slack")
}

func TestAMentionOpensAThreadAndACommandDoesNot(t *testing.T) {
	each(t, func(r *rig) {
		r.connect(map[string]string{"MATTERMOST_REPLY_MODE": "thread"})
		r.listen()
		if in := r.hear(botserver.Post{Group: "team", Mention: true, Text: "!sethome"}); in.Place.Thread != "" || in.Text != "/sethome" {
			r.Errorf("a command arrived as %+v", in)
		}
		first := r.hear(botserver.Post{Group: "team", Mention: true, Text: "plan a trip"})
		r.must(r.Typing(r.ctx, first.Place))
		m := r.send(platform.Outgoing{Place: first.Place, ReplyTo: first.ID, Text: "Where"})
		r.must(r.Edit(r.ctx, m.ID, platform.Outgoing{Place: first.Place, Text: "Where to?"}))
		if m.Thread != first.ID {
			r.Errorf("the answer to %s is %+v", first.ID, m)
		}
		if in := r.hear(botserver.Post{Group: "team", Thread: m.Thread, Text: " !stop now"}); in.Place != first.Place || in.Text != "/stop now" || in.Typed != "!stop now" {
			r.Errorf("a command in the thread arrived as %+v", in)
		}
		if in := r.hear(botserver.Post{Text: "!!! see https://example.com/?a=1&b=2"}); in.Text != "!!! see https://example.com/?a=1&b=2" || in.Typed != "" {
			r.Errorf("a shout arrived as %+v", in)
		}
	}, "discord", "slack", "matrix", "mattermost")
}

func TestCommandsFromTheMenu(t *testing.T) {
	each(t, func(r *rig) {
		r.listen()
		if in := r.hear(botserver.Post{Group: "team", Picked: true, Text: "/title a & b"}); in.Text != "/title a & b" || !in.Mentioned || in.From.ID != r.user || in.Place.Thread != "" {
			r.Errorf("it arrived as %+v", in)
		}
	}, "discord", "slack")
}

func TestMenusLeaveOutWhatTheServiceRefuses(t *testing.T) {
	each(t, func(r *rig) {
		commands := []platform.Command{{Name: "new", Help: strings.Repeat("long ", 80)}, {Name: "Bad Name"}, {Name: "stop"}}
		for i := range 120 {
			commands = append(commands, platform.Command{Name: "skill" + strconv.Itoa(i), Help: "A skill"})
		}
		if r.must(r.Adapter.(platform.Menu).SetMenu(r.ctx, commands)); !slices.Equal(r.Menu()[:3], []string{"new", "stop", "skill0"}) {
			r.Errorf("the menu is %v", r.Menu())
		}
	}, "telegram", "discord")
}
