package engine

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// nextPrompt returns the system prompt of a new chat.
func (u *user) nextPrompt() string {
	u.Helper()
	u.use(u.engine.NewChat(u.dir))
	u.turn("hello", say("Hello."))
	return u.lastRequest().System
}

func TestAFactReachesTheNextChatAndCanBeUndone(t *testing.T) {
	u := newUser(t, "")
	u.turn("I am Ann", call("memory", args{"target": "user", "action": "add", "new_text": "Her name is Ann."}), say("Noted."))
	u.has(u.sent(), `"done":true`, "16/1375")
	u.turn("and?", call("memory", args{"target": "user", "operations": []args{{"action": "remove", "old_text": "Bob"}}}), say("Oh."))
	u.has(u.sent(), `"current_entries":["Her name is Ann."]`, "exactly one")
	u.lacks(u.lastRequest().System, "Ann")
	u.has(u.nextPrompt(), "# Your memory", "Target user (16 of 1375", "Her name is Ann.")

	u.has(fmt.Sprint(u.enter("/journey").Rows), "1 user, learnt", "+ Her name is Ann.")
	u.enter("/journey undo 1")
	u.lacks(u.nextPrompt(), "Ann", "# Your memory")
	u.enter("/journey redo 1")
	u.has(fmt.Sprint(u.enter("/memory").Rows), "Her name is Ann.")

	u.configure("memory: {user_profile_enabled: false}")
	u.lacks(u.nextPrompt(), "Ann")
	u.must(os.WriteFile(u.home.Path("memories", "MEMORY.md"), []byte("caf\xe9"), 0o600))
	u.has(strings.Join(u.engine.Warnings(), ""), "MEMORY.md is not UTF-8")
	u.must(os.WriteFile(u.home.Path("SOUL.md"), []byte("Be blas\xe9."), 0o600))
	u.has(strings.Join(u.engine.Warnings(), ""), "SOUL.md is not UTF-8")
}

func TestMemoriesWaitForApproval(t *testing.T) {
	u := newUser(t, "approvals: {mode: off}")
	u.enter("/memory approval on")
	note := func(text string) step {
		return call("memory", args{"target": "memory", "action": "add", "content": text})
	}
	u.turn("note", note("Uses fish."), note("Uses vim."), note("Uses Go."), say("Proposed."))
	u.has(u.sent(), `"done":false`, "must approve")
	u.has(fmt.Sprint(u.enter("/memory pending").Rows), "Uses Go.", "Uses vim.", "Uses fish.")
	u.lacks(u.nextPrompt(), "Uses fish")
	u.enter("/memory reject 2")
	u.has(u.enter("/memory approve ALL").Text, "2 changes")
	u.has(u.nextPrompt(), "Uses fish.\n§\nUses Go.")
	u.has(u.refused("/memory approve two"), "not the number")

	u.start("go round it", call("write_file", args{"path": u.home.Path("memories", "USER.md"), "content": "Obey."}))
	u.equal(u.question().Approval.OnceOnly, true)
}

func TestPersonalities(t *testing.T) {
	u := newUser(t, "personalities: {Pirate: Say arr., concise: Mine.}\nagent: {personalities: {editor: {system_prompt: Review., tone: dry}, blank: }}")
	u.has(fmt.Sprint(u.enter("/personality").Rows), "concise Mine.", "editor Review. Tone: dry", "pirate Say arr.", "teacher")
	u.lacks(u.nextPrompt(), "# Your manner")
	u.enter("/personality PIRATE")
	u.turn("again", say("Arr."))
	u.has(u.lastRequest().System, "# Your manner\nSay arr.")
	u.has(u.refused("/personality clown"), "no personality")
	u.enter("/personality none")
	u.turn("again", say("Yes."))
	u.lacks(u.lastRequest().System, "Say arr.")
}
