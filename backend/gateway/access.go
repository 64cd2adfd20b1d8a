package gateway

import (
	"cmp"
	"slices"
	"strings"

	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/pairing"
	"hermes/backend/platform"
	"hermes/backend/post"
)

// names reports whether a list has any of the ids, or the wildcard.
func names(list []string, ids ...string) bool {
	return slices.Contains(list, "*") || slices.ContainsFunc(ids, func(id string) bool { return id != "" && slices.Contains(list, id) })
}

// isIn reports whether a list names a user. Only mail addresses are the same in any case.
func isIn(list []string, m platform.Incoming) bool {
	if m.Place.Platform == "email" {
		return slices.ContainsFunc(list, func(entry string) bool { return entry == "*" || strings.EqualFold(entry, m.From.ID) })
	}
	return names(list, m.From.ID, m.From.Alias)
}

// admits reports whether a sender may talk to Hermes there.
func (l *link) admits(m platform.Incoming) bool {
	admitted, err := l.lookUp(m)
	l.check(err)
	return admitted
}

// shutsOut is for somebody who was admitted. It is false while the settings or the pairings cannot tell, as when a file is being saved.
func (l *link) shutsOut(m platform.Incoming) bool {
	admitted, err := l.lookUp(m)
	return !admitted && err == nil && post.Check(l.Settings.LastGood(), l.kind) == nil
}

func (l *link) lookUp(m platform.Incoming) (admitted bool, err error) {
	here := l.settings()
	if m.From.ID == "" {
		return false, nil
	}
	for _, settings := range []config.Platform{here, here.Everywhere()} {
		if settings.On("allow_all_users", false) || isIn(settings.List("allowed_users"), m) || isIn(settings.List("allow_from"), m) {
			return true, nil
		}
	}
	// On Signal that key lists the groups to listen in, and lets nobody in.
	inGroups := isIn(here.List("group_allowed_users"), m) && l.kind.Name != "signal"
	if !m.Direct && (inGroups || names(here.List("group_allowed_chats"), m.Place.Chat)) {
		return true, nil
	}
	return pairing.Book{Home: l.Home}.Admitted(l.kind.Name, m.From.ID, m.From.Alias)
}

// aliasPlatform is the one whose lists may name a person by something other than their id.
const aliasPlatform = "signal"

func aliasNote(id string) string { return "alias " + id }

// memorise keeps what recall needs.
func (l *link) memorise(who platform.User) error {
	if l.kind.Name != aliasPlatform {
		return nil
	}
	return l.Store.SetNote(aliasNote(who.ID), cmp.Or(who.Alias, who.ID))
}

// recall returns an earlier sender as the lists know them.
func (l *link) recall(id string) (who platform.User, known bool) {
	if l.kind.Name != aliasPlatform {
		return platform.User{ID: id}, id != ""
	}
	alias, err := l.Store.Note(aliasNote(id))
	l.check(err)
	return platform.User{ID: id, Alias: alias}, alias != ""
}

// Admitted is for an Inbox.
func (l *link) Admitted() (ids []string) {
	for _, settings := range []config.Platform{l.settings(), l.settings().Everywhere()} {
		ids = slices.Concat(ids, settings.List("allowed_users"), settings.List("allow_from"))
	}
	people, err := pairing.Book{Home: l.Home}.People(l.kind.Name)
	l.check(err)
	for _, p := range people {
		if p.Request == "" && !slices.Contains(ids, p.ID) {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

// rights are an admitted sender's, in direct chats or in groups.
type rights struct {
	// tiered is set if any admins are named there, and named if the sender is one.
	tiered, named bool
	commands      []string
}

func (l *link) rightsOf(m platform.Incoming) rights {
	settings, scope := l.settings(), "group_"
	if m.Direct {
		scope = ""
	}
	admins := settings.List(scope + "allow_admin_from")
	r := rights{tiered: len(admins) > 0, named: isIn(admins, m)}
	for _, name := range settings.List(scope + "user_allowed_commands") {
		r.commands = append(r.commands, strings.ToLower(strings.TrimPrefix(name, "/")))
	}
	return r
}

func (r rights) admin() bool { return r.named || !r.tiered }

func (r rights) allows(name string) bool {
	return r.admin() || slices.Contains(r.commands, strings.ToLower(name))
}

// may takes the command that a text came to in the end, so no other spelling of it gets further.
func (r rights) may(c command.Command) bool {
	builtIn := c.Topic != "" // a quick command can take one's name
	return builtIn && (c.Name == "help" || c.Name == "whoami") || r.allows(c.Name) || slices.ContainsFunc(c.Aliases, r.allows)
}
