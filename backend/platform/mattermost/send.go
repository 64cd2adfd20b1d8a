package mattermost

import (
	"context"
	"errors"
	"net/url"
	"unicode/utf8"

	"github.com/mattermost/mattermost/server/public/model"

	"hermes/backend/platform"
	"hermes/backend/platform/markup"
)

const (
	maxText = model.PostMessageMaxRunesV2
	// keyProp holds a post's Key for Find, since the server knows a repeat for only 30 seconds.
	keyProp = "hermes_key"
)

func (b *bot) Fits(markdown string) bool {
	return len(markdown) <= 4*maxText && utf8.RuneCountInString(markup.Mattermost(markdown)) <= maxText
}

func (b *bot) Send(ctx context.Context, m platform.Outgoing) (string, error) {
	post := &model.Post{ChannelId: m.Place.Chat, RootId: m.Place.Thread, Message: markup.Mattermost(m.Text), PendingPostId: m.Key}
	if post.AddProp(keyProp, m.Key); m.File != nil {
		stored, _, err := b.client(ctx).UploadFile(ctx, m.File.Data, m.Place.Chat, m.File.Name)
		if err != nil {
			return "", b.api.Sort(err)
		}
		if len(stored.FileInfos) == 0 || stored.FileInfos[0] == nil {
			return "", errors.New("the file was not stored by Mattermost")
		}
		post.FileIds = []string{stored.FileInfos[0].Id}
	}
	sent, _, err := b.client(ctx).CreatePost(ctx, post)
	if err != nil {
		return "", b.api.Sort(err)
	}
	return sent.Id, nil
}

// Find reads a channel's latest posts, which include those in its threads.
func (b *bot) Find(ctx context.Context, m platform.Outgoing) (string, error) {
	latest, _, err := b.client(ctx).GetPostsForChannel(ctx, url.PathEscape(m.Place.Chat), 0, 200, "", false, false)
	if err != nil {
		return "", b.api.Sort(err)
	}
	for id, p := range latest.Posts {
		if p != nil && p.GetProp(keyProp) == m.Key {
			return id, nil
		}
	}
	return "", nil
}

func (b *bot) Edit(ctx context.Context, id string, m platform.Outgoing) error {
	_, _, err := b.client(ctx).PatchPost(ctx, id, &model.PostPatch{Message: new(markup.Mattermost(m.Text))})
	return b.api.Sort(err)
}
