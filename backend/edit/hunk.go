package edit

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Apply makes the changes of a patch's hunks to text, all of them or none.
func Apply(ctx context.Context, text string, hunks []Hunk) (Result, error) {
	// Hunks deal in whole lines, so a last line borrows an ending meanwhile.
	unterminated := text != "" && !strings.HasSuffix(text, "\n")
	borrowed := Ending(text)
	if strings.HasSuffix(text, "\r") {
		borrowed = "\r\n" // or that byte would pass for half of it
	}
	if unterminated {
		text += borrowed
	}
	p := patcher{Result: Result{Text: text}}
	for i, h := range hunks {
		if err := p.apply(ctx, h); errors.Is(err, errApplied) {
			p.Skipped++
		} else if err != nil {
			return Result{}, fmt.Errorf("hunk %d %w", i+1, err)
		}
	}
	if unterminated {
		p.Text = strings.TrimSuffix(strings.TrimSuffix(p.Text, "\n"), "\r")
	}
	return p.Result, nil
}

type patcher struct {
	Result
	// cursor is where the previous hunk ended, in the text with LF endings.
	cursor int
}

func (p *patcher) apply(ctx context.Context, h Hunk) error {
	file := fold(p.Text, crlf)
	if len(h.old) == 0 {
		return p.insert(file, h)
	}
	m, err := p.locate(ctx, file.text, h)
	if err != nil {
		return err
	}
	if p.cursor = m.hits[0].end; m.applied(file.text) {
		return errApplied
	}
	p.Text, p.Strategy = m.splice(p.Text, file), looser(p.Strategy, m.strategy)
	p.cursor += len(toLF(p.Text)) - len(file.text)
	return nil
}

// locate returns a match with one hit: the last in the file if the hunk says
// so, else the first after its hints, else the only one.
func (p *patcher) locate(ctx context.Context, text string, h Hunk) (match, error) {
	c := change{old: joinLines(h.old), repl: joinLines(h.repl), wholeLines: true}
	if h.atEnd {
		m, err := c.find(ctx, text, linesBack(text, len(text), len(h.old)))
		if err != nil && !errors.Is(err, errApplied) { // the model may have overlooked blank lines
			m, err = c.find(ctx, text, linesBack(text, len(strings.TrimRight(text, " \t\n")), len(h.old)-1))
		}
		m.hits = m.hits[max(0, len(m.hits)-1):]
		return m, err
	}
	if at, ok := p.follow(text, h.hints); ok {
		m, err := c.find(ctx, text, linesBack(text, at, len(h.old)-1)) // the hunk may include the hinted line
		m.hits = m.hits[:min(1, len(m.hits))]
		return m, err
	}
	m, err := c.find(ctx, text, 0)
	if err == nil && m.ambiguous() && p.cursor > 0 {
		if later, err := c.find(ctx, text, p.cursor); err == nil && later.strategy == m.strategy {
			m = later
		}
	}
	if err == nil && m.ambiguous() {
		err = fmt.Errorf("%s; give it more context lines, or an @@ line that quotes a line above it", m.places(text))
	}
	return m, err
}

// insert adds lines that come without context: after the hinted line, else at the end.
func (p *patcher) insert(file view, h Hunk) error {
	at, added := len(file.text), joinLines(h.repl)
	if len(h.hints) > 0 && !h.atEnd {
		hinted, ok := p.follow(file.text, h.hints)
		if !ok {
			return fmt.Errorf("has no context lines, and its @@ line %q is not in the file", strings.Join(h.hints, " / "))
		}
		at = nextLine(file.text, hinted)
	}
	s, _ := file.source(span{at, at})
	p.Text = p.Text[:s.start] + strings.ReplaceAll(added, "\n", Ending(p.Text)) + p.Text[s.start:]
	p.cursor, p.Strategy = at+len(added), looser(p.Strategy, Exact)
	return nil
}

// follow returns the start of the line that a chain of hints leads to. It
// looks after the previous hunk first, and prefers a whole line to a part.
func (p *patcher) follow(text string, hints []string) (at int, ok bool) {
	if len(hints) == 0 {
		return 0, false
	}
	equal := func(line, hint string) bool { return strings.TrimSpace(line) == hint }
	for _, fits := range []func(line, hint string) bool{equal, mentions} {
		for _, from := range []int{p.cursor, 0} {
			left := hints
			for line := range strings.Lines(text[from:]) {
				if fits(line, left[0]) {
					if left = left[1:]; len(left) == 0 {
						return from, true
					}
				}
				from += len(line)
			}
		}
	}
	return 0, false
}

// mentions reports whether line has hint, and not as part of a longer name.
func mentions(line, hint string) bool {
	i := strings.Index(line, hint)
	return i >= 0 && !splitsWord(line, i) && !splitsWord(line, i+len(hint))
}
