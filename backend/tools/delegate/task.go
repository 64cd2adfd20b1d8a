package delegate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"hermes/backend/chat"
	"hermes/backend/tool"
)

// maxSummary is in bytes. The whole reply stays in the subagent's chat.
const maxSummary = 24 << 10

// Task is one subagent's work.
type Task struct {
	Goal     string         `json:"goal"`
	Context  string         `json:"context,omitempty"`
	Role     string         `json:"role,omitempty" schema:"hidden"`
	Schema   map[string]any `json:"output_schema,omitempty" schema:"hidden"`
	Toolsets []string       `json:"toolsets,omitempty" schema:"hidden"`
}

// Orchestrates reports whether the subagent is meant to start its own.
func (t Task) Orchestrates() bool { return strings.EqualFold(t.Role, "orchestrator") }

// Status says how a task ended.
type Status string

// The statuses.
const (
	Completed   Status = "completed"
	Failed      Status = "failed"
	Interrupted Status = "interrupted"
	// CutOff is for one whose process ended.
	CutOff Status = "cut_off"
)

// Result is what came of a Task.
type Result struct {
	Index  int    `json:"task_index"`
	ID     string `json:"subagent_id"`
	Goal   string `json:"-"`
	Status Status `json:"status"`
	// Summary is the subagent's last reply, which is not its conclusion unless it completed.
	Summary string  `json:"summary"`
	Error   string  `json:"error,omitempty"`
	Seconds float64 `json:"duration_seconds"`
}

// Do has a subagent work on the task. turn runs one turn of its conversation, and returns the last reply.
func (t Task) Do(ctx context.Context, turn func(ctx context.Context, prompt string) (string, error)) Result {
	start := time.Now()
	reply, err := turn(ctx, t.prompt())
	if wrong := t.check(reply); err == nil && wrong != nil {
		if reply, err = turn(ctx, fmt.Sprintf("That reply cannot be used: %v. Send only the corrected JSON.", wrong)); err == nil {
			err = t.check(reply)
		}
	}
	r := Result{Status: Completed, Summary: tool.Clip(reply, maxSummary), Seconds: math.Round(time.Since(start).Seconds()*10) / 10}
	if errors.Is(err, context.Canceled) {
		r.Status = Interrupted
	} else if err != nil {
		r.Status, r.Error = Failed, err.Error()
	}
	return r
}

// Recover returns what came of an agent whose result was never handed over, from its conversation.
func Recover(a chat.Agent, messages []chat.Message, unfinished Status) Result {
	r := Result{ID: a.ID, Goal: a.Goal, Status: unfinished, Summary: tool.Clip(chat.LastReply(messages), maxSummary)}
	if n := len(messages); n > 0 && messages[n-1].Role == chat.Assistant && messages[n-1].Kind == "" && len(messages[n-1].Calls) == 0 {
		r.Status = Completed
	}
	return r
}

func (t Task) prompt() string {
	text := t.Goal
	if t.Context != "" {
		text += "\n\nContext:\n" + t.Context
	}
	if len(t.Schema) > 0 {
		schema, _ := json.Marshal(t.Schema) // it came as JSON
		text += "\n\nYour last reply must be nothing but JSON that fits this schema:\n" + string(schema)
	}
	return text
}

// form returns nil if any reply will do.
func (t Task) form() (*jsonschema.Resolved, error) {
	if len(t.Schema) == 0 {
		return nil, nil
	}
	var schema jsonschema.Schema
	data, _ := json.Marshal(t.Schema)
	if err := json.Unmarshal(data, &schema); err != nil {
		return nil, err
	}
	return schema.Resolve(nil)
}

func (t Task) check(reply string) error {
	form, err := t.form()
	if form == nil {
		return err
	}
	var value any
	if err := json.Unmarshal([]byte(strings.TrimPrefix(strings.Trim(reply, "`"), "json")), &value); err != nil {
		return fmt.Errorf("the reply is not JSON: %w", err)
	}
	if err := form.Validate(value); err != nil {
		return fmt.Errorf("the reply does not fit the schema: %w", err)
	}
	return nil
}

// Report puts results into words that serve both the model and the user. The first line sums them up.
func Report(results []Result) string {
	var b strings.Builder
	if len(results) > 1 {
		fmt.Fprintf(&b, "%d subagents have ended.\n\n", len(results))
	}
	for _, r := range results {
		switch r.Status {
		case Completed:
			fmt.Fprintf(&b, "Subagent finished: %s\n", r.Goal)
		case Failed:
			fmt.Fprintf(&b, "Subagent failed: %s\nThe cause: %s\n", r.Goal, r.Error)
		case Interrupted:
			fmt.Fprintf(&b, "Subagent stopped before it finished: %s\nIt may have changed files.\n", r.Goal)
		case CutOff:
			fmt.Fprintf(&b, "Subagent cut off when Hermes was closed: %s\nIt is not running, will not start again, and may have changed files. "+
				"If the work is still wanted, check what is done, and do or delegate only the rest. Its chat is %s.\n", r.Goal, r.ID)
		}
		if r.Summary != "" && r.Status != Completed {
			b.WriteString("Its last words were:\n")
		}
		b.WriteString(r.Summary + "\n\n")
	}
	return strings.TrimSpace(b.String())
}
