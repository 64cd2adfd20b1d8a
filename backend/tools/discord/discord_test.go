package discord

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"hermes/backend/config"
	"hermes/backend/platform/wire"
)

// options points the tools at a server that has one guild, limits the first call, and notes the latest.
func options(t *testing.T, latest *atomic.Value) Options {
	var limited atomic.Bool
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		latest.Store(r.Method + " " + r.URL.RequestURI() + " " + string(body))
		status, reply := http.StatusOK, "null"
		switch {
		case !limited.Swap(true):
			status, reply = http.StatusTooManyRequests, `{"retry_after":0.01}`
		case r.URL.Path == "/users/@me/guilds":
			reply = `[{"id":"9"}]`
		case r.URL.Path == "/guilds/9/members/4":
			reply = `{"user":{"id":"4"}}`
		case r.URL.Path == "/channels/15":
			reply = `{"id":"15","type":15}`
		case r.URL.Path == "/channels/403":
			status, reply = http.StatusForbidden, `{"message":"Missing Access"}`
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, reply)
	}))
	t.Cleanup(service.Close)
	home := config.Home{Dir: t.TempDir()}
	if err := os.WriteFile(home.EnvFile(), []byte("DISCORD_BOT_TOKEN=made-up\nDISCORD_BASE_URL="+service.URL), 0o600); err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Load(home)
	if err != nil {
		t.Fatal(err)
	}
	return Options{Settings: func() *config.Config { return cfg }}
}

func TestEachActionMakesItsRequest(t *testing.T) {
	var latest atomic.Value
	o := options(t, &latest)
	const all = `"channel_id":"5","message_id":"6","user_id":"4","role_id":"3"`
	for _, c := range []struct {
		admin              bool
		action, more, want string
	}{
		{false, "list_channels", `"guild_id":"8"`, "GET /guilds/8/channels"},
		{false, "fetch_channel", `"channel_id":"15"`, `"type":"forum"`},
		{false, "fetch_channel", `"channel_id":"403"`, "Missing Access; the server's owner"},
		{false, "fetch_channel", `"channel_id":"5/../../guilds/9"`, "channel_id must be Discord's number"},
		{false, "fetch_channel", `"limit":1`, "needs channel_id"},
		{false, "fetch_messages", all + `,"limit":999,"before":"7"`, "GET /channels/5/messages?before=7&limit=100"},
		{false, "search_members", `"query":"a&b {user_id}"`, "GET /guilds/9/members/search?limit=30&query=a%26b+%7Buser_id%7D"},
		{false, "send_message", all + `,"content":"@everyone"`, `"allowed_mentions":{"parse":[],"replied_user":false},"message_reference":{"message_id":"6"}`},
		{false, "react", all + `,"emoji":"👍/.."`, "PUT /channels/5/messages/6/reactions/%F0%9F%91%8D%2F../@me"},
		{false, "create_thread", all + `,"name":"n"`, `POST /channels/5/messages/6/threads {"name":"n",`},
		{false, "create_thread", `"channel_id":"5","name":"n"`, `POST /channels/5/threads {"name":"n","type":11,`},
		{true, "list_guilds", all, `"count":1`},
		{true, "server_info", all, "GET /guilds/9?with_counts=true"},
		{true, "list_channels", all, "GET /guilds/9/channels"},
		{true, "channel_info", all, "GET /channels/5 "},
		{true, "create_channel", `"name":"n","type":"category"`, `POST /guilds/9/channels {"name":"n","type":4}`},
		{true, "edit_channel", all + `,"topic":""`, `PATCH /channels/5 {"topic":""}`},
		{true, "edit_channel", all, "needs name, topic or parent_id"},
		{true, "delete_channel", all, "DELETE /channels/5 "},
		{true, "delete_message", all, "DELETE /channels/5/messages/6 "},
		{true, "delete_message", `"channel_id":"5"`, "needs message_id"},
		{true, "list_roles", all, "GET /guilds/9/roles"},
		{true, "add_role", all, "PUT /guilds/9/members/4/roles/3"},
		{true, "remove_role", all, "DELETE /guilds/9/members/4/roles/3"},
		{true, "remove_role", `"user_id":"4"`, "needs role_id"},
		{true, "member_info", all, "GET /guilds/9/members/4 "},
		{true, "timeout_member", all + `,"minutes":5`, `PATCH /guilds/9/members/4 {"communication_disabled_until":"2`},
		{true, "timeout_member", all + `,"minutes":0`, `{"communication_disabled_until":null}`},
		{true, "timeout_member", all, "needs minutes"},
		{true, "kick_member", all, "DELETE /guilds/9/members/4 "},
		{true, "ban_member", all, "PUT /guilds/9/bans/4"},
		{true, "unban_member", all, "DELETE /guilds/9/bans/4"},
		{true, "list_pins", all, "GET /channels/5/pins "},
		{true, "pin_message", all, "PUT /channels/5/pins/6"},
		{true, "unpin_message", all, "DELETE /channels/5/pins/6"},
	} {
		var a args
		var admin adminArgs
		text := []byte(`{"action":"` + c.action + `",` + c.more + `}`)
		if json.Unmarshal(text, &a) != nil || json.Unmarshal(text, &admin) != nil {
			t.Fatalf("%s is no call", text)
		}
		given, do := a.ids(), a.do
		if c.admin {
			given, do = admin.ids(), admin.do
		}
		result, err := o.run(t.Context(), c.action, given, do)
		got := latest.Load().(string) + " " + wire.JSON(result.Value)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s gave %s", text, got)
		}
	}
}
