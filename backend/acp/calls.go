package acp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"hermes/backend/chat"
	"hermes/backend/diff"
	"hermes/backend/engine"
	"hermes/backend/fsutil"
	"hermes/backend/tool"
	"hermes/backend/tui/paint"
)

func kindOf(name string) sdk.ToolKind {
	switch name {
	case "read_file", "skill_view", "vision_analyze", "browser_snapshot", "browser_vision":
		return sdk.ToolKindRead
	case "write_file", "patch":
		return sdk.ToolKindEdit
	case "search_files", "session_search", "skills_list", "web_search":
		return sdk.ToolKindSearch
	case "terminal", "process", "execute_code":
		return sdk.ToolKindExecute
	case "web_extract", "browser_navigate":
		return sdk.ToolKindFetch
	case "todo":
		return sdk.ToolKindThink
	}
	return sdk.ToolKindOther
}

func started(call chat.ToolCall, dir string) sdk.SessionUpdate {
	update := &sdk.SessionUpdateToolCall{
		ToolCallId: sdk.ToolCallId(call.ID), Name: &call.Name, Title: paint.Title(call), Kind: kindOf(call.Name),
		Status: sdk.ToolCallStatusInProgress, RawInput: json.RawMessage(call.Args),
	}
	var a struct {
		Path   string
		Offset *int64
	}
	_ = json.Unmarshal([]byte(call.Args), &a) // the tool reports odd arguments
	if a.Path != "" && (call.Name == "read_file" || update.Kind == sdk.ToolKindEdit) {
		update.Locations = []sdk.ToolCallLocation{{Path: fsutil.Abs(dir, a.Path), Line: new(max(1, *cmp.Or(a.Offset, new(int64))))}}
	}
	return sdk.SessionUpdate{ToolCall: update}
}

func finished(result chat.Message) sdk.SessionUpdate {
	d := cmp.Or(result.Details, &chat.Details{})
	update := &sdk.SessionToolCallUpdate{ToolCallId: sdk.ToolCallId(result.CallID), Status: sdk.PatchSet(sdk.ToolCallStatusCompleted)}
	if result.Failed {
		update.Status = sdk.PatchSet(sdk.ToolCallStatusFailed)
	}
	content := []sdk.ToolCallContent{}
	var places []sdk.ToolCallLocation
	if d.Machine != "" { // the editor would take its paths for its own
		update.Locations = sdk.PatchSet([]sdk.ToolCallLocation{})
	}
	for _, file := range d.Diffs {
		if d.Machine != "" {
			content = append(content, verbatim(file.Unified))
			continue
		}
		changes, line := changesIn(file)
		content, places = append(content, changes...), append(places, sdk.ToolCallLocation{Path: cmp.Or(file.File, file.Path), Line: &line})
	}
	if places != nil {
		update.Locations = sdk.PatchSet(places)
	} else if text := strings.TrimSpace(d.Output + "\n" + d.Error); text != "" {
		content = append(content, verbatim(text))
	} else if d.Summary != "" {
		content = append(content, sdk.ToolContent(sdk.TextBlock(d.Summary)))
	}
	if d.Picture != "" {
		if image, err := engine.ReadImage(d.Picture); err == nil {
			content = append(content, sdk.ToolContent(imageBlock(image)))
		}
	}
	update.Content = sdk.PatchSet(content)
	return sdk.SessionUpdate{ToolCallUpdate: update}
}

// changesIn gives each hunk as its text before and after, which holds however
// the file has changed since. It also returns the first line that differs.
func changesIn(file chat.FileDiff) (changes []sdk.ToolCallContent, line int64) {
	path := cmp.Or(file.File, file.Path)
	for i, hunk := range diff.Parse(file.Unified).Hunks {
		header, body, _ := strings.Cut(hunk.Text, "\n")
		if i == 0 {
			_, start, _ := strings.Cut(header, "+")
			_, _ = fmt.Sscanf(start, "%d", &line)
			for text := range strings.Lines(body) {
				if text[0] != ' ' {
					break
				}
				line++
			}
		}
		if strings.HasPrefix(file.Unified, "--- /dev/null") {
			changes = append(changes, sdk.ToolDiffContent(path, side(body, '+')))
		} else {
			changes = append(changes, sdk.ToolDiffContent(path, side(body, '+'), side(body, '-')))
		}
	}
	return changes, max(1, line)
}

// side returns the lines of a hunk that have a sign or none.
func side(hunk string, sign byte) string {
	var lines []string
	taken := false
	for line := range strings.Lines(hunk) {
		if line[0] == '\\' && taken { // "No newline at end of file"
			lines[len(lines)-1] = strings.TrimSuffix(lines[len(lines)-1], "\n")
		}
		if taken = line[0] == sign || line[0] == ' '; taken {
			lines = append(lines, line[1:])
		}
	}
	return strings.Join(lines, "")
}

func verbatim(text string) sdk.ToolCallContent {
	return sdk.ToolContent(sdk.TextBlock(fenced("", tool.Clip(text, chat.OutputTail))))
}

// fenced keeps text from being read as Markdown, whatever is in it.
func fenced(language, text string) string {
	longest, run := 2, 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence
}

func plan(list chat.TodoList) sdk.SessionUpdate {
	entries := []sdk.PlanEntry{}
	for _, item := range list.Items {
		if item.Status != "cancelled" { // the protocol has the other three
			entries = append(entries, sdk.PlanEntry{Content: item.Content, Priority: sdk.PlanEntryPriorityMedium, Status: sdk.PlanEntryStatus(item.Status)})
		}
	}
	return sdk.UpdatePlan(entries...)
}
