package browsing

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/browser/drive"
	"hermes/backend/chat"
	"hermes/backend/tool"
)

const (
	maxImages = 100
	// maxOutput is the most bytes of a log, a value or a command's result that one call returns.
	maxOutput = 20_000
)

func imagesTool(o Options) tool.Tool {
	return tool.New(tool.Spec[struct{}]{
		Name: "browser_get_images", Toolset: toolset, Check: o.HasBrowser,
		Description: "List the page's images.",
		Run: func(ctx context.Context, call tool.Call, _ struct{}) (tool.Result, error) {
			images, err := o.pilot(call).Images(ctx)
			if err != nil {
				return tool.Result{}, browserAdvice.explain(err)
			}
			value := map[string]any{"success": true, "count": len(images), "images": images[:min(len(images), maxImages)]}
			if len(images) > maxImages {
				value["note"] = fmt.Sprintf("These are the first %d.", maxImages)
			}
			var lines []string
			for _, image := range images {
				lines = append(lines, strings.TrimSpace(image.Src+"  "+image.Alt))
			}
			return tool.Result{Value: value, Details: chat.Details{Summary: count(len(images), "image"), Output: strings.Join(lines, "\n")}}, nil
		},
	})
}

type consoleArgs struct {
	Clear      bool   `json:"clear,omitempty"`
	Expression string `json:"expression,omitempty" jsonschema:"JavaScript to evaluate instead"`
}

func consoleTool(o Options) tool.Tool {
	return tool.New(tool.Spec[consoleArgs]{
		Name: "browser_console", Toolset: toolset, Check: o.HasBrowser,
		Description: "Read the page's console messages, errors and failed requests.",
		Run: func(ctx context.Context, call tool.Call, a consoleArgs) (tool.Result, error) {
			if a.Expression != "" {
				return o.evaluate(ctx, call, a.Expression)
			}
			return readConsole(ctx, o.pilot(call), a.Clear)
		},
	})
}

type message struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type consoleResult struct {
	Success  bool      `json:"success"`
	Messages []message `json:"console_messages"`
	Errors   []string  `json:"js_errors"`
	Note     string    `json:"note,omitempty"`
}

func readConsole(ctx context.Context, p drive.Pilot, thenClear bool) (tool.Result, error) {
	entries, err := p.Console(ctx, thenClear)
	if err != nil {
		return tool.Result{}, browserAdvice.explain(err)
	}
	r, size := consoleResult{Success: true, Messages: []message{}, Errors: []string{}}, 0
	for i, e := range slices.Backward(entries) {
		if size += len(e.Text) + len(`{"type":"warning","text":""},`); size > maxOutput {
			entries, r.Note = entries[i+1:], fmt.Sprintf("%d earlier entries are left out.", i+1)
			break
		}
	}
	var lines []string
	for _, e := range entries {
		if lines = append(lines, e.Kind+": "+e.Text); e.Kind == "exception" {
			r.Errors = append(r.Errors, e.Text)
		} else {
			r.Messages = append(r.Messages, message{e.Kind, e.Text})
		}
	}
	return tool.Result{Value: r, Details: chat.Details{Summary: count(len(entries), "message"), Output: strings.Join(lines, "\n")}}, nil
}

type valueResult struct {
	Success bool `json:"success"`
	Result  any  `json:"result"`
	// The report is there if the page changed.
	*drive.Report
}

func (o Options) evaluate(ctx context.Context, call tool.Call, expression string) (tool.Result, error) {
	value, report, err := o.outlining(call).Evaluate(ctx, expression)
	if err == nil {
		err = o.spill(report)
	}
	result, err := browserAdvice.result(report, err)
	if err != nil {
		return result, err
	}
	if report.Quiet() && report.Note == "" && report.Snapshot == "" && len(report.ConsoleErrors)+len(report.FailedRequests)+len(report.Text.Earlier) == 0 {
		report = nil
	}
	result.Value, result.Details.Output = valueResult{true, o.bounded(value), report}, string(value)
	return result, nil
}

// bounded is a value, or the two ends of its text if that is too long.
func (o Options) bounded(value json.RawMessage) any {
	if len(value) > maxOutput {
		return tool.Clip(o.Mask(string(value)), maxOutput)
	}
	return value
}
