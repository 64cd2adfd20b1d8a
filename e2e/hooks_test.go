//go:build unix

package e2e

import "testing"

func TestHooksWithNobodyToAsk(t *testing.T) {
	u := newUser(t)
	u.configure("hooks:\r\n  pre_tool_call:\r\n    - command: sh -c 'echo guarded >&2; exit 2'\r\n")
	result := func(flags ...string) string { return u.resultOf(shell("echo ran"), flags...) }
	u.model.Script(say("ok"))
	u.has(u.run(0, "chat", "-Q", "-q", "hi").stderr, "is skipped until you agree to it")
	u.has(result(), "ran")
	u.has(result("--accept-hooks"), "guarded")
	u.has(result(), "guarded")
	u.has(u.run(0, "hooks", "list", "--json").stdout, `"allowed": true`)
	u.has(u.run(0, "hooks", "revoke", "all").stdout, "not yet allowed")

	u.env = append(u.env, "HERMES_NESTED=1", "HERMES_ACCEPT_HOOKS=1")
	u.has(result("--accept-hooks"), "ran")
	u.model.Script(say("ok"))
	u.run(0, "-z", "hi")
	u.has(u.run(1, "hooks", "approve", "1").stderr, "only you")
	u.has(u.run(0, "hooks").stdout, "not yet allowed")
}
