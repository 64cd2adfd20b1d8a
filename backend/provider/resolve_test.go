package provider

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"hermes/backend/config"
)

// These tests only resolve. They send nothing to the addresses that they name.

// describe gives what decides where a request goes, and with which key.
func describe(r Route) string {
	return strings.TrimSpace(fmt.Sprintln(r.Model, r.format.Name(), r.BaseURL, r.key))
}

const (
	atOpenRouter = " chat_completions https://openrouter.ai/api/v1 "
	atAnthropic  = " anthropic_messages https://api.anthropic.com "
	atOpenAI     = " codex_responses https://api.openai.com/v1 "
	allKeys      = "OPENROUTER_API_KEY=or ANTHROPIC_API_KEY=ant OPENAI_API_KEY=oai DEEPSEEK_API_KEY=ds BOX_KEY=box"
	namedBox     = "\nproviders: {box: {base_url: 'https://box.example/v1', key_env: BOX_KEY, model: boxed}}"
)

type resolveCase struct {
	name, yaml, env string
	target          config.Target
	want            string
}

func checkRoutes(t *testing.T, cases []resolveCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			cfg := parseConfig(t, c.yaml, strings.Fields(c.env)...)
			r, err := Resolve(cfg, c.target)
			if err != nil {
				t.Fatal(err)
			}
			equal(t, "route", describe(r), c.want)

			// A conversation keeps only these two names.
			again, err := Resolve(cfg, config.Target{Provider: r.Provider, Model: r.Model})
			if err != nil {
				t.Fatal(err)
			}
			equal(t, "route from "+r.String(), describe(again), c.want)
		})
	}
}

func model(name string) config.Target { return config.Target{Model: name} }

func TestTheProviderIsChosenByKeys(t *testing.T) {
	checkRoutes(t, []resolveCase{
		{name: "a maker's own id", yaml: "model: claude-opus-4-5", env: allKeys, want: "claude-opus-4-5" + atAnthropic + "ant"},
		{name: "a router's id", yaml: "model: anthropic/claude-opus-4.5", env: allKeys, want: "anthropic/claude-opus-4.5" + atOpenRouter + "or"},
		{name: "a router's id with only the maker's key", yaml: "model: anthropic/claude-opus-4.5", env: "ANTHROPIC_API_KEY=ant",
			want: "claude-opus-4-5" + atAnthropic + "ant"},
		{name: "a vendor's second variable", yaml: "model: gemini-2.5-pro", env: "GEMINI_API_KEY=g",
			want: "gemini-2.5-pro chat_completions https://generativelanguage.googleapis.com/v1beta/openai g"},
		{name: "an address by the key's prefix", yaml: "model: kimi-k2", env: "KIMI_API_KEY=sk-kimi-1",
			want: "kimi-k2 chat_completions https://api.kimi.com/coding/v1 sk-kimi-1"},
		{name: "a format by the address", yaml: "model: MiniMax-M2", env: "MINIMAX_API_KEY=mm",
			want: "MiniMax-M2 anthropic_messages https://api.minimax.io/anthropic mm"},
		{name: "a format by the model", yaml: "model: {provider: opencode-zen, default: gpt-5}", env: "OPENCODE_ZEN_API_KEY=z",
			want: "gpt-5 codex_responses https://opencode.ai/zen/v1 z"},
	})
}

func TestWaysToNameAModel(t *testing.T) {
	const yaml = `
model: {provider: openrouter, default: x/y, aliases: {Quick: deepseek/deepseek-chat}}
custom_providers: [{name: Old Box, url: 'http://10.0.0.2:8000', api_key: old, transport: codex_responses}]
model_aliases:
  best: {provider: anthropic, model: claude-opus-4-5}
  lab: {model: tuned, base_url: 'https://lab.example/v1', key_env: BOX_KEY}` + namedBox
	const boxed = " chat_completions https://box.example/v1 box"
	cases := []resolveCase{
		{name: "the default", want: "x/y" + atOpenRouter + "or"},
		{name: "a bare id", target: model("a/b:free"), want: "a/b:free" + atOpenRouter + "or"},
		{name: "a vendor's prefix", target: model("claude:claude-haiku-4-5"), want: "claude-haiku-4-5" + atAnthropic + "ant"},
		{name: "a tag that is no prefix", target: model("qwen:7b"), want: "qwen:7b" + atOpenRouter + "or"},
		{name: "a local server", target: model("ollama:qwen:7b"), want: "qwen:7b chat_completions http://127.0.0.1:11434/v1"},
		{name: "a named provider's own model", target: config.Target{Provider: "Box"}, want: "boxed" + boxed},
		{name: "a named provider as a prefix", target: model("box:other"), want: "other" + boxed},
		{name: "custom:name:model", target: model("custom:box:other"), want: "other" + boxed},
		{name: "the older list", target: config.Target{Provider: "custom:old-box", Model: "m"}, want: "m codex_responses http://10.0.0.2:8000/v1 old"},
		{name: "an alias", target: model("BEST"), want: "claude-opus-4-5" + atAnthropic + "ant"},
		{name: "a short alias", target: model("quick"), want: "deepseek-chat chat_completions https://api.deepseek.com/v1 ds"},
		{name: "an alias with an endpoint", target: model("lab"), want: "tuned chat_completions https://lab.example/v1 box"},
	}
	for i := range cases {
		cases[i].yaml, cases[i].env = yaml, allKeys
	}
	checkRoutes(t, cases)
}

func TestAKeyGoesOnlyToItsOwnVendor(t *testing.T) {
	const elsewhere, keyless = "https://other.example/v1", "m chat_completions https://other.example/v1"
	checkRoutes(t, []resolveCase{
		{name: "OpenAI's key alone", yaml: "model: openai/gpt-5", env: "OPENAI_API_KEY=oai", want: "gpt-5" + atOpenAI + "oai"},
		{name: "a custom address", yaml: "model: {default: m, base_url: '" + elsewhere + "'}", env: allKeys, want: keyless},
		{name: "a look-alike host", yaml: "model: {default: m, base_url: 'https://openrouter.ai.example/api/v1'}", env: allKeys,
			want: "m chat_completions https://openrouter.ai.example/api/v1"},
		{name: "a vendor's host without TLS", yaml: "model: {default: m, base_url: 'http://openrouter.ai/api/v1'}", env: allKeys,
			want: "m chat_completions http://openrouter.ai/api/v1"},
		{name: "an entry with a vendor's name", yaml: "providers: {deepseek: {base_url: '" + elsewhere + "'}}", env: allKeys,
			target: model("deepseek:m"), want: keyless},
		{name: "an alias at another address", env: allKeys, target: model("far"), want: keyless,
			yaml: "model: {provider: custom, default: m, base_url: 'https://box.example/v1', api_key: mine}\n" +
				"model_aliases: {far: {model: m, base_url: '" + elsewhere + "'}}"},
		{name: "another provider than the default", yaml: "model: {provider: openrouter, default: m, api_key: mine}", env: allKeys,
			target: model("anthropic:m"), want: "m" + atAnthropic + "ant"},
		{name: "an address left from the last provider", env: allKeys, want: "m" + atAnthropic + "ant",
			yaml: "model: {provider: anthropic, default: m, base_url: 'https://openrouter.ai/api/v1', api_key: mine}"},
		{name: "a vendor at another's address", env: allKeys, want: "m" + atOpenRouter + "or",
			target: config.Target{Provider: "anthropic", Model: "m", BaseURL: "https://openrouter.ai/api/v1"}},
		{name: "a vendor that the user moved", yaml: "model: gpt-5", env: "OPENAI_API_KEY=oai OPENAI_BASE_URL=" + elsewhere,
			want: "gpt-5 codex_responses " + elsewhere + " oai"},
	})
}

func TestWhyThereIsNoRoute(t *testing.T) {
	for _, c := range []struct {
		yaml, env string
		is        error
		says      string
	}{
		{yaml: "", env: allKeys, is: ErrNotConfigured},
		{yaml: "model: m", is: ErrNoKey},
		{yaml: "model: {provider: openrouter, default: m}", env: "OPENAI_API_KEY=oai", is: ErrNoKey, says: "OPENROUTER_API_KEY"},
		{yaml: "model: {provider: anthropic, default: m}", env: "ANTHROPIC_TOKEN=sk-ant-oat-1", is: ErrNoKey, says: "ANTHROPIC_API_KEY"},
		{yaml: "model: {provider: box}" + namedBox, is: ErrNoKey, says: "BOX_KEY"},
		{yaml: "model: {default: m, base_url: 'http://box', api_key: '${UNSET}'}", is: ErrNoKey, says: "UNSET"},
		{yaml: "model: {provider: bedrock, default: m}", says: "not supported"},
		{yaml: "model: {provider: nobody, default: m}", says: `unknown provider "nobody"`},
		{yaml: "model: {provider: custom, default: m}", is: ErrNoAddress, says: "model.base_url"},
		{yaml: "model: {default: m, base_url: 'localhost:8080'}", says: "not an http"},
		{yaml: "model: {default: m, base_url: 'http://box', api_mode: grpc}", says: `api_mode "grpc"`},
	} {
		_, err := Resolve(parseConfig(t, c.yaml, strings.Fields(c.env)...), config.Target{})
		if err == nil || c.is != nil && !errors.Is(err, c.is) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%q gave %v, want %v with %q", c.yaml, err, c.is, c.says)
		}
	}
}

func TestTheChainLeavesOutRepeats(t *testing.T) {
	routes, err := Chain(parseConfig(t, `
model: {provider: openrouter, default: a}
fallback_providers: [{provider: openrouter, model: a}, {provider: openrouter, model: b}, {provider: anthropic}]
fallback_model: {provider: deepseek, model: c}`, strings.Fields(allKeys)...), config.Target{})
	equal(t, "error", err, nil)
	equal(t, "routes", fmt.Sprint(routes), "[openrouter:a openrouter:b deepseek:c]")
}
