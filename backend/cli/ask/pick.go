package ask

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/sahilm/fuzzy"
)

// Typed is the index of an answer that is not among the choices.
const Typed = -1

// List is a question with one answer.
type List struct {
	Title   string
	Choices []Choice
	// Open offers whatever is typed as an answer too.
	Open bool
}

// Pick returns the index of the choice, or Typed and the text. Typing narrows
// the list fuzzily, which the form library's own list does not do.
func (t Terminal) Pick(ctx context.Context, list List) (index int, typed string, err error) {
	p := &picker{List: list, filter: textinput.New(), width: 80, rows: maxRows}
	styles := textinput.Styles{Focused: textinput.StyleState{Placeholder: dim()}}
	p.filter.SetStyles(styles)
	p.filter.Prompt, p.filter.Placeholder = "  ", "type to search"
	p.filter.Focus()
	p.narrow()
	p.at = max(0, slices.IndexFunc(list.Choices, func(c Choice) bool { return c.On }))
	var escaped bool
	_, err = tea.NewProgram(p, append(t.options(&escaped), tea.WithContext(ctx))...).Run()
	switch {
	case err != nil && ctx.Err() == nil:
		return 0, "", err
	case p.picked:
		return p.shown[p.at], p.text(), nil
	case escaped:
		return 0, "", ErrBack
	}
	return 0, "", ErrInterrupted
}

const maxRows = 12

type picker struct {
	List
	filter textinput.Model
	// shown holds indexes of Choices. at and top are places in it.
	shown        []int
	at, top      int
	width, rows  int
	picked, over bool
}

func (p *picker) text() string { return strings.TrimSpace(p.filter.Value()) }

func (p *picker) narrow() {
	p.shown, p.at, p.top = nil, 0, 0
	labels := make([]string, len(p.Choices))
	for i, c := range p.Choices {
		if labels[i] = c.Label; p.text() == "" {
			p.shown = append(p.shown, i)
		}
	}
	for _, match := range fuzzy.Find(strings.ReplaceAll(p.text(), " ", ""), labels) {
		p.shown = append(p.shown, match.Index)
	}
	if exact := slices.Index(labels, p.text()); exact >= 0 {
		p.shown = slices.Insert(slices.DeleteFunc(p.shown, func(i int) bool { return i == exact }), 0, exact)
	} else if p.Open && p.text() != "" {
		p.shown = append(p.shown, Typed)
	}
}

func (p *picker) Init() tea.Cmd { return nil }

func (p *picker) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if p.over {
		return p, nil
	}
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if msg.Width > 0 { // a terminal may not know its size
			p.width, p.rows = msg.Width, max(1, min(maxRows, msg.Height-4))
		}
		p.filter.SetWidth(max(1, p.width-3))
	case tea.KeyPressMsg:
		name := msg.String()
		if step, ok := map[string]int{"up": -1, "ctrl+p": -1, "down": 1, "ctrl+n": 1, "pgup": -p.rows, "pgdown": p.rows}[name]; ok {
			p.at = max(0, min(p.at+step, len(p.shown)-1))
			return p, nil
		}
		if p.picked = name == "enter" && len(p.shown) > 0; p.picked || name == "esc" || name == "ctrl+c" {
			p.over = true
			return p, tea.Quit
		}
	}
	before := p.text()
	var cmd tea.Cmd
	if p.filter, cmd = p.filter.Update(msg); p.text() != before {
		p.narrow()
	}
	return p, cmd
}

func (p *picker) View() tea.View {
	if p.over {
		return tea.NewView("")
	}
	p.top = max(min(p.top, p.at), p.at-p.rows+1)
	lines, width := []string{bold().Render(p.Title), p.filter.View()}, labelWidth(p.Choices)
	for row := p.top; row < p.top+min(p.rows, len(p.Choices)+1); row++ { // always as many, so that nothing jumps
		var line string
		if row < len(p.shown) {
			choice, mark := Choice{Label: p.text(), Note: "as typed"}, "  "
			if i := p.shown[row]; i != Typed {
				choice = p.Choices[i]
			}
			if row == p.at {
				mark, choice.Label = accent().Render("> "), accent().Render(choice.Label)
			}
			line = mark + choice.line(width)
		}
		lines = append(lines, line)
	}
	lines = append(lines, dim().Render(fmt.Sprintf("%d of %d • ↑↓ move • enter choose • esc back", min(p.at+1, len(p.shown)), len(p.shown))))
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, p.width, "…")
	}
	return tea.NewView(strings.Join(lines, "\n"))
}
