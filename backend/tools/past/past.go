// Package past has the tool that searches and reads earlier conversations.
package past

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/recall"
	"hermes/backend/store"
	"hermes/backend/tool"
)

// Options is what the tool needs.
type Options struct {
	Store *store.Store
	// State is that of the conversation which searches.
	State   func() chat.State
	Profile string
	// Mask hides secrets, which must happen before a text is cut.
	Mask func(string) string
}

type args struct {
	Query   string `json:"query,omitempty" jsonschema:"Words that must all occur in one message. \"Quotes\", OR and NOT work"`
	Limit   int    `json:"limit,omitempty" jsonschema:"Conversations: 3 by default, at most 10"`
	Sort    string `json:"sort,omitempty" enum:"newest,oldest" jsonschema:"By default the best match comes first"`
	Roles   string `json:"role_filter,omitempty" jsonschema:"By default user,assistant. Add tool for results"`
	After   string `json:"after,omitempty" jsonschema:"A date, as 2026-03-14"`
	Before  string `json:"before,omitempty"`
	Session string `json:"session_id,omitempty"`
	Around  int64  `json:"around_message_id,omitempty"`
	Window  int    `json:"window,omitempty" jsonschema:"Messages on each side: 5 by default, at most 20"`
	Detail  string `json:"detail,omitempty" enum:"adaptive,full" schema:"hidden"`
	Profile string `json:"profile,omitempty" schema:"hidden"`
}

// Tool returns session_search.
func Tool(o Options) tool.Tool {
	return tool.New(tool.Spec[args]{
		Name: recall.ToolName, Toolset: "session_search", ReadOnly: true, Run: o.run,
		Description: "Look through your earlier conversations with the user, before asking them to repeat something. " +
			"Give query to search, session_id to read one, both to search within it, session_id with around_message_id to read a part of it, or nothing for the latest ones.",
	})
}

type object = map[string]any

func (o Options) run(ctx context.Context, _ tool.Call, a args) (tool.Result, error) {
	if a.Profile != "" && !strings.EqualFold(a.Profile, o.Profile) {
		return tool.Result{}, errors.New("only this profile's conversations can be searched")
	}
	a.Window = min(20, max(1, cmp.Or(a.Window, 5)))
	var (
		mode    string
		results []object
		err     error
	)
	switch {
	case strings.TrimSpace(a.Query) != "" && (a.Session == "" || a.Around == 0):
		mode = "discover"
		results, err = o.discover(ctx, a)
	case a.Session != "":
		mode, results, err = o.read(a)
	case a.Around != 0:
		err = errors.New("around_message_id needs its session_id")
	default:
		mode = "browse"
		results, err = o.browse(a)
	}
	var lines []string
	for _, r := range results {
		title, _ := r["title"].(string)
		snippet, _ := r["snippet"].(string)
		lines = append(lines, strings.TrimSpace(cmp.Or(title, "Untitled")+"\n  "+snippet))
	}
	value := object{"success": true, "mode": mode, "results": append([]object{}, results...)}
	if mode == "discover" && len(results) == 0 {
		value["hint"] = "No one message has all of those words. Try fewer, or put OR between them."
	}
	return tool.Result{
		Value:   value,
		Details: chat.Details{Summary: english.Plural(len(results), "chat", ""), Output: strings.Join(lines, "\n")},
	}, err
}

func describe(c chat.Conversation) object {
	return object{"session_id": c.ID, "title": c.Title, "source": c.Source, "folder": c.Dir, "last_active": when(c.Updated)}
}

func when(millis int64) string { return time.UnixMilli(millis).Format("2006-01-02 15:04") }

func (o Options) browse(a args) (results []object, err error) {
	s, err := o.search(a)
	if err != nil {
		return nil, err
	}
	own, limit := o.State().Chat.ID, min(10, max(1, cmp.Or(a.Limit, 10)))
	entries, err := o.Store.Recent(store.Listing{Listed: true, After: s.After, Before: s.Before, Limit: limit + 1})
	for _, e := range entries {
		if e.Chat.ID != own && len(results) < limit {
			result := describe(e.Chat)
			result["snippet"] = o.Mask(e.Preview)
			results = append(results, result)
		}
	}
	return results, err
}

func (o Options) search(a args) (s recall.Search, err error) {
	s = recall.Search{Query: a.Query, Order: recall.Order(a.Sort), Limit: min(10, max(1, cmp.Or(a.Limit, 3)))}
	for name := range strings.FieldsSeq(strings.ReplaceAll(strings.ToLower(cmp.Or(a.Roles, "user,assistant")), ",", " ")) {
		if !slices.Contains([]chat.Role{chat.User, chat.Assistant, chat.Tool}, chat.Role(name)) {
			return s, errors.New("role_filter takes user, assistant and tool")
		}
		s.Roles = append(s.Roles, chat.Role(name))
	}
	// Of its own conversation, the model needs only what a summary has replaced.
	state := o.State()
	s.Except = state.Chat.ID
	for _, m := range state.Messages {
		s.ExceptAfter = max(s.ExceptAfter, m.Covers)
	}
	if a.Session != "" {
		if s.Only, err = o.Store.Find(a.Session); err != nil {
			return s, err
		}
	}
	var err1, err2 error
	s.After, err1 = date(a.After)
	s.Before, err2 = date(a.Before)
	if !s.Before.IsZero() && !s.Before.After(s.After) {
		err = errors.New("before must be later than after; for one day, give the next as before")
	}
	return s, cmp.Or(err1, err2, err)
}

func date(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", "2006-01-02T15:04:05", time.RFC3339} {
		if t, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a date such as 2026-03-14", text)
}

// discover gives the first hit with all its surroundings and, unless that is asked for, the others with little.
func (o Options) discover(ctx context.Context, a args) (results []object, err error) {
	s, err := o.search(a)
	if err != nil {
		return nil, err
	}
	hits, err := recall.Find(ctx, o.Store, s, o.Mask)
	for i, hit := range hits {
		window, bookends := 1, 0
		if i == 0 || a.Detail == "full" {
			window, bookends = a.Window, 3
		}
		result, err := o.excerpt(hit.Chat, hit.Message, window, bookends)
		if err != nil {
			return nil, err
		}
		result["snippet"], result["match_message_id"] = hit.Snippet, hit.Message
		results = append(results, result)
	}
	return results, err
}

func (o Options) read(a args) (mode string, results []object, err error) {
	id, err := o.Store.Find(a.Session)
	if err != nil {
		return "", nil, err
	}
	c, err := o.Store.Brief(id)
	if err != nil {
		return "", nil, err
	}
	if a.Around == 0 {
		result, err := o.excerpt(c, 0, 19, 10)
		return "read", []object{result}, err
	}
	if there, err := o.Store.Around(id, a.Around, 0, 1); err != nil || len(there) == 0 || there[0].ID != a.Around {
		return "", nil, cmp.Or(err, fmt.Errorf("that conversation has no message %d", a.Around))
	}
	result, err := o.excerpt(c, a.Around, a.Window, 0)
	return "scroll", []object{result}, err
}

// excerpt returns the messages around one, and the conversation's first and last ones that are not among those.
func (o Options) excerpt(c chat.Conversation, around int64, window, bookends int) (object, error) {
	middle, err1 := o.Store.Around(c.ID, around, window, window+1)
	start, err2 := o.Store.Around(c.ID, 0, 0, bookends)
	end, err3 := o.Store.Around(c.ID, math.MaxInt64, bookends, 0)
	result := describe(c)
	if err := cmp.Or(err1, err2, err3); err != nil || len(middle) == 0 {
		return result, err
	}
	first, last := middle[0].ID, middle[len(middle)-1].ID
	before, after, err := o.Store.Beyond(c.ID, first, last)
	result["messages"], result["messages_before"], result["messages_after"] = o.shown(middle, around), before, after
	result["bookend_start"] = o.shown(slices.DeleteFunc(start, func(m chat.Message) bool { return m.ID >= first }), 0)
	result["bookend_end"] = o.shown(slices.DeleteFunc(end, func(m chat.Message) bool { return m.ID <= last }), 0)
	return result, err
}

// shown cuts long messages, and the one that was asked for least.
func (o Options) shown(messages []chat.Message, wanted int64) []object {
	list := []object{}
	for _, m := range messages {
		limit, text := 600, []rune(o.Mask(recall.Text(m)))
		if m.ID == wanted {
			limit = 8000
		}
		if over := len(text) - limit; over > 0 {
			text = append(text[:limit], []rune(fmt.Sprintf("… [%d more characters]", over))...)
		}
		list = append(list, object{"id": m.ID, "role": m.Role, "content": string(text)})
	}
	return list
}
