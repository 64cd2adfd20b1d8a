package discord

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	bot "hermes/backend/platform/discord"
	"hermes/backend/platform/markup"
	"hermes/backend/platform/wire"
)

const (
	ofGuild   = "/guilds/{guild_id}"
	ofMember  = ofGuild + "/members/{user_id}"
	ofChannel = "/channels/{channel_id}"
	ofMessage = ofChannel + "/messages/{message_id}"
)

func (a args) do(s server) (any, error) {
	query := url.Values{"limit": {strconv.Itoa(min(max(cmp.Or(a.Limit, 30), 1), 100))}}
	switch a.Action {
	case "list_channels":
		return list[channel](s, "channels", "GET "+ofGuild+"/channels")
	case "fetch_channel":
		return fetch[channel](s, "GET "+ofChannel, nil)
	case "fetch_messages":
		switch {
		case a.Before != "" && a.After != "":
			return nil, errors.New("give before or after, and not both")
		case a.Before != "":
			query.Set("before", a.Before)
		case a.After != "":
			query.Set("after", a.After)
		}
		return list[message](s, "newest_first", "GET "+ofChannel+"/messages?"+query.Encode())
	case "search_members":
		query.Set("query", a.Query)
		return list[member](s, "members", "GET "+ofGuild+"/members/search?"+query.Encode())
	case "send_message":
		body := bot.Quiet(markup.Discord(a.Content))
		if a.Message != "" {
			body["message_reference"] = wire.Object{"message_id": a.Message}
		}
		return fetch[struct {
			ID string `json:"id"`
		}](s, "POST "+ofChannel+"/messages", body)
	case "react":
		if a.Emoji == "" {
			return nil, errors.New("this action needs emoji")
		}
		return nil, s.call("PUT "+ofMessage+wire.Path("reactions", strings.Trim(a.Emoji, "<:>"), "@me"), nil, nil)
	case "create_thread":
		if a.Message != "" {
			return fetch[channel](s, "POST "+ofMessage+"/threads", wire.Object{"name": a.Name})
		}
		const public = 11
		return fetch[channel](s, "POST "+ofChannel+"/threads", wire.Object{"name": a.Name, "type": public})
	}
	return nil, fmt.Errorf("there is no action %q", a.Action)
}

func (a adminArgs) do(s server) (any, error) {
	const pin = ofChannel + "/messages/pins/{message_id}"
	if route, ok := map[string]string{
		"delete_channel": "DELETE " + ofChannel, "delete_message": "DELETE " + ofMessage,
		"add_role": "PUT " + ofMember + "/roles/{role_id}", "remove_role": "DELETE " + ofMember + "/roles/{role_id}",
		"kick_member": "DELETE " + ofMember, "ban_member": "PUT " + ofGuild + "/bans/{user_id}", "unban_member": "DELETE " + ofGuild + "/bans/{user_id}",
		"pin_message": "PUT " + pin, "unpin_message": "DELETE " + pin,
	}[a.Action]; ok {
		return nil, s.call(route, nil, nil)
	}
	switch a.Action {
	case "list_guilds":
		return list[guild](s, "guilds", "GET /users/@me/guilds")
	case "server_info":
		return fetch[guild](s, "GET "+ofGuild+"?with_counts=true", nil)
	case "list_channels":
		return list[channel](s, "channels", "GET "+ofGuild+"/channels")
	case "channel_info":
		return fetch[channel](s, "GET "+ofChannel, nil)
	case "create_channel":
		body := a.channel()
		body["type"] = slices.Index(channelTypes(), cmp.Or(a.Type, "text"))
		return fetch[channel](s, "POST "+ofGuild+"/channels", body)
	case "edit_channel":
		if len(a.channel()) == 0 {
			return nil, errors.New("this action needs name, topic or parent_id")
		}
		return fetch[channel](s, "PATCH "+ofChannel, a.channel())
	case "list_roles":
		return list[role](s, "roles", "GET "+ofGuild+"/roles")
	case "member_info":
		return fetch[member](s, "GET "+ofMember, nil)
	case "timeout_member":
		return a.timeOut(s)
	case "list_pins":
		return fetch[struct {
			Items []struct {
				Message message `json:"message"`
			} `json:"items"`
			More bool `json:"has_more,omitempty"`
		}](s, "GET "+ofChannel+"/messages/pins", nil)
	}
	return nil, fmt.Errorf("there is no action %q", a.Action)
}

func (a adminArgs) channel() wire.Object {
	body := wire.Object{}
	if a.Name != "" {
		body["name"] = a.Name
	}
	if a.Topic != nil {
		body["topic"] = *a.Topic
	}
	if a.Parent != "" {
		body["parent_id"] = a.Parent
	}
	return body
}

func (a adminArgs) timeOut(s server) (any, error) {
	const longest = 28 * 24 * 60
	if a.Minutes == nil || *a.Minutes < 0 || *a.Minutes > longest {
		return nil, fmt.Errorf("this action needs minutes, from 0 to %d", longest)
	}
	var until any
	if *a.Minutes > 0 {
		until = time.Now().UTC().Add(time.Duration(*a.Minutes) * time.Minute).Format(time.RFC3339)
	}
	return fetch[member](s, "PATCH "+ofMember, wire.Object{"communication_disabled_until": until})
}
