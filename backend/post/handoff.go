package post

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"hermes/backend/config"
	"hermes/backend/platform"
	"hermes/backend/store"
)

// Arrived is the body of an arrival: a message, and the route that it takes.
type Arrived struct {
	platform.Incoming
	Route string `json:"route"`
	// Adopt is a conversation that the route takes over first, and Title names a thread for it.
	Adopt string `json:"adopt,omitempty"`
	Title string `json:"title,omitempty"`
}

// Row returns it as the store keeps it.
func (a Arrived) Row() *store.Arrival {
	body, _ := json.Marshal(a) // it holds only text
	return &store.Arrival{Platform: a.Place.Platform, Key: a.Key, Body: string(body)}
}

// HomeNote is the key of the note that holds the route on which /sethome was sent. A group has one for each person.
func HomeNote(name string) string { return "home " + name }

// HomeOwnerNote is the key of the note that holds who sent it. Others may have spoken there since.
func HomeOwnerNote(name string) string { return "home owner " + name }

// HandOff asks the running gateway to go on with a conversation in a platform's home channel.
func HandOff(cfg *config.Config, db *store.Store, kind platform.Kind, conversation, title string) error {
	status, unread := ReadStatus(cfg, db)
	home, homeless := Home(cfg, kind.Name)
	route, unnoted := db.Note(HomeNote(kind.Name))
	owner, unowned := db.Note(HomeOwnerNote(kind.Name))
	routes, unlisted := db.Routes(kind.Name)
	if err := cmp.Or(Check(cfg, kind), homeless, unread, unnoted, unowned, unlisted); err != nil {
		return err
	}
	if !status.Running {
		return errors.New("no gateway is running; start one with `hermes gateway`")
	}
	i := slices.IndexFunc(routes, func(r store.Route) bool {
		return r.Place == home.String() && (r.Key == r.Place || r.Key == route)
	})
	if i < 0 {
		return fmt.Errorf("send /sethome in your home channel on %s first", kind.Title)
	}
	r := routes[i]
	if r.Key != route || owner == "" {
		owner = r.Asker
	}
	_, err := db.Arrive(Arrived{Route: r.Key, Adopt: conversation, Title: title, Incoming: platform.Incoming{
		Key: "handoff " + newKey(), Place: home, Channel: r.Name, Direct: r.Direct, From: platform.User{ID: owner},
		Text: "I have moved this conversation to " + kind.Title + ". Tell me in a line or two where we stand.",
	}}.Row())
	Ring(cfg.Home)
	return err
}
