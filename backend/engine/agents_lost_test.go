package engine

import (
	"context"
	"os"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/store"
)

// greeting is the news that a person gets on coming to the chat.
func (u *user) greeting() string {
	ctx, cancel := context.WithCancel(u.Context())
	defer cancel()
	for batch := range u.chat.Attend(ctx) {
		return batch[0].News
	}
	return ""
}

func TestABackgroundTaskIsCutOffOnlyOnceItsProcessHasGone(t *testing.T) {
	u := newUser(t, "")
	first := *u
	e, err := Open(u.home, Options{Surface: Terminal()})
	u.must(err)
	first.engine, first.chat = e, e.NewChat(u.dir)
	u.model.Script(when("Weed", held("weeding"))...)
	first.enter("/background Weed")
	u.requestWith("Weed")
	first.chat.Release()

	u.switchTo(first.chat.ID())
	u.equal(u.greeting(), "")
	u.turn("hello", say("Hello."))
	u.lacks(u.stored(), "Weed")

	u.must(e.Close())
	u.has(u.greeting(), "A background task was cut off", "Weed", "/resume ")
	u.equal(u.greeting(), "")
	u.turn("well?", say("It did not finish."))
	u.has(u.stored(), "with /background", "cut off when Hermes was closed: Weed")
	locks, err := os.ReadDir(u.home.Path("run", "agents"))
	u.must(err)
	u.equal(len(locks), 0)
}

func TestAResultThatWasNeverHandedOverIsKept(t *testing.T) {
	u := newUser(t, "")
	u.turn("Find the colour", say("Red."))
	done := chat.Agent{ID: u.chat.ID(), Goal: "Find the colour"}
	for _, background := range []bool{true, false} {
		u.use(u.engine.NewChat(u.dir))
		u.must(u.chat.Save())
		u.must(u.engine.Store.AddBatch(store.Batch{ID: done.ID, ConversationID: u.chat.ID(), Background: background, Agents: []chat.Agent{done}}))
		news := u.greeting()
		u.turn("well?", say("Fine."))
		if background {
			u.has(news, "Done in the background: Find the colour", "Red.")
			u.lacks(u.stored(), "Red.")
		} else {
			u.has(news, "A subagent had finished")
			u.has(u.stored(), "Subagent finished: Find the colour", "Red.")
		}
	}
}
