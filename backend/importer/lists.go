package importer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/memory"
)

// mostRoom is how far an import raises a memory's limit, since all of it goes into every request.
const mostRoom = 20_000

// id is the same for entries that differ only in case and spacing.
func id(list, text string) string {
	return list + " " + digest(strings.Fields(strings.ToLower(text)))
}

// A difference is what a list here needs, to follow the source.
type difference struct {
	added []entry
	// removed were brought by an earlier import, are unchanged here, and have gone from their file.
	removed []string
	// forgotten are the ids of all that have gone from their files.
	forgotten []string
}

func (r *run) compare(kind, list string, there []entry, here []string) (d difference) {
	have, wanted := map[string]string{}, map[string]bool{}
	for _, text := range here {
		have[id(list, text)] = text
	}
	for _, e := range there {
		id := id(list, e.text)
		if e.list != list || wanted[id] {
			continue
		}
		wanted[id] = true
		switch _, brought := r.account.Entries[id]; {
		case have[id] != "":
			r.steps = append(r.steps, Step{Same, kind, e.text, ""})
		case brought && !r.Overwrite:
			r.steps = append(r.steps, Step{Skip, kind, e.text, "you have changed or removed it here"})
		default:
			d.added = append(d.added, e)
		}
	}
	for _, id := range sortedKeys(r.account.Entries) {
		if strings.HasPrefix(id, list+" ") && !wanted[id] && r.whole[r.account.Entries[id]] {
			if d.forgotten = append(d.forgotten, id); have[id] != "" {
				d.removed = append(d.removed, have[id])
			}
		}
	}
	return d
}

// settle makes the change that a difference calls for, and enters it in the ledger.
func (r *run) settle(kind, list string, d difference, change func() error) {
	var steps []Step
	for _, text := range d.removed {
		steps = append(steps, Step{Remove, kind, text, "it has gone from " + r.Agent.Name})
	}
	for _, e := range d.added {
		steps = append(steps, Step{Add, kind, e.text, ""})
	}
	if len(steps) > 0 && !r.do(kind, list, change, steps...) {
		return
	}
	for _, id := range d.forgotten {
		delete(r.account.Entries, id)
	}
	for _, e := range d.added {
		r.account.Entries[id(list, e.text)] = e.file
	}
}

func (r *run) mergeRules() {
	for _, list := range []string{deny, ask, allow} {
		kind := map[string]string{deny: "deny", ask: "ask", allow: "allow"}[list]
		var here []string
		for _, item := range config.Items(r.cfg.Written(list)) {
			here = append(here, fmt.Sprint(item))
		}
		// What was allowed there was allowed only so far as the stricter rules let it.
		if list == allow && slices.ContainsFunc(r.steps, func(s Step) bool { return s.Act == Fail && (s.Name == deny || s.Name == ask) }) {
			return
		}
		d := r.compare(kind, list, r.rules, here)
		r.settle(kind, list, d, func() error {
			return config.Edit(r.cfg.Home, func(written config.Written) []config.Setting {
				items := slices.DeleteFunc(config.Items(written(list)), func(item any) bool { return slices.Contains(d.removed, fmt.Sprint(item)) })
				for _, e := range d.added {
					items = append(items, e.text)
				}
				return []config.Setting{{Key: list, Value: items}}
			})
		})
	}
}

// mergeNotes makes one change to the memory, which one undo takes back.
func (r *run) mergeNotes(ctx context.Context, target, limitKey string) {
	r.memory.Config = r.cfg
	page := r.memory.Page(target)
	switch {
	case !slices.ContainsFunc(r.notes, func(e entry) bool { return e.list == target }):
		return
	case !page.Enabled:
		r.steps = append(r.steps, Step{Skip, "note", "all for " + page.Path, "that memory is turned off"})
		return
	case page.Problem != "":
		r.steps = append(r.steps, Step{Fail, "note", target, page.Problem})
		return
	}
	d := r.compare("note", target, r.notes, page.Entries)
	room, used := r.room(page, limitKey), memory.Size(slices.DeleteFunc(page.Entries, func(e string) bool { return slices.Contains(d.removed, e) }))
	var edits []chat.Edit
	for _, text := range d.removed {
		edits = append(edits, chat.Edit{Old: text})
	}
	offered := len(d.added)
	d.added = slices.DeleteFunc(d.added, func(e entry) bool {
		size := memory.Size([]string{"", e.text})
		if used+size > room {
			return true
		}
		used, edits = used+size, append(edits, chat.Edit{New: e.text})
		return false
	})
	if over := offered - len(d.added); over > 0 {
		r.steps = append(r.steps, Step{Skip, "note", fmt.Sprint(over, " more"), "there is no room; raise " + limitKey + " and import again"})
	}
	if len(d.added) > 0 && used > page.Limit && !r.raise(limitKey, min(room, (used/500+2)*500)) {
		return
	}
	r.settle("note", target, d, func() error { return r.memory.Edit(ctx, target, edits...) })
}

// room is what a memory may grow to. A limit that the user has chosen stands.
func (r *run) room(page memory.Page, limitKey string) int {
	isDefault := func(f config.Field) bool { return f.Key == limitKey && f.Default == page.Limit }
	if slices.ContainsFunc(config.Fields(), isDefault) || page.Limit == r.ledger.Limits[limitKey] {
		return max(page.Limit, mostRoom)
	}
	return page.Limit
}

func (r *run) raise(key string, limit int) bool {
	step := Step{Update, "setting", fmt.Sprintf("%s: %d", key, limit), "to make room; the whole memory goes into every request"}
	return r.do("setting", key, func() (err error) {
		if err := config.Set(r.cfg.Home, config.Setting{Key: key, Value: limit}); err != nil {
			return err
		}
		r.ledger.Limits[key] = limit
		r.memory.Config, err = config.Load(r.cfg.Home)
		return err
	}, step)
}
