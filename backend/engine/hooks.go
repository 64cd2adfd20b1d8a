package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/hook"
	"hermes/backend/provider"
	"hermes/backend/session"
	"hermes/backend/tool"
)

// hookState is what a conversation knows of its hooks.
type hookState struct {
	// active is those that may run, as settled when the latest turn began.
	active atomic.Pointer[hook.Set]
	// answers holds whether the user allowed a hook for this chat, and failed the hooks whose failure they have been told of.
	answers, failed sync.Map
	// changes is Engine.hookChanges as of the answers, which a later word of the user's beats.
	changes int64
}

func configuredHooks(cfg *config.Config) ([]hook.Hook, []string) { return hook.Parse(cfg.Hooks) }

func (e *Engine) consents() hook.Consents { return hook.Consents(e.Home.Path(hook.ConsentFile)) }

// nested reports whether an agent started this process, whose flags and variables are then not the user's word.
func nested() bool { return os.Getenv(Nested) != "" }

func (e *Engine) acceptsHooks(cfg *config.Config) bool {
	byVariable := slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(cfg.Env("HERMES_ACCEPT_HOOKS")))
	return cfg.HooksAutoAccept || !nested() && (e.options.AcceptHooks || byVariable)
}

// sortHooks parts the hooks that have consent from the rest.
func (e *Engine) sortHooks(cfg *config.Config) (agreed, fresh []hook.Hook, err error) {
	hooks, _ := configuredHooks(cfg)
	if len(hooks) == 0 {
		return nil, nil, nil
	}
	given, err := e.consents().Read()
	for _, h := range hooks {
		if slices.ContainsFunc(given, func(c hook.Consent) bool { return c.Covers(h) }) {
			agreed = append(agreed, h)
		} else {
			fresh = append(fresh, h)
		}
	}
	return agreed, fresh, err
}

func (e *Engine) hookWarnings(cfg *config.Config) []string {
	_, warnings := configuredHooks(cfg)
	_, fresh, err := e.sortHooks(cfg)
	if err != nil {
		warnings = append(warnings, err.Error())
	}
	for _, h := range fresh {
		if asked := e.options.Surface.Attended && h.Event != hook.PreDispatch; !asked && !e.acceptsHooks(cfg) {
			warnings = append(warnings, e.Mask(fmt.Sprintf("the %s is skipped until you agree to it, with `hermes hooks approve` or --accept-hooks", h)))
		}
	}
	return warnings
}

// settleHooks asks about new hooks. It does so before a turn, since some run when nobody could be asked.
func (w *worker) settleHooks(ctx context.Context, cfg *config.Config) {
	if inherited := w.root().hooks.active.Load(); w.parent() != nil && inherited != nil { // some may be allowed for that chat only
		w.hooks.active.Store(w.hookSet(w.session, inherited.Hooks, w.shell.Dir, &w.hooks.failed))
		return
	}
	if now := w.hookChanges.Load(); now != w.hooks.changes {
		w.hooks.changes = now
		w.hooks.answers.Clear()
	}
	hooks, _ := configuredHooks(cfg)
	agreed, _, _ := w.sortHooks(cfg) // Warnings tells of a broken list
	hooks = slices.DeleteFunc(hooks, func(h hook.Hook) bool {
		if h.Event == hook.PreDispatch { // which is no chat's
			return true
		}
		if slices.ContainsFunc(agreed, func(a hook.Hook) bool { return a.String() == h.String() }) {
			return false
		}
		if !w.allowHook(ctx, cfg, h) {
			return true
		}
		agreed = append(agreed, h)
		return false
	})
	w.hooks.active.Store(w.hookSet(w.session, hooks, w.shell.Dir, &w.hooks.failed))
}

func (w *worker) allowHook(ctx context.Context, cfg *config.Config, h hook.Hook) bool {
	if allowed, answered := w.hooks.answers.Load(h.String()); answered {
		return allowed == true
	}
	choice, err := chat.Always, ctx.Err()
	if !w.acceptsHooks(cfg) && err == nil {
		reason := "a new hook in config.yaml, which would run with your rights at each " + string(h.Event)
		choice, err = w.askApproval(ctx, chat.Approval{Tool: "hook", Command: w.Mask(h.Command), Reasons: []string{reason}})
	}
	switch {
	case err != nil:
		return false
	case choice == chat.Always:
		if err := w.consents().Grant(h, w.dir); err != nil {
			w.session.Tell("The hook is allowed for this chat only: " + err.Error())
			w.hooks.answers.Store(h.String(), true)
		}
	case choice != chat.Once:
		w.hooks.answers.Store(h.String(), choice == chat.ForChat)
	}
	return choice == chat.Always || choice == chat.ForChat || choice == chat.Once
}

func (e *Engine) hookSet(s *session.Session, hooks []hook.Hook, dir func() string, told *sync.Map) *hook.Set {
	return &hook.Set{
		Hooks: hooks, Session: s.ID(), Profile: e.Home.Profile, Start: s.State().Chat.Dir, Dir: dir,
		Env: e.hookEnv,
		Failed: func(h hook.Hook, err error) {
			e.Log.Warn("a hook failed", "event", h.Event, "command", h.Command, "error", err)
			if _, before := told.LoadOrStore(h.String(), true); !before && h.Event != hook.SessionClose {
				s.Tell(e.Mask(fmt.Sprintf("The %s failed: %v", h, err)))
			}
		},
	}
}

func (e *Engine) hookEnv() []string { return append(e.toolEnv(), Nested+"=1") }

// hookScripts are guarded like config.yaml, since changing one changes what the user agreed to.
func hookScripts(cfg *config.Config, dir string) (files []string) {
	hooks, _ := configuredHooks(cfg)
	for _, h := range hooks {
		if script := h.Script(dir); script != "" {
			files = append(files, script)
		}
	}
	return files
}

func (w *worker) fire(ctx context.Context, event hook.Event, extra map[string]any) string {
	return w.hooks.active.Load().Fire(ctx, event, hook.Facts{Extra: extra})
}

// hookTurn runs the hooks that begin a turn, and returns what runs those that end it.
func (w *worker) hookTurn(ctx context.Context, cfg *config.Config, model string) (end func(failure error), err error) {
	w.settleHooks(ctx, cfg)
	messages := w.session.State().Messages
	first := !slices.ContainsFunc(messages, func(m chat.Message) bool { return m.Role == chat.Assistant })
	extra := map[string]any{"model": model, "platform": w.opts().Surface.Name, "user_message": lastPrompt(messages).Text, "is_first_turn": first}
	if first {
		w.fire(ctx, hook.SessionStart, extra)
	}
	if text := w.fire(ctx, hook.PreTurn, extra); text != "" {
		err = w.session.Append(chat.Message{Role: chat.User, Kind: chat.Notice, Text: "A hook of the user's adds this context.\n" + w.Mask(text)})
	}
	return func(failure error) {
		if messages := w.session.State().Messages; failure == nil && len(messages) > 0 {
			extra["assistant_response"] = messages[len(messages)-1].Text
			w.fire(ctx, hook.PostTurn, extra)
		}
		extra["completed"], extra["interrupted"] = failure == nil, ctx.Err() != nil
		if ctx.Err() == nil {
			w.fire(ctx, hook.SessionEnd, extra)
		} else { // Stop must not wait
			w.tasks.Go(func() { w.fireLast(hook.SessionEnd, extra) })
		}
	}, err
}

// fireLast is for when there is no turn left to end a hook, and Hermes may be quitting.
func (w *worker) fireLast(event hook.Event, extra map[string]any) {
	ctx, cancel := context.WithTimeout(context.Background(), lastHookTime)
	defer cancel()
	w.fire(ctx, event, extra)
}

const lastHookTime = 10 * time.Second

func (w *worker) beforeTool(ctx context.Context, call chat.ToolCall) (string, error) {
	args, err := w.hooks.active.Load().Screen(ctx, toolFacts(call))
	return string(args), err
}

func (w *worker) afterTool(ctx context.Context, call chat.ToolCall, result chat.Message) {
	facts := toolFacts(call)
	facts.Extra["result"], facts.Extra["failed"], facts.Extra["duration_ms"] = result.Text, result.Failed, result.Details.Millis
	w.hooks.active.Load().Fire(ctx, hook.PostTool, facts)
}

// hookAgreed wraps the calls that are made outside a turn, when nobody is asked about a new hook.
func (w *worker) hookAgreed(r *tool.Runner, cfg *config.Config) {
	agreed, _, _ := w.sortHooks(cfg)
	dir := w.session.State().Chat.Dir
	w.hooks.active.CompareAndSwap(nil, w.hookSet(w.session, agreed, func() string { return dir }, &w.hooks.failed))
	r.Before, r.After = w.beforeTool, w.afterTool
}

func toolFacts(call chat.ToolCall) hook.Facts {
	return hook.Facts{Tool: call.Name, Input: json.RawMessage(call.Args), Extra: map[string]any{"tool_call_id": call.ID}}
}

// askWithHooks is askApproval for a tool call.
func (w *worker) askWithHooks(ctx context.Context, a chat.Approval) (chat.Choice, error) {
	if !w.opts().Surface.Attended {
		return w.askApproval(ctx, a)
	}
	facts := hook.Facts{Tool: a.Tool, Extra: map[string]any{"command": a.Command, "description": strings.Join(a.Reasons, "; ")}}
	w.hooks.active.Load().Fire(ctx, hook.PreApproval, facts)
	choice, err := w.askApproval(ctx, a)
	if facts.Extra["choice"] = choice; err != nil {
		facts.Extra["choice"] = "timeout"
	}
	w.hooks.active.Load().Fire(ctx, hook.PostApproval, facts)
	return choice, err
}

// answerWithHooks is answer between the hooks of a request.
func (m *model) answerWithHooks(ctx context.Context, on provider.Listener) (provider.Reply, error) {
	m.fire(ctx, hook.PreRequest, map[string]any{"model": m.routes[0].Model, "provider": m.routes[0].Provider})
	reply, err := m.answer(ctx, on)
	if err == nil {
		m.fire(ctx, hook.PostRequest, map[string]any{"model": reply.Route.Model, "provider": reply.Route.Provider, "usage": reply.Usage})
	}
	return reply, err
}

// freshChat is NewChat for /new. Only hooks that already have consent hear of it.
func (e *Engine) freshChat(dir string) *session.Session {
	s := e.NewChat(dir)
	e.TellOfReset(s)
	return s
}

// TellOfReset runs the hooks for a conversation that has taken another's place.
func (e *Engine) TellOfReset(s *session.Session) {
	if agreed, _, _ := e.sortHooks(e.Settings.LastGood()); len(agreed) > 0 {
		dir := s.State().Chat.Dir
		set := e.hookSet(s, agreed, func() string { return dir }, &sync.Map{})
		e.tasks.Go(func() { set.Fire(e.ctx, hook.SessionReset, hook.Facts{}) })
	}
}
