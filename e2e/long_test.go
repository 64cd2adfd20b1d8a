package e2e

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"hermes/e2e/modelserver"
)

func TestALongConversationStaysInASmallWindow(t *testing.T) {
	for _, format := range []string{modelserver.ChatCompletions, modelserver.Messages, modelserver.Responses} {
		t.Run(format, func(t *testing.T) { converse(t, format, 40) })
	}
}

// converse holds one conversation in a window of 16,000 tokens. Every request must be
// valid and leave room for a reply, and no turn may be dropped without being summarised.
func converse(t *testing.T, format string, turns int) {
	const window, reply, rule = 16_000, 1000, "Never touch the ledger."
	u := newUser(t)
	u.format = format
	u.configure(fmt.Sprintf("  context_length: %d\n  max_tokens: %d\n", window, reply))
	u.write("long.txt", strings.Repeat("a line that is longer than it need be, and says \"nothing\"\n", 1500))
	model := &talker{random: rand.New(rand.NewPCG(1, 2)), rule: rule, summarised: map[string]bool{}}
	u.model.Respond(model.respond)

	id, requests, largest := u.ask("Hello."), 0, 0
	for turn := 1; turn <= turns; turn++ {
		prompt := fmt.Sprintf("Turn %d. %s", turn, model.prose(300))
		if turn == 3 {
			prompt += rule
		}
		u.equal(u.run(0, "chat", "-Q", "--resume", id, "-q", prompt).stdout[:5], "Done.")
		u.has(u.history(), fmt.Sprintf("Turn %d.", turn))
		for _, r := range u.model.Requests() {
			requests, largest = requests+1, max(largest, len(r.Body)/4)
		}
		if rejected := u.model.Rejections(); len(rejected) > 0 || largest+reply > window {
			t.Fatalf("turn %d: the largest request has %d tokens; rejected: %q", turn, largest, rejected)
		}
		if turn < turns {
			u.model.Reset() // or it would hold every request
		}
	}

	history := u.history()
	u.has(history, rule)
	for turn := 1; turn <= turns; turn++ {
		if mark := fmt.Sprintf("Turn %d.", turn); !model.summarised[mark] && !strings.Contains(history, mark) {
			t.Errorf("turn %d was dropped", turn)
		}
	}
	if model.summaries < 2 || model.summaries > turns/2 {
		t.Errorf("%d turns took %d summaries", turns, model.summaries)
	}
	u.has(u.run(0, "sessions", "search", `"Turn 4"`).stdout, id)
	t.Logf("%d turns, %d requests, %d summaries, at most %d tokens", turns, requests, model.summaries, largest)
}

// talker is a model that calls tools at random, and writes notes as long as it is allowed.
// It knows the rule only if it is in what it is given.
type talker struct {
	mu         sync.Mutex
	random     *rand.Rand
	rule       string
	summarised map[string]bool
	summaries  int
}

func (m *talker) prose(most int) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return strings.Repeat([]string{"word ", "mot juste, ", "词语"}[m.random.IntN(3)], m.random.IntN(most)/2)
}

func (m *talker) respond(r modelserver.Request) step {
	answer := say("Done. " + m.prose(400))
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(r.Tools) == 0 {
		return m.summarise(r.UserText())
	}
	if m.random.IntN(5) > 1 {
		return answer
	}
	calls := make([]modelserver.Call, 1+m.random.IntN(3))
	for i := range calls {
		// One read in twenty is larger than the whole window.
		path := map[bool]string{false: "notes.txt", true: "long.txt"}[m.random.IntN(20) == 0]
		calls[i] = modelserver.Call{Name: "read_file", Args: args{"path": path}}
	}
	return step{Reasoning: "I should look.", Calls: calls}
}

func (m *talker) summarise(request string) step {
	m.summaries++
	for _, mark := range regexp.MustCompile(`Turn \d+\.`).FindAllString(request, -1) {
		m.summarised[mark] = true
	}
	words, _ := strconv.Atoi(regexp.MustCompile(`at most (\d+) words`).FindStringSubmatch(request)[1])
	notes := strings.Repeat("noted ", words)
	if strings.Contains(request, m.rule) {
		notes += m.rule
	}
	return say("<notes>" + notes + "</notes>")
}

func TestInsightsSumUpTheUse(t *testing.T) {
	u := newUser(t)
	u.has(u.run(0, "insights").stdout, "Nothing was used")
	u.configure("  pricing: {input: 1000, output: 2000}\n")
	usage := &modelserver.Usage{Input: 1000, Output: 100}
	u.model.Script(step{Calls: call("read_file", args{"path": "absent"}).Calls, Usage: usage}, step{Text: "ok", Usage: usage})
	u.run(0, "-z", "read it")

	report := strings.Join(strings.Fields(u.run(0, "insights", "--days", "2").stdout), " ")
	u.has(report, "Chats 1", "Requests 2", "Input tokens 2,000", "Cost $2.40", "test-model custom 2 2,200 $2.40", "read_file 1 1", "2,200 $2.40 █")
	u.has(u.run(0, "insights", "--json").stdout, `"prompts": 1`, `"name": "read_file"`)
	u.has(u.run(0, "insights", "--source", "desktop").stdout, "Nothing was used")
	u.has(u.run(2, "insights", "--days", "0").stderr, "from 1 to 3650")
}
