package telegram

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/go-telegram/bot/models"

	"hermes/backend/platform"
)

func decimal(id int64) string { return strconv.FormatInt(id, 10) }

// envelope says where a message is, and who acts on it.
func envelope(m *models.Message, from *models.User) platform.Incoming {
	in := platform.Incoming{
		Place: platform.Place{Platform: "telegram", Chat: decimal(m.Chat.ID)},
		ID:    strconv.Itoa(m.ID), Sent: int64(m.Date)*1000 + 999, Channel: m.Chat.Title, Direct: m.Chat.Type == models.ChatTypePrivate,
		From: platform.User{ID: decimal(from.ID), Name: strings.TrimSpace(from.FirstName + " " + from.LastName)},
	}
	if m.IsTopicMessage { // elsewhere, any chain of replies has a thread id
		in.Place.Thread = strconv.Itoa(m.MessageThreadID)
	}
	return in
}

func incoming(m *models.Message, me *models.User) (in platform.Incoming, ok bool) {
	in = envelope(m, m.From)
	in.Key = fmt.Sprint(me.ID, ":", m.Chat.ID, ":", m.ID)
	in.Text, in.Mentioned, ok = words(m, me)
	in.Files = files(m)
	if m.Location != nil {
		in.Text = fmt.Sprintf("Location: %.6f, %.6f", m.Location.Latitude, m.Location.Longitude)
	}
	if m.Sticker != nil {
		in.Text = m.Sticker.Emoji
	}
	// Each message in a topic replies to the one that opened it.
	if to := m.ReplyToMessage; to != nil && to.ForumTopicCreated == nil {
		if in.Quoted = cmp.Or(to.Text, to.Caption); m.Quote != nil {
			in.Quoted = m.Quote.Text
		}
		in.Mentioned = in.Mentioned || to.From != nil && to.From.ID == me.ID
	}
	said := m.Text != "" || in.Text != "" || in.Files != nil
	return in, ok && said && !m.From.IsBot
}

// words takes the bot's name out of the text and puts hidden links in. A command for another bot is not ours.
func words(m *models.Message, me *models.User) (text string, mentioned, ours bool) {
	units := utf16.Encode([]rune(m.Text + m.Caption))
	var b strings.Builder
	done := 0
	for _, e := range slices.Concat(m.Entities, m.CaptionEntities) {
		end := e.Offset + e.Length
		if e.Offset < done || e.Length < 0 || end > len(units) {
			continue
		}
		word := string(utf16.Decode(units[e.Offset:end]))
		command, name, addressed := strings.Cut(word, "@")
		switch named := strings.EqualFold(name, me.Username); {
		case named && (e.Type == models.MessageEntityTypeMention || e.Type == models.MessageEntityTypeBotCommand):
			word, mentioned = command, true
		case addressed && e.Type == models.MessageEntityTypeBotCommand && e.Offset == 0:
			return "", false, false
		case e.Type == models.MessageEntityTypeTextLink:
			word += " (" + e.URL + ")"
		default:
			continue
		}
		b.WriteString(string(utf16.Decode(units[done:e.Offset])) + word)
		done = end
	}
	return strings.TrimSpace(b.String() + string(utf16.Decode(units[done:]))), mentioned, true
}

func files(m *models.Message) []platform.File {
	one := func(id, name string, size int64) []platform.File {
		return []platform.File{{Ref: id, Name: name, Size: size, Voice: m.Voice != nil}}
	}
	switch {
	case len(m.Photo) > 0:
		largest := m.Photo[len(m.Photo)-1]
		return one(largest.FileID, "photo.jpg", int64(largest.FileSize))
	case m.Document != nil:
		return one(m.Document.FileID, cmp.Or(m.Document.FileName, "file"), m.Document.FileSize)
	case m.Audio != nil:
		return one(m.Audio.FileID, cmp.Or(m.Audio.FileName, "audio.mp3"), m.Audio.FileSize)
	case m.Video != nil:
		return one(m.Video.FileID, cmp.Or(m.Video.FileName, "video.mp4"), m.Video.FileSize)
	case m.VideoNote != nil:
		return one(m.VideoNote.FileID, "video.mp4", int64(m.VideoNote.FileSize))
	case m.Voice != nil:
		return one(m.Voice.FileID, "voice.ogg", m.Voice.FileSize)
	}
	return nil
}
