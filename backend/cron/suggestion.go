package cron

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The statuses of a suggestion.
const (
	pending   = "pending"
	accepted  = "accepted"
	dismissed = "dismissed"
)

// Suggestion is a job that waits for a person's yes, in cron/suggestions.json.
type Suggestion struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Source      string `json:"source"`
	Job         Change `json:"job_spec"`
	// Key keeps the same thing from being suggested twice.
	Key    string `json:"dedup_key"`
	Status string `json:"status"`
}

// suggestions changes the list, which first gains what skills propose, and returns those that wait.
func (s *Scheduler) suggestions(ctx context.Context, do func(*file[Suggestion]) error) ([]*Suggestion, error) {
	unlock, err := s.lock(ctx, ".suggestions.lock")
	if err != nil {
		return nil, err
	}
	defer unlock()
	f, err := readFile(s.home().Path("cron", "suggestions.json"), "suggestions", func(data []byte) *Suggestion {
		var one Suggestion
		if json.Unmarshal(data, &one) != nil {
			one.Status = "" // so it is kept, and not offered
		}
		return &one
	})
	if err != nil {
		return nil, err
	}
	suggest(f, "blueprint", s.Host.Blueprints())
	if err := do(f); err != nil {
		return nil, err
	}
	return waiting(f), f.save(s.Now())
}

func waiting(f *file[Suggestion]) []*Suggestion {
	return slices.DeleteFunc(slices.Clone(f.records), func(one *Suggestion) bool { return one.Status != pending })
}

// suggest adds the blueprints that need no answers, unless they have been suggested.
func suggest(f *file[Suggestion], source string, blueprints []Blueprint) {
	for _, b := range blueprints {
		key := source + ":" + b.Name
		known := slices.ContainsFunc(f.records, func(one *Suggestion) bool { return strings.HasPrefix(one.Key+":", key+":") })
		if job, err := b.fill(nil); err == nil && !known {
			f.records = append(f.records, &Suggestion{newID(), b.Title, b.Summary, source, job, key, pending})
		}
	}
}

// Suggestions returns those that wait. With starters, our own blueprints join them.
func (s *Scheduler) Suggestions(ctx context.Context, starters bool) ([]*Suggestion, error) {
	return s.suggestions(ctx, func(f *file[Suggestion]) error {
		if starters {
			suggest(f, "catalog", catalog())
		}
		return nil
	})
}

// settle picks a suggestion by its number among those that wait, its id or its title.
func (s *Scheduler) settle(ctx context.Context, ref, status string, do func(*Suggestion) error) error {
	_, err := s.suggestions(ctx, func(f *file[Suggestion]) error {
		for i, one := range waiting(f) {
			if ref == strconv.Itoa(i+1) || ref == one.ID || strings.EqualFold(ref, one.Title) {
				one.Status = status
				return do(one)
			}
		}
		return fmt.Errorf("no suggestion %.60q is waiting", ref)
	})
	return err
}

// Accept creates a suggested job, for the conversation in which it was accepted.
func (s *Scheduler) Accept(ctx context.Context, ref, chat string) (entry Entry, err error) {
	err = s.settle(ctx, ref, accepted, func(one *Suggestion) (err error) {
		one.Job.Chat = chat
		entry, err = s.Create(ctx, one.Job)
		return err
	})
	return entry, err
}

// Dismiss turns a suggestion down for good.
func (s *Scheduler) Dismiss(ctx context.Context, ref string) error {
	return s.settle(ctx, ref, dismissed, func(*Suggestion) error { return nil })
}

// ClearSuggestions forgets the accepted ones. Those of skills stay, like the dismissed, or they would come back.
func (s *Scheduler) ClearSuggestions(ctx context.Context) (cleared int, err error) {
	_, err = s.suggestions(ctx, func(f *file[Suggestion]) error {
		all := len(f.records)
		f.records = slices.DeleteFunc(f.records, func(one *Suggestion) bool { return one.Status == accepted && one.Source != "blueprint" })
		cleared = all - len(f.records)
		return nil
	})
	return cleared, err
}
