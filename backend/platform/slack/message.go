package slack

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/slack-go/slack"

	"hermes/backend/platform"
)

// Each function here returns an Incoming from nobody for a payload that is not for the gateway.

// message takes the event's payload, if there is one, since the library's files lack what marks a voice note.
func (l *listener) message(chat string, m *slack.Msg, payload []byte) (in platform.Incoming) {
	written := slices.Contains([]string{"", slack.MsgSubTypeFileShare, slack.MsgSubTypeThreadBroadcast, slack.MsgSubTypeMeMessage}, m.SubType)
	if !written || m.BotID != "" || m.User == l.me.UserID || m.User == "USLACKBOT" {
		return in
	}
	in.Key, in.ID, in.From.ID = chat+":"+m.Timestamp, m.Timestamp, m.User
	seconds, _ := strconv.ParseFloat(m.Timestamp, 64)
	in.Sent = int64(math.Ceil(seconds * 1000))
	in.Place = platform.Place{Chat: chat, Thread: threadOf(m)}
	text, mentioned := l.plain(m.Text)
	in.Say(text)
	in.Mentioned = mentioned || m.ParentUserId == l.me.UserID
	var marks struct {
		Event struct{ Files []struct{ Subtype string } }
	}
	_ = json.Unmarshal(payload, &marks)
	for i, f := range m.Files {
		voice := i < len(marks.Event.Files) && marks.Event.Files[i].Subtype == "slack_audio" || strings.HasPrefix(f.Name, "audio_message")
		in.Files = append(in.Files, platform.File{Ref: f.URLPrivateDownload, Name: cmp.Or(f.Name, "file"), Size: int64(f.Size), Voice: voice})
	}
	if forwarded := m.Attachments; len(forwarded) > 0 {
		in.Quoted, _ = l.plain(forwarded[0].Text)
	}
	return in
}

// threadOf is empty for a message that has replies, but is itself in the channel.
func threadOf(m *slack.Msg) string {
	if m.ThreadTimestamp == m.Timestamp {
		return ""
	}
	return m.ThreadTimestamp
}

// plain undoes what Slack does to a text, and takes the bot's name out.
func (l *listener) plain(text string) (_ string, mentioned bool) {
	parts := strings.Split(text, "<")
	for i, part := range parts[1:] {
		inner, after, _ := strings.Cut(part, ">")
		target, label, _ := strings.Cut(inner, "|")
		switch {
		case target == "@"+l.me.UserID:
			inner, mentioned = "", true
		case strings.HasPrefix(target, "#") && label != "":
			inner = "#" + label
		case strings.HasPrefix(target, "!"):
			inner = cmp.Or(label, "@"+target[1:])
		case label == "":
			inner = target
		case strings.HasSuffix(target, label): // Slack made the link from what was typed
			inner = label
		default:
			inner = label + " (" + target + ")"
		}
		parts[i+1] = inner + after
	}
	return unescape(strings.Join(parts, "")), mentioned
}

func unescape(text string) string {
	return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(text)
}

func press(p *slack.InteractionCallback) (in platform.Incoming) {
	actions, under := p.ActionCallback.BlockActions, p.Message
	if p.Type != slack.InteractionTypeBlockActions || len(actions) == 0 || actions[0].Value == "" {
		return in
	}
	return platform.Incoming{
		Key: "press:" + p.User.ID + ":" + actions[0].ActionTs, ID: under.Timestamp, From: platform.User{ID: p.User.ID},
		Place: platform.Place{Chat: p.Channel.ID, Thread: threadOf(&under.Msg)}, Mentioned: true, Pressed: actions[0].Value,
	}
}

// command takes whichever the app's manifest lists. "/hermes new" is "/new".
func command(p slack.SlashCommand) platform.Incoming {
	in := platform.Incoming{Key: p.TriggerID, From: platform.User{ID: p.UserID}, Place: platform.Place{Chat: p.ChannelID}, Mentioned: true}
	text := strings.TrimSpace(unescape(p.Text))
	if in.Text = strings.TrimSpace(p.Command + " " + text); p.Command == "/hermes" {
		in.Text, in.Typed = "/"+cmp.Or(strings.TrimPrefix(text, "/"), "help"), text
	}
	return in
}
