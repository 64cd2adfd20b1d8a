package config

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// settingsOf returns the type of each dotted key below a struct.
func settingsOf(t reflect.Type, prefix string, into map[string]reflect.Type) map[string]reflect.Type {
	for _, field := range reflect.VisibleFields(t) {
		switch key := field.Tag.Get("yaml"); {
		case key == "" || key == "-" || field.Anonymous:
		case field.Type.Kind() == reflect.Struct:
			settingsOf(field.Type, prefix+key+".", into)
		default:
			into[prefix+key] = field.Type
		}
	}
	return into
}

func TestSchemaCoversConfig(t *testing.T) {
	leftOut := []string{
		// Connecting a provider writes these, and moves them along with the default model.
		"model.base_url", "model.api_key", "model.key_env", "model.api_mode", "model.default_headers",
		"model.context_length", "model.max_tokens", "model.supports_vision", "model.pricing",
		"hooks", "terminal.docker_env", // sections of the user's own names
		"delegation.provider", "delegation.base_url", "delegation.api_key", "delegation.reasoning_effort", // delegation.model can name an alias
		"cron.model_provider", // so can cron.model
		"moa.presets", "model_aliases", "agent.personalities", "quick_commands",
		"platform_toolsets",              // the switches of the toolsets edit it
		"auxiliary",                      // each task has a field
		"stt.providers", "tts.providers", // the usual ones have fields
		"skills.platform_disabled", // the switches edit skills.disabled
		"web.backend",              // web.search_backend beats it
		"wake_word.phrase",         // there is only one
	}
	holds := map[Type][]any{
		Switch: {false, new(false)}, Count: {0}, Seconds: {time.Second}, List: {[]string{}}, Toolsets: {[]string{}},
		OneOf: {""}, Text: {""}, Folder: {""}, Prose: {""}, DefaultModel: {""}, Device: {""}, Number: {0.5},
		ModelList: {[]Target{}}, Providers: {map[string]Provider{}}, MCPServers: {map[string]MCPServer{}},
	}
	for key, kind := range settingsOf(reflect.TypeFor[Config](), "", map[string]reflect.Type{}) {
		f, described := FieldOf(key)
		if described == slices.Contains(leftOut, key) {
			t.Errorf("%s must be either in Schema or in leftOut", key)
		}
		if described && !slices.ContainsFunc(holds[f.Type], func(v any) bool { return reflect.TypeOf(v) == kind }) {
			t.Errorf("%s is a %s in Schema and a %s in Config", key, f.Type, kind)
		}
	}
}

func TestEveryFieldIsReadAndDescribed(t *testing.T) {
	seen := map[string]bool{}
	for _, f := range Fields() {
		if !(Setting{f.Key, "x"}).Read() && f.Type != OneModel || f.Label == "" || f.Help == "" || seen[f.Key] || seen[f.Label] {
			t.Errorf("%+v is unread, undescribed or there twice", f)
		}
		seen[f.Key], seen[f.Label] = true, true
		if f.Type == List && f.Blank == "" {
			t.Errorf("%s has no example for its empty field", f.Key)
		}
		if strings.Contains(f.Label+f.Help, "`") {
			t.Errorf("%s has Markdown, which the settings page would show as it is", f.Key)
		}
		if f.Default == nil {
			continue
		}
		if value, err := f.Parse(f.Format(f.Default)); err != nil || value != f.Default {
			t.Errorf("%s reads its own default as %v, %v", f.Key, value, err)
		}
	}
	if c := mustLoad(t, homeWith(t, "", "")); c.Checkpoints.Enabled != nil {
		t.Error("checkpoints.enabled must stay unset, since it is on in the window alone")
	}
}

func TestTypedValues(t *testing.T) {
	for _, c := range []struct {
		key, text string
		want      any
		problem   string
	}{
		{"agent.max_turns", " 40 ", 40, ""},
		{"agent.max_turns", "1.5", nil, "whole number from 0"},
		{"agent.max_turns", "1,000", nil, "whole number"},
		{"terminal.timeout", "1.5", 1.5, ""},
		{"terminal.timeout", "0", nil, "from 1 to 86400"},
		{"terminal.timeout", "NaN", nil, "number of seconds"},
		{"terminal.timeout", "${SLOW}", "${SLOW}", ""},
		{"approvals.mode", "Manual", "manual", ""},
		{"approvals.mode", "never", nil, "one of manual, smart, off"},
		{"terminal.cwd", "no such place", nil, "no such folder"},
		{"browser.executable", "a\nb", nil, "one line"},
		{"agent.system_prompt", strings.Repeat("é", maxText+1), nil, "at most"},
	} {
		f, _ := FieldOf(c.key)
		got, err := f.Parse(c.text)
		if got != c.want || (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%s = %.20q gives %v, %v", c.key, c.text, got, err)
		}
	}
}

func TestWrongChoiceIsQuotedAsWritten(t *testing.T) {
	_, err := Parse("approvals:\n  mode: ${MODE}\n", map[string]string{"MODE": "hush"})
	if err == nil || !strings.Contains(err.Error(), `not "${MODE}"`) {
		t.Error(err)
	}
}

func TestRemovalsAndListsKeepTheRest(t *testing.T) {
	const list = "deny:\n  # mine\n  - 'a'  # first\n  # theirs\n  - b\n  - {x: 1}\nnext: 1\n"
	for _, c := range []struct {
		before string
		change Setting
		after  string
	}{
		{"a:\n  b: 1\n  # about c\n  c: 2\n", Unset("a.b"), "a:\n  # about c\n  c: 2\n"},
		{"a:\n  b: 1  # why\n  c: 2\n", Unset("A.B"), "a:\n  # why\n  c: 2\n"},
		{"z: 1\na:\n  b:\n  - 1\n  - 2\ny: 2\n", Unset("a.b"), "z: 1\ny: 2\n"},
		{"a:\n  # note\n  b: 1 # why\ny: 2\n", Unset("a.b"), "  # note\n  # why\ny: 2\n"},
		{"a: {b: 1, c: 2}\n", Unset("a.b"), "a: {\"c\":2}\n"},
		{"a:\n  b: |\n    one\n    two\n  c: 2\n", Unset("a.b"), "a:\n  c: 2\n"},
		{"a: 1\n", Unset("b.c"), "a: 1\n"},
		{list, Setting{"deny", []any{"a", tree{"x": 1}}}, strings.Replace(list, "  - b\n", "", 1)},
		{list, Setting{"deny", []any{"b", "a", "c"}}, "deny:\n  # mine\n  - b\n  # theirs\n  - 'a'  # first\n  - c\nnext: 1\n"},
	} {
		for _, form := range []string{"clean", "crlf", "bom", "utf16"} {
			save := savedForms[form]
			home := homeWith(t, save(c.before), "")
			err := Set(home, c.change)
			if got, _ := os.ReadFile(home.ConfigFile()); err != nil || string(got) != save(c.after) {
				t.Errorf("%s: %v of %q gives %q, %v", form, c.change, c.before, got, err)
			}
		}
	}
}

func TestUnsetEnv(t *testing.T) {
	home := homeWith(t, "", "# keys\r\nexport A='one\r\ntwo' # old\r\nAB=1\r\nA=three")
	err := UnsetEnv(home, "A")
	if got, _ := os.ReadFile(home.EnvFile()); err != nil || string(got) != "# keys\r\nAB=1\r\n" {
		t.Errorf("%q, %v", got, err)
	}
}
