//go:build long && linux

package e2e

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"maunium.net/go/mautrix"
	"maunium.net/go/mautrix/event"
	"maunium.net/go/mautrix/id"
)

func TestDendriteCarriesAChatWithAnApprovalAndFiles(t *testing.T) {
	h := newUser(t).homeserver("approvals: {mode: manual, ask: ['touch *']}\n")
	room := h.room(mautrix.ReqCreateRoom{IsDirect: true})
	h.text(room, "**hello**") // before Hermes can have joined
	h.has(h.reply(room, "Heard hello").FormattedBody, "<strong>hello</strong>")

	h.scripts(shell("touch approved"), say("Here it is.\nMEDIA:"+h.path("notes.txt")))
	h.text(room, "go")
	h.reply(room, "touch approved")
	h.equal(h.exists("approved"), false)
	h.text(room, "!approve")
	file, err := h.alice.Client.Get(h.alice.BuildURL(mautrix.MediaURLPath{"v3", "download", "home.test", h.reply(room, "notes.txt").URL.ParseOrIgnore().FileID}))
	h.must(err)
	defer file.Body.Close()
	data, err := io.ReadAll(file.Body)
	h.must(err)
	h.equal(string(data), "colour: red\n")
	h.equal(h.exists("approved"), true)

	stored, err := h.alice.UploadBytesWithName(h.Context(), []byte("milk, eggs"), "text/plain", "list.txt")
	h.must(err)
	h.post(h.alice, room, &event.MessageEventContent{MsgType: event.MsgFile, Body: "shopping", FileName: "list.txt", URL: stored.ContentURI.CUString()})
	h.reply(room, "Heard shopping")
	data, err = os.ReadFile(regexp.MustCompile(`/\S+list\.txt`).FindString(h.lastRequest().Last().Text))
	h.must(err)
	h.equal(string(data), "milk, eggs")
}

func TestDendriteCarriesAGroupsThreadAndASend(t *testing.T) {
	h := newUser(t).homeserver("")
	room := h.room(mautrix.ReqCreateRoom{Name: "Club", Invite: []id.UserID{h.bob.UserID}})
	_, err := h.bob.JoinRoomByID(h.Context(), room)
	h.must(err)
	h.until("all three are in", func() bool {
		members, err := h.alice.JoinedMembers(h.Context(), room)
		return err == nil && len(members.Joined) == 3
	})
	h.text(room, "among ourselves")
	root := h.post(h.alice, room, &event.MessageEventContent{MsgType: event.MsgText, Body: "hermes: first", Mentions: &event.Mentions{UserIDs: []id.UserID{h.hermes.UserID}}})
	h.equal(h.reply(room, "first").RelatesTo.GetThreadParent(), root)
	h.post(h.bob, room, &event.MessageEventContent{MsgType: event.MsgText, Body: "second", RelatesTo: new(event.RelatesTo).SetThread(root, root)})
	h.equal(h.reply(room, "second").RelatesTo.GetThreadParent(), root)

	h.has(h.run(0, "send", "--list", "matrix").stdout, "Club")
	h.run(0, "send", "--to", "matrix:"+room.String(), "From a script")
	h.reply(room, "From a script")
	for _, c := range h.replies(room) {
		h.lacks(c.Body, "among ourselves")
	}
}

// That is more than one sync holds, so the rest must be paged for.
func TestDendriteKeepsWhatWasSaidWhileTheGatewayWasOff(t *testing.T) {
	h := newUser(t).homeserver("display: {busy_input_mode: queue}\n")
	room := h.room(mautrix.ReqCreateRoom{IsDirect: true})
	h.text(room, "before")
	h.reply(room, "Heard before")
	h.kill()
	late := h.room(mautrix.ReqCreateRoom{IsDirect: true})
	h.text(late, "in a new room")
	h.text(room, "earliest")
	for i := range 120 { // notices are not answered
		h.post(h.alice, room, &event.MessageEventContent{MsgType: event.MsgNotice, Body: fmt.Sprint(i)})
	}
	h.text(room, "latest")
	h.up()
	h.reply(room, "Heard latest")
	h.reply(late, "Heard in a new room")
	var heard []string
	for _, c := range h.replies(room) {
		if text, ok := strings.CutPrefix(c.Body, "Heard "); ok {
			heard = append(heard, text)
		}
	}
	h.equal(strings.Join(heard, " "), "before earliest latest")
}

func TestDendriteTakesTheLongestMessages(t *testing.T) {
	h := newUser(t).homeserver("")
	room := h.room(mautrix.ReqCreateRoom{IsDirect: true})
	h.scripts(say(strings.Repeat("**語** <é> \"x\" & y\n\n", 4000) + "The end"))
	h.text(room, "go")
	h.reply(room, "The end")
	count := 0
	for _, c := range h.replies(room) {
		count += strings.Count(c.FormattedBody, "<strong>語</strong>")
	}
	h.equal(count, 4000)
}

func TestDendritesEncryptedRoomGetsOnlyANotice(t *testing.T) {
	h := newUser(t).homeserver("")
	encryption := &event.Event{Type: event.StateEncryption, Content: event.Content{Parsed: event.EncryptionEventContent{Algorithm: id.AlgorithmMegolmV1}}}
	room := h.room(mautrix.ReqCreateRoom{IsDirect: true, InitialState: []*event.Event{encryption}})
	_, err := h.alice.SendMessageEvent(h.Context(), room, event.EventEncrypted, args{"algorithm": id.AlgorithmMegolmV1, "ciphertext": "AAAA", "session_id": "one"})
	h.must(err)
	h.reply(room, "cannot read encrypted")
	h.has(h.run(1, "send", "--to", "matrix:"+room.String(), "a secret").stderr, "encrypted")
	h.equal(len(h.replies(room)), 1)
}
