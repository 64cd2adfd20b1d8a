// Package guide provides the tools that show the user round: tour, tip and focus_pane.
package guide

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"hermes/backend/chat"
	"hermes/backend/tool"
	"hermes/backend/tour"
)

// The limits of a tour. Lengths are in characters.
const (
	maxSteps    = 30
	maxTitle    = 120
	maxText     = 1000
	maxSelector = 1000
	maxLabel    = 60
)

// Window is the window that shows a conversation, as its tools reach it.
type Window struct {
	Toolset string
	Ask     func(ctx context.Context, name string, args, result any) error
	// Mask hides secrets and passwords in what was read from the screen.
	Mask func(string) string
}

// Tools returns focus_pane, tour and tip.
func (w Window) Tools() []tool.Tool {
	return []tool.Tool{
		tool.New(tool.Spec[focusArgs]{
			Name: "focus_pane", Toolset: w.Toolset,
			Description: "Bring a pane of the Hermes window into view and give it the keyboard. sessions is the chat list.",
			Run:         w.focus,
		}),
		tool.New(tool.Spec[tourArgs]{
			Name: "tour", Aliases: []string{"gui_tour"}, Toolset: w.Toolset,
			Description: "Show the user round the Hermes window (surface app, the default) or the preview's page: the screen dims and a bubble of plain text explains one element. " +
				"Call targets first for selectors, and prefer stable ones. start hands the user steps to page through; show puts up one step and returns at once, and it stays until the next show or stop. " +
				"A step with no selector is centred. In the app a step may first navigate to a route or open a pane, which the tour's end undoes.",
			Run: w.tour,
		}),
		tool.New(tool.Spec[tipArgs]{
			Name: "tip", Aliases: []string{"show_tip"}, Toolset: w.Toolset,
			Description: "Point a small bubble at one visible element, without dimming or waiting. It replaces the last tip. Selectors come from tour's targets.",
			Run:         w.tip,
		}),
	}
}

type focusArgs struct {
	Pane string `json:"pane" enum:"chat,files,terminal,review,sessions,preview"`
}

func (w Window) focus(ctx context.Context, _ tool.Call, a focusArgs) (tool.Result, error) {
	var r struct {
		Success bool   `json:"success"`
		Pane    string `json:"pane"`
		Note    string `json:"note,omitempty"`
	}
	if err := w.Ask(ctx, "focus_pane", a, &r); err != nil {
		return tool.Result{}, err
	}
	r.Success, r.Pane = true, a.Pane
	return tool.Result{Value: r}, nil
}

type tourArgs struct {
	Action  string `json:"action" enum:"targets,show,start,next,prev,stop"`
	Surface string `json:"surface,omitempty" enum:"app,preview"`
	tour.Step
	Steps     []tour.Step `json:"steps,omitempty"`
	StepIndex int         `json:"step_index,omitempty" jsonschema:"start: the first step to show, from 0"`
}

type tourResult struct {
	Success bool   `json:"success"`
	Action  string `json:"action"`
	tour.Outcome
}

func (w Window) tour(ctx context.Context, _ tool.Call, a tourArgs) (tool.Result, error) {
	c := tour.Command{Action: a.Action, Strict: true}
	switch a.Action {
	case "":
		return tool.Result{}, errors.New("action must be targets, show, start, next, prev or stop")
	case "show":
		c.Steps = []tour.Step{a.Step}
	case "start":
		if len(a.Steps) == 0 || len(a.Steps) > maxSteps {
			return tool.Result{}, fmt.Errorf("start takes from 1 to %d steps, not %d", maxSteps, len(a.Steps))
		}
		if a.StepIndex < 0 || a.StepIndex >= len(a.Steps) {
			return tool.Result{}, fmt.Errorf("step_index must be from 0 to %d", len(a.Steps)-1)
		}
		c.Steps, c.Index = a.Steps, a.StepIndex
	}
	return w.perform(ctx, a.Surface, c, func(o tour.Outcome) any {
		if a.Action != "targets" {
			o.Title, o.URL = "", ""
		}
		return tourResult{true, a.Action, o}
	})
}

type tipArgs struct {
	Text     string `json:"text"`
	Selector string `json:"selector"`
	Title    string `json:"title,omitempty"`
	Side     string `json:"side,omitempty" enum:"top,right,bottom,left"`
	Surface  string `json:"surface,omitempty" enum:"app,preview"`
}

func (w Window) tip(ctx context.Context, _ tool.Call, a tipArgs) (tool.Result, error) {
	if strings.TrimSpace(a.Text) == "" || strings.TrimSpace(a.Selector) == "" {
		return tool.Result{}, errors.New("a tip needs both text and a selector")
	}
	step := tour.Step{Selector: a.Selector, Title: a.Title, Text: a.Text, Side: a.Side}
	return w.perform(ctx, a.Surface, tour.Command{Action: "tip", Steps: []tour.Step{step}}, func(tour.Outcome) any {
		return map[string]any{"success": true, "selector": a.Selector}
	})
}

// perform has the window run a command. Even one for the preview goes that way, as only the window can bring that into view.
func (w Window) perform(ctx context.Context, surface string, c tour.Command, value func(tour.Outcome) any) (tool.Result, error) {
	for i, step := range c.Steps {
		if err := check(step, surface); err != nil && len(c.Steps) > 1 {
			return tool.Result{}, fmt.Errorf("steps[%d]: %w", i, err)
		} else if err != nil {
			return tool.Result{}, err
		}
	}
	var o tour.Outcome
	if err := w.Ask(ctx, "tour", map[string]any{"command": c, "surface": cmp.Or(surface, "app")}, &o); err != nil {
		return tool.Result{}, err
	}
	if len(o.Unmatched) > 0 {
		reason := "nothing visible matches " + strings.Join(o.Unmatched, " or ")
		return tool.Result{Failed: true, Details: chat.Details{Error: reason}, Value: map[string]any{
			"success": false, "error": reason, "hint": "tour's action targets lists what is on screen, and in the app how to reach the rest",
		}}, nil
	}
	o.Title, o.URL = w.Mask(o.Title), w.Mask(o.URL)
	for i, t := range o.Targets {
		// It is masked before it is cut, or half of a secret would pass.
		o.Targets[i].Selector, o.Targets[i].Label = w.Mask(t.Selector), clip(w.Mask(t.Label))
	}
	return tool.Result{Value: value(o), Details: details(c, o)}, nil
}

func check(s tour.Step, surface string) error {
	switch length := utf8.RuneCountInString; {
	case strings.TrimSpace(s.Title+s.Text) == "":
		return errors.New("a step needs a title or a text")
	case length(s.Title) > maxTitle || length(s.Text) > maxText || length(s.Selector) > maxSelector:
		return fmt.Errorf("a title may have %d characters, a text %d and a selector %d", maxTitle, maxText, maxSelector)
	case surface == "preview" && s.Navigate+s.Pane != "":
		return errors.New("navigate and pane are for the app; open_preview or drive_preview moves the page")
	}
	return nil
}

func clip(label string) string {
	if runes := []rune(label); len(runes) > maxLabel {
		return string(runes[:maxLabel-1]) + "…"
	}
	return label
}

// details keeps what the bubbles said, so that it can be read again in the chat.
func details(c tour.Command, o tour.Outcome) (d chat.Details) {
	var parts []string
	for _, s := range c.Steps {
		parts = append(parts, strings.TrimSpace(s.Title+"\n"+s.Text))
	}
	d.Output = strings.Join(parts, "\n\n")
	if o.ActiveStep != nil {
		d.Summary = fmt.Sprintf("step %d of %d", *o.ActiveStep+1, o.Steps)
	}
	for _, t := range o.Targets {
		d.Output += t.Selector + "  " + t.Label + "\n"
	}
	return d
}
