package mcptools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/mcp"
)

const (
	// Servers' tools may take a tenth of the context window, but no more than maxTokens.
	maxTokens     = 20_000
	usualWindow   = 128_000
	bytesPerToken = 4
	// maxOffered leaves room for our own under the 128 that OpenAI takes.
	maxOffered = 64
)

// shelf is one server's part of an offer.
type shelf struct {
	server  *mcp.Server
	schemas []chat.ToolSchema
	size    int
	shown   bool
}

// Offer adds the servers' tools to a conversation's own, if those include Tools.
// A server is offered whole or not at all, the smallest first. The window is in tokens, or 0.
func (b Box) Offer(own []chat.ToolSchema, window int) []chat.ToolSchema {
	search := slices.IndexFunc(own, func(t chat.ToolSchema) bool { return t.Name == searchName })
	if search < 0 {
		return own
	}
	var shelves []*shelf
	taken := map[string]bool{} // my-app and my_app come to the same
	for _, server := range b.Servers() {
		s := &shelf{server: server}
		for _, t := range b.toolsOf(server) {
			if schema := t.Schema(); !taken[t.Name] {
				taken[t.Name], schema.Parameters = true, portable(schema.Parameters)
				schema.Description = b.Secrets.Mask(schema.Description)
				s.schemas, s.size = append(s.schemas, schema), s.size+len(schema.Name)+len(schema.Description)+len(schema.Parameters)
			}
		}
		shelves = append(shelves, s)
	}
	room, places := min(cmp.Or(window, usualWindow)/10, maxTokens)*bytesPerToken, maxOffered
	for _, s := range slices.SortedStableFunc(slices.Values(shelves), func(a, b *shelf) int { return a.size - b.size }) {
		if s.shown = s.size <= room && len(s.schemas) <= places; s.shown {
			room, places = room-s.size, places-len(s.schemas)
		}
	}
	lines := []string{own[search].Description, "Servers:"}
	for _, s := range shelves {
		if lines = append(lines, "- "+s.line()); s.shown {
			own = append(own, s.schemas...)
		}
	}
	own[search].Description = b.Secrets.Mask(strings.Join(lines, "\n"))
	return own
}

// line tells the model enough of a server to think of searching it.
func (s *shelf) line() string {
	listing := s.server.Listing()
	text := s.server.Name + ": its tools are in your list."
	if !listing.Known() {
		text = s.server.Name + ": had not started yet; search to see its tools."
	} else if !s.shown {
		var sample []string
		for i := 0; i < len(s.schemas); i += 1 + len(s.schemas)/20 {
			sample = append(sample, strings.TrimPrefix(s.schemas[i].Name, prefix(s.server)))
		}
		text = fmt.Sprintf("%s: %d tools to be found by search, such as %s.", s.server.Name, len(s.schemas), strings.Join(sample, ", "))
	}
	if listing.Instructions != "" {
		text += " It says: " + shorten(strings.Join(strings.Fields(listing.Instructions), " "), 500)
	}
	return text
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
