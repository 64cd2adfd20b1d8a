package discord

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"

	bot "hermes/backend/platform/discord"
	"hermes/backend/platform/markup"
	"hermes/backend/platform/wire"
)

// needs names the ids that an action cannot do without.
func needs(action string) []string {
	switch action {
	case "list_channels", "search_members", "server_info", "create_channel", "list_roles":
		return []string{"guild_id"}
	case "member_info", "timeout_member", "kick_member", "ban_member", "unban_member":
		return []string{"guild_id", "user_id"}
	case "add_role", "remove_role":
		return []string{"guild_id", "user_id", "role_id"}
	case "react", "pin_message", "unpin_message", "delete_message":
		return []string{"channel_id", "message_id"}
	case "list_guilds":
		return nil
	}
	return []string{"channel_id"}
}

func (a args) do(s *discordgo.Session, guildID string) (any, error) {
	limit := min(max(cmp.Or(a.Limit, 30), 1), 100)
	switch a.Action {
	case "list_channels":
		return list[channel]("channels")(s.GuildChannels(guildID))
	case "fetch_channel":
		return brief[channel](s.Channel(a.Channel))
	case "fetch_messages":
		if a.Before != "" && a.After != "" {
			return nil, mistake{errors.New("give before or after, and not both")}
		}
		return list[message]("newest_first")(s.ChannelMessages(a.Channel, limit, a.Before, a.After, ""))
	case "search_members":
		return list[member]("members")(s.GuildMembersSearch(guildID, a.Query, limit))
	case "send_message":
		body := &discordgo.MessageSend{Content: markup.Discord(a.Content), AllowedMentions: bot.Nobody()}
		if a.Message != "" {
			body.Reference = &discordgo.MessageReference{MessageID: a.Message}
		}
		return brief[struct {
			ID string `json:"id"`
		}](s.ChannelMessageSendComplex(a.Channel, body))
	case "react":
		emoji := strings.Trim(a.Emoji, "<:>")
		if strings.Trim(emoji, ".") == "" {
			return nil, mistake{errors.New("this action needs emoji")}
		}
		return nil, s.MessageReactionAdd(a.Channel, a.Message, url.PathEscape(emoji))
	case "create_thread":
		if a.Message != "" {
			return brief[channel](s.MessageThreadStartComplex(a.Channel, a.Message, &discordgo.ThreadStart{Name: a.Name}))
		}
		return brief[channel](s.ThreadStartComplex(a.Channel, &discordgo.ThreadStart{Name: a.Name, Type: discordgo.ChannelTypeGuildPublicThread}))
	}
	return nil, mistake{fmt.Errorf("there is no action %q", a.Action)}
}

func (a adminArgs) do(s *discordgo.Session, guildID string) (any, error) {
	switch a.Action {
	case "list_guilds":
		return list[guild]("guilds")(s.UserGuilds(0, "", "", false))
	case "server_info":
		return brief[guild](s.GuildWithCounts(guildID))
	case "list_channels":
		return list[channel]("channels")(s.GuildChannels(guildID))
	case "channel_info":
		return brief[channel](s.Channel(a.Channel))
	case "create_channel":
		kind := discordgo.ChannelType(slices.Index(channelTypes(), cmp.Or(a.Type, "text")))
		data := discordgo.GuildChannelCreateData{Name: a.Name, Type: kind, Topic: *cmp.Or(a.Topic, new("")), ParentID: a.Parent}
		return brief[channel](s.GuildChannelCreateComplex(guildID, data))
	case "edit_channel":
		return a.edit(s)
	case "delete_channel":
		_, err := s.ChannelDelete(a.Channel)
		return nil, err
	case "list_roles":
		return list[role]("roles")(s.GuildRoles(guildID))
	case "list_pins":
		return list[message]("pins")(s.ChannelMessagesPinned(a.Channel))
	case "pin_message":
		return nil, s.ChannelMessagePin(a.Channel, a.Message)
	case "unpin_message":
		return nil, s.ChannelMessageUnpin(a.Channel, a.Message)
	case "delete_message":
		return nil, s.ChannelMessageDelete(a.Channel, a.Message)
	}
	return a.doToMember(s, guildID)
}

func (a adminArgs) doToMember(s *discordgo.Session, guildID string) (any, error) {
	switch a.Action {
	case "member_info":
		return brief[member](s.GuildMember(guildID, a.User))
	case "add_role":
		return nil, s.GuildMemberRoleAdd(guildID, a.User, a.Role)
	case "remove_role":
		return nil, s.GuildMemberRoleRemove(guildID, a.User, a.Role)
	case "kick_member":
		return nil, s.GuildMemberDelete(guildID, a.User)
	case "ban_member":
		return nil, s.GuildBanCreate(guildID, a.User, 0)
	case "unban_member":
		return nil, s.GuildBanDelete(guildID, a.User)
	case "timeout_member":
		const longest = 28 * 24 * 60
		if a.Minutes == nil || *a.Minutes < 0 || *a.Minutes > longest {
			return nil, mistake{fmt.Errorf("this action needs minutes, from 0 to %d", longest)}
		}
		var until *time.Time
		if *a.Minutes > 0 {
			until = new(time.Now().UTC().Add(time.Duration(*a.Minutes) * time.Minute).Truncate(time.Second))
		}
		return nil, s.GuildMemberTimeout(guildID, a.User, until)
	}
	return nil, mistake{fmt.Errorf("there is no action %q", a.Action)}
}

// edit does without the library's ChannelEdit, which cannot clear a topic.
func (a adminArgs) edit(s *discordgo.Session) (any, error) {
	body := struct {
		discordgo.ChannelEdit
		Topic *string `json:"topic,omitempty"`
	}{discordgo.ChannelEdit{Name: a.Name, ParentID: a.Parent}, a.Topic}
	if wire.JSON(body) == "{}" {
		return nil, mistake{errors.New("this action needs name, topic or parent_id")}
	}
	data, err := s.Request(http.MethodPatch, discordgo.EndpointChannel(a.Channel), body)
	return brief[channel](json.RawMessage(data), err)
}
