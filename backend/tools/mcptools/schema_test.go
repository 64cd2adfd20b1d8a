package mcptools

import "testing"

func TestPortable(t *testing.T) {
	for given, want := range map[string]string{
		`null`: `{"properties":{},"type":"object"}`,
		`{"$schema":"x","additionalProperties":false,"required":["gone"]}`:          `{"properties":{},"type":"object"}`,
		`{"oneOf":[{"properties":{"a":true},"required":["a"]}]}`:                    `{"properties":{"a":{}},"type":"object"}`,
		`{"properties":{"a":{"type":["array","null"]}},"required":["a"]}`:           `{"properties":{"a":{"items":{},"type":"array"}},"required":["a"],"type":"object"}`,
		`{"properties":{"a":{"type":["string","array"],"required":true}}}`:          `{"properties":{"a":{"anyOf":[{"type":"string"},{"items":{},"type":"array"}]}},"type":"object"}`,
		`{"properties":{"required":{"type":"string"},"$schema":{"type":"string"}}}`: `{"properties":{"$schema":{"type":"string"},"required":{"type":"string"}},"type":"object"}`,
	} {
		if got := string(portable([]byte(given))); got != want {
			t.Errorf("%s became\n%s, not\n%s", given, got, want)
		}
	}
}
