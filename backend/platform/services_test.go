package platform_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"hermes/backend/platform"
	"hermes/e2e/botserver"
)

func TestTelegramLeavesOtherBotsTheirCommands(t *testing.T) {
	each(t, func(r *rig) {
		r.listen()
		r.Say(r.by(botserver.Post{Group: "team", Text: "/new@other_bot"}))
		if in := r.hear(botserver.Post{Group: "team", Text: "ask @other_bot"}); in.Text != "ask @other_bot" || in.Mentioned {
			r.Errorf("heard %+v", in)
		}
		if m := r.send(platform.Outgoing{Place: platform.Place{Chat: r.group, Thread: "1"}, Text: "to General"}); m.Thread != "" {
			r.Errorf("it went to %+v", m)
		}
	}, "telegram")
}

func TestPicturesAndVoiceNotesAreSentAsSuch(t *testing.T) {
	each(t, func(r *rig) {
		picture := r.send(platform.Outgoing{File: &platform.Upload{Name: "a.png", Type: "image/png", Data: []byte("x")}})
		voice := r.send(platform.Outgoing{File: &platform.Upload{Name: "a.ogg", Type: "audio/ogg", Data: []byte("x")}})
		if !picture.File.Picture || !voice.File.Voice {
			r.Errorf("they are %+v and %+v", picture.File, voice.File)
		}
		r.send(platform.Outgoing{File: &platform.Upload{Name: "huge.png", Type: "image/png", Data: make([]byte, 11<<20)}})
	}, "telegram", "matrix")
}

func TestABotStartsAThreadWhateverItsTitle(t *testing.T) {
	each(t, func(r *rig) {
		r.Say(r.by(botserver.Post{Group: "team", Text: "hello"}))
		thread, err := r.Adapter.(platform.Threads).StartThread(r.ctx, r.group, strings.Repeat("@here <!channel> *😀* ", 300))
		r.must(err)
		if m := r.send(platform.Outgoing{Place: platform.Place{Chat: r.group, Thread: thread}, Text: "within"}); thread == "" || m.Thread != thread {
			r.Errorf("thread %q got %+v", thread, m)
		}
		if first := r.Messages(r.group)[0]; first.Pings {
			r.Errorf("the title pings: %+v", first)
		}
	}, "telegram", "discord", "slack")
}

func TestDiscordTakesTheBotsRoleForItsName(t *testing.T) {
	each(t, func(r *rig) {
		r.listen()
		if in := r.hear(botserver.Post{Group: "team", Text: "<@&7000> hello"}); in.Text != "hello" || !in.Mentioned {
			r.Errorf("heard %+v", in)
		}
	}, "discord")
}

func TestMattermostTellsItsNameFromLongerOnes(t *testing.T) {
	each(t, func(r *rig) {
		r.listen()
		for text, want := range map[string]bool{"thanks @Hermes.": true, "(@hermes)": true, "@hermes2 hi": false, "@hermes.bot hi": false, "a@hermes hi": false} {
			if in := r.hear(botserver.Post{Group: "team", Text: text}); in.Mentioned != want {
				r.Errorf("%q arrived as %+v", text, in)
			}
		}
	}, "mattermost")
}

func TestMatrixSaysOnceThatItCannotReadAnEncryptedRoom(t *testing.T) {
	each(t, func(r *rig) {
		r.listen()
		for range 2 {
			r.Say(r.by(botserver.Post{Encrypted: true}))
		}
		r.hear(botserver.Post{Text: "plain"})
		if all := r.Messages(r.direct); len(all) != 1 || !strings.Contains(all[0].Text, "cannot read encrypted") {
			r.Errorf("the room has %+v", all)
		}
		if _, err := r.Send(r.ctx, platform.Outgoing{Place: r.place(), Text: "a secret"}); !errors.Is(err, platform.ErrRejected) {
			r.Error("writing there gave ", err)
		}
		if _, err := r.adapter(map[string]string{"MATRIX_ENCRYPTION": "true"}); err == nil {
			r.Error("settings that demand encryption were accepted")
		}
	}, "matrix")
}

func TestSignalHearsNotesToSelfAndOnlyTheGroupsListed(t *testing.T) {
	each(t, func(r *rig) {
		r.connect(map[string]string{"SIGNAL_GROUP_ALLOWED_USERS": "other==", "SIGNAL_ACCOUNT": "1 555-000-7000"})
		r.listen()
		r.Say(r.by(botserver.Post{Group: "team", Mention: true, Text: "not listed"}))
		r.Say(botserver.Post{User: botserver.SignalAccount, Chat: r.other, Text: "to a friend"})
		if in := r.hear(botserver.Post{User: botserver.SignalAccount, Chat: botserver.SignalAccount, Text: "note"}); in.Text != "note" || in.Place.Chat != botserver.SignalAccount || !in.Direct {
			r.Errorf("heard %+v", in)
		}
	}, "signal")
}

func TestFetchTakesTheTokenToNoOtherHost(t *testing.T) {
	each(t, func(r *rig) {
		other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
			if request.Header.Get("Authorization") != "" || strings.Contains(request.URL.String(), r.Env()[r.secret]) {
				r.Error("the token has left")
			}
		}))
		defer other.Close()
		if body, err := r.Fetch(r.ctx, platform.File{Ref: other.URL + "/file"}); err == nil {
			body.Close()
		}
	}, "telegram", "discord", "slack", "matrix", "mattermost")
}
