// Package insight sums up how Hermes has been used: tokens, cost and tools.
package insight

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"hermes/backend/chat"
	"hermes/backend/store"
)

// The number of days that a report covers unless told, and at most.
const (
	UsualDays = 30
	MostDays  = 3650
)

// ErrDays is returned for a number of days that no report covers.
var ErrDays = fmt.Errorf("the number of days must be from 1 to %d", MostDays)

// Report covers some calendar days, of which today is the last.
type Report struct {
	Chats   int        `json:"chats"`
	Prompts int        `json:"prompts"`
	Usage   chat.Usage `json:"usage"`
	// Days has every one of them, in order.
	Days []Day `json:"days"`
	// Models and Tools have the most used first.
	Models []Model         `json:"models"`
	Tools  []store.ToolUse `json:"tools"`
}

// Day is one day's use.
type Day struct {
	// Date is like 2026-03-14.
	Date  string     `json:"date"`
	Usage chat.Usage `json:"usage"`
}

// Model is one model's use.
type Model struct {
	Provider string     `json:"provider"`
	Model    string     `json:"model"`
	Usage    chat.Usage `json:"usage"`
}

// Gather reports on the days up to now, in its time zone. A source, if given, leaves only its conversations.
func Gather(ctx context.Context, db *store.Store, now time.Time, days int, source string) (Report, error) {
	if days < 1 || days > MostDays {
		return Report{}, ErrDays
	}
	r := Report{Days: make([]Day, days), Models: []Model{}, Tools: []store.ToolUse{}}
	year, month, first := now.Date()
	first -= days - 1
	byDate := map[string]*Day{}
	for i := range r.Days {
		r.Days[i].Date = time.Date(year, month, first+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		byDate[r.Days[i].Date] = &r.Days[i]
	}
	period := store.Period{Since: time.Date(year, month, first, 0, 0, 0, 0, now.Location()), Source: strings.ToLower(source)}

	spent, err := db.Spent(ctx, period)
	if err != nil {
		return r, err
	}
	for _, s := range spent {
		if day := byDate[time.UnixMilli(s.Quarter).In(now.Location()).Format(time.DateOnly)]; day != nil {
			day.Usage.Add(s.Usage)
			r.add(s.Charge)
		}
	}
	slices.SortFunc(r.Models, func(a, b Model) int {
		return cmp.Or(b.Usage.Total()-a.Usage.Total(), strings.Compare(a.Model, b.Model))
	})
	if r.Prompts, r.Chats, err = db.Prompted(ctx, period); err != nil {
		return r, err
	}
	tools, err := db.ToolUses(ctx, period)
	r.Tools = append(r.Tools, tools...)
	return r, err
}

func (r *Report) add(c store.Charge) {
	if c.Usage == (chat.Usage{}) { // an imported conversation may have recorded none
		return
	}
	i := slices.IndexFunc(r.Models, func(m Model) bool { return m.Provider == c.Provider && m.Model == c.Model })
	if i < 0 {
		i, r.Models = len(r.Models), append(r.Models, Model{Provider: c.Provider, Model: c.Model})
	}
	r.Models[i].Usage.Add(c.Usage)
	r.Usage.Add(c.Usage)
}
