//go:build long && linux

package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"

	"maunium.net/go/mautrix"
	"maunium.net/go/mautrix/event"
	"maunium.net/go/mautrix/id"
)

const dendriteConfig = `version: 2
global:
  server_name: home.test
  private_key: key.pem
  disable_federation: true
  trusted_third_party_id_servers: []
  jetstream: {in_memory: true, storage_path: .}
client_api: {registration_disabled: false, rate_limiting: {enabled: false}}
media_api: {base_path: media, database: {connection_string: "file:media.db"}}
user_api: {bcrypt_cost: 4, account_database: {connection_string: "file:users.db"}}
federation_api: {database: {connection_string: "file:federation.db"}}
key_server: {database: {connection_string: "file:keys.db"}}
room_server: {database: {connection_string: "file:rooms.db"}}
sync_api: {database: {connection_string: "file:sync.db"}}
relay_api: {database: {connection_string: "file:relay.db"}}
mscs: {database: {connection_string: "file:mscs.db"}}
`

// homeserver is a real Dendrite on loopback, with accounts for Hermes and for the two people who may talk to it.
type homeserver struct {
	*phone
	hermes, alice, bob *mautrix.Client
}

func (u *user) homeserver(settings string) *homeserver {
	if _, err := exec.LookPath("dendrite"); err != nil {
		u.Skip("make test-long installs Dendrite")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	u.must(err)
	u.must(free.Close())
	u.write("~/dendrite/dendrite.yaml", dendriteConfig)
	u.must(exec.Command("generate-keys", "-private-key", u.path("~/dendrite/key.pem")).Run())
	var log output
	server := exec.CommandContext(u.Context(), "dendrite", "-really-enable-open-registration", "-http-bind-address", free.Addr().String())
	server.Dir, server.Stdout, server.Stderr = u.path("~/dendrite"), &log, &log
	u.must(server.Start())
	u.Cleanup(func() {
		if _ = server.Wait(); u.Failed() {
			ours, _ := os.ReadFile(u.path("~/.hermes/logs/hermes.log"))
			u.Logf("Dendrite's log:\n%s\nOurs:\n%s", &log, ours)
		}
	})
	register := func(name string) *mautrix.Client {
		c, err := mautrix.NewClient("http://"+free.Addr().String(), "", "")
		u.must(err)
		u.until("Dendrite listens", func() bool {
			_, err := c.Versions(u.Context())
			return err == nil
		})
		account, err := c.RegisterDummy(u.Context(), &mautrix.ReqRegister[any]{Username: name, Password: "a long password"})
		u.must(err)
		c.UserID, c.AccessToken = account.UserID, account.AccessToken
		return c
	}
	h := &homeserver{phone: &phone{user: u}, hermes: register("hermes"), alice: register("alice"), bob: register("bob")}
	u.configure(settings)
	u.model.Respond(echo)
	u.write("~/.hermes/.env", fmt.Sprintf("MATRIX_HOMESERVER=%s\nMATRIX_ACCESS_TOKEN=%s\nMATRIX_ALLOWED_USERS=%s,%s\n",
		h.hermes.HomeserverURL, h.hermes.AccessToken, h.alice.UserID, h.bob.UserID))
	h.up()
	return h
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

// room has Alice make one, and invite Hermes.
func (h *homeserver) room(ask mautrix.ReqCreateRoom) id.RoomID {
	h.Helper()
	ask.Preset, ask.Invite = "private_chat", append(ask.Invite, h.hermes.UserID)
	made, err := h.alice.CreateRoom(h.Context(), &ask)
	h.must(err)
	return made.RoomID
}

func (h *homeserver) post(by *mautrix.Client, room id.RoomID, content *event.MessageEventContent) id.EventID {
	h.Helper()
	sent, err := by.SendMessageEvent(h.Context(), room, event.EventMessage, content)
	h.must(err)
	return sent.EventID
}

func (h *homeserver) text(room id.RoomID, text string) {
	h.Helper()
	h.post(h.alice, room, &event.MessageEventContent{MsgType: event.MsgText, Body: text})
}

// replies returns Hermes's messages as an app would show them to Alice, with their edits made.
func (h *homeserver) replies(room id.RoomID) (shown []*event.MessageEventContent) {
	h.Helper()
	var events []*event.Event
	for from, more := "", true; more; {
		page, err := h.alice.Messages(h.Context(), room, from, "", mautrix.DirectionBackward, nil, 100)
		h.must(err)
		events, from, more = append(events, page.Chunk...), page.End, len(page.Chunk) > 0 && page.End != ""
	}
	byID := map[id.EventID]*event.MessageEventContent{}
	for _, e := range slices.Backward(events) {
		if e.Sender != h.hermes.UserID || e.Type != event.EventMessage {
			continue
		}
		h.must(e.Content.ParseRaw(e.Type))
		c := e.Content.AsMessage()
		if old := byID[c.RelatesTo.GetReplaceID()]; old != nil {
			old.Body, old.FormattedBody = c.NewContent.Body, c.NewContent.FormattedBody
		} else {
			byID[e.ID], shown = c, append(shown, c)
		}
	}
	return shown
}

// reply waits for one that has some text.
func (h *homeserver) reply(room id.RoomID, text string) (found *event.MessageEventContent) {
	h.Helper()
	h.until(fmt.Sprintf("the room has %q", text), func() bool {
		for _, found = range h.replies(room) {
			if strings.Contains(found.Body, text) {
				return true
			}
		}
		return false
	})
	return found
}
