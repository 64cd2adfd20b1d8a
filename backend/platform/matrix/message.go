package matrix

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

type event struct {
	ID           string `json:"event_id"`
	Type, Sender string
	StateKey     string `json:"state_key"`
	Content      content
	Unsigned     struct {
		Before    content `json:"prev_content"`
		Relations struct {
			Edit struct{ Content content } `json:"m.replace"`
		} `json:"m.relations"`
	}
}

type content struct {
	Body, Filename, URL, Membership string

	Kind     string `json:"msgtype"`
	HTML     string `json:"formatted_body"`
	Info     struct{ Size int64 }
	Voice    *struct{}             `json:"org.matrix.msc3245.voice"`
	New      struct{ Body string } `json:"m.new_content"`
	Mentions struct {
		Users []string `json:"user_ids"`
	} `json:"m.mentions"`
	Relation struct {
		Type  string `json:"rel_type"`
		Event string `json:"event_id"`
		// FallsBack says that the reply is only for apps that know no threads.
		FallsBack bool `json:"is_falling_back"`
		Reply     struct {
			Event string `json:"event_id"`
		} `json:"m.in_reply_to"`
	} `json:"m.relates_to"`
}

// room lasts for one sync, so that what it has looked up is never old.
type room struct {
	*bot
	id, me, title string
	members       struct {
		Joined map[string]struct {
			Name string `json:"display_name"`
		}
	}
}

func (r *room) look(ctx context.Context) (err error) {
	if r.members.Joined != nil {
		return nil
	}
	if r.title, err = r.name(ctx, r.id); err != nil {
		return err
	}
	return wire.Optional(r.api.Get(ctx, inRoom(r.id, "joined_members"), &r.members))
}

func (r *room) hear(ctx context.Context, inbox platform.Inbox, e event) error {
	c := e.Content
	switch {
	case e.Sender == r.me:
		return nil
	case e.Type == "m.room.encrypted":
		if _, told := r.told.LoadOrStore(r.id, true); !told {
			if _, err := r.put(ctx, r.id, "", quiet("m.notice", encryptedNotice)); wire.Optional(err) != nil {
				r.told.Delete(r.id) // the next message gets it
			}
		}
		return nil
	// Bots speak in notices.
	case e.Type != "m.room.message" || c.Kind == "" || c.Kind == "m.notice" || c.Relation.Type == "m.replace":
		return nil
	}
	if err := r.look(ctx); err != nil {
		return err
	}
	in := platform.Incoming{
		Key: e.ID, ID: e.ID, Place: platform.Place{Platform: "matrix", Chat: r.id}, Channel: r.title,
		From: platform.User{ID: e.Sender, Name: r.members.Joined[e.Sender].Name}, Direct: len(r.members.Joined) == 2,
	}
	if c.Relation.Type == "m.thread" {
		in.Place.Thread = c.Relation.Event
	}
	if c.URL != "" {
		name := cmp.Or(c.Filename, c.Body, "file")
		if in.Files = []platform.File{{Ref: c.URL, Name: name, Size: c.Info.Size, Voice: c.Voice != nil}}; c.Body == name {
			c.Body = "" // otherwise it is a caption
		}
	}
	text, mentioned := r.words(c)
	in.Say(text)
	in.Mentioned = mentioned
	if to := c.Relation.Reply.Event; to != "" && !c.Relation.FallsBack {
		var quoted event
		_ = r.api.Get(ctx, inRoom(r.id, "event", to), &quoted) // the sender chose the id, and must not be able to stop the sync with it
		in.Quoted = cmp.Or(quoted.Unsigned.Relations.Edit.Content.New.Body, quoted.Content.Body)
		in.Mentioned = in.Mentioned || quoted.Sender == r.me
	} else if r.threads {
		in.OpenThread()
	}
	return inbox.Take(in)
}

// words takes out the quotation that older apps put before a reply, and the account's name.
func (r *room) words(c content) (text string, mentioned bool) {
	if text = c.Body; c.Relation.Reply.Event != "" && (strings.HasPrefix(text, "> <") || strings.HasPrefix(text, "> * <")) {
		_, text, _ = strings.Cut(text, "\n\n")
	}
	link := "https://matrix.to/#/" + r.me
	if !slices.Contains(c.Mentions.Users, r.me) && !strings.Contains(c.HTML, link+`"`) && !slices.Contains(strings.Fields(strings.ReplaceAll(text, ": ", " ")), r.me) {
		return text, false
	}
	name := cmp.Or(r.members.Joined[r.me].Name, r.me)
	for _, form := range []string{"[" + name + "](" + link + ")", r.me, "@" + name, name} {
		if rest, ok := strings.CutPrefix(text, form); ok && (rest == "" || strings.ContainsAny(rest[:1], ":, \n")) {
			return strings.TrimLeft(rest, ":, "), true
		}
	}
	return text, true
}
