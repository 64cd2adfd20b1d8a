package store

import (
	"time"

	"hermes/backend/chat"
)

// Charge is the usage of one model request.
type Charge struct {
	Provider, Model string
	// Agent is the conversation that made the request, if it works for the one that is charged.
	Agent string
	chat.Usage
}

type charge struct {
	ConversationID string
	Time           int64
	Charge
}

// AddCharge records a model request made for a conversation.
func (s *Store) AddCharge(id string, c Charge) error {
	return s.db.Create(&charge{id, time.Now().UnixMilli(), c}).Error
}

// Tally sums up some requests.
type Tally struct {
	chat.Usage
	// MaxCost and MaxTokens are the most that any one of them took.
	MaxCost   float64
	MaxTokens int
}

// SpentOn sums up the requests of a conversation and of its agents.
func (s *Store) SpentOn(id string) (Tally, error) {
	return s.tally("conversation_id = ? OR agent = ?", id, id)
}

// SpentSince sums up all requests from a time on.
func (s *Store) SpentSince(t time.Time) (Tally, error) { return s.tally("time >= ?", t.UnixMilli()) }

func (s *Store) tally(where string, args ...any) (t Tally, err error) {
	err = s.db.Raw(`SELECT sum(requests) requests, sum(input) input, sum(cache_read) cache_read, sum(cache_write) cache_write,
		sum(output) output, sum(reasoning) reasoning, sum(cost) cost, sum(unpriced) unpriced,
		max(cost) max_cost, max(input + cache_read + cache_write + output) max_tokens
		FROM charges WHERE `+where, args...).Scan(&t).Error
	return t, err
}
