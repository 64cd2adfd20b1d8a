package config

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

func homeWith(t *testing.T, yaml, env string) Home {
	t.Helper()
	dir := t.TempDir()
	home := Home{Root: dir, Dir: dir, Profile: DefaultProfile}
	for path, text := range map[string]string{home.ConfigFile(): yaml, home.EnvFile(): env} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func mustLoad(t *testing.T, home Home) *Config {
	t.Helper()
	c, err := Load(home)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func notepad(text string) string {
	out := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(text, "\n", "\r\n"))) {
		out = append(out, byte(unit), byte(unit>>8))
	}
	return string(out)
}

// savedForms are the ways that editors store the same text.
var savedForms = map[string]func(string) string{
	"clean":    func(s string) string { return s },
	"crlf":     func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"bom":      func(s string) string { return "\ufeff" + s },
	"utf16":    notepad,
	"comments": func(s string) string { return "# note\n\n" + strings.ReplaceAll(s, "\n", "  # note\n\n") },
	"spaces":   func(s string) string { return strings.ReplaceAll(s, "\n", "  \n") },
	"no eol":   func(s string) string { return strings.TrimSuffix(s, "\n") },
}

func TestOlderSpellingsInEverySavedForm(t *testing.T) {
	const text = `model:
  model: small
  aliases:
    Fav: anthropic/big
gateway:
custom_providers:
  - name: My Box
    api: http://127.0.0.1:1/v1
    api_key: ${BOX_KEY}
    default_model: q:7b
    models: [a, b]
    request_timeout_seconds: "1.5"
fallback_model: {provider: xai, model: g}
Agent:
  max_turns: null
  reasoning_effort: HIGH
approvals:
  mode: off
  deny: git push*
compression:
  enabled: no
terminal:
  cwd: ${NOT_SET_ANYWHERE}/x
`
	for name, save := range savedForms {
		t.Run(name, func(t *testing.T) {
			c := mustLoad(t, homeWith(t, save(text), save("export BOX_KEY=s3cret\nTERMINAL_TIMEOUT=60\n")))
			box := c.Providers["my-box"]
			got := []any{
				c.Model.Default, c.Aliases["fav"], box.BaseURL, box.APIKey, box.Model, len(box.Models), box.RequestTimeout,
				c.Fallbacks, c.Agent.MaxTurns, c.Agent.Effort, c.Approvals, c.Terminal.Cwd, c.Terminal.Timeout, c.Compression.Enabled,
			}
			want := []any{
				"small", Target{Provider: "anthropic", Model: "big"}, "http://127.0.0.1:1/v1", "s3cret", "q:7b", 2, 1500 * time.Millisecond,
				[]Target{{Provider: "xai", Model: "g"}}, 0, "high",
				Approvals{Mode: "off", SingleQueryMode: "deny", CronMode: "deny", Deny: []string{"git push*"}, ConfirmCommands: true}, "${NOT_SET_ANYWHERE}/x", time.Minute, false,
			}
			if !reflect.DeepEqual(got, want) {
				t.Errorf("got  %+v\nwant %+v", got, want)
			}
		})
	}
}

func TestBrokenFilesNameLineAndCauseAndAreKept(t *testing.T) {
	for _, c := range []struct{ yaml, env, want string }{
		{yaml: "model: a\nagent:\n\tmax_turns: 3\n", want: "config.yaml, line 3: the line is indented with a tab"},
		{yaml: "a: 1\nmodel:\n  api_key: \"hunter22\n", want: "config.yaml, line 3"},
		{yaml: "agent:\n  max_turns: lots\n", want: "line 2: agent.max_turns must be a plain number"},
		{yaml: "\napprovals:\n  mode: smrt\n", want: "line 3: approvals.mode must be one of manual, smart, off"},
		{yaml: "approvals: manual\n", want: "line 1: approvals must be a section"},
		{yaml: "providers:\n  box:\n    context_length: 128k\n", want: "line 3: providers.box.context_length must be a plain number"},
		{yaml: "a: 1\napprovals:\n\u00a0\u00a0deny: [x]\n", want: "line 3: a no-break space"},
		{yaml: "a: 1\nmodel:\u00a0x\nb: 2\n", want: "line 2: a no-break space"},
		{env: "# keys\rA=1\r", want: "lines end in CR alone"},
		{yaml: "```yaml\na: 1\n```\n", want: "line 1: a backtick cannot start a key or a value; remove Markdown's fences"},
		{yaml: "# notes\ra: 1\r", want: "lines end in CR alone"},
		{env: strings.Repeat("#", maxFileSize+1), want: ".env: it is larger than the limit of 1 MiB"},
		{yaml: "- a\n", want: "line 1: expected key: value"},
		{yaml: "a: 1\n---\nb: 2\n", want: "line 3: a second document"},
		{yaml: strings.Repeat("#", maxFileSize+1), want: "larger than the limit"},
		{env: "A=1\n\nKEY=\"hunter22\n", want: ".env, line 3"},
		{env: "hunter22\n", want: ".env, line 1"},
	} {
		home := homeWith(t, c.yaml, c.env)
		_, err := Load(home)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter22") {
			t.Errorf("%.40q%q: got %v, want %q", c.yaml, c.env, err, c.want)
		}
		path, before, err := home.ConfigFile(), c.yaml, error(nil)
		if c.env != "" {
			path, before, err = home.EnvFile(), c.env, SetEnv(home, "B", "2")
		} else {
			err = Set(home, Setting{"display.skin", "x"})
		}
		if after, _ := os.ReadFile(path); err == nil || string(after) != before {
			t.Errorf("%.40q was overwritten (error %v)", before, err)
		}
	}
}

func TestNoBreakSpacesAreFineInText(t *testing.T) {
	const text = "Note:\u00a0ceci\u00a0: bref\n"
	c := mustLoad(t, homeWith(t, "# \u00a0a: b\nagent:\n  system_prompt: |\n    "+text+"approvals:\n  smart_policy: oui\u00a0!\n", ""))
	if c.Agent.SystemPrompt != text || c.Approvals.SmartPolicy != "oui\u00a0!" {
		t.Errorf("got %q and %q", c.Agent.SystemPrompt, c.Approvals.SmartPolicy)
	}
}

func TestEnvValues(t *testing.T) {
	t.Setenv("FROM_SHELL", "shell")
	t.Setenv("BOTH", "shell")
	t.Setenv("BLANK", "shell")
	c := mustLoad(t, homeWith(t, "", `BOTH=file
BLANK=
PASS=pa$SW0rd#1
URL = http://x/y  # note # more
EMPTY=   # fill me in
HASH=#abc
QUOTED="a # b\n" # c
LITERAL='${BOTH} it\'s'
REF=${FROM_SHELL}/${BOTH}
MULTI="one
two"
WIN=C:\Users\new
`))
	for name, want := range map[string]string{
		"BOTH": "file", "BLANK": "shell", "PASS": "pa$SW0rd#1", "URL": "http://x/y", "EMPTY": "", "HASH": "#abc",
		"QUOTED": "a # b\n", "LITERAL": "${BOTH} it's", "REF": "shell/file", "MULTI": "one\ntwo", "WIN": `C:\Users\new`,
	} {
		if got := c.Env(name); got != want {
			t.Errorf("%s = %q, want %q", name, got, want)
		}
	}
}

func TestFindHome(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"work", "play"} {
		if err := os.MkdirAll(filepath.Join(root, "profiles", name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(root, "active_profile"), []byte("\ufeffPlay\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	work := filepath.Join(root, "profiles", "work")
	for _, c := range []struct{ env, flag, want string }{
		{root, "", "play"}, {root, "work", "work"}, {root, "default", "default"},
		{work, "", "work"}, {work, "play", "play"}, {root, "gone", ""}, {root, "../work", ""},
	} {
		t.Setenv("HERMES_HOME", c.env)
		home, err := FindHome(c.flag)
		if home.Profile != c.want || (err == nil) != (c.want != "") || err == nil && home.Root != root {
			t.Errorf("%+v: got %+v, %v", c, home, err)
		}
	}
}

func TestChangesTellsOfAnOutsideEdit(t *testing.T) {
	home := homeWith(t, "model: old\n", "")
	live := NewLive(home)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for range live.Changes(ctx) {
		if live.LastGood().Model.Default == "new" {
			return
		}
		if err := Set(home, Setting{"model", "new"}); err != nil {
			t.Fatal(err)
		}
	}
	t.Error("the edit went unnoticed")
}

func TestLiveKeepsTheLastGoodSettings(t *testing.T) {
	home := homeWith(t, "model: a\n", "")
	live := NewLive(home)
	live.LastGood()
	if err := Set(home, Setting{"model", "b"}); err != nil || live.LastGood().Model.Default != "b" {
		t.Fatalf("an edit was not picked up: %v", err)
	}
	if err := os.WriteFile(home.ConfigFile(), []byte("model: [unclosed\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if c, err := live.Current(); err == nil || c.Model.Default != "b" {
		t.Errorf("got model %q and error %v", c.Model.Default, err)
	}
}
