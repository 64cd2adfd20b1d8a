package provider

import (
	"os"
	"strings"
	"testing"

	"hermes/backend/config"
)

func load(t *testing.T, home config.Home) *config.Config {
	t.Helper()
	cfg, err := config.Load(home)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

// homeWith also hides the keys and addresses of whoever runs the tests.
func homeWith(t *testing.T, yaml string) config.Home {
	t.Helper()
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); containsAny(name, "_API_KEY", "_TOKEN", "_BASE_URL") {
			t.Setenv(name, "")
		}
	}
	dir := t.TempDir()
	home := config.Home{Root: dir, Dir: dir}
	for path, text := range map[string]string{home.ConfigFile(): yaml, home.EnvFile(): strings.ReplaceAll(allKeys, " ", "\n")} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func mustResolve(t *testing.T, cfg *config.Config, target config.Target) Route {
	t.Helper()
	r, err := Resolve(cfg, target)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestANewDefaultInheritsNothingAndTheOldOneStillWorks(t *testing.T) {
	const rest = namedBox + "\nmodel_aliases: {lab: {model: tuned, base_url: 'https://lab.example/v1', api_key: lab}}\n"
	before := map[string]string{
		"a bare id":         "model: x/y",
		"a template's":      "model:\n  default: x/y\n  provider: auto\n  base_url: https://openrouter.ai/api/v1",
		"a vendor with key": "model:\n  default: m\n  provider: openrouter\n  api_key: mine\n  context_length: 777",
		"a vendor by proxy": "model:\n  default: m\n  provider: anthropic\n  base_url: https://proxy.example",
		"a named provider":  "model:\n  default: m\n  provider: box\n  context_length: 777",
		"a custom endpoint": "model:\n  default: m.1\n  provider: custom\n  base_url: https://mine.example/v1\n  api_key: ${BOX_KEY}\n" +
			"  api_mode: codex_responses\n  context_length: 777\n  default_headers: {X-Auth: mine}",
	}
	whole := func(r Route) string { return describe(r) + encode(r.facts) + encode(secretHeaders(r.headers)) }
	for name, yaml := range before {
		for _, wanted := range []string{"deepseek:deepseek-chat", "anthropic:other", "box:other", "lab", "ollama:qwen"} {
			t.Run(name+" to "+wanted, func(t *testing.T) {
				home := homeWith(t, "# Mine.\n"+yaml+rest)
				cfg := load(t, home)
				old, next := mustResolve(t, cfg, config.Target{}), mustResolve(t, cfg, model(wanted))
				if err := SaveDefault(cfg, next); err != nil {
					t.Fatal(err)
				}
				cfg = load(t, home)
				equal(t, "the default", whole(mustResolve(t, cfg, config.Target{})), whole(next))
				equal(t, "a chat on the old one", whole(mustResolve(t, cfg, config.Target{Provider: old.Provider, Model: old.Model})), whole(old))
				text, _ := os.ReadFile(home.ConfigFile())
				contains(t, string(text), "# Mine.\n")
				equal(t, "references to variables", strings.Count(string(text), "${BOX_KEY}"), strings.Count(yaml, "${BOX_KEY}"))
			})
		}
	}
}
