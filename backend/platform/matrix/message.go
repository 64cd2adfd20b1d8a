package matrix

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"maunium.net/go/mautrix"
	"maunium.net/go/mautrix/event"
	"maunium.net/go/mautrix/id"

	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

const encryptedNotice = "This room is encrypted, and Hermes cannot read encrypted messages. Make a room with encryption switched off, and invite Hermes to that."

// room lasts for one sync, so that what it has looked up is never old.
type room struct {
	*bot
	id      id.RoomID
	me      id.UserID
	title   string
	members map[id.UserID]mautrix.JoinedMember
}

func (r *room) look(ctx context.Context) (err error) {
	if r.members != nil {
		return nil
	}
	if r.title, err = r.name(ctx, r.id); err != nil {
		return err
	}
	members, err := r.api.JoinedMembers(ctx, r.id)
	if members != nil {
		r.members = members.Joined
	}
	return r.optional(err)
}

// said is empty for an event that is no message, or is of a wrong form, which any member of a room can send.
func said(e *event.Event) *event.MessageEventContent {
	if e == nil || e.Type != event.EventMessage || e.Content.ParseRaw(e.Type) != nil {
		return &event.MessageEventContent{}
	}
	return e.Content.AsMessage()
}

func (r *room) hear(ctx context.Context, inbox platform.Inbox, e *event.Event) error {
	c := said(e)
	switch {
	case e.Sender == r.me:
		return nil
	case e.Type == event.EventEncrypted:
		if _, told := r.told.LoadOrStore(r.id, true); !told {
			if _, err := r.put(ctx, r.id, "", quiet(event.MsgNotice, encryptedNotice)); wire.Optional(err) != nil {
				r.told.Delete(r.id) // the next message gets it
			}
		}
		return nil
	// Bots speak in notices.
	case c.MsgType == "" || c.MsgType == event.MsgNotice || c.RelatesTo.GetReplaceID() != "":
		return nil
	}
	if err := r.look(ctx); err != nil {
		return err
	}
	in := platform.Incoming{
		Key: e.ID.String(), ID: e.ID.String(), Sent: e.Timestamp, Channel: r.title, Direct: len(r.members) == 2,
		Place: platform.Place{Platform: "matrix", Chat: r.id.String(), Thread: c.RelatesTo.GetThreadParent().String()},
		From:  platform.User{ID: e.Sender.String(), Name: r.members[e.Sender].DisplayName},
	}
	if c.URL != "" {
		name := cmp.Or(c.GetFileName(), "file")
		in.Files = []platform.File{{Ref: string(c.URL), Name: name, Size: int64(c.GetInfo().Size), Voice: c.MSC3245Voice != nil}}
		c.Body = c.GetCaption()
	}
	text, mentioned := r.words(c)
	in.Say(text)
	in.Mentioned = mentioned
	if to := c.RelatesTo.GetNonFallbackReplyTo(); to != "" {
		// The sender chose the id, and must not be able to stop the sync with it.
		if quoted, err := r.api.GetEvent(ctx, r.id, to); err == nil && quoted != nil {
			in.Quoted = cmp.Or(said(quoted.Unsigned.Relations.GetLatestEdit()).NewContent, said(quoted)).Body
			in.Mentioned = in.Mentioned || quoted.Sender == r.me
		}
	} else if r.threads {
		in.OpenThread()
	}
	return inbox.Take(in)
}

// words takes out the quotation that older apps put before a reply, and the account's name.
func (r *room) words(c *event.MessageEventContent) (text string, mentioned bool) {
	if text = c.Body; c.RelatesTo.GetReplyTo() != "" {
		text = event.TrimReplyFallbackText(text)
	}
	me := r.me.String()
	link := "https://matrix.to/#/" + me
	if !c.Mentions.Has(r.me) && !strings.Contains(c.FormattedBody, link+`"`) && !slices.Contains(strings.Fields(strings.ReplaceAll(text, ": ", " ")), me) {
		return text, false
	}
	name := cmp.Or(r.members[r.me].DisplayName, me)
	for _, form := range []string{"[" + name + "](" + link + ")", me, "@" + name, name} {
		if rest, ok := strings.CutPrefix(text, form); ok && (rest == "" || strings.ContainsAny(rest[:1], ":, \n")) {
			return strings.TrimLeft(rest, ":, "), true
		}
	}
	return text, true
}
