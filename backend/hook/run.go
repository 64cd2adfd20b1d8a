package hook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"hermes/backend/child"
	"hermes/backend/fsutil"
)

const (
	// maxReply is the most that is read from a hook, and maxText the most of it that a model gets.
	maxReply, maxText = 4 << 20, 10_000
	codeBlock         = 2
)

// Set is the hooks that may run in a conversation. A nil Set runs none.
type Set struct {
	Hooks            []Hook
	Session, Profile string
	// Start is the chat's folder. A script that is named relative to it is found there, wherever the terminal has gone.
	Start string
	// Dir returns the folder that hooks run in, and Env their environment.
	Dir func() string
	Env func() []string
	// Failed is told of a hook that failed.
	Failed func(Hook, error)
}

// Facts are what a hook is told.
type Facts struct {
	Tool  string
	Input json.RawMessage
	Extra map[string]any
}

// reply has both spellings of each thing that a hook may print.
type reply struct {
	Action, Decision, Message, Reason, Context, Text string
	Args                                             json.RawMessage
	ToolInput                                        json.RawMessage `json:"tool_input"`
}

func (s *Set) at(event Event, tool string) []Hook {
	if s == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Hooks), func(h Hook) bool {
		return h.Event != event || tool != "" && h.matcher != nil && !h.matcher.MatchString(tool)
	})
}

// Fire runs the hooks of an event in order, and returns the context that they offer.
func (s *Set) Fire(ctx context.Context, event Event, f Facts) string {
	var offered []string
	for _, h := range s.at(event, f.Tool) {
		if r, err := s.run(ctx, h, f); err != nil {
			s.fail(ctx, h, err)
		} else if text := strings.TrimSpace(r.Context); text != "" {
			offered = append(offered, shorten(text))
		}
	}
	return strings.Join(offered, "\n\n")
}

// Screen runs the hooks before a tool call. It returns the arguments as they leave them, or why the call is blocked.
func (s *Set) Screen(ctx context.Context, f Facts) (json.RawMessage, error) {
	for _, h := range s.at(PreTool, f.Tool) {
		r, err := s.run(ctx, h, f)
		if err == nil {
			switch verdict := strings.ToLower(cmp.Or(r.Action, r.Decision)); verdict {
			case "block", "deny":
				return nil, fmt.Errorf("blocked by the user's hook: %s", shorten(cmp.Or(r.Message, r.Reason, "it gave no reason")))
			case "modify":
				f.Input, err = r.modify(f.Input)
			case "", "allow", "approve", "continue": // which skips no approval
			default:
				err = fmt.Errorf("it asked to %q, but can only block or modify", shorten(verdict))
			}
		}
		if err == nil {
			continue
		}
		if s.fail(ctx, h, err); h.FailClosed {
			return nil, fmt.Errorf("blocked, because a hook of the user's that must pass failed: %w", err)
		}
	}
	return f.Input, nil
}

// Dispatch runs the hooks before a message from a platform is acted on, until one decides.
// It returns the text that one gave in its place, if any did, or why the message is to be dropped.
func (s *Set) Dispatch(ctx context.Context, f Facts) (rewritten string, skip error) {
	for _, h := range s.at(PreDispatch, "") {
		r, err := s.run(ctx, h, f)
		switch verdict := strings.ToLower(cmp.Or(r.Action, r.Decision)); {
		case err != nil:
		case verdict == "":
			continue
		case verdict == "allow":
			return "", nil
		case verdict == "skip" || verdict == "block":
			return "", errors.New(shorten(cmp.Or(r.Reason, r.Message, "it gave no reason")))
		case verdict == "rewrite" && strings.TrimSpace(r.Text) != "":
			return r.Text, nil
		default:
			err = fmt.Errorf("it asked to %q, but can only allow, skip, or rewrite with a text", shorten(verdict))
		}
		if s.fail(ctx, h, err); h.FailClosed {
			return "", fmt.Errorf("a hook that must pass failed: %w", err)
		}
	}
	return "", nil
}

// modify lays the hook's arguments over the model's.
func (r reply) modify(input json.RawMessage) (json.RawMessage, error) {
	var args, changes map[string]json.RawMessage
	if r.Args == nil {
		r.Args = r.ToolInput
	}
	if json.Unmarshal(r.Args, &changes) != nil || changes == nil {
		return input, errors.New("it asked to modify the call, but gave no object in args")
	}
	_ = json.Unmarshal(input, &args) // if they are not an object, the hook's stand alone
	for name, value := range args {
		if _, changed := changes[name]; !changed {
			changes[name] = value
		}
	}
	return json.Marshal(changes)
}

func (s *Set) fail(ctx context.Context, h Hook, err error) {
	if ctx.Err() == nil {
		s.Failed(h, err)
	}
}

func (s *Set) run(ctx context.Context, h Hook, f Facts) (r reply, err error) {
	if h.fault != nil {
		return r, h.fault
	}
	payload := map[string]any{
		"hook_event_name": h.Event, "tool_name": nil, "tool_input": f.Input,
		"session_id": s.Session, "cwd": s.Dir(), "profile": s.Profile, "extra": struct{}{},
	}
	if f.Tool != "" {
		payload["tool_name"] = f.Tool
	}
	if f.Extra != nil {
		payload["extra"] = f.Extra
	}
	var input bytes.Buffer
	encoder := json.NewEncoder(&input)
	encoder.SetEscapeHTML(false) // many hooks only grep their input
	if err := encoder.Encode(payload); err != nil {
		return r, err
	}

	ctx, cancel := context.WithTimeoutCause(ctx, h.Timeout, fmt.Errorf("it timed out after %v", h.Timeout))
	defer cancel()
	env := s.Env()
	argv := h.anchored(s.Start)
	program, err := child.LookPath(argv[0], s.Dir(), env)
	if err != nil {
		return r, err
	}
	var stdout, stderr head
	cmd := child.Apart(child.Command(ctx, program, argv[1:]...))
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = s.Dir(), env, &input, &stdout, &stderr
	cmd.WaitDelay = 500 * time.Millisecond // for one that leaves something running
	err = cmd.Run()
	text, _ := fsutil.Decode(stdout)
	complaint := shorten(strings.TrimSpace(string(stderr)))
	unreadable := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(text), "{}")), &r)
	switch {
	case ctx.Err() != nil:
		return r, context.Cause(ctx)
	case h.Event.screens() && cmd.ProcessState.ExitCode() == codeBlock:
		return reply{Action: "block", Message: cmp.Or(complaint, r.Message, r.Reason)}, nil
	case strings.EqualFold(cmp.Or(r.Action, r.Decision), "block"): // however it ended
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return r, errors.New(strings.TrimSuffix(err.Error()+": "+complaint, ": "))
	case unreadable != nil && (h.Event.screens() || h.Event == PreTurn):
		return r, fmt.Errorf("what it printed is not the JSON object that was expected: %w", unreadable)
	}
	return r, nil
}

// head keeps the start of what it is given.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), maxReply-len(*h))]...)
	return len(p), nil
}

func shorten(text string) string {
	if len(text) > maxText {
		return strings.ToValidUTF8(text[:maxText], "") + " [cut short]"
	}
	return text
}
