package engine

import (
	"slices"
	"testing"

	"hermes/backend/chat"
)

func TestReactionsAreOfferedOnlyWhenTurnedOn(t *testing.T) {
	u := newUser(t, "")
	u.turn("hello", say("hi"))
	u.equal(slices.Contains(u.lastRequest().Tools, "react_to_message"), false)
}

func TestAReactionNamesOneOfTheUsersMessages(t *testing.T) {
	u := newUser(t, "display: {message_reactions: true}")
	first := u.turn("I passed", say("well done")).Messages[0].ID
	react := func(a args) chat.Message {
		messages := u.turn("react", call("react_to_message", a), say("ok")).Messages
		return messages[len(messages)-2]
	}
	u.equal(*react(args{"emoji": "👩🏽‍🎓", "messages_back": 1}).Details.Reaction, chat.Reaction{Message: first, Emoji: "👩🏽‍🎓"})
	u.equal(*react(args{"emoji": "", "message_row_id": first}).Details.Reaction, chat.Reaction{Message: first})
	for _, emoji := range []string{":tada:", "a", "🎉🎉", "<"} {
		u.has(react(args{"emoji": emoji}).Text, "a single emoji")
	}
	u.has(react(args{"emoji": "❤️", "messages_back": 99}).Text, "from 0 to")
	u.has(react(args{"emoji": "❤️", "message_row_id": first + 1}).Text, "no message of the user's")
}

func TestAChatThatIsOffScreenCannotSeeTheScreen(t *testing.T) {
	u := newUser(t, "")
	u.turn("what is behind you?", call("read_window_below", args{}), say("no idea"))
	u.has(u.sent(), "not looking at this chat")
}

func TestAQueuedMessageIsRewordedFromAnyProcess(t *testing.T) {
	u := newUser(t, "")
	u.hold("first", say(""), say("two"), say("three"))
	u.enter("/queue secnod")
	u.enter("/queue third")
	id := u.until("both wait", func(s chat.State) bool { return len(s.Activity.Queue) == 2 }).Activity.Queue[0].ID

	other := u.elsewhere(Window())
	other.until("it sees the queue", func(s chat.State) bool { return len(s.Activity.Queue) == 2 })
	u.must(other.chat.Reword(id, "second"))
	if u.chat.Reword(id, " ") == nil {
		t.Error("a message was emptied")
	}
	u.model.Release()
	u.until("all are answered", func(s chat.State) bool { return len(s.Messages) == 6 })
	u.has(u.stored(), "first", "second", "third")
	if u.chat.Reword(id, "late") == nil {
		t.Error("a message that was sent was reworded")
	}
}
