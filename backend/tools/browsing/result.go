package browsing

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/browser"
	"hermes/backend/browser/drive"
	"hermes/backend/chat"
	"hermes/backend/tool"
)

// advice is what a family of tools tells the model to do about a state.
type advice struct{ open, dialog, upload string }

type reportResult struct {
	Success bool `json:"success"`
	*drive.Report
}

// result turns a report into a tool's result.
func (a advice) result(r *drive.Report, err error) (tool.Result, error) {
	if err != nil {
		return tool.Result{Details: chat.Details{Subject: r.Subject}}, a.explain(err)
	}
	details := chat.Details{Subject: r.Subject, Summary: summary(r), Output: account(r)}
	for _, d := range r.Pending {
		r.AddNote(a.about(d.Type))
	}
	return tool.Result{Value: reportResult{true, r}, Details: details}, nil
}

func (a advice) about(dialog string) string {
	switch dialog {
	case browser.ChooseFile:
		return "A file chooser is open: " + a.upload + "."
	case browser.SignIn:
		return "Only the user can sign in there; to go on without, " + a.dialog + "."
	}
	return "The page is stopped until you " + a.dialog + "."
}

func (a advice) explain(err error) error {
	if asked, ok := errors.AsType[*browser.PromptError](err); ok {
		return fmt.Errorf("%w. %s", err, a.about(asked.Kind))
	}
	if errors.Is(err, drive.ErrNoPage) {
		return fmt.Errorf("%w; call %s first", err, a.open)
	}
	return err
}

// summary is the one thing about an outcome that a person would most want to know.
func summary(r *drive.Report) string {
	var delta drive.Delta
	if r.Delta != nil {
		delta = *r.Delta
	}
	switch shown := slices.Concat(r.Text.Appeared, r.Text.Brief); {
	case len(r.Pending) > 0 && r.Pending[0].Type == browser.ChooseFile:
		return "a file chooser opened"
	case len(r.Pending) > 0:
		return "the page asks " + quoted(cmp.Or(r.Pending[0].Message, "whether to leave"))
	case len(r.Downloads) > 0:
		return "a download began"
	case r.Navigated:
		return "opened " + quoted(cmp.Or(r.Title, r.URL))
	case len(shown) > 0:
		return quoted(shown[0]) + " appeared"
	case len(r.ConsoleErrors)+len(r.FailedRequests) > 0:
		return count(len(r.ConsoleErrors)+len(r.FailedRequests), "error")
	case r.Count != nil:
		return count(*r.Count, "element")
	case r.Scroll != "":
		return r.Scroll
	case len(delta.Added) > 0:
		return count(len(delta.Added), "element") + " appeared"
	case len(r.Text.Gone) > 0:
		return quoted(r.Text.Gone[0]) + " went away"
	case len(delta.Removed) > 0:
		return count(len(delta.Removed), "element") + " went away"
	case len(delta.Changed) > 0:
		return stateSummary(delta.Changed)
	case len(r.Text.Reordered) > 0:
		return "the order changed"
	case r.NoEffect:
		return "nothing changed"
	}
	return ""
}

func stateSummary(changed []drive.Element) string {
	for _, e := range changed {
		if problem, ok := e.State["invalid"].(string); ok {
			return quoted(problem)
		}
	}
	for _, e := range changed {
		if value, _ := e.State["value"].(string); value != "" {
			return quoted(value)
		}
	}
	if checked, ok := changed[0].State["checked"].(bool); ok && len(changed) == 1 {
		return map[bool]string{true: "checked", false: "unchecked"}[checked]
	}
	return count(len(changed), "element") + " changed"
}

func quoted(text string) string {
	const most = 60
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > most {
		runes = append(runes[:most-1], '…')
	}
	return "“" + string(runes) + "”"
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// account gives a whole report as plain text.
func account(r *drive.Report) string {
	lines := []string{strings.TrimSpace(r.Title + "  " + r.URL)}
	add := func(heading string, items ...string) {
		if items = slices.DeleteFunc(slices.Clone(items), func(item string) bool { return item == "" }); len(items) > 0 {
			lines = append(lines, "", heading, "  "+strings.ReplaceAll(strings.Join(items, "\n"), "\n", "\n  "))
		}
	}
	add("Appeared", r.Text.Appeared...)
	add("Shown briefly", r.Text.Brief...)
	add("Gone", r.Text.Gone...)
	add("New order", r.Text.Reordered...)
	if d := r.Delta; d != nil {
		add("New elements", described(d.Added)...)
		add("Changed elements", described(d.Changed)...)
		add("Removed elements", strings.Join(d.Removed, ", "))
	}
	add("Elements", described(r.Elements)...)
	add("Page", r.Snapshot)
	for _, d := range slices.Concat(r.Answered, r.Pending) {
		add(fmt.Sprintf("Dialog (%s, %s)", d.Type, cmp.Or(d.Answer, "open")), d.Message)
	}
	add("Errors", slices.Concat(r.ConsoleErrors, r.FailedRequests)...)
	add("Still loading", r.OpenRequests...)
	add("Downloads", r.Downloads...)
	add("Note", r.Note)
	return strings.Join(lines, "\n")
}

func described(elements []drive.Element) []string {
	lines := make([]string, len(elements))
	for i, e := range elements {
		lines[i] = e.String()
	}
	return lines
}
