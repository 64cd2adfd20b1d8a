package command

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"hermes/backend/chat"
	"hermes/backend/session"
)

func status() Command {
	return Command{
		Name: "status", Summary: "Show this chat's model, folder and a recap",
		Run: func(_ context.Context, c Call) (Result, error) {
			state := c.Session.State()
			now := state.Chat
			rows := append([]Row{
				{"Chat", now.ID},
				{"Title", now.Title},
				{"State", string(state.Activity.Status)},
				{"Model", now.Model},
				{"Provider", now.Provider},
				{"Profile", c.Settings.LastGood().Home.Profile},
				{"Folder", now.Dir},
				{"Created", time.UnixMilli(now.Created).Format(time.DateTime)},
				{"Updated", time.UnixMilli(now.Updated).Format(time.DateTime)},
				{"Tokens", count(now.Usage.Total())},
			}, recap(state.Messages)...)
			return Result{Rows: slices.DeleteFunc(rows, func(r Row) bool { return r.Value == "" })}, nil
		},
	}
}

func recap(messages []chat.Message) []Row {
	const shown = 5
	var (
		prompts, replies, results int
		prompt, reply             string
		files                     []string
		uses                      = map[string]int{}
	)
	for _, m := range messages {
		switch {
		case m.StartsTurn():
			prompts, prompt = prompts+1, m.Text
		case m.Role == chat.Assistant && m.Text != "":
			replies, reply = replies+1, m.Text
		case m.Details != nil:
			results++
			uses[m.Tool]++
			for _, diff := range m.Details.Diffs {
				files = append(slices.DeleteFunc(files, func(f string) bool { return f == diff.Path }), diff.Path)
			}
		}
	}
	tools := slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(uses[b]-uses[a], strings.Compare(a, b)) })
	tools = tools[:min(len(tools), shown)]
	for i, name := range tools {
		tools[i] = fmt.Sprintf("%s ×%d", name, uses[name])
	}
	return []Row{
		{"Messages", fmt.Sprintf("yours %d, replies %d, tool results %d", prompts, replies, results)},
		{"Most used tools", strings.Join(tools, ", ")},
		{"Files changed", strings.Join(files[max(0, len(files)-shown):], ", ")},
		{"Last message", session.OneLine(prompt, 120)},
		{"Last reply", session.OneLine(reply, 120)},
	}
}

func usage() Command {
	return Command{
		Name: "usage", Summary: "Show this chat's tokens and cost",
		Run: func(_ context.Context, c Call) (Result, error) {
			now := c.Session.State().Chat
			u := now.Usage
			window, cost := count(now.ContextUsed), fmt.Sprintf("$%.4f", u.Cost)
			if now.ContextWindow > 0 {
				window += fmt.Sprintf(" of %s (%d%%)", count(now.ContextWindow), 100*now.ContextUsed/now.ContextWindow)
			}
			if u.Unpriced > 0 && u.Unpriced == u.Requests {
				cost = "unknown; set model.pricing to count it"
			} else if u.Unpriced > 0 {
				cost += fmt.Sprintf(", leaving out requests with no known price (%d)", u.Unpriced)
			}
			return Result{Rows: []Row{
				{"Requests", strconv.Itoa(u.Requests)},
				{"Input tokens", fmt.Sprintf("%s (%s read from cache, %s written to it)", count(u.Prompt()), count(u.CacheRead), count(u.CacheWrite))},
				{"Output tokens", fmt.Sprintf("%s (%s reasoning)", count(u.Output), count(u.Reasoning))},
				{"Context", window},
				{"Cost", cost},
				{"Duration", (time.Duration(now.Updated-now.Created) * time.Millisecond).Round(time.Second).String()},
			}}, nil
		},
	}
}

func count(n int) string { return humanize.Comma(int64(n)) }
