package drive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"hermes/backend/browser"
	"hermes/backend/browser/devtools"
)

// Console returns what the page has logged. It needs no answer from the page.
func (p Pilot) Console(ctx context.Context, thenClear bool) (entries []browser.Entry, err error) {
	_, err = p.inspect(ctx, func(_ context.Context, r *run) error {
		entries, r.logged = r.page.Log(0)
		for i := range entries {
			entries[i].Text = r.passwords.mask(entries[i].Text)
		}
		if thenClear {
			r.page.ClearLog()
		}
		return nil
	})
	return entries, err
}

var errVeiled = errors.New("while a password field is filled, only expressions that change nothing can run; send the form or clear the field first")

// Evaluate runs an expression as the page's own script, and returns its value as JSON with what it did to the page.
func (p Pilot) Evaluate(ctx context.Context, expression string) (value json.RawMessage, report *Report, err error) {
	report, err = p.act(ctx, func(ctx context.Context, r *run) error {
		r.terse = true
		// Masking cannot find a password that an expression has reversed or split up, so it gets none to read.
		defer r.unveil(r.before)
		veiled, err := r.veil(ctx, r.before, "value")
		if err != nil {
			return err
		}
		const objectGroup = "expression"
		defer devtools.Send(r.page.Session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: objectGroup})
		ctx, release := r.page.Bound(ctx)
		defer release()
		reply, err := devtools.Call(ctx, r.page.Session, runtime.Evaluate, runtime.EvaluateParams{
			Expression: expression, ObjectGroup: objectGroup, AwaitPromise: new(true), ReplMode: new(!veiled), GeneratePreview: new(true),
			ThrowOnSideEffect: &veiled, Timeout: runtime.TimeDelta(r.patience().Milliseconds()),
		})
		switch {
		case isPrompt(err):
			r.did("began the expression")
			return err
		case err != nil && ctx.Err() == nil && time.Since(r.watch.began) >= r.patience():
			return fmt.Errorf("the expression was stopped after %v", r.patience())
		case err != nil:
			return err
		case reply.ExceptionDetails == nil:
			value, err = r.valueOf(ctx, reply.Result)
			return err
		case veiled && strings.Contains(browser.Thrown(reply.ExceptionDetails), "side-effect"):
			return errVeiled
		}
		return errors.New(clip(browser.Thrown(reply.ExceptionDetails), 1000))
	})
	return value, report, err
}

// valueOf gives data as JSON, and anything else as a console would.
func (r *run) valueOf(ctx context.Context, o *runtime.RemoteObject) (json.RawMessage, error) {
	if o.Subtype == "promise" {
		reply, err := devtools.Call(ctx, r.page.Session, runtime.AwaitPromise, runtime.AwaitPromiseParams{PromiseObjectID: o.ObjectID, GeneratePreview: new(true)})
		if err != nil {
			return nil, err
		} else if reply.ExceptionDetails != nil {
			return nil, errors.New(clip(browser.Thrown(reply.ExceptionDetails), 1000))
		}
		o = reply.Result
	}
	data := o.Value
	if o.Type == "object" && (o.Subtype == "" || o.Subtype == "array") {
		params := runtime.CallFunctionOnParams{FunctionDeclaration: "function () { return this }", ObjectID: o.ObjectID, ReturnByValue: new(true)}
		if reply, err := devtools.Call(ctx, r.page.Session, runtime.CallFunctionOn, params); err == nil {
			data = reply.Result.Value
		}
	}
	if len(data) == 0 {
		return json.Marshal(r.passwords.mask(browser.Describe(o)))
	}
	return r.maskJSON(data)
}

// maskJSON masks the strings in a value. Should a password be spelled by its other parts, the whole becomes a string.
func (r *run) maskJSON(data []byte) (json.RawMessage, error) {
	var value any
	dec := json.NewDecoder(strings.NewReader(string(data)))
	dec.UseNumber()
	if err := dec.Decode(&value); err != nil {
		return nil, err
	}
	// Encoding anew gives each string the one spelling that the mask knows.
	plain, err := json.Marshal(value)
	masked := r.passwords.mask(string(plain))
	if err != nil || masked == string(plain) {
		return data, err
	} else if json.Valid([]byte(masked)) {
		return json.RawMessage(masked), nil
	}
	return json.Marshal(masked)
}

// Command is a command of the DevTools protocol.
type Command struct {
	Method string
	Params map[string]any
	// Frame is the id of the frame or tab to send it to. Empty means the active tab.
	Frame string
}

// Send sends a command to a page of the window, and returns its result.
func (p Pilot) Send(ctx context.Context, c Command) (result json.RawMessage, err error) {
	_, err = p.inspect(ctx, func(ctx context.Context, r *run) error {
		session, err := r.sessionOf(c.Frame)
		if err != nil {
			return err
		}
		if c.Params == nil {
			c.Params = map[string]any{}
		}
		ctx, release := r.page.Bound(ctx)
		defer release()
		data, err := devtools.Call(ctx, session, cdp.Command[map[string]any, jsonv2.Value]{Method: c.Method}, c.Params)
		if err == nil {
			result, err = r.maskJSON(data)
		}
		return err
	})
	return result, err
}

func (r *run) sessionOf(id string) (*devtools.Session, error) {
	if id == "" {
		return r.page.Session, nil
	}
	for _, tab := range r.Window.Tabs() {
		if page := tab.Current(); page != nil {
			for _, f := range page.Frames() {
				if string(f.ID) == id {
					r.use(page)
					return f.Session, nil
				}
			}
		}
	}
	return nil, fmt.Errorf("no tab or frame of this chat has the id %s; Page.getFrameTree lists them", id)
}
