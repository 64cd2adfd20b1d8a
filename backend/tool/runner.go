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
	result, remark, err := r.execute(ctx, call, output)
	if err != nil {
		result.Value = map[string]any{"success": false, "error": err.Error()}
		result.Failed, result.Details.Error = true, err.Error()
	}
	m := chat.Message{
		Role: chat.Tool, CallID: call.ID, Tool: call.Name, Failed: result.Failed, Images: result.Images,
		Text:    Clip(r.Secrets.Mask(encode(result.Value)+remark), maxResult),
		Details: r.maskDetails(result.Details),
	}
	if t, err := r.find(call.Name); err == nil {
		m.Tool = t.Name // surfaces need not know the aliases
	}
	if result.Failed && ctx.Err() != nil {
		m.Kind = chat.Interrupted
	}
	return m
}

var errNotRun = errors.New("the user stopped the turn before this call ran")

func (r *Runner) execute(ctx context.Context, call chat.ToolCall, output func(string)) (result Result, remark string, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the tool crashed, so its outcome is unknown: %v", p)
		}
	}()
	if call.Invalid != "" {
		return result, "", errors.New(call.Invalid)
	}
	t, err := r.find(call.Name)
	if err != nil {
		return result, "", err
	}
	b, err := t.bind(call.Args)
	if err != nil {
		return result, "", err
	}
	if r.Approve != nil && ctx.Err() == nil {
		err = r.Approve(ctx, b.action)
	}
	if err == nil && r.Checkpoint != nil {
		defer r.Checkpoint(ctx, call.ID, b.action)()
	}
	if ctx.Err() != nil {
		return result, "", errNotRun
	}
	if err != nil {
		result.Details.Denied = true
		return result, "", err
	}

	live := r.Secrets.Stream(output)
	defer live.Flush()
	start := time.Now()
	result, err = b.run(ctx, Call{Output: live.Write})
	result.Details.Millis = time.Since(start).Milliseconds()
	if err == nil && r.Remark != nil {
		remark = r.Remark(b.action)
	}
	return result, remark, err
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
