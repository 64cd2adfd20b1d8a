package telegram

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"hermes/backend/platform"
)

type user struct {
	ID       int64
	IsBot    bool   `json:"is_bot"`
	First    string `json:"first_name"`
	Last     string `json:"last_name"`
	Username string
}

type entity struct {
	Type     string `json:"type"`
	Offset   int    `json:"offset"`
	Length   int    `json:"length"`
	URL      string `json:"url,omitempty"`
	Language string `json:"language,omitempty"`
}

type file struct {
	ID   string `json:"file_id"`
	Name string `json:"file_name"`
	Size int64  `json:"file_size"`
}

type message struct {
	ID      int64 `json:"message_id"`
	Thread  int64 `json:"message_thread_id"`
	InTopic bool  `json:"is_topic_message"`
	From    user
	Chat    struct {
		ID          int64
		Type, Title string
	}
	Text, Caption   string
	Entities        []entity
	CaptionEntities []entity `json:"caption_entities"`
	ReplyTo         *message `json:"reply_to_message"`
	Quote           struct{ Text string }
	OpensTopic      *struct{} `json:"forum_topic_created"`

	Photo                         []file
	Document, Audio, Video, Voice *file
	VideoNote                     *file `json:"video_note"`
	Sticker                       struct{ Emoji string }
	Location                      *struct{ Latitude, Longitude float64 }
}

func decimal(id int64) string { return strconv.FormatInt(id, 10) }

// envelope says where a message is, and who acts on it.
func (m *message) envelope(from user) platform.Incoming {
	in := platform.Incoming{
		Place: platform.Place{Platform: "telegram", Chat: decimal(m.Chat.ID)},
		ID:    decimal(m.ID), Channel: m.Chat.Title, Direct: m.Chat.Type == "private",
		From: platform.User{ID: decimal(from.ID), Name: strings.TrimSpace(from.First + " " + from.Last)},
	}
	if m.InTopic { // elsewhere, any chain of replies has a thread id
		in.Place.Thread = decimal(m.Thread)
	}
	return in
}

func (m *message) incoming(me user) (in platform.Incoming, ok bool) {
	in = m.envelope(m.From)
	in.Key = fmt.Sprint(me.ID, ":", m.Chat.ID, ":", m.ID)
	in.Text, in.Mentioned, ok = m.words(me)
	in.Files = m.files()
	if m.Location != nil {
		in.Text = fmt.Sprintf("Location: %.6f, %.6f", m.Location.Latitude, m.Location.Longitude)
	}
	in.Text = cmp.Or(in.Text, m.Sticker.Emoji)
	// Each message in a topic replies to the one that opened it.
	if to := m.ReplyTo; to != nil && to.OpensTopic == nil {
		in.Quoted = cmp.Or(m.Quote.Text, to.Text, to.Caption)
		in.Mentioned = in.Mentioned || to.From.ID == me.ID
	}
	said := m.Text != "" || in.Text != "" || in.Files != nil
	return in, ok && said && m.From.ID != 0 && !m.From.IsBot
}

// words takes the bot's name out of the text and puts hidden links in. A command for another bot is not ours.
func (m *message) words(me user) (text string, mentioned, ours bool) {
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
		case named && (e.Type == "mention" || e.Type == "bot_command"):
			word, mentioned = command, true
		case addressed && e.Type == "bot_command" && e.Offset == 0:
			return "", false, false
		case e.Type == "text_link":
			word += " (" + e.URL + ")"
		default:
			continue
		}
		b.WriteString(string(utf16.Decode(units[done:e.Offset])) + word)
		done = end
	}
	return strings.TrimSpace(b.String() + string(utf16.Decode(units[done:]))), mentioned, true
}

func (m *message) files() (files []platform.File) {
	add := func(f *file, name string) {
		if f != nil {
			files = append(files, platform.File{Ref: f.ID, Name: cmp.Or(f.Name, name), Size: f.Size, Voice: f == m.Voice})
		}
	}
	if len(m.Photo) > 0 {
		add(&m.Photo[len(m.Photo)-1], "photo.jpg") // the largest of its sizes
	}
	add(m.Document, "file")
	add(m.Audio, "audio.mp3")
	add(cmp.Or(m.Video, m.VideoNote), "video.mp4")
	add(m.Voice, "voice.ogg")
	return files
}
