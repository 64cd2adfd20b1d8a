package config

import (
	"strings"
	"testing"
)

func TestShareableSettingsHoldNoSecret(t *testing.T) {
	home := homeWith(t, strings.ReplaceAll(`# api_key: hush-old
model: {default: big, api_key: &key hush, key_env: MY_KEY, max_tokens: 5, default_headers: {X-Mine: hush, X-Ref: "Bearer ${REF}"}}
approvals: {mode: "off"}
custom_providers:
  - {name: a, base_url: "https://me:hush@example.com/v1", key_cmd: echo hush}
  - {name: b, base_url: "https://example.com/v1?api-key=hush", api_key: "${KEY:-hush}"}
  - {name: c, base_url: "https://example.com/v1", api_key: "${KEY}", password: 4815162342}
mcp_servers:
  a: {command: run, args: [--token, hush], env: {DATABASE: hush}}
  b: {command: run --api-key hush, args: ["--secret=hush"], auth: oauth}
  c: {args: [-y, server], accessToken: hush}
platforms: {telegram: {token: hush, enabled: true}}
agent: {system_prompt: "use known"}
`, "\n", "\r\n"), "")
	text, leftOut, err := Shareable(home, func(s string) string { return strings.ReplaceAll(s, "known", "") })
	if err != nil || strings.Contains(text, "hush") || strings.Contains(text, "known") || strings.Contains(text, "4815") || len(leftOut) != 14 {
		t.Fatalf("%v, %q:\n%s", err, leftOut, text)
	}
	c, err := Parse(text, map[string]string{"KEY": "theirs", "REF": "r"})
	if err != nil || c.Model.KeyEnv != "MY_KEY" || c.Model.MaxTokens != 5 || c.Approvals.Mode != "off" ||
		c.Providers["c"].APIKey != "theirs" || c.Model.Headers["X-Ref"] != "Bearer r" || !strings.Contains(text, "server") {
		t.Errorf("%v:\n%s", err, text)
	}
}
