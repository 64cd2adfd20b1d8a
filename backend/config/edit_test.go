package config

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

func TestSetChangesOnlyItsOwnSpan(t *testing.T) {
	for _, c := range []struct {
		name, before, key string
		value             any
		after             string
	}{
		{"scalar", "# top\nmodel:\n  default:   a   # why\n  api_key: ${K}\n", "model.default", "b", "# top\nmodel:\n  default:   b   # why\n  api_key: ${K}\n"},
		{"no change", "model: {default: 'a'}", "model.default", "a", "model: {default: 'a'}"},
		{"hash in quotes", "x: \"a # b\" # c\n", "x", 1, "x: 1 # c\n"},
		{"indicator", "x: a # c\n", "x", "?", "x: \"?\" # c\n"},
		{"new key", "a:\n    b: 1\n\n# about c\nc: 2\n", "a.d.e", true, "a:\n    b: 1\n    d:\n      e: true\n\n# about c\nc: 2\n"},
		{"new section", "a: 1", "approvals.mode", "off", "a: 1\napprovals:\n  mode: \"off\"\n"},
		{"only comments", "# a\n", "b", "c", "# a\nb: c\n"},
		{"null section", "gateway: # later\nz: 1\n", "gateway.port", 8, "gateway: # later\n  port: 8\nz: 1\n"},
		{"empty section", "providers: {}\n", "providers.box.base_url", "http://h", "providers:\n  box:\n    base_url: http://h\n"},
		{"flow section", "a: {b: 1}  # c\n", "a.d", "x", "a: {\"b\":1,\"d\":\"x\"}  # c\n"},
		{"model as id", "model: m  # mine\n", "model.provider", "xai", "model:  # mine\n  default: m\n  provider: xai\n"},
		{"id into section", "model:\n  provider: xai\n", "model", "m", "model:\n  provider: xai\n  default: m\n"},
		{"block text", "a: |\n  one\n  two\nb: 1\n", "a", "x\ny", "a: \"x\\ny\"\nb: 1\n"},
		{"longer list", "l:\n- a # one\nm: 1\n", "l", []any{"a", "b c"}, "l:\n- a # one\n- b c\nm: 1\n"},
		{"twice", "a: 1\na: 2\n", "a", 3, "a: 1\na: 3\n"},
	} {
		for _, form := range []string{"clean", "crlf", "bom", "utf16"} {
			save := savedForms[form]
			if !strings.Contains(c.before, "\n") {
				save = savedForms["clean"]
			}
			home := homeWith(t, save(c.before), "")
			err := Set(home, Setting{c.key, c.value})
			if got, _ := os.ReadFile(home.ConfigFile()); err != nil || string(got) != save(c.after) {
				t.Errorf("%s, %s: got %q, %v; want %q", c.name, form, got, err, c.after)
			}
		}
	}
}

func TestSetRefusesWhatWouldLoseData(t *testing.T) {
	for before, s := range map[string]Setting{
		"a: &x 1\nb: *x\n":  {"a", 2},
		"a: [1]\n":          {"a.b", 2},
		"agent: {}\n":       {"agent.max_turns", "lots"},
		"approvals: null\n": {"approvals.mode", "never"},
		"a: 1\n":            {"b..c", 1},
	} {
		home := homeWith(t, before, "")
		err := Set(home, s)
		if got, _ := os.ReadFile(home.ConfigFile()); err == nil || string(got) != before {
			t.Errorf("%q with %v: got %q, %v", before, s, got, err)
		}
	}
}

func TestAnyTextSurvivesBeingSet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringOf(rapid.RuneFrom([]rune("ab01 :#'\"\\$[]{},&*!|>-?%@`~\né日"))).Draw(t, "value")
		text, err := setYAML("f", "# keep\na:\n  b: old # keep\nc: 1\n", Setting{"a.b", value})
		if err != nil || strings.Count(text, "# keep") < 2 {
			t.Fatalf("yaml: %q, %v", text, err)
		}
		text, _ = setEnv("f", "A=old # keep\nB=1\n", "A", value)
		if env, err := parseEnv("f", text, nil); err != nil || env["A"] != value || env["B"] != "1" {
			t.Fatalf("env: %q gave %q, %v", text, env, err)
		}
	})
}

func TestSetEnvKeepsTheRest(t *testing.T) {
	home := homeWith(t, "", notepad("# keys\nexport A=   # fill me in\nB=2"))
	if err := SetEnv(home, "A", "x y"); err != nil {
		t.Fatal(err)
	}
	if err := SetEnv(home, "C", "3"); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(home.EnvFile()); string(got) != notepad("# keys\nexport A='x y'   # fill me in\nB=2\nC='3'\n") {
		t.Errorf("got %q", got)
	}
}

func TestAppendsAtOnceLoseNothing(t *testing.T) {
	home := homeWith(t, "", "")
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			if err := Append(home, "command_allowlist", fmt.Sprint("rule ", i), "shared"); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if got := mustLoad(t, home).CommandAllowlist; len(got) != 9 {
		t.Errorf("got %q", got)
	}
}

func TestParseValue(t *testing.T) {
	for text, want := range map[string]any{
		"true": true, "12": 12, "0.5": 0.5, "1.10": "1.10", "007": "007", "off": "off", "": "",
		"[a, b]": []string{"a", "b"}, "[oops": "[oops", `"q"`: `"q"`,
	} {
		if got := ParseValue(text); !same(got, want) {
			t.Errorf("%q: got %#v", text, got)
		}
	}
}

// An edit is refused, or else it changes its own key and no other.
func FuzzEdit(f *testing.F) {
	f.Add("# top\r\na: {b: 1, c: [x, 'y']}  # why\r\nd: |\r\n  text\r\n", "new")
	f.Add("z: &z\n  b: 1\na:\n  <<: *z\n", "a: b")
	f.Add("A:\n  B: 0\nc: 1\n", "1")
	f.Add("A=1", "two\r\nlines")
	f.Add("export A='x' # mine\nB=\"two\nlines\"", `"$B"`)
	f.Fuzz(func(t *testing.T, text, value string) {
		if before, err := parseEnv("f", text, nil); err == nil {
			if edited, err := setEnv("f", text, "NEW_KEY", value); err == nil {
				after, err := parseEnv("f", edited, nil)
				before["NEW_KEY"] = strings.ReplaceAll(value, "\r\n", "\n") // a file reads the same with either line ending
				if err != nil || !maps.Equal(before, after) && !strings.Contains(text, "NEW_KEY") {
					t.Fatalf(".env became %q: %v", edited, err)
				}
			}
		}
		before, err := parseDocument("f", text)
		edited, refused := setYAML("f", text, Setting{"a.b", value})
		if err != nil || refused != nil {
			return
		}
		after, err := parseDocument("f", edited)
		if err != nil {
			t.Fatalf("%q: %v", edited, err)
		}
		got, _ := lookup(after.values, []string{"a", "b"})
		edits := func(key string, _ any) bool { return strings.EqualFold(key, "a") }
		maps.DeleteFunc(before.values, edits)
		maps.DeleteFunc(after.values, edits)
		if got != value || fmt.Sprint(before.values) != fmt.Sprint(after.values) {
			t.Fatalf("config.yaml became %q", edited)
		}
	})
}
