package config

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestAPlatformsSettingsWhereverTheyAreKept(t *testing.T) {
	home := homeWith(t, `
Platforms:
  Telegram: {token: from-yaml, home_channel: {chat_id: -1001234567890123, thread_id: 7}, extra: {user_allowed_commands: [status, model]}}
telegram: {require_mention: no, free_response_channels: "1, 2", channel_prompts: {-100: Be brief.}}
discord: {allowed_users: [1234567890123456789]}
`, "TELEGRAM_ALLOWED_USERS= 7 ,8,\r\nMATRIX_HOME_ROOM=!a:b.org")
	more := "\ufeffplatforms:\r\n  telegram:\r\n    extra:\r\n      allow_admin_from: []\r\n      user_allowed_commands: [yolo]\r\n"
	if err := os.WriteFile(home.GatewayFile(), []byte(more), 0o600); err != nil {
		t.Fatal(err)
	}
	c := mustLoad(t, home)
	p := c.Platform("telegram")
	got := fmt.Sprintln(p.Get("bot_token"), p.Home(), p.List("allowed_users"), p.List("user_allowed_commands"), p.Has("allow_admin_from"), p.Has("nothing"),
		p.On("require_mention", true), p.List("free_response_channels"), p.Entry("channel_prompts", "-100"),
		c.Platform("discord").List("allowed_users"), c.Platform("matrix").Home())
	if want := "from-yaml -1001234567890123:7 [7 8] [status model] true false false [1 2] Be brief. [1234567890123456789] !a:b.org\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestIDsNeedNoQuotes(t *testing.T) {
	home := homeWith(t, `
agent: {max_turns: +5}
slack: {home_channel: C1, home_channel_thread_id: 1700000000.123450}
signal: {allow_admin_from: [+15550011, "+15550022"], home_channel: +15550011, channel_prompts: {+15550011: Rhyme.}}
platforms:
  signal:
    account: +15550000 # the bot
    allowed_users:
      - +15550011
`, "")
	for _, when := range []string{"as written", "once the section is rewritten"} {
		c := mustLoad(t, home)
		p := c.Platform("signal")
		got := fmt.Sprintln(p.List("allowed_users"), p.List("allow_admin_from"), p.Home(), p.Get("account"), p.Entry("channel_prompts", "+15550011"),
			c.Platform("slack").Home(), c.Agent.MaxTurns)
		if want := "[+15550011] [+15550011 +15550022] +15550011 +15550000 Rhyme. C1:1700000000.123450 5\n"; got != want {
			t.Errorf("%s:\ngot  %swant %s", when, got, want)
		}
		if err := Set(home, Setting{"signal.require_mention", false}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAThreadGoesWithTheChannelBesideIt(t *testing.T) {
	t.Setenv("TELEGRAM_HOME_CHANNEL_THREAD_ID", "9")
	for env, want := range map[string]string{
		"": "-100:9",
		"TELEGRAM_HOME_CHANNEL=\nTELEGRAM_HOME_CHANNEL_THREAD_ID=":      "-100:9",
		"TELEGRAM_HOME_CHANNEL=11\nTELEGRAM_HOME_CHANNEL_THREAD_ID=''":  "11",
		"TELEGRAM_HOME_CHANNEL=11":                                      "11",
		"TELEGRAM_HOME_CHANNEL=-200\nTELEGRAM_HOME_CHANNEL_THREAD_ID=3": "-200:3",
	} {
		home := homeWith(t, "telegram: {home_channel: -100, extra: {home_channel_thread_id: 7}}", env)
		if got := mustLoad(t, home).Platform("telegram").Home(); got != want {
			t.Errorf("with %q the home is %s", env, got)
		}
	}
	apart := homeWith(t, "platforms: {discord: {home_channel: 11}}\ndiscord: {home_channel_thread_id: 7}", "")
	if got := mustLoad(t, apart).Platform("discord").Home(); got != "11:7" {
		t.Errorf("from two sections of one file the home is %s", got)
	}
}

func TestTheLegacyGatewayFile(t *testing.T) {
	home := homeWith(t, "discord: {require_mention: false}", "DISCORD_BOT_TOKEN=\nMATRIX_HOME_ROOM=!new:b.org")
	live := NewLive(home)
	read := func(text string) (*Config, error) {
		live.LastGood() // so that the file counts as changed
		if err := os.WriteFile(home.Path("gateway.json"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return live.Current()
	}
	c, err := read("\ufeff{\"platforms\": {\r\n\t\"matrix\": {\"enabled\": false, \"home_channel\": {\"chat_id\": \"!old:b.org\"}},\r\n" +
		`"discord": {"token": "a\/b", "home_channel": {"chat_id": 1234567890123456789, "thread_id": null}, "extra": {"require_mention": true}}}}`)
	p, matrix := c.Platform("discord"), c.Platform("matrix")
	got := fmt.Sprintln(err, p.Get("bot_token"), p.Home(), p.On("require_mention", true), matrix.Home(), matrix.On("enabled", true))
	if want := "<nil> a/b 1234567890123456789 false !new:b.org true\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
	for text, want := range map[string]string{
		"\r\n": "<nil>", "null": "<nil>", "[1]": "gateway.json: expected an object", "{} and more": "line 1: it is not valid JSON",
		"{\n\"a\": 1,\n}\n": "gateway.json, line 3: it is not valid JSON", "{\n\"token\": \"cut": "line 2: it is not valid JSON",
	} {
		if c, err := read(text); err != nil || !strings.Contains(fmt.Sprint(c.Skipped()), want) {
			t.Errorf("%q: %v, %v", text, err, c.Skipped())
		}
	}
}
