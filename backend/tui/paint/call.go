package paint

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"hermes/backend/chat"
)

// verbs returns the words for a tool at work and done. Most go by their names.
func verbs(tool string) (doing, done string) {
	words, ok := map[string][2]string{
		"terminal": {"Running", "Ran"}, "read_file": {"Reading", "Read"}, "write_file": {"Writing", "Wrote"},
		"patch": {"Editing", "Edited"}, "search_files": {"Searching for", "Searched for"}, "clarify": {"Asking", "Asked"},
		"mcp_search": {"Looking for a tool", "Looked for a tool"}, "mcp_call": {"Using", "Used"}, "execute_code": {"Running a script", "Ran a script"},
		"todo": {"To-dos", "To-dos"}, "skill_view": {"Reading the skill", "Read the skill"}, "browser_navigate": {"Opening", "Opened"},
		"web_search": {"Searching the web for", "Searched the web for"}, "web_extract": {"Reading", "Read"},
		"vision_analyze": {"Looking at the image", "Looked at the image"}, "image_generate": {"Making an image", "Made an image"},
		"ha_list_entities": {"Listing devices", "Listed devices"}, "ha_list_services": {"Listing services", "Listed services"},
		"cronjob":       {"Using the scheduler", "Used the scheduler"},
		"delegate_task": {"Delegating", "Delegated"},
		"discord":       {"Using Discord:", "Used Discord:"}, "discord_admin": {"Managing Discord:", "Managed Discord:"},
		"ha_get_state": {"Checking", "Checked"}, "ha_call_service": {"Calling", "Called"},

		"kanban_create": {"Adding the task", "Added the task"}, "kanban_list": {"Listing the tasks", "Listed the tasks"},
	}[tool]
	if server, own, ok := strings.Cut(strings.TrimPrefix(tool, "mcp__"), "__"); ok {
		tool = server + ": " + own
	}
	if !ok {
		name := Line(strings.ReplaceAll(tool, "_", " "))
		return name, name
	}
	return words[0], words[1]
}

// Subject returns what a call acts on.
func Subject(call chat.ToolCall) string {
	var a struct {
		Command, Pattern, Path, URL, Query, Question, Name, Action, Prompt, Domain, Service, Goal string

		URLs   []string
		Image  string `json:"image_url"`
		Entity string `json:"entity_id"`
		Task   string `json:"task_id"`
		Title  string
	}
	_ = json.Unmarshal([]byte(call.Args), &a) // with odd arguments the name alone will do
	if strings.HasPrefix(a.Image, "data:") {
		a.Image = ""
	}
	device := strings.TrimSpace(strings.Trim(a.Domain+"."+a.Service, ".") + " " + a.Entity)
	return cmp.Or(a.Command, a.Pattern, a.Path, a.URL, strings.Join(a.URLs, ", "), a.Query, a.Name, a.Prompt, a.Image, a.Question, a.Goal, a.Action, a.Title, a.Task, device)
}

// Running draws a call that has no result yet, with the end of what it has printed.
func (p Page) Running(call chat.ToolCall, output string) []string {
	const shown = 5
	doing, _ := verbs(call.Name)
	lines := []string{p.Cut(p.Accent.Styled("○ ") + p.Bold.Styled(doing) + " " + Line(Subject(call)))}
	if output == "" {
		return lines
	}
	return append(lines, p.Hang("  ", "", func(p Page) []string {
		all := p.Verbatim(p.Dim, output)
		return all[max(0, len(all)-shown):]
	})...)
}

// Call draws a call and its result, whole or in short.
func (p Page) Call(call chat.ToolCall, result chat.Message, whole bool) []string {
	d := cmp.Or(result.Details, &chat.Details{})
	doing, verb := verbs(cmp.Or(result.Tool, call.Name))
	mark, outcome := p.Good.Styled("● "), d.Summary
	if result.Failed {
		mark = p.Bad.Styled("✗ ")
	}
	switch {
	case d.Denied:
		verb, outcome = doing, "not allowed"
	case d.Error != "":
		verb, outcome = doing, "failed"
	case outcome == "exit 0":
		outcome = ""
	}
	if d.Machine != "" {
		outcome = strings.TrimSpace(outcome + " on " + d.Machine)
	}
	if outcome != "" {
		outcome = p.Dim.Styled(" · " + Line(outcome))
	}
	if call.Name == "mcp_call" && result.Tool != call.Name { // the verb names the tool
		call.Args = ""
	}
	head := p.Bold.Styled(verb) + strings.TrimRight(" "+Line(cmp.Or(d.Subject, Subject(call))), " ")
	return p.Hang(mark, "", func(p Page) []string {
		lines := p.Wrap(head + outcome)
		if !whole && len(lines) > 2 {
			lines = []string{lines[0], p.Cut(Page{Width: p.Width / 2}.Cut(lines[1]) + "…" + outcome)}
		}
		return append(lines, p.details(result.Tool, d, whole)...)
	})
}

func (p Page) details(tool string, d *chat.Details, whole bool) (lines []string) {
	diffLines, outputLines := 24, 4
	if whole {
		diffLines, outputLines = math.MaxInt-1, math.MaxInt-1
	}
	for _, diff := range d.Diffs {
		if len(d.Diffs) > 1 {
			lines = append(lines, p.Text(p.Bold, diff.Path)...)
		}
		_, hunks, _ := strings.Cut(diff.Unified, "\n@@")
		lines = append(lines, p.Head(p.Diff("@@"+hunks), diffLines)...)
	}
	if d.Todos != nil {
		lines = append(lines, p.todos(d.Todos.Items)...)
	}
	if d.Output != "" && (whole || slices.Contains([]string{"terminal", "execute_code", "memory", "clarify"}, tool)) {
		lines = append(lines, p.Tail(p.Verbatim(p.Dim, d.Output), outputLines)...)
	}
	if tool == "image_generate" && !whole && d.Picture != "" {
		lines = append(lines, p.Verbatim(p.Dim, d.Picture)...)
	}
	if d.Error != "" && !d.Denied {
		lines = append(lines, p.Head(p.Text(p.Bad, d.Error), outputLines)...)
	}
	return lines
}

func (p Page) todos(items []chat.Todo) (lines []string) {
	for _, item := range items {
		switch item.Status {
		case "in_progress":
			lines = append(lines, p.Marked(p.Accent.Styled("▸ "), p.Bold, item.Content)...)
		case "pending":
			lines = append(lines, p.Marked("□ ", nil, item.Content)...)
		case "completed":
			lines = append(lines, p.Marked(p.Good.Styled("✓ "), p.Dim, item.Content)...)
		default:
			lines = append(lines, p.Marked("– ", p.Dim, item.Content)...)
		}
	}
	return lines
}

// Approval draws all that a person is asked to allow, with nothing cut or hidden.
func (p Page) Approval(a chat.Approval) []string {
	bar := p.Accent.Styled("┃ ")
	return p.Hang(bar, bar, func(p Page) []string {
		lines := p.Text(p.Bold, "Needs your approval: "+Reveal(strings.Join(a.Reasons, "; ")))
		if a.Agent != "" {
			lines = append(lines, p.Text(p.Dim, "For the agent that works on: "+Reveal(a.Agent))...)
		}
		for _, text := range slices.Concat([]string{a.Command}, a.Paths) {
			if text != "" {
				lines = append(lines, p.Verbatim(p.Code, Reveal(text))...)
			}
		}
		if a.Dir != "" {
			return append(lines, p.Text(p.Dim, Reveal(a.Tool+" in "+a.Dir))...)
		}
		return append(lines, p.Text(p.Dim, a.Tool)...)
	})
}
