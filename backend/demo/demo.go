// Package demo is "Watch it work": a fixed script that stands in for a model,
// so that someone with no key yet can see the real tools drive a real page.
package demo

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"hermes/backend/agent"
	"hermes/backend/chat"
	"hermes/backend/provider"
)

// The demonstration's chat.
const (
	Source = "demo"
	Title  = "Watch it work (a fixed script)"
	Prompt = "Try the sign-up form on the sample page."
)

const pageName = "sample.html"

//go:embed sample.html
var page []byte

// Install writes the sample page into the folder that the chat works in.
func Install(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, pageName), page, 0o600)
}

type step struct {
	// after must be in the previous result, so that the script never claims what did not happen.
	after     string
	say, tool string
	args      map[string]string
}

func drive(action, ref, text string) step {
	s := step{tool: "drive_preview", args: map[string]string{"action": action, "ref": ref}}
	if text != "" {
		s.args["text"] = text
	}
	return s
}

func (s step) saying(after, say string) step {
	s.after, s.say = after, say
	return s
}

func script() []step {
	return []step{
		{
			say:  "These words are a fixed script: no model is connected. The browser, the clicks and the results are real.",
			tool: "open_preview", args: map[string]string{"url": pageName},
		},
		drive("elements", "", ""),
		drive("type", "inp-email", "ada@example.com"),
		drive("type", "sel-plan", "Team"),
		drive("click", "btn-create-account", ""),
		drive("click", "chk-accept-terms", "").saying("Please accept the terms first", "The click came back with what it changed: the page wants its terms accepted."),
		drive("click", "btn-create-account", ""),
		{
			after: "Your Team account is ready",
			tool:  "annotate_preview", args: map[string]string{"selector": "#outcome", "label": "It worked"},
		},
		{say: "The form works. You can use the page yourself now, or unfold any step to see what a model would have been told."},
	}
}

// Model plays the script, at a pace that a person can follow. Latest returns the chat's last message.
func Model(latest func() chat.Message) agent.Model {
	steps := script()
	return func(ctx context.Context, on provider.Listener) (provider.Reply, error) {
		next := step{say: "The script ends here, because the last step did not go as it was written. A model would read why, and adapt."}
		if last := latest(); len(steps) > 0 && !last.Failed && strings.Contains(last.Text, steps[0].after) {
			next, steps = steps[0], steps[1:]
		}
		reply := chat.Message{Role: chat.Assistant, Text: next.say}
		if next.tool != "" {
			args, _ := json.Marshal(next.args) // strings always encode
			reply.Calls = []chat.ToolCall{{ID: fmt.Sprint("demo_", len(steps)), Name: next.tool, Args: string(args)}}
		}
		for word := range strings.SplitAfterSeq(next.say, " ") {
			on.Delta(chat.Draft{Text: word})
			pause(ctx, 30*time.Millisecond)
		}
		pause(ctx, 700*time.Millisecond)
		return provider.Reply{Message: reply}, ctx.Err()
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
