package engine

import (
	"testing"

	"hermes/backend/chat"
)

func TestDiscordToolsNeedATokenAndDiscordOrTheirName(t *testing.T) {
	u := newUser(t, "")
	const token = "discord:\n  token: made-up\n"
	for _, c := range []struct{ settings, surface, want string }{
		{"", "discord", ""},
		{token, "cli", ""},
		{token + "toolsets: [all, hermes-cli]\n", "telegram", ""},
		{token, "discord", "discord discord_admin "},
		{token + "toolsets: [discord]\n", "cli", "discord "},
		{token + "agent:\n  disabled_toolsets: [discord_admin]\n", "discord", "discord "},
	} {
		u.configure(c.settings)
		got := ""
		for _, tool := range u.engine.builtIn() {
			if ofDiscord(tool) && u.engine.unavailableWith(&Options{Surface: Surface{Name: c.surface}}, u.engine.Settings.LastGood(), tool) == nil {
				got += tool.Name + " "
			}
		}
		u.equal(got, c.want)
	}
}

func TestDiscordTools(t *testing.T) {
	u := newUser(t, "")
	const token = "made.up.token-0123456789abcdef"
	u.configure("toolsets: [discord, discord_admin]\ndiscord:\n  token: " + token + "\n  server_actions: fetch_messages, send_message, ban_member\n  base_url: " + u.serve(map[string]string{
		"GET /users/@me/guilds":             `[{"id":"9","name":"Club"}]`,
		"GET /channels/5/messages?limit=30": `[{"id":"6","content":"hi","author":{"id":"4","username":"ann","avatar":"noise"}}]`,
		"PUT /guilds/9/bans/4":              "",
	}) + "\n")
	read := u.outcome("discord", args{"action": "fetch_messages", "channel_id": "5"}).Text
	u.has(read, `"username":"ann"`, `"content":"hi"`)
	u.lacks(read, "noise")
	u.has(u.outcome("discord", args{"action": "react", "channel_id": "5"}).Text, "discord.server_actions allows only")

	u.start("ban her", call("discord_admin", args{"action": "Ban_Member", "user_id": "4"}), say("done"))
	q := u.question()
	u.has(q.Approval.Reasons[0], "bans the user 4")
	u.must(u.chat.Answer(q.ID, chat.Answer{Choice: chat.Once}))
	messages := u.idle().Messages
	u.has(messages[len(messages)-2].Text, `"success":true`)
}
