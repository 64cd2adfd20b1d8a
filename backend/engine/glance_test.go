package engine

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"hermes/backend/chat"
	"hermes/backend/config"
)

// news gives the texts of all news since the engine opened.
func (u *user) news() string {
	var texts []string
	for _, n := range u.engine.glance(time.Unix(0, 0)).News {
		texts = append(texts, n.Text)
	}
	return strings.Join(texts, "\n")
}

func TestTheNewsOfAChatIsItsQuestionOrHowItsTurnEnded(t *testing.T) {
	u := newUser(t, manual)
	u.start("go", flagged(), step{Text: "All\n\ndone."})
	asked := u.question()
	u.equal(u.news(), "Needs your approval: chmod o+w notes.txt && echo it ran")
	u.must(u.chat.Answer(asked.ID, chat.Answer{Choice: chat.Deny}))
	u.idle()
	u.equal(u.news(), "All done.")
	for g := range u.engine.Glances(t.Context()) {
		u.equal(len(g.News), 0) // it ended before anyone looked
		break
	}

	u.hold("more", step{})
	u.equal(u.engine.glance(time.Now()).Status, chat.Running)
	u.equal(u.news(), "")
	u.must(u.chat.Stop())
	u.idle()
	u.equal(u.news(), "")

	u.failure("again", step{Status: 400, Error: "no such model"})
	u.has(u.news(), "Failed: ", "no such model")

	other := u.elsewhere(Window())
	u.start("ask", call("clarify", args{"question": "Which colour?"}), say("red it is"))
	u.must(other.chat.Answer(other.question().ID, chat.Answer{}))
	u.idle()
	other.idle()
	u.equal(other.news(), "") // whoever ran the turn has seen it end
}

func TestAGlanceHasShortMaskedLinesAndWaitingChatsFirst(t *testing.T) {
	u := newUser(t, manual)
	const key = "k3y-0123456789abcdefghij"
	u.must(config.SetEnv(u.home, "OPENAI_API_KEY", key))
	u.start("ask", call("clarify", args{"question": "Is it\x00 \u202e" + key + "?\n" + strings.Repeat("é", 500)}))
	u.question()
	u.must(u.chat.Rename(strings.Repeat("x", titleLength-10) + " " + key))
	waiting := u.chat.ID()
	for i := range recentChats + 1 {
		time.Sleep(2 * time.Millisecond) // chats are ordered to the millisecond
		u.use(u.engine.NewChat(u.dir))
		u.must(u.chat.Rename(fmt.Sprint("chat ", i)))
		u.must(u.chat.Update(func(c *chat.Conversation) { c.Pinned = i == 0 }))
	}

	g := u.engine.glance(time.Now())
	u.equal(g.Status, chat.Waiting)
	u.equal(len(g.Recent), recentChats)
	u.equal(g.Recent[0], chat.Heading{ID: waiting, Title: strings.Repeat("x", titleLength-10) + " [redacte…", Waiting: true})
	u.equal(g.Recent[1].Title, fmt.Sprint("chat ", recentChats))
	u.has(g.News[0].Text, "Asks: Is it [redacted secret]? éé")
	u.equal(utf8.RuneCountInString(g.News[0].Text), newsLength)
}
