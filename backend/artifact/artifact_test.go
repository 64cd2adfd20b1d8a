package artifact

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/chat"
)

func TestFindsWhatMessagesProduced(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"plot.PNG", "q1 report.pdf", "main.go"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	reply := func(text string) chat.Message { return chat.Message{Role: chat.Assistant, Text: text} }
	wrote := &chat.Details{Diffs: []chat.FileDiff{{Path: "main.go"}}}
	finder := NewFinder()
	for name, c := range map[string]struct {
		message chat.Message
		want    string
	}{
		"a written file":         {chat.Message{Role: chat.Tool, Details: wrote}, "file main.go"},
		"a failed write":         {chat.Message{Role: chat.Tool, Details: wrote, Failed: true}, ""},
		"a screenshot":           {chat.Message{Role: chat.Tool, Tool: "browser_vision", Text: `{"screenshot_path":"s.png"} more`}, "image s.png"},
		"a named picture":        {reply("It is in **plot.PNG**."), "image plot.PNG"},
		"a name with a space":    {reply("See `q1 report.pdf`"), "file q1 report.pdf"},
		"a link to a file":       {reply("[It](q1%20report.pdf)"), "file q1 report.pdf"},
		"source, merely named":   {reply("Look at main.go"), ""},
		"a file that is not":     {reply("I could make chart.png"), ""},
		"an address":             {reply("(See https://a.test/docs/.)"), "link a.test/docs"},
		"a labelled address":     {reply("[Go (lang)](https://a.test/Go_(lang))"), "link Go (lang)"},
		"an example in code":     {reply("```\ncurl https://a.test\n```"), ""},
		"another scheme":         {reply("[x](javascript:alert(1))"), ""},
		"what the user supplied": {chat.Message{Role: chat.User, Text: "https://a.test plot.PNG"}, ""},
	} {
		var got []string
		for _, a := range finder.In(c.message, dir) {
			got = append(got, fmt.Sprint(a.Kind, " ", a.Label))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	if got := finder.In(reply(strings.Repeat("https://a.test plot.PNG ", 500)), dir); len(got) != maxPerMessage {
		t.Errorf("a long list gave %d", len(got))
	}
}
