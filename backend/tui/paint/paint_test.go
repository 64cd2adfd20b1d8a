package paint

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"hermes/backend/chat"
	"hermes/backend/command"
)

func TestMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		"# Title\nSome *words* that need a second line": "Title\n\nSome words that need a\nsecond line",
		"3. a\n4. b\n   - c\n\n> quoted\n> twice":       "3. a\n4. b\n   • c\n\n│ quoted\n│ twice",
		"42.":                                      "42. ",
		"```go\n\tif a  {\n```":                    "    if a  {",
		"[docs](http://a.b) <b>&lt;\\*":            "docs (http://a.b) <b><*",
		"|a|b|\n|-|-:|\n|1|22|":                    "┌───┬────┐\n│ a │  b │\n├───┼────┤\n│ 1 │ 22 │\n└───┴────┘",
		"|a|b|c|\n|-|-|-|\n|1|2|a very long cell|": "a: 1\nb: 2\nc: a very long cell",
		"a\x1b]0;never ends\nb\u202ec":             "a\nbc",
	} {
		if got := ansi.Strip(strings.Join(Page{NewTheme(""), 24}.Markdown(source), "\n")); got != want {
			t.Errorf("%q gives\n%s\nwant\n%s", source, got, want)
		}
	}
}

func TestSettledNeverCutsInsideABlock(t *testing.T) {
	for text, want := range map[string]string{
		"one\n\n":                        "",
		"one\n\ntwo\n\nth":               "one\n\ntwo\n\n",
		"- a\n\n  more":                  "",
		"a\n\n````\n```\n\ncode":         "a\n\n",
		"```\ncode\n\nmore\n```\n\nnext": "```\ncode\n\nmore\n```\n\n",
	} {
		if got := text[:Settled(text)]; got != want {
			t.Errorf("%q has %q settled, want %q", text, got, want)
		}
	}
}

func TestAnyTextFitsAndStaysText(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"\x1b[2J", "\x1b]8;;x\x07", "\u009b1m", "\x9b", "&#27;[2J", "&#x9b;", "\r", "\b", "\n", "\n\n", "\t", " ", "word", "宽字符", "👩‍👩‍👧",
		"unbrokenunbrokenunbroken", "- ", "1. ", "> ", "# ", "**", "`", "```\n", "|a|b|\n|-|-|\n|", "[a](", ")", "<i>", "+", "@@",
	})
	style := regexp.MustCompile(`\x1b\[[\d;]*m`)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		p := Page{NewTheme(""), rapid.IntRange(8, 60).Draw(t, "width")}
		call := chat.ToolCall{Name: text}
		details := &chat.Details{Summary: text, Subject: text, Output: text, Error: text, Diffs: []chat.FileDiff{{Path: text, Unified: "\n@@" + text}, {}},
			Todos: &chat.TodoList{Items: []chat.Todo{{Content: text}}}}
		for name, lines := range map[string][]string{
			"markdown": p.Markdown(text),
			"running":  p.Running(call, text),
			"call":     p.Call(call, chat.Message{Tool: "terminal", Details: details}, rapid.Bool().Draw(t, "whole")),
			"approval": p.Approval(chat.Approval{Tool: text, Command: text, Paths: []string{text}, Reasons: []string{text}}),
			"result": p.Result(command.Result{Text: text, Rows: []command.Row{{Label: text, Value: text}, {Label: text}},
				Context: &chat.Breakdown{Parts: []chat.Share{{Name: text, Tokens: 5}}}}),
		} {
			for _, line := range lines {
				if bare := style.ReplaceAllString(line, ""); ansi.StringWidth(line) > p.Width || strings.ContainsFunc(bare, hidden) || strings.Contains(bare, "\n") {
					t.Fatalf("%s gives the line %q", name, line)
				}
			}
		}
	})
}

func TestTheEndingOfAReplyLooksAsItDoesInTheWhole(t *testing.T) {
	const room = 6
	p := Page{Theme: NewTheme(""), Width: 40}
	for name, text := range map[string]string{
		"code":   "Here:\n```go\n" + strings.Repeat("# not *a* heading\n\n", 100),
		"diff":   "~~~diff\n" + strings.Repeat("+new\n-old\n", 100),
		"after":  "```\ncode\n```\n" + strings.Repeat("**bold** line\n", 100),
		"inline": "```not a fence```\n" + strings.Repeat("**bold** line\n", 100),
		"list":   strings.Repeat("- item\n  - inner\n    - innermost\n    - and more\n", 100),
		"table":  "Here:\n| a | b |\n|---|--:|\n" + strings.Repeat("| one | two |\n", 100),
	} {
		ending := Ending(text, room)
		whole, short := p.Markdown(text), p.Markdown(ending)
		if len(ending) > len(text)/10 || !slices.Equal(whole[len(whole)-room+1:], short[len(short)-room+1:]) {
			t.Errorf("%s: %q is drawn as %q", name, ending, short)
		}
	}
}
