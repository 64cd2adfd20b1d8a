package botserver

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"
)

func (s *slack) conversations(types []string) object {
	channels := []object{}
	for _, id := range s.rooms() {
		if name, named := s.groups[id]; named && slices.Contains(types, "public_channel") || !named && slices.Contains(types, "im") {
			channels = append(channels, object{"id": id, "name": name})
		}
	}
	return object{"channels": channels, "response_metadata": object{"next_cursor": ""}}
}

// history gives a channel newest first and without replies, or a thread oldest first and always with its first message.
// A page has at most 100, whatever is asked for.
func (s *slack) history(c call, form url.Values) object {
	if !s.admit(c.w, "history", 50, time.Minute) {
		return nil
	}
	all, thread := []object{}, form.Get("ts")
	for _, m := range s.log {
		reply, _ := m["thread_ts"].(string)
		if m["channel"] == form.Get("channel") && (m["ts"] == thread || reply == thread && m["ts"].(string) > form.Get("oldest")) {
			all = append(all, s.asRead(m, form.Get("include_all_metadata") == "1"))
		}
	}
	if thread == "" {
		slices.Reverse(all)
	}
	from := number(form.Get("cursor"))
	to, next := min(len(all), from+min(100, cmp.Or(number(form.Get("limit")), 100))), ""
	if to < len(all) {
		next = strconv.Itoa(to)
	}
	return object{"messages": all[from:to], "has_more": next != "", "response_metadata": object{"next_cursor": next}}
}

// asRead differs from the event: it names no channel, and the first of a thread says so.
func (s *slack) asRead(event object, withMetadata bool) object {
	m, replies := maps.Clone(event), 0
	for _, other := range s.log {
		if other["thread_ts"] == m["ts"] {
			replies++
			m["thread_ts"], m["reply_count"] = m["ts"], replies
		}
	}
	if delete(m, "channel"); !withMetadata {
		delete(m, "metadata")
	}
	return m
}
