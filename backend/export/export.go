// Package export writes a conversation as a file that stands on its own.
package export

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode"

	"hermes/backend/chat"
)

// File returns a name and the content for a conversation in the format "md", "json" or, on one line, "jsonl".
func File(c chat.Conversation, messages []chat.Message, format string) (name string, data []byte, err error) {
	switch format {
	case "md":
		data = []byte(markdown(c, messages))
	case "json":
		data, err = json.MarshalIndent(map[string]any{"chat": c, "messages": messages}, "", "  ")
	case "jsonl":
		data, err = json.Marshal(map[string]any{"chat": c, "messages": messages})
	default:
		err = fmt.Errorf("a chat can be saved as .md or .json, not as .%s", format)
	}
	words := strings.FieldsFunc(c.Title, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
	stem := []rune(cmp.Or(strings.Join(words, "-"), c.ID))
	return string(stem[:min(len(stem), 50)]) + "." + format, data, err
}

func markdown(c chat.Conversation, messages []chat.Message) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n%s · %s · %s\n", cmp.Or(c.Title, "Chat"), time.UnixMilli(c.Created).Format("2 January 2006, 15:04"), c.Model, c.Dir)
	last := ""
	for i, m := range messages {
		if m.Role == chat.Tool {
			continue
		}
		if who := speaker(m); who != last {
			last = who
			fmt.Fprintf(&b, "\n## %s\n", who)
		}
		if text := strings.TrimSpace(m.Text); text != "" {
			fmt.Fprintf(&b, "\n%s\n", text)
		}
		for _, image := range m.Images {
			fmt.Fprintf(&b, "\n*(an attached %s)*\n", image.MediaType)
		}
		for n, result := range resultsOf(m.Calls, messages[i+1:]) {
			b.WriteString("\n" + fenced(m.Calls[n].Name+" "+m.Calls[n].Args+"\n"+result))
		}
	}
	return b.String()
}

// resultsOf pairs calls with their results in order, since some models use one id again and again.
func resultsOf(calls []chat.ToolCall, after []chat.Message) []string {
	byID := map[string][]string{}
	for _, m := range after {
		if len(calls) == 0 || m.Role == chat.Assistant {
			break
		} else if m.Role == chat.Tool {
			byID[m.CallID] = append(byID[m.CallID], m.Text)
		}
	}
	results := make([]string, len(calls))
	for i, call := range calls {
		if left := byID[call.ID]; len(left) > 0 {
			results[i], byID[call.ID] = left[0], left[1:]
		}
	}
	return results
}

func speaker(m chat.Message) string {
	switch {
	case m.Role == chat.Assistant:
		return "Hermes"
	case m.Kind == chat.Notice, m.Kind == chat.Skill:
		return "Notice"
	case m.Kind == chat.Summary:
		return "Summary of the above"
	}
	return "You"
}

// fenced wraps text in a code fence that nothing in it can close.
func fenced(text string) string {
	longest := 2
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + strings.TrimSpace(text) + "\n" + fence + "\n"
}
