package drive

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/chromedp/cdproto/input"

	"hermes/backend/browser"
	"hermes/backend/browser/devtools"
)

// Text up to this long is typed key by key, which completions and input masks need. More is inserted at once.
const maxKeyed = 200

// Press presses a key, in a target if there is one and otherwise wherever the focus is.
func (p Pilot) Press(ctx context.Context, t Target, key string) (*Report, error) {
	s, err := parseKey(key)
	if err != nil {
		return &Report{}, err
	}
	return p.act(ctx, func(ctx context.Context, r *run) error {
		acted := "pressed " + key
		if !t.empty() {
			e, err := r.subject(ctx, t)
			if err == nil {
				err = r.on(ctx, e, nil, "focusOn")
			}
			if err != nil {
				return err
			}
			acted += " in " + e.name
			r.point(ctx, e, "press")
		}
		r.did("%s", acted)
		r.report.expectsEffect, r.followsFocus = true, true
		return r.strike(ctx, s)
	})
}

// point shows the user an element that is acted on without the pointer.
func (r *run) point(ctx context.Context, e element, verb string) {
	if s, err := r.aim(ctx, e, "aimLoosely"); err == nil && s.Problem == "" {
		r.Window.Show(browser.Cue{Action: verb, X: s.X, Y: s.Y, Boxes: []browser.Box{s.Box}})
	}
}

// strike presses and releases a key, and returns once the page has handled that.
func (r *run) strike(ctx context.Context, s stroke) error {
	devtools.Send(r.page.Session, input.DispatchKeyEvent, s)
	s.Type, s.Text, s.Commands = "keyUp", "", nil
	err := send(ctx, r, input.DispatchKeyEvent, s)
	if errors.Is(err, devtools.ErrClosed) { // the key closed the tab, which the report will say
		return nil
	}
	return err
}

// Type replaces what a field holds, or chooses the option of a list. With submit it then presses Enter.
func (p Pilot) Type(ctx context.Context, t Target, text string, submit bool) (*Report, error) {
	return p.act(ctx, func(ctx context.Context, r *run) error {
		e, err := r.subject(ctx, t)
		if err != nil {
			return err
		}
		var kind string
		if err := r.on(ctx, e, &kind, "entryKind"); err != nil {
			return err
		}
		switch kind {
		case "text":
			err = r.fill(ctx, t, text)
		case "select":
			return r.choose(ctx, t, text)
		case "picker":
			err = r.pick(ctx, t, text)
		case "file":
			return fmt.Errorf("%s takes files, so upload to it", e.name)
		case "readonly":
			return fmt.Errorf("%s is read-only; clicking it may open a way to choose", e.name)
		default:
			return fmt.Errorf("%s takes no text; if it opens a list, click it and then the option", e.name)
		}
		if err != nil || !submit {
			return err
		}
		r.did("%s and pressed Enter", r.report.Acted)
		r.report.expectsEffect = true
		enter, _ := namedKey("Enter")
		return r.strike(ctx, enter)
	})
}

func (r *run) fill(ctx context.Context, t Target, text string) error {
	if err := r.click(ctx, t, Single, "type"); err != nil {
		return err
	}
	e, err := r.subject(ctx, t)
	if err != nil {
		return err
	}
	var field struct {
		Node    int
		Content string
		Secret  bool
		// Other says that the focus is not in the element that was clicked.
		Other bool
	}
	if err := r.on(ctx, e, &field, "selectContent"); err != nil {
		return err
	}
	// A field that the click has opened is the way to type into this one. One that was there before is not.
	if other := r.book.withNode(&control{Node: field.Node, frame: e.frame}); field.Other && other != nil {
		return fmt.Errorf("the page moved the focus to %s (%s), so nothing was typed", other.ref.name, other.describe())
	}
	if field.Secret {
		r.passwords.note("", text)
	}
	if err := r.enterText(ctx, text); err != nil {
		r.did("began to type into %s", e.name)
		return err
	}

	var diverted bool
	if r.call(ctx, e.frame, &diverted, "endTyping") == nil && diverted {
		return errors.New("the page moved the focus to another field, so nothing was typed")
	}
	var holds *string
	if err := r.call(ctx, e.frame, &holds, "contentNow", field.Node); err != nil && !errors.Is(err, browser.ErrNoDocument) {
		return err
	}
	switch {
	case holds == nil || slices.Equal(strings.Fields(*holds), strings.Fields(text)):
	case *holds == field.Content && r.unmoved(ctx, e):
		r.report.Acted = ""
		return fmt.Errorf("%s did not take the text, and holds what it did before", e.name)
	case field.Secret:
		r.note("The field does not hold exactly what was typed.")
	default:
		r.note("The field holds %s, which is not exactly what was typed.", quote(r.short(*holds, 200)))
	}
	r.did("typed into %s", e.name)
	return nil
}

// unmoved reports whether an element's document has not changed during the action, as it does when text becomes a tag.
func (r *run) unmoved(ctx context.Context, e element) bool {
	var changed bool
	return r.call(ctx, e.frame, &changed, "hasChanged") == nil && !changed
}

// enterText puts text in place of the selection.
func (r *run) enterText(ctx context.Context, text string) error {
	if text == "" {
		erase, _ := namedKey("Backspace")
		return r.strike(ctx, erase)
	}
	// As keys, a line break would send a form and a tab would leave the field.
	if len(text) > maxKeyed || strings.ContainsFunc(text, func(c rune) bool { return unicode.IsControl(c) || c > 0xffff }) {
		return send(ctx, r, input.InsertText, input.InsertTextParams{Text: text})
	}
	for _, c := range text {
		if err := r.strike(ctx, character(c)); err != nil {
			return err
		}
	}
	return nil
}

// usable finds a field that a person could use now, though it will not be clicked.
func (r *run) usable(ctx context.Context, t Target) (element, error) {
	e, _, err := r.reach(ctx, t, "type", true)
	if err == nil {
		e.frame.Send("disarm")
	}
	return e, err
}

func (r *run) choose(ctx context.Context, t Target, option string) error {
	e, err := r.usable(ctx, t)
	if err != nil {
		return err
	}
	var choice struct{ Key, Label string }
	if err := r.on(ctx, e, &choice, "prepareChoice", option); err != nil {
		return err
	}
	r.did("chose %s in %s", quote(r.short(choice.Label, 60)), e.name)
	r.verify = func() error { return r.checkChoice(e, choice.Label) }
	if choice.Key != "" {
		if err := r.strike(ctx, character(rune(choice.Key[0]))); err != nil {
			return err
		}
	}
	err = r.on(ctx, e, nil, "confirmChoice")
	if errors.Is(err, browser.ErrNoDocument) {
		return nil
	}
	return err
}

// checkChoice corrects the report if the list does not hold the option once the page has settled.
func (r *run) checkChoice(e element, label string) error {
	now := r.book.withNode(e.control)
	if e.ref != nil && e.ref.present {
		now = e.ref.control
	}
	if now == nil || now.frame.Document != e.frame.Document {
		return nil
	}
	holds, _ := now.State["value"].(string)
	if holds == label {
		return nil
	}
	r.did("tried to choose %s in %s", quote(r.short(label, 60)), e.name)
	outcome := "set the list to " + quote(r.short(holds, 60))
	// A list of commands goes back by design, and then what it did is worth reporting.
	if r.report.Quiet() && len(r.report.ConsoleErrors)+len(r.report.FailedRequests) == 0 {
		return errors.New("the page " + outcome)
	}
	r.note("The page then %s.", outcome)
	return nil
}

func (r *run) pick(ctx context.Context, t Target, value string) error {
	e, err := r.usable(ctx, t)
	if err != nil {
		return err
	}
	if err = r.on(ctx, e, nil, "setPicker", value); err == nil || isPrompt(err) {
		r.did("set %s", e.name)
	}
	return err
}
