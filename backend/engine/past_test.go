package engine

import (
	"fmt"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/config"
)

func TestSessionSearchInItsFourShapes(t *testing.T) {
	u := newUser(t, "")
	const key = "sk-test-9f3b77aa01c2d4e5"
	u.must(config.SetEnv(u.home, "SOME_TOKEN", key))
	var old []chat.Message
	for n := 1; n <= 60; n++ {
		old = append(old, chat.Message{Role: chat.User, Text: fmt.Sprintf("Note %d.", n), Time: 1_700_000_000_000})
	}
	old[29].Text = "The boiler code is 4711. " + key
	old[30] = chat.Message{Role: chat.Tool, Text: `{"output":"pressure low ` + strings.Repeat("x", 580) + key + `"}`}
	u.must(u.engine.Store.Create(chat.Conversation{ID: "20231114_old", Title: "Heating"}))
	u.must(u.engine.Store.AppendCopies("20231114_old", old))
	ask := func(a args) string {
		u.turn("What was the boiler code?", call("session_search", a), say("Here."))
		messages := u.lastRequest().Messages
		u.lacks(messages[len(messages)-1].Text, key[:7])
		return messages[len(messages)-1].Text
	}

	found := ask(args{"query": "boiler code"})
	u.has(found, `"discover"`, `"bookend_end"`, "Note 60.", `"bookend_start"`, "Note 1.", `"match_message_id":30`, "Note 25.", "4711", "Note 35.",
		`"messages_after":25,"messages_before":24`, `"title":"Heating"`)
	u.lacks(found, u.chat.ID(), "Note 24.")
	u.has(ask(args{"session_id": "20231114", "around_message_id": 40, "window": 1}), `"scroll"`, "Note 39.", "Note 41.", `"messages_after":19`)
	u.has(ask(args{"session_id": "20231114_old"}), `"read"`, "Note 60.", "Note 1.", "Note 20.", `"messages_after":40`)
	u.has(ask(args{}), `"browse"`, "Note 1.", "Heating")

	for _, none := range []args{
		{"query": "pressure"}, {"query": "boiler", "after": "2024-01-01"}, {"query": "boiler", "before": "2023-01-01"},
		{"after": "2999-01-01"}, {"before": "1960-01-01"}, {"query": "boiler", "session_id": u.chat.ID()},
	} {
		u.has(ask(none), `"results":[]`)
	}
	u.has(ask(args{"query": "pressure", "role_filter": "User, tool"}), `"match_message_id":31`)
	u.has(ask(args{"query": "boiler", "after": "last week"}), "not a date")
	u.has(ask(args{"query": "boiler", "after": "2023-11-14", "before": "2023-11-14"}), "give the next")
	u.has(ask(args{"session_id": "20231114_old", "around_message_id": 999}), "no message 999")
	u.has(ask(args{"around_message_id": 40}), "needs its session_id")
	u.has(ask(args{"query": "note", "session_id": "Heating", "sort": "oldest", "limit": 2}), `"match_message_id":1,`, `"match_message_id":2,`)
	u.has(ask(args{"query": "boiler", "profile": "work"}), "only this profile")

	u.must(u.chat.Append(chat.Message{Role: chat.User, Kind: chat.Summary, Text: "Earlier.", Covers: u.chat.State().Messages[3].ID}))
	u.has(ask(args{"query": "what boiler"}), u.chat.ID())
}
