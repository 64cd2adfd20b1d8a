package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"hermes/backend/command"
	"hermes/backend/pairing"
	"hermes/backend/platform"
	"hermes/backend/post"
	"hermes/backend/store"
)

// lettersAnHour ends an exchange with a machine that does not say that it is one.
const lettersAnHour = 20

// inbox is what an adapter reports to.
type inbox struct {
	*link
	connection *connection
	listening  context.Context
}

func (in inbox) Ready(account string) {
	in.connection.listening.Succeed()
	in.set(func() { in.account = cmp.Or(account, "the bot") })
	if menu, ok := in.connection.Adapter.(platform.Menu); ok {
		in.connection.listener.Go(func() {
			if err := menu.SetMenu(in.listening, in.menu()); err != nil && in.listening.Err() == nil {
				in.Log.Warn("the commands could not be put in the menu", "platform", in.kind.Name, "error", err)
			}
		})
	}
}

// Skipped is for platform.Skip.
func (in inbox) Skipped(why string) {
	in.Log.Info("a message was left out", "platform", in.kind.Name, "why", why)
}

func (in inbox) Cursor() string {
	cursor, err := in.Store.Note("cursor " + in.kind.Name)
	in.check(err)
	return cursor
}

func (in inbox) SetCursor(cursor string) error {
	return in.Store.SetNote("cursor "+in.kind.Name, cursor)
}

// Take stores nothing of a stranger's, nor of talk that is not meant for Hermes.
func (in inbox) Take(m platform.Incoming) error {
	route, err := in.routeOf(m)
	if err != nil {
		return err
	}
	if meant, err := in.isMeant(m, route); err != nil || !meant {
		return err
	}
	if !in.admits(m) {
		return in.offerPairing(m)
	}
	if in.connection.Adapter.Traits().Slow && in.floods(m.From.ID) {
		in.Log.Warn("a message is not answered, since its sender has written too often", "platform", in.kind.Name, "from", m.From.ID)
		return nil
	}
	if err := in.memorise(m.From); err != nil {
		return err
	}
	a := post.Arrived{Incoming: m, Route: route}
	row := a.Row()
	if fresh, err := in.Store.Arrive(row); err != nil || !fresh {
		return err
	}
	// A platform that was paused from itself must be able to be resumed.
	if name, _, ok := command.Split(m.Text); ok && strings.EqualFold(name, "platform") && in.isPaused() {
		err = in.Store.DealtWith(row.ID)
		in.toLane(route, &arrival{Arrived: a, id: row.ID, time: row.Time})
		return err
	}
	return in.dispatch()
}

// dispatch gives the lanes what has been stored since the last time.
func (l *link) dispatch() error {
	l.dispatching.Lock()
	defer l.dispatching.Unlock()
	if l.isPaused() {
		return nil
	}
	rows, err := l.Store.Arrivals(l.kind.Name, l.dispatched)
	for _, row := range rows {
		a := &arrival{id: row.ID, time: row.Time}
		if l.dispatched = row.ID; json.Unmarshal([]byte(row.Body), &a.Arrived) == nil {
			l.toLane(a.Route, a)
		}
	}
	return err
}

// routeOf returns the key of the route that a message takes.
func (l *link) routeOf(m platform.Incoming) (string, error) {
	place := m.Place
	if place.Thread != "" {
		if shared, err := l.topicsShareChat(m); err != nil {
			return "", err
		} else if shared {
			place.Thread = ""
		}
	}
	if shared := m.Direct || place.Thread != "" || m.Parent != "" || !l.Settings.LastGood().ChatPerUser; shared {
		return place.String(), nil
	}
	return place.String() + "/" + m.From.ID, nil
}

// isMeant applies the rules on which talk in a group is for Hermes.
func (in inbox) isMeant(m platform.Incoming, route string) (bool, error) {
	settings := in.settings()
	lists := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return names(settings.List(key), m.Place.Chat, m.Parent) })
	}
	switch limited := len(settings.List("allowed_channels"))+len(settings.List("allowed_rooms"))+len(settings.List("allowed_chats")) > 0; {
	case m.Direct:
		return true, nil
	case lists("ignored_channels") || limited && !lists("allowed_channels", "allowed_rooms", "allowed_chats"):
		return false, nil
	case m.Mentioned || m.Pressed != "" || in.questions.awaits(m) || !settings.On("require_mention", true):
		return true, nil
	case strings.EqualFold(strings.TrimSpace(m.Text), "/stop") && in.isBusyFor(m, route):
		return true, nil
	case lists("free_response_channels", "free_response_rooms", "free_response_chats"):
		return true, nil
	case in.connection.Adapter.Traits().FollowsThreads && (m.Place.Thread != "" || m.Parent != ""):
		r, err := in.Store.Route(route)
		return r.Conversation != "" || in.hasLane(route), err
	}
	return false, nil
}

// isBusyFor reports whether the sender has a turn here, or in a thread under here.
func (in inbox) isBusyFor(m platform.Incoming, route string) bool {
	r, unread := in.Store.Route(route)
	threads, unlisted := in.Store.Routes(m.Place.String())
	in.check(cmp.Or(unread, unlisted))
	return slices.ContainsFunc(append(threads, r), func(r store.Route) bool { return r.Busy > 0 && r.Asker == m.From.ID })
}

func (in inbox) offerPairing(m platform.Incoming) error {
	in.Log.Info("a stranger was not let in", "platform", in.kind.Name, "from", m.From.ID)
	wanted := cmp.Or(in.settings().Get("unauthorized_dm_behavior"), in.Settings.LastGood().Strangers)
	if !m.Direct || in.connection.Adapter.Traits().Slow || !strings.EqualFold(wanted, "pair") {
		return nil
	}
	code, err := pairing.Book{Home: in.Home}.Request(in.kind.Name, m.From.ID, m.From.Name)
	if code == "" || err != nil {
		in.check(err) // which must not hold up the platform
		return nil
	}
	in.Sessions.Announce()
	return in.post(post.Letter{Place: m.Place, Text: fmt.Sprintf(
		"I answer only people whom my owner has let in. They can do that within the hour, with:\n\n`hermes pairing approve %s %s`", in.kind.Name, code)})
}

// floods counts a message, and reports whether it is one too many.
func (l *link) floods(sender string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.heard == nil {
		l.heard = map[string][]time.Time{}
	}
	recent := slices.DeleteFunc(l.heard[sender], func(t time.Time) bool { return time.Since(t) > time.Hour })
	if l.heard[sender] = recent; len(recent) >= lettersAnHour {
		return true
	}
	l.heard[sender] = append(recent, time.Now())
	return false
}
