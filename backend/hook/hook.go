// Package hook runs the user's own programs at points of a turn, once the user has agreed to each.
package hook

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
)

// Event is a point at which hooks run.
type Event string

// The events.
const (
	PreTool      Event = "pre_tool_call"
	PostTool     Event = "post_tool_call"
	PreTurn      Event = "pre_llm_call"
	PostTurn     Event = "post_llm_call"
	PreRequest   Event = "pre_api_request"
	PostRequest  Event = "post_api_request"
	PreApproval  Event = "pre_approval_request"
	PostApproval Event = "post_approval_response"
	SessionStart Event = "on_session_start"
	SessionEnd   Event = "on_session_end"
	SessionClose Event = "on_session_finalize"
	SessionReset Event = "on_session_reset"
	AgentStart   Event = "subagent_start"
	AgentStop    Event = "subagent_stop"
	PreDispatch  Event = "pre_gateway_dispatch"
)

var events = []Event{
	PreTool, PostTool, PreTurn, PostTurn, PreRequest, PostRequest, PreApproval, PostApproval,
	SessionStart, SessionEnd, SessionClose, SessionReset, AgentStart, AgentStop, PreDispatch,
}

// screens reports whether the event's hooks may refuse what they are shown.
func (e Event) screens() bool { return e == PreTool || e == PreDispatch }

const defaultTimeout, maxTimeout = time.Minute, 5 * time.Minute

// Hook is one entry under hooks in config.yaml.
type Hook struct {
	Event   Event
	Command string
	// Matcher is a regular expression for the whole name of a tool.
	Matcher string
	Timeout time.Duration
	// FailClosed blocks a tool call, or drops a message, when the hook itself fails.
	FailClosed bool

	argv    []string
	matcher *regexp.Regexp
	// fault is why the entry cannot run. One that fails closed is kept with it, so that a slip opens nothing.
	fault error
}

func (h Hook) String() string { return fmt.Sprintf("%s hook `%s`", h.Event, h.Command) }

// Parse reads the hooks section. The problems say what will not run, and why.
func Parse(section any) (hooks []Hook, problems []string) {
	byEvent, ok := section.(map[string]any)
	if !ok && len(listOf(section)) > 0 {
		return nil, []string{"hooks must name events, such as pre_tool_call, with a list of commands under each"}
	}
	for _, key := range slices.Sorted(maps.Keys(byEvent)) {
		event := Event(strings.ToLower(key))
		for i, item := range listOf(byEvent[key]) {
			h := parseEntry(event, item)
			if !slices.Contains(events, event) {
				if h.Command != "" {
					problems = append(problems, fmt.Sprintf("the %s does not run, because there is no such event here", h))
				}
				continue
			}
			if h.fault != nil {
				problems = append(problems, fmt.Sprintf("entry %d of hooks.%s does not run: %v", i+1, event, h.fault))
			}
			if h.fault == nil || h.FailClosed && h.Command != "" {
				hooks = append(hooks, h)
			}
		}
	}
	return hooks, problems
}

func listOf(value any) []any {
	if list, ok := value.([]any); ok || value == nil || value == "" {
		return list
	}
	return []any{value}
}

func parseEntry(event Event, item any) Hook {
	fields := map[string]string{}
	switch entry := item.(type) {
	case string:
		fields["command"] = strings.TrimSpace(entry)
	case map[string]any:
		for key, value := range entry {
			if value != nil {
				fields[strings.ToLower(key)] = strings.TrimSpace(fmt.Sprint(value))
			}
		}
	}
	h := Hook{Event: event, Command: fields["command"], Matcher: fields["matcher"], Timeout: defaultTimeout}
	h.FailClosed = event.screens() && !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(fields["fail_closed"]))
	h.fault = errors.Join(h.split(), h.compile(), h.limit(fields["timeout"]))
	return h
}

func (h *Hook) split() (err error) {
	text := h.Command
	if filepath.Separator == '\\' {
		text = filepath.ToSlash(text)
	}
	if h.argv, err = shellquote.Split(text); err != nil {
		return fmt.Errorf("its command cannot be split into words: %w", err)
	} else if len(h.argv) == 0 {
		return errors.New("it has no command")
	}
	home, _ := os.UserHomeDir()
	for i, word := range h.argv {
		if rest, ok := strings.CutPrefix(word, "~/"); ok {
			h.argv[i] = filepath.Join(home, rest)
		}
	}
	return nil
}

func (h *Hook) compile() (err error) {
	if h.Matcher == "" || h.Matcher == "*" {
		return nil
	}
	if h.matcher, err = regexp.Compile("^(?i:" + h.Matcher + ")$"); err != nil {
		return fmt.Errorf("its matcher is not a regular expression: %w", err)
	}
	return nil
}

func (h *Hook) limit(text string) error {
	if text == "" {
		return nil
	}
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil || !(seconds > 0) {
		return errors.New("its timeout is not a number of seconds")
	}
	h.Timeout = time.Duration(min(seconds, maxTimeout.Seconds()) * float64(time.Second))
	return nil
}

// Program returns the first word of the command.
func (h Hook) Program() string { return append(slices.Clone(h.argv), h.Command)[0] }

// Script returns the file that holds the hook's code, if its command names one. A relative path starts from dir.
func (h Hook) Script(dir string) string {
	i := h.scriptWord()
	switch {
	case i < 0:
		return ""
	case filepath.IsAbs(h.argv[i]):
		return h.argv[i]
	}
	return filepath.Join(dir, h.argv[i])
}

// scriptWord returns which word of the command names a script, or -1.
func (h Hook) scriptWord() int {
	extensions := strings.Fields(".sh .bash .zsh .fish .py .js .mjs .cjs .ts .rb .pl .ps1")
	i := slices.IndexFunc(h.argv, func(word string) bool {
		return slices.Contains(extensions, filepath.Ext(word)) && (filepath.IsAbs(word) || !strings.Contains(word, " "))
	})
	if i < 0 && len(h.argv) > 0 && filepath.Base(h.argv[0]) != h.argv[0] {
		return 0
	}
	return i
}

// anchored returns the command with the full path of its script, if dir has that.
func (h Hook) anchored(dir string) []string {
	argv, i := slices.Clone(h.argv), h.scriptWord()
	if i < 0 || i == 0 && filepath.Base(argv[0]) == argv[0] { // that one is on the PATH
		return argv
	}
	if _, err := os.Stat(h.Script(dir)); err == nil {
		argv[i] = h.Script(dir)
	}
	return argv
}
