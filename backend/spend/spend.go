// Package spend keeps model requests within the user's caps.
package spend

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"

	"hermes/backend/chat"
	"hermes/backend/store"
)

// warnAt is the share of a cap at which the user is told.
const warnAt = 0.8

// Account is something that has a cap: a chat, a job or a day.
type Account struct {
	// Key tells it from all others, and Name is how a sentence starts with it.
	Key, Name string
	Cap       chat.Cap
	// Raise tells a person how to go on.
	Raise string
	// Spent reads the database, so it knows what other processes have spent.
	Spent func() (store.Tally, error)
}

// NeedsPrices reports whether requests with no known price would escape the cap.
func (a Account) NeedsPrices() bool { return a.Cap.Dollars > 0 && a.Cap.Tokens == 0 }

// Standing puts into words how much of the cap is used.
func (a Account) Standing(u chat.Usage) string {
	var parts []string
	if a.Cap.Dollars > 0 || a.Cap.Tokens == 0 {
		parts = append(parts, Cost(u))
		if a.Cap.Dollars > 0 {
			parts[0] += " of " + dollars(a.Cap.Dollars)
		}
	}
	if tokens := humanize.Comma(int64(u.Total())); a.Cap.Tokens > 0 {
		parts = append(parts, tokens+" of "+humanize.Comma(int64(a.Cap.Tokens))+" tokens")
	} else if a.Cap.Dollars == 0 {
		parts = append(parts, tokens+" tokens, with no cap")
	}
	return strings.Join(parts, " and ")
}

// Cost never shows an unknown price as zero.
func Cost(u chat.Usage) string {
	switch u.Unpriced {
	case 0:
		return dollars(u.Cost)
	case u.Requests:
		return "an unknown sum"
	}
	return "at least " + dollars(u.Cost)
}

func dollars(n float64) string {
	if n > 0 && n < 0.1 {
		return fmt.Sprintf("$%.4f", n)
	}
	return fmt.Sprintf("$%.2f", n)
}

// Refusal says why a request was not sent, and what a person can do about that.
type Refusal struct{ Reason, Hint string }

func (r *Refusal) Error() string { return r.Reason }

// Meter admits the requests of one process. Its zero value is ready.
type Meter struct {
	mu sync.Mutex
	// flying counts each account's requests that are sent and not yet charged.
	flying map[string]int
	// landed is closed when one of them ends.
	landed chan struct{}
	warned sync.Map
}

// Admit refuses a request if any of its caps is reached. If the requests under way
// might reach one, it first waits for them, so that many agents overshoot no further than one would.
// The caller calls done once the request has failed or been charged.
func (m *Meter) Admit(ctx context.Context, accounts []Account) (done func(), err error) {
	for {
		landed, err := m.board(accounts)
		if err != nil {
			return nil, err
		}
		if landed == nil {
			return func() { m.land(accounts) }, nil
		}
		select {
		case <-landed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// board counts a request in, or else returns what to wait for.
func (m *Meter) board(accounts []Account) (<-chan struct{}, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.flying == nil {
		m.flying, m.landed = map[string]int{}, make(chan struct{})
	}
	for _, a := range accounts {
		spent, err := a.Spent()
		if err != nil {
			return nil, fmt.Errorf("cannot check the spending cap: %w", err)
		}
		if a.Cap.Share(spent.Usage) >= 1 {
			return nil, &Refusal{fmt.Sprintf("%s has reached its spending cap, with %s", strings.ToLower(a.Name), a.Standing(spent.Usage)), a.Raise}
		}
		n := m.flying[a.Key]
		spent.Add(chat.Usage{Cost: spent.MaxCost * float64(n), Input: spent.MaxTokens * n})
		if a.Cap.Share(spent.Usage) >= 1 {
			return m.landed, nil
		}
	}
	for _, a := range accounts {
		m.flying[a.Key]++
	}
	return nil, nil
}

func (m *Meter) land(accounts []Account) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, a := range accounts {
		if m.flying[a.Key]--; m.flying[a.Key] == 0 {
			delete(m.flying, a.Key)
		}
	}
	close(m.landed)
	m.landed = make(chan struct{})
}

// Warnings has a sentence for each cap that is nearly used up, once.
func (m *Meter) Warnings(accounts []Account) (warnings []string) {
	for _, a := range accounts {
		spent, err := a.Spent()
		if err != nil || a.Cap.Share(spent.Usage) < warnAt {
			continue // the next Admit reports the error
		}
		if _, told := m.warned.LoadOrStore(fmt.Sprint(a.Key, a.Cap), true); !told {
			warnings = append(warnings, fmt.Sprintf("%s has used %s. Work stops at the cap. %s", a.Name, a.Standing(spent.Usage), a.Raise))
		}
	}
	return warnings
}
