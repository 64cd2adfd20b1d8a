// Package telegram speaks the Bot API, and listens by long polling.
package telegram

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	tg "github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"hermes/backend/config"
	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

// Kind describes Telegram.
func Kind() platform.Kind {
	return platform.Kind{
		Name: "telegram", Title: "Telegram", New: open,
		Guide: []string{
			"In Telegram, send /newbot to @BotFather and answer its two questions.",
			"Copy the token that it gives you.",
			"For groups, also send it /setprivacy and choose Disable, before you add the bot to one.",
		},
		UserHint: "A number such as 123456789, and not the @name. @userinfobot tells you yours.",
		Fields:   []platform.Field{{Key: "bot_token", Label: "Bot token", Secret: true}},
	}
}

type bot struct {
	api  *tg.Bot
	wire *wire.Client
	// files starts the address of a download.
	files    string
	previews bool
}

func open(settings config.Platform) (platform.Adapter, error) {
	token := settings.Get("bot_token")
	base := strings.TrimSuffix(strings.TrimRight(cmp.Or(settings.Get("base_url"), "https://api.telegram.org"), "/"), "/bot")
	client, err := wire.New("Telegram", base+"/bot"+url.PathEscape(token), token)
	if err != nil {
		return nil, err
	}
	client.Explain = explain
	api, err := tg.New(token, tg.WithServerURL(base), tg.WithHTTPClient(0, client.HTTP()), tg.WithSkipGetMe())
	files := cmp.Or(settings.Get("base_file_url"), base+"/file/bot") + url.PathEscape(token)
	return &bot{api, client, files, !settings.On("disable_link_previews", true)}, err
}

func explain(body []byte, r *wire.Refusal) {
	var reply struct {
		Description string
		Parameters  struct {
			RetryAfter float64 `json:"retry_after"`
			MovedTo    int64   `json:"migrate_to_chat_id"`
		}
	}
	if json.Unmarshal(body, &reply) != nil {
		return
	}
	r.Reason, r.Limit.After = reply.Description, cmp.Or(wire.Seconds(reply.Parameters.RetryAfter), r.Limit.After)
	if to := reply.Parameters.MovedTo; to != 0 {
		r.Reason += fmt.Sprint("; its id is now ", to)
	}
	if r.Status == http.StatusNotFound { // the token is part of the path
		r.Status, r.Reason = http.StatusUnauthorized, "there is no bot with this token"
	}
}

func (b *bot) Traits() platform.Traits {
	return platform.Traits{Edits: true, Buttons: true, Pace: time.Second, MaxFile: 50 << 20}
}

func (b *bot) Typing(ctx context.Context, at platform.Place) error {
	_, err := b.api.SendChatAction(ctx, &tg.SendChatActionParams{ChatID: at.Chat, MessageThreadID: topic(at), Action: models.ChatActionTyping})
	return b.wire.Sort(err)
}

func (b *bot) Fetch(ctx context.Context, f platform.File) (io.ReadCloser, error) {
	file, err := b.api.GetFile(ctx, &tg.GetFileParams{FileID: f.Ref})
	if err != nil {
		return nil, b.wire.Sort(err)
	}
	return b.wire.Open(ctx, b.files+"/"+file.FilePath)
}

// Channels has none, since a bot cannot ask which chats it is in.
func (b *bot) Channels(context.Context) ([]platform.Channel, error) { return nil, nil }

func (b *bot) SetMenu(ctx context.Context, commands []platform.Command) error {
	const most = 60 // the documented 100 are refused when their descriptions are long
	menu := []models.BotCommand{}
	for _, c := range commands {
		if len(menu) < most && len(c.Name) <= 32 && strings.Trim(c.Name, "abcdefghijklmnopqrstuvwxyz0123456789_") == "" {
			menu = append(menu, models.BotCommand{Command: c.Name, Description: fmt.Sprintf("%.80s", cmp.Or(c.Help, c.Name))})
		}
	}
	_, err := b.api.SetMyCommands(ctx, &tg.SetMyCommandsParams{Commands: menu})
	return b.wire.Sort(err)
}
