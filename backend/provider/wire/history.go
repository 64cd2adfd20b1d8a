package wire

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"hermes/backend/chat"
)

// What the model reads in place of something that is missing.
const (
	steerHeading = "\n\n[Message from the user, sent while you were working]\n"
	noResult     = "[This call was interrupted. Whether it took effect is unknown.]"
	noOutput     = "[No output]"
	noVision     = "[An image was attached here, but this model cannot see images.]"
	goOn         = "[Continue]"
)

// A reader is all that decides how a history is sent, besides its messages.
type reader struct {
	format  Format
	origin  string
	dialect Dialect
}

func (r reader) equal(other reader) bool { return reflect.DeepEqual(r, other) }

// A history is one that every server accepts: it starts and ends on the user's
// side, the sides alternate, no message is empty, and each call has a unique id
// and exactly one result, right behind it.
type history struct {
	reader
	ids    callIDs
	out    []chat.Message
	rounds []round
}

// A round is a reply with all that follows it up to the next; the first is what precedes any reply.
// Its fields say where it starts: among the stored messages, the repaired ones, and their JSON.
type round struct{ stored, repaired, encoded int }

func newHistory(to reader) history {
	return history{reader: to, ids: callIDs{valid: to.format.validID, taken: map[string]bool{}}, rounds: []round{{}}}
}

// repair adds the stored messages from an index on, and does not change them.
//
// A message is repaired without regard to later replies, so what was sent once
// is sent the same way again and the provider's cache holds.
func (h *history) repair(stored []chat.Message, from int) {
	var results []chat.Message
	for i := from; i < len(stored); i++ {
		switch m := stored[i]; m.Role {
		case chat.User:
			h.addUser(m)
		case chat.Assistant:
			results = resultsAtStart(results[:0], stored[i+1:])
			h.addAssistant(i, m, results)
		}
	}
	h.passTurn()
}

// rewind goes back to just before a round.
func (h *history) rewind(to int) {
	start := h.rounds[to].repaired
	for _, m := range h.out[start:] {
		if m.Role == chat.Tool {
			delete(h.ids.taken, m.CallID)
		}
	}
	h.out, h.rounds = h.out[:start], h.rounds[:max(to, 1)]
}

func (h *history) round(i int) []chat.Message {
	if i+1 == len(h.rounds) {
		return h.out[h.rounds[i].repaired:]
	}
	return h.out[h.rounds[i].repaired:h.rounds[i+1].repaired]
}

const spokenNote = "[This was spoken, and the transcript may have mistakes. Your reply will be read aloud, so keep it short and in plain sentences.]"

func (h *history) endsWith(role chat.Role) bool {
	return len(h.out) > 0 && h.out[len(h.out)-1].Role == role
}

// passTurn makes sure that it is the assistant's turn to speak.
func (h *history) passTurn() {
	if len(h.out) == 0 || h.endsWith(chat.Assistant) {
		h.out = append(h.out, chat.Message{Role: chat.User, Text: goOn})
	}
}

func (h *history) addUser(m chat.Message) {
	if m = h.visible(m); m.Spoken {
		m.Text = paragraphs(m.Text, spokenNote)
	}
	switch last := len(h.out) - 1; {
	case m.Text == "" && len(m.Images) == 0:
	case m.Kind == chat.Steer && len(m.Images) == 0 && h.endsWith(chat.Tool):
		h.out[last].Text += steerHeading + m.Text
	case h.endsWith(chat.User):
		h.out[last].Text = paragraphs(h.out[last].Text, m.Text)
		h.out[last].Images = slices.Concat(h.out[last].Images, m.Images)
	default:
		h.out = append(h.out, m)
	}
}

func (h *history) addAssistant(index int, m chat.Message, results []chat.Message) {
	if m = h.visible(m); m.Text == "" && len(m.Calls) == 0 {
		return
	}
	foreign := m.Replay == nil || m.Replay.Origin != h.origin
	if foreign {
		m.Replay, m.Reasoning = nil, ""
	}
	m.Calls = slices.Clone(m.Calls)
	h.passTurn()
	h.rounds = append(h.rounds, round{stored: index, repaired: len(h.out)})
	h.out = append(h.out, m)

	for i := range m.Calls {
		call := &m.Calls[i]
		result := chat.Message{Role: chat.Tool, Text: noResult, Failed: true}
		// Each result is used once, so calls that share an id pair up in order.
		if j := slices.IndexFunc(results, func(r chat.Message) bool { return r.CallID == call.ID }); j >= 0 {
			result = h.visible(results[j])
			results = slices.Delete(results, j, j+1)
		}
		if result.Text == "" {
			result.Text = noOutput
		}
		call.ID, call.Name = h.ids.claim(call.ID), plainName(call.Name)
		if !isObject(call.Args) {
			call.Args = "{}"
		}
		if foreign {
			call.Signature = ""
		}
		result.CallID = call.ID
		h.out = append(h.out, result)
	}
}

// visible reduces m to what the model can take in.
func (h *history) visible(m chat.Message) chat.Message {
	if blank(m.Text) {
		m.Text = ""
	}
	if h.dialect.NoImages && len(m.Images) > 0 {
		m.Text, m.Images = paragraphs(m.Text, noVision), nil
	}
	return m
}

// resultsAtStart appends the tool results that come before the next reply.
func resultsAtStart(results, messages []chat.Message) []chat.Message {
	for _, m := range messages {
		if m.Role == chat.Assistant {
			break
		}
		if m.Role == chat.Tool {
			results = append(results, m)
		}
	}
	return results
}

// callIDs hands out ids that are unique and depend only on those before them.
type callIDs struct {
	valid func(string) bool
	taken map[string]bool
	// earlier is about how many ids valid refuses as taken, so that those are not made up again one by one.
	earlier int
}

func (c callIDs) claim(wanted string) string {
	id := wanted
	for n := c.earlier + len(c.taken); c.taken[id] || !c.valid(id); n++ {
		sum := sha256.Sum256(fmt.Append(nil, wanted, "#", n))
		id = fmt.Sprintf("call_%x", sum[:10])
	}
	c.taken[id] = true
	return id
}

// plainName makes a tool name that a model invented acceptable in history.
func plainName(name string) string {
	if isPlain(name) {
		return name
	}
	name = strings.Map(func(r rune) rune {
		if isPlain(string(r)) {
			return r
		}
		return '_'
	}, name)
	if name == "" {
		return "unnamed"
	}
	return name[:min(len(name), maxPlain)]
}

const maxPlain = 64

// isPlain reports whether s passes the strictest rule on names and ids.
func isPlain(s string) bool {
	other := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '-'
	}
	return s != "" && len(s) <= maxPlain && !strings.ContainsFunc(s, other)
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

func paragraphs(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n\n" + b
}
