//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"hermes/e2e/modelserver"
)

func TestEightProcessesShareAFreshHome(t *testing.T) { crowd(t, 2) }

// crowd has eight processes at a time save a memory each, four of them in one chat, while others change settings.
func crowd(t *testing.T, rounds int) {
	const processes = 8
	u := newUser(t)
	u.configure("  context_length: 4000000\nmemory: {memory_char_limit: 100000}\n")
	u.model.Respond(func(r modelserver.Request) step {
		if r.Last().Role == "tool" {
			return say("done")
		}
		return call("memory", args{"action": "add", "target": "memory", "content": r.UserText()})
	})
	var shared, notes []string
	for round := range rounds {
		var all []*process
		for i := range processes {
			note := fmt.Sprintf("note %d of round %d.", i, round)
			words := []string{"chat", "-Q", "-q", note}
			if notes = append(notes, note); i%2 == 0 && round > 0 {
				words, shared = append(words, "--resume", "Shared"), append(shared, note)
			}
			all = append(all, u.start(words...), u.start("config", "set", fmt.Sprintf("quick_commands.n%d-%d.type", round, i), "exec"))
		}
		for i, p := range all {
			if r := p.exits(0); i == 0 && round == 0 {
				u.run(0, "sessions", "rename", u.sessionID(r), "Shared")
			}
		}
	}
	u.checkDatabase()
	u.equal(strings.Count(u.read("~/.hermes/config.yaml"), "type: exec"), len(notes))
	for _, note := range notes {
		u.equal(strings.Count(u.read("~/.hermes/memories/MEMORY.md"), note), 1)
	}
	u.ask("last", "--resume", "Shared")
	for _, note := range shared {
		u.has(u.history(), "user: "+note+"\nassistant: \ntool: ")
	}
}
