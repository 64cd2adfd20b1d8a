// Package recall searches past conversations. Any text is a query: its words
// must all occur, whatever their case and accents.
package recall

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/store"
)

// ToolName is that of the tool which searches.
const ToolName = "session_search"

const (
	// MaxQuery is in bytes.
	MaxQuery = 1000
	// considered is how many matching messages are ranked at a time.
	considered = 2000
)

// Order is that of the hits.
type Order string

// The orders. With none, the best match comes first.
const (
	Newest Order = "newest"
	Oldest Order = "oldest"
)

// Search says what to look for.
type Search struct {
	Query string
	Order Order
	// Limit is the most hits, or negative for all.
	Limit int
	store.Filter
}

// Hit is a conversation's best match.
type Hit struct {
	Chat    chat.Conversation `json:"chat"`
	Message int64             `json:"message"`
	// Match is the text that matched, as the message has it, and Snippet a line with what surrounds that.
	Match   string `json:"match"`
	Snippet string `json:"snippet"`
}

// Index brings the index up to date, as Find does.
func Index(ctx context.Context, db *store.Store) error { return db.IndexWords(ctx, wordsOf) }

// Find returns a hit for each conversation that has a matching message or, within Only, for each such message.
// Mask is applied before a snippet is cut.
func Find(ctx context.Context, db *store.Store, s Search, mask func(string) string) ([]Hit, error) {
	if len(s.Query) > MaxQuery {
		return nil, errors.New("a query may have at most 1,000 bytes")
	}
	terms := parse(s.Query)
	if len(terms) == 0 {
		return nil, errors.New("the query is empty")
	}
	if err := Index(ctx, db); err != nil {
		return nil, err
	}
	s.Oldest = s.Order == Oldest
	hits := []Hit{}
	if s.Order == "" && s.Limit > 0 {
		// The starts of words are slow to look up for common ones, whose whole forms are as a rule enough.
		whole, err := wholeIfCommon(ctx, db, terms)
		if err == nil && whole != nil {
			hits, err = s.gather(ctx, db, whole, mask)
		}
		if err != nil || len(hits) == s.Limit {
			return hits, err
		}
	}
	return s.gather(ctx, db, terms, mask)
}

func (s Search) gather(ctx context.Context, db *store.Store, terms []term, mask func(string) string) ([]Hit, error) {
	hits, seen := []Hit{}, map[string]bool{}
	// One long conversation can fill a batch, and must not hide the others.
	for more := true; more && len(hits) != s.Limit; {
		found, err := candidates(ctx, db, terms, s.Filter)
		if err != nil {
			return nil, err
		}
		if more = len(found) == considered; more {
			s.Past = found[considered-1].ID
		}
		if s.Order == "" {
			slices.SortStableFunc(found, func(a, b store.Candidate) int { return cmp.Compare(a.Score, b.Score) })
		}
		for _, c := range found {
			if len(hits) == s.Limit || seen[c.ConversationID] {
				continue
			}
			seen[c.ConversationID] = s.Only == ""
			conversation, err1 := db.Brief(c.ConversationID)
			messages, err2 := db.Around(c.ConversationID, c.ID, 0, 1)
			if err := cmp.Or(err2, err1); err != nil && !errors.Is(err, store.ErrNotFound) {
				return nil, err
			} else if err == nil && len(messages) > 0 { // else it has just been deleted
				hits = append(hits, hitIn(conversation, c.ID, mask(Text(messages[0])), terms))
			}
		}
	}
	return hits, nil
}

func hitIn(c chat.Conversation, message int64, text string, terms []term) Hit {
	start, end := locate(text, terms)
	from, to := max(0, start-50), min(len(text), end+150)
	if space := strings.IndexAny(text[from:start], " \n"); from > 0 && space >= 0 {
		from += space + 1
	}
	snippet := strings.Join(strings.Fields(strings.ToValidUTF8(text[from:to], "")), " ")
	if from > 0 {
		snippet = "…" + snippet
	}
	if to < len(text) {
		snippet += "…"
	}
	return Hit{Chat: c, Message: message, Match: text[start:end], Snippet: snippet}
}
