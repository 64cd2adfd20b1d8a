package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/platform"
	"hermes/backend/session"
	"hermes/backend/store"
)

// topicPlatform is the one whose direct chats have topics.
const topicPlatform = "telegram"

// topicNote is the key of the note that is set while each topic of a direct chat has a conversation of its own.
func topicNote(p platform.Place) string { return "topics " + p.Platform + ":" + p.Chat }

// topicsShareChat reports whether a message is in a direct chat whose topics have one conversation between them.
func (l *link) topicsShareChat(m platform.Incoming) (bool, error) {
	if !m.Direct || m.Place.Platform != topicPlatform {
		return false, nil
	}
	on, err := l.Store.Note(topicNote(m.Place))
	return on == "", err
}

func (u use) newChat(_ context.Context, c command.Call) (command.Result, error) {
	u.route = u.addressed(u.arrival)
	if err := u.bind(""); err != nil {
		return command.Result{}, err
	}
	u.TellOfReset(u.session)
	if title, _ := command.Confirmed(c.Args); title != "" {
		return command.Result{Text: "This is a new chat, called " + title + "."}, u.session.Rename(title)
	}
	return said("This is a new chat. /resume goes back to an earlier one.")
}

// ownChats returns those that were held here. In a direct chat that takes in all of its threads.
func (u use) ownChats() ([]chat.Entry, error) {
	if p := u.arrival.Place; u.arrival.Direct {
		return u.Store.ChatsOf(platform.Place{Platform: p.Platform, Chat: p.Chat}.String())
	}
	return u.Store.ChatsOf(u.route.Key)
}

func nameOf(e chat.Entry) string {
	return session.OneLine(cmp.Or(e.Chat.Title, e.Preview, "New chat"), 60)
}

func (u use) listChats(_ context.Context, c command.Call) (r command.Result, err error) {
	const most = 15
	words := strings.Fields(strings.ToLower(c.Args))
	entries, err := u.ownChats()
	if len(words) > 0 && words[0] == "all" {
		if words = words[1:]; !u.rights.admin() {
			return r, errors.New("only an admin can list the chats that were held elsewhere")
		}
		entries, err = u.Store.Recent(store.Listing{Listed: true, Limit: 1000})
	}
	if len(words) > 0 && words[0] == "search" {
		words = words[1:]
	}
	for _, e := range entries {
		if len(r.Rows) < most && strings.Contains(strings.ToLower(nameOf(e)+" "+e.Chat.ID), strings.Join(words, " ")) {
			r.Rows = append(r.Rows, command.Row{Label: nameOf(e), Value: e.Chat.ID})
		}
	}
	if r.Text = "/resume takes a title or an id."; r.Rows == nil {
		r.Text = "No such chat was found."
	}
	return r, err
}

func (u use) resumeChat(ctx context.Context, c command.Call) (command.Result, error) {
	ref := strings.Trim(c.Args, `"'`)
	if ref == "" {
		return u.listChats(ctx, c)
	}
	entries, err := u.ownChats()
	i := slices.IndexFunc(entries, func(e chat.Entry) bool { return e.Chat.ID == ref || strings.EqualFold(nameOf(e), ref) })
	var id string
	switch {
	case i >= 0:
		id = entries[i].Chat.ID
	case u.rights.admin():
		id, err = u.Store.Find(ref)
	default:
		err = fmt.Errorf("no chat here is called %q; /sessions lists them", ref)
	}
	return command.Result{Open: id, Text: "Back in " + ref + "."}, err
}

func (u use) topic(ctx context.Context, c command.Call) (command.Result, error) {
	here := u.arrival.Place
	on, err := u.Store.Note(topicNote(here))
	switch arg := strings.ToLower(c.Args); {
	case err != nil:
		return command.Result{}, err
	case !u.arrival.Direct:
		return command.Result{}, errors.New("/topic is for a direct chat; in a group each topic has a chat of its own already")
	case arg == "help":
		return said("/topic gives each topic here a chat of its own, and /topic off ends that. Within a topic, /topic ID goes on with an earlier chat.")
	case arg == "off":
		return command.Result{Text: "All topics here share one chat again. /sessions lists those that they had."}, u.endTopics()
	case arg == "" && on == "":
		return command.Result{Text: "Each topic here now has a chat of its own. If you see no topics, turn on Threaded Mode for the bot in BotFather."},
			u.Store.SetNote(topicNote(here), "on")
	case arg == "":
		return said("Each topic here has a chat of its own, and this one's id is %s.", u.session.ID())
	case on == "" || here.Thread == "":
		return command.Result{}, errors.New("send /topic first, and then this within a topic")
	}
	return u.resumeChat(ctx, c)
}

func (u use) endTopics() error {
	here := u.arrival.Place
	routes, err := u.Store.Routes(platform.Place{Platform: here.Platform, Chat: here.Chat}.String())
	for _, r := range routes {
		if r.Key != u.route.Key {
			err = errors.Join(err, u.evict(r.Key))
		} else {
			err = errors.Join(err, u.unbind())
		}
	}
	return errors.Join(err, u.Store.SetNote(topicNote(here), ""))
}

// stopInThreads has /stop in a channel reach the sender's turns in its threads, where mentions are answered.
func (u use) stopInThreads(stop run) run {
	return func(ctx context.Context, c command.Call) (command.Result, error) {
		here := u.arrival.Place
		if here.Thread != "" || u.arrival.Direct || c.Session.State().Activity.Status != chat.Idle {
			return stop(ctx, c)
		}
		routes, err := u.Store.Routes(here.String())
		if err != nil {
			return command.Result{}, err
		}
		result, err := stop(ctx, c)
		for _, r := range routes {
			if err == nil && r.Busy > 0 && r.Asker == u.arrival.From.ID {
				if c.Session, err = u.Sessions.Open(r.Conversation); err == nil {
					result, err = stop(ctx, c)
					c.Session.Release()
				}
			}
		}
		return result, err
	}
}
