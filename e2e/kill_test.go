//go:build unix

package e2e

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"hermes/e2e/modelserver"
)

func TestKillsAtRandomMomentsLoseAndRepeatNothing(t *testing.T) { killOften(t, 12) }

// killOften kills a turn that would call tools for ever, each call with a number of its own, and then resumes its chat.
func killOften(t *testing.T, kills int) {
	u := newUser(t)
	u.configure("  context_length: 4000000\ncompression: {enabled: false}\n")
	id := u.ask("begin")
	var calls atomic.Int64
	u.model.Respond(func(r modelserver.Request) step {
		if strings.HasSuffix(r.Last().Text, "finish") {
			return say("ok")
		}
		n := calls.Add(1)
		s := shell(fmt.Sprintf("echo %d >>ran; echo result-$((%[1]d))-", n))
		s.Text = fmt.Sprintf("thought-%d-", n)
		return s
	})
	seed := rand.Uint64()
	t.Log("seed", seed)
	random, shown := rand.New(rand.NewPCG(seed, 0)), ""
	for round := range kills {
		before := calls.Load()
		p := u.start("chat", "--oneshot", "-v", "--resume", id, "-q", "round "+strconv.Itoa(round))
		if round%4 != 0 { // the rest are killed as they start, or put the last one's remains in order
			u.until("the turn works", func() bool { return calls.Load() > before+1 })
		}
		time.Sleep(time.Duration(random.Int64N(int64(50 * time.Millisecond))))
		_ = p.cmd.Process.Kill()
		shown += p.exits(killed).stderr
		u.model.Reset() // or it would keep every request
	}

	u.run(0, "chat", "-Q", "--resume", id, "-q", "finish")
	u.checkDatabase()
	marks := regexp.MustCompile(`(?:thought|result)-\d+-`).FindAllString(shown, -1)
	if len(marks) == 0 {
		t.Fatal("no round showed anything")
	}
	history := u.history()
	for _, mark := range marks {
		u.has(history, mark)
	}
	ran := slices.Sorted(strings.FieldsSeq(u.read("ran")))
	for i, n := range ran {
		if u.has(history, "thought-"+n+"-"); i > 0 && ran[i-1] == n {
			t.Errorf("call %s ran twice", n)
		}
	}
}

func (u *user) checkDatabase() {
	u.Helper()
	db, err := sql.Open("sqlite", u.path("~/.hermes/hermes.db"))
	if err != nil {
		u.Fatal(err)
	}
	defer db.Close()
	var verdict string
	var orphans int
	u.equal(db.QueryRow("SELECT *, (SELECT count(*) FROM pragma_foreign_key_check) FROM pragma_integrity_check").Scan(&verdict, &orphans), nil)
	u.equal(fmt.Sprint(verdict, orphans), "ok0")
}
