package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hermes/backend/command"
	"hermes/backend/hook"
)

// HookStatus is a hook of config.yaml, or a consent that has outlived its hook.
type HookStatus struct {
	Number  int        `json:"number"`
	Event   hook.Event `json:"event"`
	Command string     `json:"command"`
	Matcher string     `json:"matcher,omitempty"`
	Allowed bool       `json:"allowed"`
	Note    string     `json:"note,omitempty"`

	hook       hook.Hook
	configured bool
}

func (e *Engine) hookStatuses(dir string) (list []HookStatus, problems []string, err error) {
	cfg, err := e.Settings.Current()
	if err != nil {
		return nil, nil, err
	}
	hooks, problems := configuredHooks(cfg)
	given, err := e.consents().Read()
	list = []HookStatus{}
	for _, h := range hooks {
		status := HookStatus{Matcher: h.Matcher, hook: h, configured: true}
		i := slices.IndexFunc(given, func(c hook.Consent) bool { return c.Covers(h) })
		if status.Allowed = i >= 0; status.Allowed && given[i].Predates(h.Script(dir)) {
			status.Note = "its script has changed since"
		}
		list = append(list, status)
	}
	for _, c := range given {
		if !slices.ContainsFunc(hooks, c.Covers) {
			list = append(list, HookStatus{Allowed: true, Note: "not in config.yaml", hook: hook.Hook{Event: c.Event(), Command: c.Command()}})
		}
	}
	for i, status := range list {
		list[i].Number, list[i].Event, list[i].Command = i+1, status.hook.Event, e.Mask(status.hook.Command)
	}
	return list, problems, err
}

// Hooks lists the hooks, with commands that start from dir.
func (e *Engine) Hooks(dir string) (command.Result, error) {
	list, problems, err := e.hookStatuses(dir)
	result := command.Result{Data: list, Text: e.Mask(strings.Join(problems, "\n"))}
	for _, status := range list {
		state := "not yet allowed"
		if status.Allowed {
			state = strings.TrimSuffix("allowed, but "+status.Note, ", but ")
		}
		if status.Matcher != "" {
			state = "for " + status.Matcher + "; " + state
		}
		result.Rows = append(result.Rows, command.Row{Label: fmt.Sprint(status.Number, " ", status.Event), Value: status.Command + "\n" + state})
	}
	if len(list)+len(problems) == 0 {
		result.Text = "There are no hooks. They are listed under hooks in config.yaml."
	}
	return result, err
}

// SetHookConsent gives or withdraws consent to the hooks that have a number or a command, or to all.
func (e *Engine) SetHookConsent(dir, which string, allow bool) (command.Result, error) {
	if nested() {
		return command.Result{}, errors.New("only you can change which hooks run, and this Hermes was started by an agent")
	}
	list, _, err := e.hookStatuses(dir)
	if err != nil {
		return command.Result{}, err
	}
	list = slices.DeleteFunc(list, func(s HookStatus) bool {
		return allow && !s.configured || which != "all" && which != strconv.Itoa(s.Number) && which != s.hook.Command
	})
	if len(list) == 0 {
		return command.Result{}, fmt.Errorf("there is no hook %q; give its number in the list, its command, or all", which)
	}
	for _, status := range list {
		if allow {
			err = errors.Join(err, e.consents().Grant(status.hook, dir))
		} else {
			err = errors.Join(err, e.consents().Revoke(func(c hook.Consent) bool { return c.Covers(status.hook) }))
		}
	}
	if err != nil {
		return command.Result{}, err
	}
	e.hookChanges.Add(1)
	result, err := e.Hooks(dir)
	if !allow && e.acceptsHooks(e.Settings.LastGood()) {
		result.Text = "New hooks are accepted without asking, so the next turn will allow it again. Take it out of config.yaml to stop it."
	}
	return result, err
}

func (e *Engine) hooksCommand() command.Command {
	return command.Command{
		Name: "hooks", Args: "[approve | revoke <number | all>]", Summary: "List your shell hooks, and say which may run",
		Run: func(_ context.Context, c command.Call) (command.Result, error) {
			dir := c.Session.State().Chat.Dir
			switch verb, which, _ := strings.Cut(c.Args, " "); strings.ToLower(verb) {
			case "", "list":
				return e.Hooks(dir)
			case "approve", "revoke":
				return e.SetHookConsent(dir, strings.TrimSpace(which), strings.EqualFold(verb, "approve"))
			}
			return command.Result{}, errors.New("usage: /hooks, /hooks approve <number | all> or /hooks revoke <number | all>")
		},
	}
}
