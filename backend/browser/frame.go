package browser

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"hermes/backend/browser/devtools"
)

// World is the isolated world of our scripts. It shares the page's DOM, and
// none of its variables or prototypes.
const World = "hermes"

//go:embed script/base.js
var baseScript string

// ErrNoDocument is the result of a call to a frame that is between two documents, or has gone.
var ErrNoDocument = errors.New("the page was navigating")

// Frame is a page's main frame or an iframe, at one moment.
type Frame struct {
	ID cdp.FrameID
	// Parent is empty for the main frame.
	Parent cdp.FrameID
	URL    string
	Page   *Page
	// Session is not the page's own if the frame is in another process.
	Session *devtools.Session
	// World is the context of our scripts, or 0 between documents.
	World runtime.ExecutionContextID
	// Document is new for each document, across all pages.
	Document string
}

// Frames returns the page's frames: the main one first, and each after its parent.
func (p *Page) Frames() []Frame {
	defer p.lock()()
	frames := make([]Frame, len(p.frames))
	for i, f := range p.frames {
		frames[i] = *f
	}
	return frames
}

// Main returns the main frame.
func (p *Page) Main() Frame { return p.Frames()[0] }

func (p *Page) frame(id cdp.FrameID) *Frame {
	if i := slices.IndexFunc(p.frames, func(f *Frame) bool { return f.ID == id }); i >= 0 {
		return p.frames[i]
	}
	return nil
}

// ensureFrame adds a frame unless it is known, or its parent is not.
func (p *Page) ensureFrame(id, parent cdp.FrameID, s *devtools.Session) *Frame {
	if p.frame(id) == nil && p.frame(parent) != nil {
		p.frames = append(p.frames, &Frame{ID: id, Parent: parent, Page: p, Session: s})
	}
	return p.frame(id)
}

// removeBelow removes a frame's descendants.
func (p *Page) removeBelow(id cdp.FrameID) {
	gone := map[cdp.FrameID]bool{id: true}
	p.frames = slices.DeleteFunc(p.frames, func(f *Frame) bool {
		gone[f.ID] = gone[f.ID] || gone[f.Parent]
		return gone[f.Parent]
	})
}

func (p *Page) followFrames(s *devtools.Session) {
	handle(p, s, page.FrameAttached, func(e page.EventFrameAttached) { p.ensureFrame(e.FrameID, e.ParentFrameID, s) })
	handle(p, s, page.FrameDetached, func(e page.EventFrameDetached) {
		if e.Reason != page.FrameDetachedReasonSwap { // which only moves it to another process
			p.removeBelow(e.FrameID)
			p.frames = slices.DeleteFunc(p.frames, func(f *Frame) bool { return f.ID == e.FrameID && f.Parent != "" })
		}
	})
	handle(p, s, page.FrameNavigated, func(e page.EventFrameNavigated) { p.navigated(s, e.Frame) })
	handle(p, s, page.NavigatedWithinDocument, func(e page.EventNavigatedWithinDocument) {
		if f := p.frame(e.FrameID); f != nil {
			if f.URL = e.URL; f.Parent == "" {
				p.arrived(e.URL)
			}
		}
	})
	handle(p, s, target.AttachedToTarget, func(e target.EventAttachedToTarget) {
		child := s.Child(e.SessionID)
		if e.TargetInfo.Type == "iframe" {
			p.ensureFrame(cdp.FrameID(e.TargetInfo.TargetID), e.TargetInfo.ParentFrameID, child)
			p.attach(child)
			// Calls to a frame whose process died would never be answered.
			handle(p, child, inspector.TargetCrashed, func(inspector.EventTargetCrashed) { p.forgetWorlds(child, "") })
			return
		}
		if e.TargetInfo.Type == "service_worker" { // other workers' requests pass through their page's guard
			p.guard(child)
		} else {
			defer devtools.Send(s, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: e.SessionID})
		}
		devtools.Send(child, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	})
	p.followWorlds(s)
	devtools.Send(s, page.Enable, page.EnableParams{})
	devtools.Send(s, runtime.Enable, cdp.Empty{})
	devtools.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: "toHermes", ExecutionContextName: World})
	devtools.Send(s, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)})
	inject(s, "base", baseScript)
}

func (p *Page) navigated(s *devtools.Session, to *cdp.Frame) {
	f := p.ensureFrame(to.ID, to.ParentID, s)
	if f == nil {
		return
	}
	if f.Parent == "" && f.URL == "" && p.tab.opener != nil {
		go p.vet(to.URL)
	}
	p.removeBelow(f.ID)
	p.forgetRequests(to)
	if f.URL = cmp.Or(to.UnreachableURL, to.URL+to.URLFragment); f.Parent == "" {
		p.tab.title, p.log.errors = "", 0
		p.clearPrompts(func(q *prompt) bool { return q.Kind != SignIn })
		p.arrived(f.URL)
	}
}

func (p *Page) followWorlds(s *devtools.Session) {
	handle(p, s, runtime.ExecutionContextCreated, func(e runtime.EventExecutionContextCreated) {
		var about struct{ FrameID cdp.FrameID }
		if e.Context.Name != World || json.Unmarshal(e.Context.AuxData, &about) != nil {
			return
		}
		if f := p.frame(about.FrameID); f != nil {
			f.Session, f.World, f.Document = s, e.Context.ID, e.Context.UniqueID
		}
	})
	handle(p, s, runtime.ExecutionContextDestroyed, func(e runtime.EventExecutionContextDestroyed) {
		p.forgetWorlds(s, e.ExecutionContextUniqueID)
	})
	handle(p, s, runtime.ExecutionContextsCleared, func(runtime.EventExecutionContextsCleared) { p.forgetWorlds(s, "") })
	devtools.On(s, runtime.BindingCalled, func(e runtime.EventBindingCalled) {
		frames := p.Frames()
		i := slices.IndexFunc(frames, func(f Frame) bool { return f.Session == s && f.World == e.ExecutionContextID })
		var signal Signal
		if i >= 0 && e.Name == "toHermes" && json.Unmarshal([]byte(e.Payload), &signal) == nil {
			signal.Frame = frames[i]
			p.receive(signal)
		}
	})
}

// forgetWorlds records the end of one document of a session or, given "", of all.
func (p *Page) forgetWorlds(s *devtools.Session, document string) {
	for _, f := range p.frames {
		if f.Session == s && (document == "" || f.Document == document) {
			f.World, f.Document = 0, ""
		}
	}
}

func (p *Page) receive(s Signal) {
	if s.Kind != "title" {
		p.tab.window.emit(s)
		return
	}
	defer p.lock()()
	if p.tab.page == p {
		_ = json.Unmarshal(s.Data, &p.tab.title)
		p.tab.window.changed()
	}
}

// Call calls a top-level function of an extension's script, waits for any promise,
// and decodes the value into result unless that is nil. The arguments travel as
// JSON, except that a runtime.RemoteObjectID arrives as its object.
func (f Frame) Call(ctx context.Context, result any, function string, args ...any) error {
	value, err := f.call(ctx, function, args, true)
	if err != nil || result == nil || len(value.Value) == 0 {
		return err
	}
	return json.Unmarshal(value.Value, result)
}

// Send calls a function that takes no arguments, and does not wait for it.
func (f Frame) Send(function string) {
	if f.World != 0 {
		devtools.Send(f.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{FunctionDeclaration: function, UniqueContextID: f.Document})
	}
}

// Object is like Call, but returns a handle on the value, which is empty for null.
func (f Frame) Object(ctx context.Context, function string, args ...any) (runtime.RemoteObjectID, error) {
	value, err := f.call(ctx, function, args, false)
	if err != nil {
		return "", err
	}
	return value.ObjectID, nil
}

func (f Frame) call(ctx context.Context, function string, args []any, byValue bool) (*runtime.RemoteObject, error) {
	ctx, cancel := f.Page.Bound(ctx)
	defer cancel()
	if f.World == 0 {
		return nil, cmp.Or(context.Cause(ctx), ErrNoDocument)
	}
	params := runtime.CallFunctionOnParams{FunctionDeclaration: function, UniqueContextID: f.Document, AwaitPromise: new(true), ReturnByValue: &byValue}
	for _, arg := range args {
		if object, ok := arg.(runtime.RemoteObjectID); ok {
			params.Arguments = append(params.Arguments, &runtime.CallArgument{ObjectID: object})
			continue
		}
		data, err := json.Marshal(arg)
		if err != nil {
			return nil, err
		}
		params.Arguments = append(params.Arguments, &runtime.CallArgument{Value: data})
	}
	reply, err := devtools.Call(ctx, f.Session, runtime.CallFunctionOn, params)
	// The browser has several wordings for a context that is gone, and no other cause to refuse this command.
	if _, refused := errors.AsType[*devtools.Error](err); refused || errors.Is(err, devtools.ErrClosed) && f.Page.life.Err() == nil {
		return nil, errors.Join(ErrNoDocument, err)
	}
	if err == nil && reply.ExceptionDetails != nil {
		first, _, _ := strings.Cut(Thrown(reply.ExceptionDetails), "\n")
		err = errors.New(strings.TrimPrefix(first, "Error: "))
	}
	return reply.Result, err
}

// Origin returns where the frame's viewport begins in the page's own.
func (f Frame) Origin(ctx context.Context) (x, y float64, err error) {
	ctx, cancel := f.Page.Bound(ctx)
	defer cancel()
	frames := f.Page.Frames()
	// A box is given relative to the topmost frame of its process, so only one is needed for each process.
	for measured := (*devtools.Session)(nil); f.Parent != ""; {
		i := slices.IndexFunc(frames, func(o Frame) bool { return o.ID == f.Parent })
		if i < 0 {
			return 0, 0, ErrNoDocument
		}
		if s := frames[i].Session; s != measured {
			owner, err := devtools.Call(ctx, s, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: f.ID})
			if err != nil {
				return 0, 0, err
			}
			box, err := devtools.Call(ctx, s, dom.GetBoxModel, dom.GetBoxModelParams{BackendNodeID: owner.BackendNodeID})
			if err != nil {
				return 0, 0, err
			}
			x, y, measured = x+box.Model.Content[0], y+box.Model.Content[1], s
		}
		f = frames[i]
	}
	return x, y, nil
}
