package wire

import (
	"crypto/sha256"
	"fmt"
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

// repair returns a history that every server accepts: it starts and ends on
// the user's side, the sides alternate, no message is empty, and each call has
// a unique id and exactly one result, right behind it.
//
// A message is repaired without regard to later replies, so what was sent once
// is sent the same way again and the provider's cache holds. The request's own
// messages are not changed.
func repair(f Format, r Request) []chat.Message {
	n := len(r.Messages)
	h := history{req: r, ids: callIDs{valid: f.validID, taken: make(map[string]bool, n/2)}, out: make([]chat.Message, 0, n+1)}
	var results []chat.Message
	for i, m := range r.Messages {
		switch m.Role {
		case chat.User:
			h.addUser(m)
		case chat.Assistant:
			results = resultsAtStart(results[:0], r.Messages[i+1:])
			h.addAssistant(m, results)
		}
	}
	h.passTurn()
	return h.out
}

const spokenNote = "[This was spoken, and the transcript may have mistakes. Your reply will be read aloud, so keep it short and in plain sentences.]"

type history struct {
	req Request
	ids callIDs
	out []chat.Message
}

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

func (h *history) addAssistant(m chat.Message, results []chat.Message) {
	if m = h.visible(m); m.Text == "" && len(m.Calls) == 0 {
		return
	}
	foreign := m.Replay == nil || m.Replay.Origin != h.req.Origin
	if foreign {
		m.Replay, m.Reasoning = nil, ""
	}
	m.Calls = slices.Clone(m.Calls)
	h.passTurn()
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
	if h.req.NoImages && len(m.Images) > 0 {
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
}

func (c callIDs) claim(wanted string) string {
	id := wanted
	for n := len(c.taken); c.taken[id] || !c.valid(id); n++ {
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
