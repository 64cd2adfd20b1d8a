package telegram

import (
	"context"
	"time"

	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

type update struct {
	ID      int64 `json:"update_id"`
	Message *message
	Press   *struct {
		ID      string
		From    user
		Message message
		Data    string
	} `json:"callback_query"`
}

// Listen needs no cursor: Telegram keeps an update until a poll asks for later ones.
func (b *bot) Listen(ctx context.Context, inbox platform.Inbox) error {
	var me user
	if err := b.call(ctx, "getMe", nil, &me); err != nil {
		return err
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
		for _, u := range updates {
			if err := b.take(ctx, inbox, me, u); err != nil {
				return err
			}
			offset = u.ID + 1
		}
	}
}

func (b *bot) poll(ctx context.Context, offset int64, wait int) (updates []update, err error) {
	ask := wire.Object{"offset": offset, "timeout": wait, "allowed_updates": []string{"message", "callback_query"}}
	err = b.call(ctx, "getUpdates", ask, &updates)
	if wire.Says(err, "webhook is active") { // as Python Hermes can leave one
		if err = b.call(ctx, "deleteWebhook", nil, nil); err == nil {
			err = b.call(ctx, "getUpdates", ask, &updates)
		}
	}
	return updates, err
}

func (b *bot) take(ctx context.Context, inbox platform.Inbox, me user, u update) error {
	if u.Message != nil {
		if in, ok := u.Message.incoming(me); ok {
			return inbox.Take(in)
		}
	}
	if u.Press == nil {
		return nil
	}
	in := u.Press.Message.envelope(u.Press.From)
	in.Key, in.Pressed, in.Mentioned = "press:"+u.Press.ID, u.Press.Data, true
	if err := inbox.Take(in); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	_ = b.call(ctx, "answerCallbackQuery", wire.Object{"callback_query_id": u.Press.ID}, nil) // it only stops the button's spinner
	return nil
}
