package cli

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"unicode"

	"github.com/mattn/go-isatty"

	"hermes/backend/chat"
	"hermes/backend/session"
	"hermes/backend/tui/paint"
)

// progress prints a line for each thing that a turn does.
type progress struct {
	out io.Writer
	// verbose adds the reasoning, and all that tools return.
	verbose bool
}

func (p progress) show(batches iter.Seq[[]chat.Event]) {
	waiting, doing := "", map[string]string{}
	for batch := range batches {
		for _, e := range batch {
			if e.Message != nil {
				p.message(*e.Message)
			}
			if e.News != "" {
				p.news(e.News)
			}
			if e.Activity == nil {
				continue
			}
			reason := cmp.Or(e.Activity.Wait, &chat.Wait{}).Reason
			if reason != waiting && reason != "" {
				p.line("… ", reason)
			}
			waiting = reason
			for _, a := range e.Activity.Agents {
				if a.Doing != "" && a.Doing != doing[a.ID] {
					p.line("  "+a.ShortID()+" → ", a.Doing)
				}
				doing[a.ID] = a.Doing
			}
		}
	}
}

// showNews prints only what the user must not miss, such as that a spending cap is near.
func (p progress) showNews(batches iter.Seq[[]chat.Event]) {
	for batch := range batches {
		for _, e := range batch {
			if e.News != "" {
				p.news(e.News)
			}
		}
	}
}

func (p progress) news(text string) { fmt.Fprintln(p.out, printable(text)) }

func (p progress) message(m chat.Message) {
	if p.verbose && m.Reasoning != "" {
		p.block(m.Reasoning)
	}
	if p.verbose && m.Role == chat.Tool {
		p.block(m.Text)
	}
	if len(m.Calls) > 0 && strings.TrimSpace(m.Text) != "" {
		p.line("", m.Text)
	}
	for _, call := range m.Calls {
		p.line("→ ", call.Name+" "+paint.Subject(call))
	}
	if d := m.Details; m.Failed && d != nil {
		if d.Error == "" && d.ExitCode != nil {
			p.line("  ✗ ", fmt.Sprint("exit ", *d.ExitCode))
		} else {
			p.line("  ✗ ", cmp.Or(d.Error, d.Summary, "failed"))
		}
	}
}

func (p progress) line(mark, text string) {
	fmt.Fprintln(p.out, mark+printable(session.OneLine(text, 200)))
}

func (p progress) block(text string) {
	fmt.Fprintln(p.out, "    "+strings.ReplaceAll(printable(strings.TrimSpace(text)), "\n", "\n    "))
}

// printable drops the control characters with which text could take over a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// forTerminal leaves text as it is for a pipe, where a script wants every byte.
func forTerminal(out io.Writer, text string) string {
	if f, ok := out.(*os.File); ok && isatty.IsTerminal(f.Fd()) {
		return printable(text)
	}
	return text
}
