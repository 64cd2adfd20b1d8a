// Package ask puts one question at a time to a person at a terminal.
package ask

import (
	"context"
	"errors"
	"io"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"
)

// How a question ends without an answer.
var (
	// ErrBack is Esc.
	ErrBack = errors.New("no answer was given")
	// ErrInterrupted is Ctrl+C, or the end of the context.
	ErrInterrupted = errors.New("interrupted")
)

// Terminal is where the person is.
type Terminal struct {
	In  io.Reader
	Out io.Writer
}

// Choice is an entry of a list.
type Choice struct {
	Label, Note string
	// On marks the one to start at, or those that start ticked.
	On bool
}

// The styles use the terminal's own palette, so they suit any background.
func accent() lipgloss.Style { return lipgloss.NewStyle().Foreground(lipgloss.Yellow) }
func dim() lipgloss.Style    { return lipgloss.NewStyle().Faint(true) }
func bold() lipgloss.Style   { return lipgloss.NewStyle().Bold(true) }

func theme(dark bool) *huh.Styles {
	t := huh.ThemeBase(dark)
	f := &t.Focused
	f.Base, f.Title, f.Description = lipgloss.NewStyle(), bold(), dim()
	f.MultiSelectSelector, f.TextInput.Prompt = accent().SetString("> "), accent()
	f.SelectedPrefix = accent().SetString("[x] ")
	t.Blurred = *f
	t.Help.ShortKey, t.Help.ShortDesc, t.Help.ShortSeparator = dim(), dim(), dim()
	return t
}

// options leave signals to the context, and note whether the last key was Esc.
func (t Terminal) options(escaped *bool) []tea.ProgramOption {
	return []tea.ProgramOption{
		tea.WithInput(t.In), tea.WithOutput(t.Out), tea.WithoutSignalHandler(),
		tea.WithFilter(func(_ tea.Model, msg tea.Msg) tea.Msg {
			switch msg := msg.(type) {
			case tea.KeyPressMsg:
				*escaped = msg.String() == "esc"
			case tea.InterruptMsg: // it would leave the form on the screen
				return tea.QuitMsg{}
			}
			return msg
		}),
	}
}

func (t Terminal) form(ctx context.Context, field huh.Field) error {
	keys := huh.NewDefaultKeyMap()
	keys.Quit = key.NewBinding(key.WithKeys("ctrl+c", "esc"))
	keys.MultiSelect.Toggle.SetHelp("space", "tick")
	var escaped bool
	form := huh.NewForm(huh.NewGroup(field)).WithTheme(huh.ThemeFunc(theme)).WithKeyMap(keys).WithProgramOptions(t.options(&escaped)...)
	switch err := form.RunWithContext(ctx); {
	case escaped && ctx.Err() == nil:
		return ErrBack
	case ctx.Err() != nil, errors.Is(err, huh.ErrUserAborted):
		return ErrInterrupted
	default:
		return err
	}
}

// Line asks for a line of text, which starts as given.
func (t Terminal) Line(ctx context.Context, title, hint, text string) (string, error) {
	err := t.form(ctx, huh.NewInput().Title(title).Description(hint).Value(&text))
	return strings.TrimSpace(text), err
}

// Secret asks for text, and shows only its length.
func (t Terminal) Secret(ctx context.Context, title, hint string) (text string, err error) {
	err = t.form(ctx, huh.NewInput().Title(title).Description(hint).EchoMode(huh.EchoModePassword).Value(&text))
	return strings.TrimSpace(text), err
}

// Tick returns the indexes of the choices that are left ticked.
func (t Terminal) Tick(ctx context.Context, title string, choices []Choice) (ticked []int, err error) {
	options, width := make([]huh.Option[int], len(choices)), labelWidth(choices)
	for i, c := range choices {
		options[i] = huh.NewOption(c.line(width), i).Selected(c.On)
	}
	err = t.form(ctx, huh.NewMultiSelect[int]().Title(title).Value(&ticked).Options(options...).Filterable(false).Height(len(options)+1))
	return ticked, err
}

func labelWidth(choices []Choice) (width int) {
	for _, c := range choices {
		width = max(width, lipgloss.Width(c.Label))
	}
	return min(width, 48)
}

func (c Choice) line(width int) string {
	if c.Note == "" {
		return c.Label
	}
	return c.Label + strings.Repeat(" ", max(0, width-lipgloss.Width(c.Label))+2) + dim().Render(c.Note)
}
