//go:build long && linux

package e2e

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"hermes/e2e/modelserver"
)

// Whenever the process is killed, the chat must resume with a history that the
// server accepts, and with every result that the model had already been given.
func TestSoakKilledAtRandomMoments(t *testing.T) {
	u := newUser(t)
	id := u.ask("begin")
	u.model.Respond(func(r modelserver.Request) step {
		if r.Last().Text == "finish" || strings.HasSuffix(r.Last().Text, "\nfinish") {
			return say("ok")
		}
		return shell(fmt.Sprintf("echo step-$((%d))-done", len(r.Messages)))
	})
	for round := range 150 {
		p := u.start("chat", "-Q", "--resume", id, "-q", "round "+strconv.Itoa(round), "--max-turns", "3")
		time.Sleep(rand.N(150 * time.Millisecond))
		_ = p.cmd.Process.Kill() // it may have ended already
		_ = p.cmd.Wait()
	}
	given := map[string]bool{}
	for _, r := range u.model.Requests() {
		if last := r.Last(); last.Role == "tool" {
			given[last.Text] = true
		}
	}
	if len(given) == 0 {
		t.Fatal("no round got as far as a result")
	}
	u.run(0, "chat", "-Q", "--resume", id, "-q", "finish")
	history := u.history()
	for result := range given {
		u.has(history, result)
	}
}

func TestSoakTwoThousandTurnsInASmallWindow(t *testing.T) {
	converse(t, modelserver.ChatCompletions, 2000)
}

func TestSoakEightWorkersOnTwoHundredTasks(t *testing.T) { race(t, 200) }
