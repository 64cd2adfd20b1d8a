package tool

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/redact"
)

// maxResult is a backstop. Tools keep to smaller limits of their own, where
// they can tell the model how to get the rest.
const maxResult = 256 << 10

// Runner runs a conversation's tool calls. Every call goes through Run.
type Runner struct {
	Tools []Tool
	// Before may change a call's arguments, or refuse it. It comes before
	// approval, which so judges what will really run. It may be nil.
	Before func(context.Context, chat.ToolCall) (args string, err error)
	// After is told the result of a call that ran. It may be nil.
	After func(context.Context, chat.ToolCall, chat.Message)
	// Reach connects to the machine that a tool acts on, and returns nil for this one. It may be nil.
	Reach func(context.Context, Tool) (*approval.Elsewhere, error)
	// Approve returns an error if the action may not go ahead. It may be nil.
	Approve func(context.Context, approval.Action) error
	// Checkpoint is called once a call may go ahead, and what it returns once
	// the call has ended, however it did. It may be nil.
	Checkpoint func(ctx context.Context, callID string, a approval.Action) (done func())
	// Secrets masks all that leaves a tool. It may be nil.
	Secrets *redact.Masker
	// Remark returns text to append to the result of an action, such as the
	// rules of a folder that it touched. It may be nil.
	Remark func(approval.Action) string
}

// Schemas describes the tools to a model, always in the same order.
func (r *Runner) Schemas() []chat.ToolSchema {
	schemas := make([]chat.ToolSchema, len(r.Tools))
	for i, t := range r.Tools {
		schemas[i] = t.Schema()
	}
	return schemas
}

// ReadOnly reports whether the named tool changes nothing.
func (r *Runner) ReadOnly(name string) bool {
	t, err := r.find(name)
	return err == nil && t.ReadOnly
}

func (r *Runner) find(name string) (Tool, error) {
	var names []string
	for _, t := range r.Tools {
		if t.Name == name || slices.Contains(t.Aliases, name) {
			return t, nil
		}
		if other, ok := t.Behind(name); ok {
			return other, nil
		}
		names = append(names, t.Name)
	}
	return Tool{}, fmt.Errorf("there is no tool named %q; the tools are: %s", name, strings.Join(names, ", "))
}

// Run executes a call and returns its result, which also reports any failure.
// The output function receives live text and may be nil.
func (r *Runner) Run(ctx context.Context, call chat.ToolCall, output func(string)) chat.Message {
	call = r.relayed(call)
	a := attempt{ToolCall: call}
	result, err := r.execute(ctx, &a, output)
	if a.where != nil {
		result.Details.Machine = a.where.Name
	}
	if err != nil {
		result.Value = map[string]any{"success": false, "error": err.Error()}
		result.Failed, result.Details.Error = true, err.Error()
	}
	m := chat.Message{
		Role: chat.Tool, CallID: call.ID, Tool: call.Name, Failed: result.Failed, Images: result.Images,
		Text:    Clip(r.Secrets.Mask(encode(result.Value)+a.remark), maxResult),
		Details: r.maskDetails(result.Details),
	}
	if t, err := r.find(call.Name); err == nil {
		m.Tool = t.Name // surfaces need not know the aliases
	}
	if result.Failed && ctx.Err() != nil {
		m.Kind = chat.Interrupted
	}
	if a.ran && r.After != nil {
		r.After(ctx, a.ToolCall, m)
	}
	return m
}

var errNotRun = errors.New("the turn was stopped before this call ran")

// attempt is a call as Before left it, and what became of it besides its result.
type attempt struct {
	chat.ToolCall
	where  *approval.Elsewhere
	ran    bool
	remark string
}

// denial is an error by which a call was not allowed.
type denial struct{ error }

func (r *Runner) execute(ctx context.Context, a *attempt, output func(string)) (result Result, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the tool crashed, so its outcome is unknown: %v", p)
		}
	}()
	b, err := r.admit(ctx, a)
	// Checkpoints and remarks know only this machine's files.
	if err == nil && r.Checkpoint != nil && a.where == nil {
		defer r.Checkpoint(ctx, a.ID, b.action)()
	}
	if ctx.Err() != nil {
		return result, errNotRun
	}
	if err != nil {
		_, result.Details.Denied = errors.AsType[denial](err)
		return result, err
	}

	live, inner := r.Secrets.Stream(output), r.inner(a.ID)
	defer live.Flush()
	start := time.Now()
	a.ran = true
	result, err = b.run(ctx, Call{Output: live.Write, Tools: inner})
	result.Details.Millis = time.Since(start).Milliseconds()
	if a.remark = inner.remarked(); err == nil && r.Remark != nil && a.where == nil {
		a.remark += r.Remark(b.action)
	}
	return result, err
}

// admit takes a call through all that may refuse it.
func (r *Runner) admit(ctx context.Context, a *attempt) (b bound, err error) {
	if a.Invalid != "" {
		return b, errors.New(a.Invalid)
	}
	t, err := r.find(a.Name)
	if err != nil {
		return b, err
	}
	if a.Name = t.Name; r.Before != nil {
		if a.Args, err = r.Before(ctx, a.ToolCall); err != nil {
			return b, denial{err}
		}
	}
	if r.Reach != nil {
		if a.where, err = r.Reach(ctx, t); err != nil {
			return b, err
		}
	}
	if b, err = t.bind(a.Args); err != nil {
		return b, err
	}
	if b.action.Elsewhere = a.where; r.Approve != nil && ctx.Err() == nil {
		if err := r.Approve(ctx, b.action); err != nil {
			return b, denial{err}
		}
	}
	return b, nil
}

func (r *Runner) maskDetails(d chat.Details) *chat.Details {
	const maxShown = 64 << 10
	d.Summary = r.Secrets.Mask(d.Summary)
	d.Subject = r.Secrets.Mask(d.Subject)
	d.Error = r.Secrets.Mask(d.Error)
	d.Output = Clip(r.Secrets.Mask(d.Output), maxShown)
	for i := range d.Diffs {
		d.Diffs[i].Unified = Clip(r.Secrets.Mask(d.Diffs[i].Unified), maxResult)
	}
	return &d
}

// encode leaves <, > and & alone: escaped, they cost tokens and come back in edits.
func encode(value any) string {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(value); err != nil {
		return encode(map[string]string{"error": err.Error()})
	}
	return strings.TrimSuffix(out.String(), "\n")
}
