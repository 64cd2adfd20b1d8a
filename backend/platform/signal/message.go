package signal

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"hermes/backend/platform"
)

type envelope struct {
	SourceNumber, SourceUUID, SourceName              string
	ServerReceivedTimestamp, ServerDeliveredTimestamp int64

	DataMessage *message
	// SyncMessage is what the account's other devices have sent.
	SyncMessage struct{ SentMessage *message }
}

type message struct {
	Timestamp                  int64
	Message, DestinationNumber string

	GroupInfo struct{ GroupID, GroupName string }
	Quote     struct{ AuthorNumber, Text string }
	// Mentions are in the order of their placeholders, once sorted by Start.
	Mentions    []mention
	Attachments []struct {
		ID, Filename, ContentType string
		Size                      int64
		IsVoiceNote               bool
	}
}

type mention struct {
	Name, Number string
	Start        int
}

func (b *bot) incoming(e envelope) (in platform.Incoming, ok bool) {
	m := e.DataMessage
	if sent := e.SyncMessage.SentMessage; sent != nil && sent.DestinationNumber == b.account {
		m = sent // a Note to Self from the phone
	} else if m == nil || e.SourceNumber == b.account {
		return in, false
	}
	in.From = platform.User{ID: cmp.Or(e.SourceUUID, e.SourceNumber), Alias: e.SourceNumber, Name: e.SourceName}
	in.Key, in.Sent = fmt.Sprint(m.Timestamp, " ", in.From.ID), cmp.Or(e.ServerReceivedTimestamp, m.Timestamp)
	in.ID, in.Direct, in.Channel = in.Key, m.GroupInfo.GroupID == "", m.GroupInfo.GroupName
	in.Place = platform.Place{Platform: "signal", Chat: cmp.Or(e.SourceNumber, e.SourceUUID)}
	if id := m.GroupInfo.GroupID; id != "" {
		if in.Place.Chat = groupMark + id; !slices.ContainsFunc(b.groups, func(g string) bool { return g == "*" || g == id || g == in.Place.Chat }) {
			return in, false
		}
	}
	in.Quoted, in.Mentioned, in.Text = m.Quote.Text, m.Quote.AuthorNumber == b.account, m.Message
	slices.SortFunc(m.Mentions, func(a, b mention) int { return a.Start - b.Start })
	for _, who := range m.Mentions {
		name := "@" + cmp.Or(who.Name, who.Number)
		if who.Number == b.account {
			name, in.Mentioned = "", true
		}
		in.Text = strings.Replace(in.Text, "\ufffc", name, 1)
	}
	in.Text = strings.TrimSpace(in.Text)
	for _, a := range m.Attachments {
		voice := a.IsVoiceNote || a.Filename == "" && strings.HasPrefix(a.ContentType, "audio/") // older daemons do not say
		in.Files = append(in.Files, platform.File{Ref: a.ID, Name: cmp.Or(a.Filename, "file"+path.Ext(a.ID)), Size: a.Size, Voice: voice})
	}
	return in, in.From.ID != "" && (m.Message != "" || in.Files != nil)
}
