package e2e

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestSessions(t *testing.T) {
	u := newUser(t)
	u.write("~/.hermes/.env", "SOME_TOKEN=sk-test-9f3b77aa01c2d4e5\n")
	u.model.Script(say("Descale it \x1b[2Jmonthly."), shell("echo limescale"), say("Done."))
	u.has(u.run(0, "sessions", "list").stdout, "There are no conversations")
	u.run(0, "-z", "How do I clean the kettle? sk-test-9f3b77aa01c2d4e5")
	u.run(0, "-z", "Look at the tap")
	var chats []struct{ ID string }
	if err := json.Unmarshal([]byte(u.run(0, "sessions", "list", "--json").stdout), &chats); err != nil || len(chats) != 2 {
		t.Fatal(chats, err)
	}
	tap, kettle := chats[0].ID, chats[1].ID

	listed := u.run(0, "sessions", "list").stdout
	u.has(listed, tap, "cli", "Look at the tap", kettle)
	u.lacks(u.run(0, "sessions", "list", "--limit", "1").stdout+u.run(0, "sessions", "list", "--source", "desktop").stdout, kettle)
	u.has(u.run(0, "sessions", "list", "--source", "CLI").stdout, kettle)
	u.has(u.run(1, "sessions", "rename", "", "Any").stderr, "empty")
	u.has(u.run(2, "sessions", "export", "-", "--session-id", "").stderr, "empty")
	u.has(u.run(2, "sessions", "prune", "--older-than", "30d").stderr, `"--older-than" flag: give a whole number`)
	u.has(u.run(2, "sessions", "search", "rm", "-rf").stderr, "put -- before")
	u.has(u.run(0, "sessions", "search", "--json", "--", "-descale").stdout, kettle)
	u.lacks(u.run(0, "sessions", "search", "--json", "descale").stdout, `"requests": 0`)
	u.has(u.run(0, "sessions", "export", "all.html").stderr, "as a line of JSON each")
	u.has(u.run(0, "sessions", "import").stderr, "there is no", "state.db")
	u.run(0, "sessions", "rename", kettle, "Tea", "things")
	found := u.run(0, "sessions", "search", "DESCALE").stdout
	u.has(found, kettle, "Tea things", "Descale it")
	u.has(u.run(0, "sessions", "search", "nothing", "(").stderr, "No conversation")
	u.has(u.run(0, "sessions", "search", "--json", "--tools", "limescale").stdout, tap, `"match": "limescale"`)

	all := u.run(0, "sessions", "export", "-").stdout
	if lines := strings.Split(strings.TrimSpace(all), "\n"); len(lines) != 2 || !json.Valid([]byte(lines[0])) {
		t.Error(all)
	}
	u.lacks(listed+found+all, "sk-test", "\x1b")
	u.run(0, "sessions", "export", "tea.md", "--session-id", "tea things")
	u.has(u.run(1, "sessions", "export", "tea.md").stderr, "name a new file")
	u.has(u.read("tea.md"), "# Tea things", "monthly")

	u.has(u.run(2, "sessions", "delete", kettle).stderr, "--yes")
	u.run(2, "sessions", "delete", "", "--yes")
	u.has(u.run(1, "sessions", "delete", kettle[:2], "--yes").stderr, "several")
	u.has(u.run(0, "sessions", "prune", "--yes").stderr, "No conversation")
	u.has(u.run(0, "sessions", "prune", "--older-than", "0", "--dry-run", "--yes").stdout, tap, kettle)
	u.run(0, "sessions", "delete", kettle, "-y")
	u.lacks(u.run(0, "sessions", "search", "kettle").stdout, kettle)
	u.has(u.run(0, "sessions", "prune", "--older-than", "0", "--yes").stderr, "Deleted 1 conversation.")
	u.lacks(u.run(0, "sessions", "list").stdout, tap)
}
