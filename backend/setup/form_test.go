package setup

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"hermes/backend/redact"
)

func (m *machine) form() Form {
	m.Helper()
	cfg := m.setup().Config
	var secrets redact.Masker
	secrets.Add("token-12345678")
	return Form{cfg, secrets.Mask}
}

func (m *machine) change(key string, v Value) {
	m.Helper()
	if err := m.form().Change(key, v); err != nil {
		m.Fatal(err)
	}
}

func (m *machine) wantFile(want string) {
	m.Helper()
	if got := strings.ReplaceAll(read(m.home.ConfigFile()), m.server.URL, "{url}"); got != want {
		m.Errorf("config.yaml is\n%s\nwant\n%s", got, want)
	}
}

func TestEntriesAreAsWritten(t *testing.T) {
	m := newMachine(t, `model: ${PICK}
Approvals: {mode: off, deny: "rm *"}
display: {show_reasoning: yes}
agent: {max_turns: unlimited}
checkpoints: {enabled: true}
fallback_model: {provider: lab, model: "${PICK}", api_key: hush}
browser: {cdp_url: "ws://localhost/?token=token-12345678"}
`, "PICK=hush\nTERMINAL_TIMEOUT=7\n")
	entries := m.form().Entries()
	for key, want := range map[string]Entry{
		"model.default":          {Value: Value{Text: "${PICK}"}},
		"approvals.mode":         {Value: Value{Text: "off"}, Changed: true},
		"approvals.deny":         {Value: Value{Items: []string{"rm *"}}, Changed: true},
		"display.show_reasoning": {Value: Value{Text: "true"}},
		"agent.max_turns":        {Value: Value{Text: "0"}, Changed: true},
		"agent.stall_timeout":    {},
		"checkpoints.enabled":    {Value: Value{Text: "true"}, Changed: true},
		"terminal.timeout":       {Value: Value{Text: "7"}, Variable: "TERMINAL_TIMEOUT"},
		"fallback_providers":     {Value: Value{Models: []Pick{{"lab", "${PICK}"}}}, Changed: true},
		"browser.cdp_url":        {Value: Value{Text: "ws://localhost/?token=" + redact.Mark}, Changed: true},
	} {
		if !reflect.DeepEqual(entries[key], want) {
			t.Errorf("%s is %+v, want %+v", key, entries[key], want)
		}
	}
}

func TestListsKeepWhatThePageDoesNotSee(t *testing.T) {
	const start = "model: {default: m, provider: custom, base_url: {url}}\nbrowser:\n  args:\n    - --token=token-12345678\n"
	m := newMachine(t, start+"    - --old\nfallback_providers:\n  - provider: custom\n    model: a\n    api_key: ${SPARE}\nfallback_model: {provider: custom, model: b}\n", "SPARE=hush")
	m.change("browser.args", Value{Items: []string{"--token=" + redact.Mark, "--lang=${LANGUAGE}"}})
	m.change("fallback_providers", Value{Models: []Pick{{"custom", "b"}, {"custom", "a"}}})
	m.wantFile(start + "    - --lang=${LANGUAGE}\nfallback_providers:\n  - {\"model\":\"b\",\"provider\":\"custom\"}\n  - provider: custom\n    model: a\n    api_key: ${SPARE}\n")
}

func TestRefusedChangesLeaveTheFile(t *testing.T) {
	const yaml = "model: {default: m, provider: custom, base_url: {url}}\nauxiliary:\n  vision: {model: v, api_key: hush}\n"
	m := newMachine(t, yaml, "WORD=hush")
	for _, c := range []struct {
		key   string
		value Value
		want  string
	}{
		{"model.api_key", Value{Text: "x"}, "not a setting"},
		{"terminal.timeout", Value{Text: "${WORD}"}, "number of seconds"},
		{"approvals.mode", Value{Text: "${WORD}"}, "must be one of"},
		{"browser.cdp_url", Value{Text: "ws://localhost/" + redact.Mark}, "hidden"},
		{"approvals.ask", Value{Items: []string{"a", "a"}}, "already"},
		{"approvals.ask", Value{Items: make([]string, maxItems+1)}, "at most"},
		{"auxiliary.vision", Value{Models: []Pick{{"custom", "other"}}}, "its own api_key"},
		{"fallback_providers", Value{Models: []Pick{{"nobody", "m"}}}, "unknown provider"},
		{"model.default", Value{}, "choose a model"},
	} {
		if err := m.form().Change(c.key, c.value); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: %v, want %q", c.key, err, c.want)
		}
	}
	m.wantFile(yaml)
}

func TestKeysAreDescribedReplacedAndRemoved(t *testing.T) {
	m := newMachine(t, `model: {default: test-model, provider: custom, base_url: {url}, api_key: "${MAIN_KEY}"}
providers:
  inline: {base_url: "http://me:hush@127.0.0.1:1/v1?key=hush", api_key: hush}
  lab: {base_url: "${LAB}", key_env: LAB_KEY}
  shell: {base_url: {url}, key_env: SHELL_KEY}
`, "# keys\nMAIN_KEY=hush\nLAB={url}\n")
	t.Setenv("SHELL_KEY", "hush")
	var got []string
	for _, c := range m.form().Connections() {
		got = append(got, c.Provider+" "+c.Key+" "+c.Variable)
	}
	if want := []string{"custom file MAIN_KEY", "inline config ", "shell environment SHELL_KEY", "lab missing LAB_KEY"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if data, _ := json.Marshal(m.form().Connections()); strings.Contains(string(data), "hush") || !strings.Contains(string(data), "${LAB}") {
		t.Errorf("a secret or an expanded variable is in %s", data)
	}

	m.server.RequireKey("right")
	if err := m.setup().ReplaceKey(t.Context(), "custom", "wrong"); err == nil || !strings.Contains(read(m.home.EnvFile()), "hush") {
		t.Errorf("a wrong key was taken: %v", err)
	}
	if err := m.setup().ReplaceKey(t.Context(), "custom", " right\n"); err != nil {
		t.Fatal(err)
	}
	m.wantDefault(m.server, "test-model")
	if err := m.setup().RemoveKey("shell"); err == nil {
		t.Error("a key of the environment was said to be removed")
	}
	if err := m.setup().RemoveKey("custom"); err != nil || read(m.home.EnvFile()) != "# keys\nLAB="+m.server.URL+"\n" {
		t.Errorf("%v, leaving %q", err, read(m.home.EnvFile()))
	}
}
