package engine

import (
	"fmt"
	"strings"
	"testing"
)

func TestConfigShowsWhatWasChangedAndNoKey(t *testing.T) {
	u := newUser(t, "  api_key: inline-key-12345\nagent: {system_prompt: use inline-key-12345}\napprovals: {deny: [a, b]}")
	got := fmt.Sprint(u.enter("/config").Rows)
	if !strings.Contains(got, "{model.default test-model}") || !strings.Contains(got, "{approvals.deny a, b}") ||
		strings.Contains(got, "key-12345") || strings.Contains(got, "terminal.timeout") {
		t.Error(got)
	}
}
