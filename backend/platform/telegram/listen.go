package telegram

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	tg "github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

// Listen needs no cursor: Telegram keeps an update until a poll asks for later ones.
func (b *bot) Listen(ctx context.Context, inbox platform.Inbox) error {
	me, err := b.api.GetMe(ctx)
	if err != nil {
		return b.wire.Sort(err)
	}
	// The first poll does not wait, so that Ready is said only of a bot that can hear.
	for offset, wait := int64(0), 0; ; wait = 30 {
		updates, err := b.poll(ctx, offset, wait)
		if err != nil {
			return err
		}
		if wait == 0 {
			inbox.Ready("@" + me.Username)
		}
		for _, data := range updates {
			var u models.Update
			if err := json.Unmarshal(data, &u); err != nil { // one of a new form must not hold up the rest
				platform.Skip(inbox, "Telegram sent an update that cannot be read: "+err.Error())
				_ = json.Unmarshal(data, &struct {
					ID *int64 `json:"update_id"`
				}{&u.ID})
			} else if err := b.take(ctx, inbox, me, u); err != nil {
				return err
			}
			offset = u.ID + 1
		}
	}
}

// poll is ours because the library's poller confirms an update whether or not it could be stored.
func (b *bot) poll(ctx context.Context, offset int64, wait int) ([]json.RawMessage, error) {
	var reply struct{ Result []json.RawMessage }
	ask := wire.Object{"offset": offset, "timeout": wait, "allowed_updates": []string{models.AllowedUpdateMessage, models.AllowedUpdateCallbackQuery}}
	err := b.wire.Call(ctx, http.MethodPost, "/getUpdates", ask, &reply)
	if wire.Says(err, "webhook is active") { // as Python Hermes can leave one
		if _, err := b.api.DeleteWebhook(ctx, &tg.DeleteWebhookParams{}); err != nil {
			return nil, b.wire.Sort(err)
		}
		err = b.wire.Call(ctx, http.MethodPost, "/getUpdates", ask, &reply)
	}
	return reply.Result, err
}

func (b *bot) take(ctx context.Context, inbox platform.Inbox, me *models.User, u models.Update) error {
	if u.Message != nil && u.Message.From != nil {
		if in, ok := incoming(u.Message, me); ok {
			return inbox.Take(in)
		}
	}
	press := u.CallbackQuery
	if press == nil {
		return nil
	}
	if under := press.Message.Message; under != nil { // or else it has been deleted
		in := envelope(under, &press.From)
		in.Key, in.Pressed, in.Mentioned = "press:"+press.ID, press.Data, true
		if err := inbox.Take(in); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	_, _ = b.api.AnswerCallbackQuery(ctx, &tg.AnswerCallbackQueryParams{CallbackQueryID: press.ID}) // it only stops the button's spinner
	return nil
}
