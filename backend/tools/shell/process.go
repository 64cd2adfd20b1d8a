package shell

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/machine"
	"hermes/backend/terminal"
	"hermes/backend/tool"
)

const (
	defaultLines = 200
	previewSize  = 2000
)

type processArgs struct {
	Action    string `json:"action" enum:"list,poll,log,wait,kill,write,submit,close"`
	SessionID string `json:"session_id,omitempty" jsonschema:"From terminal; a unique prefix will do. Needed for all but list"`
	Data      string `json:"data,omitempty" jsonschema:"Text for write and submit"`
	Timeout   int    `json:"timeout,omitempty" jsonschema:"Seconds for wait, at most 600"`
	Offset    *int   `json:"offset,omitempty" jsonschema:"First line for log, from 0. Without it, the last lines"`
	Limit     int    `json:"limit,omitempty" jsonschema:"Lines for log, 200 by default"`
}

type processResult struct {
	SessionID  string          `json:"session_id"`
	Status     terminal.Status `json:"status"`
	Command    string          `json:"command"`
	PID        int             `json:"pid"`
	Uptime     int             `json:"uptime_seconds,omitempty"`
	ExitCode   *int            `json:"exit_code,omitempty"`
	Output     *string         `json:"output,omitempty"`
	Preview    *string         `json:"output_preview,omitempty"`
	Offset     *int            `json:"offset,omitempty"`
	TotalLines int             `json:"total_lines,omitempty"`
	Note       string          `json:"note,omitempty"`
}

func processTool(s *terminal.Shell) tool.Tool {
	return tool.New(tool.Spec[processArgs]{
		Name: "process", Aliases: []string{"process_manage"}, Toolset: toolset,
		Description: "Manage commands that terminal started in the background. " +
			"poll gives the status and latest output, log pages through the output, wait blocks until the end. " +
			"write sends input as it is, submit adds Enter, close ends the input.",
		Action: func(a processArgs) approval.Action { return typing(s, a) },
		Run: func(ctx context.Context, call tool.Call, a processArgs) (tool.Result, error) {
			if a.Action == "list" {
				return list(s), nil
			}
			if a.SessionID == "" {
				return tool.Result{}, errors.New(`parameter "session_id" is required; the list action shows the ids`)
			}
			p, err := s.Find(a.SessionID)
			if err != nil {
				return tool.Result{}, err
			}
			switch a.Action {
			case "poll":
			case "log":
				return page(p, a).result(), nil
			case "wait":
				return wait(ctx, p, timeLimit(s, a.Timeout), call), nil
			case "kill":
				return kill(ctx, p)
			case "write":
				err = p.Write(ctx, a.Data)
			case "submit":
				err = p.Submit(ctx, a.Data)
			case "close":
				err = p.CloseInput(ctx)
			default:
				err = errors.New(`parameter "action" is required`)
			}
			if err != nil {
				return tool.Result{}, err
			}
			return preview(p).result(), nil
		},
	})
}

// typing describes input to a process, which may well be a shell. A line is
// judged as a whole, even if it is sent in pieces.
func typing(s *terminal.Shell, a processArgs) approval.Action {
	p, err := s.Find(a.SessionID)
	if err != nil || a.Action != "write" && a.Action != "submit" {
		return approval.Action{}
	}
	enter := strings.NewReplacer("\r\n", "\n", "\r", "\n")
	sent := enter.Replace(p.Sent())
	cut := strings.LastIndexAny(sent, "\n\x03") + 1 // Ctrl-C discards a line
	for strings.HasSuffix(sent[:cut], "\\\n") {
		cut = strings.LastIndexAny(sent[:cut-1], "\n\x03") + 1
	}
	return approval.Action{
		Command: sent[cut:] + enter.Replace(a.Data), Dir: p.Dir, Exports: s.Exports(), Opaque: !s.POSIX(),
		Receiver: &approval.Receiver{Command: p.Command, Earlier: sent[:cut]},
	}
}

func describe(p *terminal.Process) processResult {
	r := processResult{SessionID: p.ID, Status: p.Status(), Command: tool.Clip(p.Command, 500), PID: p.PID()}
	if r.Status == terminal.Running {
		r.Uptime = int(time.Since(p.Started).Seconds())
	} else {
		r.ExitCode = new(p.ExitCode())
		if p.Lost() {
			r.Note = "It did not end by itself: " + machine.ErrLost.Error() + "."
		}
	}
	return r
}

func preview(p *terminal.Process) processResult {
	r := describe(p)
	r.Preview = new(p.Output().Tail(previewSize))
	return r
}

func (r processResult) result() tool.Result {
	details := chat.Details{Summary: string(r.Status), ExitCode: r.ExitCode}
	if r.Output != nil {
		details.Output = *r.Output
	} else if r.Preview != nil {
		details.Output = *r.Preview
	}
	return tool.Result{Value: r, Details: details}
}

func list(s *terminal.Shell) tool.Result {
	processes := []processResult{}
	var lines strings.Builder
	running := 0
	for _, p := range s.Processes() {
		r := describe(p)
		processes = append(processes, r)
		fmt.Fprintf(&lines, "%s  %-7s  %s\n", r.SessionID, r.Status, r.Command)
		if r.Status == terminal.Running {
			running++
		}
	}
	return tool.Result{
		Value:   map[string]any{"processes": processes},
		Details: chat.Details{Summary: fmt.Sprintf("%d running", running), Output: lines.String()},
	}
}

func page(p *terminal.Process, a processArgs) processResult {
	r := describe(p)
	lines, first := p.Output().Lines()
	limit := a.Limit
	if limit <= 0 {
		limit = defaultLines
	}
	from := max(0, len(lines)-limit)
	if a.Offset != nil && *a.Offset >= 0 {
		from = min(max(0, *a.Offset-first), len(lines))
		if *a.Offset < first {
			r.Note = fmt.Sprintf("Lines before %d are no longer kept.", first)
		}
	}
	shown := lines[from:]
	r.Output = new(tool.Clip(strings.Join(shown[:min(limit, len(shown))], "\n"), maxOutput))
	r.Offset, r.TotalLines = new(first+from), first+len(lines)
	return r
}

func wait(ctx context.Context, p *terminal.Process, limit time.Duration, call tool.Call) tool.Result {
	waiting, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	p.Wait(waiting, call.Output)
	if r := preview(p); r.Status == terminal.Running {
		r.Note = "The wait is over, but the process is still running."
		result := r.result()
		result.Failed = ctx.Err() != nil
		return result
	}
	r := describe(p)
	r.Output = new(p.Output().Text(maxOutput))
	result := r.result()
	result.Failed = p.ExitCode() != 0
	return result
}

func kill(ctx context.Context, p *terminal.Process) (tool.Result, error) {
	p.Kill(ctx)
	if p.Status() == terminal.Running {
		return tool.Result{}, fmt.Errorf("process %d was told to end, but has not yet", p.PID())
	}
	return preview(p).result(), nil
}
