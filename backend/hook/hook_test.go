//go:build unix

package hook_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hermes/backend/hook"
)

type entry = map[string]any

func parse(e any) ([]hook.Hook, []string) { return hook.Parse(entry{"pre_tool_call": []any{e}}) }

func screen(t *testing.T, e entry) string {
	hooks, _ := parse(e)
	set := hook.Set{Hooks: hooks, Dir: t.TempDir, Env: os.Environ, Failed: func(hook.Hook, error) {}}
	args, err := set.Screen(t.Context(), hook.Facts{Tool: "terminal", Input: json.RawMessage(`{"a":1,"b":2}`)})
	if err != nil {
		return err.Error()
	}
	return string(args)
}

const unchanged = `{"a":1,"b":2}`

func TestWhatAHookMaySay(t *testing.T) {
	for command, want := range map[string]string{
		`true`:                      unchanged,
		`echo '{"action":"allow"}'`: unchanged,
		`echo '{"action":"block","message":"no"}'`:         "hook: no",
		`echo '{"decision":"Block","reason":"no"}'`:        "hook: no",
		`printf '\357\273\277{"action":"block"}\r\n'`:      "it gave no reason",
		`sh -c 'echo no >&2; exit 2'`:                      "hook: no",
		`sh -c 'echo {\"action\":\"block\"}; exit 1'`:      "it gave no reason",
		`echo '{"action":"modify","args":{"b":3}}'`:        `{"a":1,"b":3}`,
		`echo '{"action":"block","message":"$(x) a | b"}'`: "$(x) a | b",
	} {
		if got := screen(t, entry{"command": command, "matcher": "Terminal|patch", "fail_closed": true}); !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
	if got := screen(t, entry{"command": "sh -c 'exit 2'", "matcher": "term"}); got != unchanged {
		t.Error("a matcher must match the whole name:", got)
	}
}

func TestAFailureBlocksOnlyIfItMust(t *testing.T) {
	for want, e := range map[string]entry{
		"exit status 1":            {"command": "false"},
		"not installed":            {"command": "no-such-hook"},
		"timed out":                {"command": "sh -c 'sleep 600; true'", "timeout": 0.05},
		"not the JSON":             {"command": "echo fine"},
		"gave no object":           {"command": `echo '{"action":"modify"}'`},
		"only block or modify":     {"command": `echo '{"action":"ask"}'`},
		"cannot be split":          {"command": "echo 'open"},
		"not a regular expression": {"command": "true", "matcher": "("},
		"not a number":             {"command": "true", "timeout": "soon"},
	} {
		if got := screen(t, e); got != unchanged {
			t.Errorf("%v: %s", e, got)
		}
		e["fail_closed"] = "yes"
		if got := screen(t, e); !strings.HasPrefix(got, "blocked") || !strings.Contains(got, want) {
			t.Errorf("%v: got %s, want %s", e, got, want)
		}
	}
}

func TestWhatCannotRunIsNamed(t *testing.T) {
	for want, section := range map[string]any{
		"must name events":  []any{"guard.sh"},
		"no such event":     entry{"pre_tool": []any{"guard.sh"}},
		"it has no command": entry{"pre_tool_call": entry{"comand": "guard.sh"}},
	} {
		if hooks, problems := hook.Parse(section); len(hooks) > 0 || !strings.Contains(fmt.Sprint(problems), want) {
			t.Errorf("%v gave %v and %v", section, hooks, problems)
		}
	}
}

func TestConsentsAreSharedWithPythonHermes(t *testing.T) {
	dir := t.TempDir()
	file := hook.Consents(filepath.Join(dir, hook.ConsentFile))
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	hooks, _ := parse("sh guard.sh")
	script := hooks[0].Script(dir)
	write(script, "")

	write(string(file), "{broken")
	if err := file.Grant(hooks[0], dir); err == nil {
		t.Error("a list that cannot be read was replaced")
	}
	write(string(file), "\ufeff{\"approvals\": [\r\n{\"event\": \"post_tool_call\", \"command\": \"sh guard.sh\", \"theirs\": 1}]}\r\n")
	if err := file.Grant(hooks[0], dir); err != nil {
		t.Fatal(err)
	}
	all, _ := file.Read()
	if len(all) != 2 || all[0]["theirs"] == nil || all[0].Covers(hooks[0]) || !all[1].Covers(hooks[0]) || all[1].Predates(script) {
		t.Fatal(all)
	}
	if err := os.Chtimes(script, time.Time{}, time.Now().Add(time.Hour)); err != nil || !all[1].Predates(script) {
		t.Error("a changed script went unnoticed", err)
	}
}
