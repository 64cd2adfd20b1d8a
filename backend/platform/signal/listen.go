package signal

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"hermes/backend/platform"
)

// silence is four of the daemon's signs of life.
const silence = time.Minute

type envelope struct {
	SourceNumber, SourceUUID, SourceName string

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

// Listen cannot acknowledge: the daemon has done so before it passes a message on.
func (b *bot) Listen(ctx context.Context, inbox platform.Inbox) error {
	groups, err := b.Channels(ctx) // which also tells whether the daemon has the account
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(silence, func() { cancel(errors.New("it has been silent for a minute")) })
	defer watchdog.Stop()
	stream, err := b.api.Open(ctx, b.api.URL+"/api/v1/events?account="+url.QueryEscape(b.account))
	if err != nil {
		return err
	}
	defer stream.Close()
	inbox.Ready(b.account)
	lines := bufio.NewScanner(stream)
	for lines.Buffer(nil, 16<<20); lines.Scan(); watchdog.Reset(silence) {
		var event struct{ Envelope envelope }
		if data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); !ok || json.Unmarshal(data, &event) != nil {
			continue
		}
		in, ok := b.incoming(event.Envelope)
		if !ok {
			continue
		}
		if i := slices.IndexFunc(groups, func(g platform.Channel) bool { return g.ID == in.Place.Chat }); i >= 0 {
			in.Channel = cmp.Or(in.Channel, groups[i].Name)
		}
		if err := inbox.Take(in); err != nil {
			return err
		}
	}
	return fmt.Errorf("the connection to signal-cli broke: %w", cmp.Or(context.Cause(ctx), lines.Err(), io.EOF))
}

func (b *bot) incoming(e envelope) (in platform.Incoming, ok bool) {
	m := e.DataMessage
	if sent := e.SyncMessage.SentMessage; sent != nil && sent.DestinationNumber == b.account {
		m = sent // a Note to Self from the phone
	} else if m == nil || e.SourceNumber == b.account {
		return in, false
	}
	in.From = platform.User{ID: cmp.Or(e.SourceUUID, e.SourceNumber), Alias: e.SourceNumber, Name: e.SourceName}
	in.Key = fmt.Sprint(m.Timestamp, " ", in.From.ID)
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
