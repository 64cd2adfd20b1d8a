package e2e

import (
	"strings"
	"testing"
)

func TestConfigGetSetPath(t *testing.T) {
	u := newUser(t)
	const before = "# mine\nmodel:\n  default: small  # cheap\n  api_key: ${BOX_KEY}\n\nunknown: [1, 2]\n"
	u.write("~/.hermes/config.yaml", before)

	u.equal(u.run(0, "config", "path").stdout, u.path("~/.hermes/config.yaml")+"\n")
	u.equal(u.run(0, "config", "get", "model.default").stdout, "small\n")
	u.equal(u.run(0, "config", "get", "agent.max_turns").stdout, "500\n")
	u.has(u.run(1, "config", "get", "no.such").stderr, "no.such is not set")

	u.run(0, "config", "set", "model.default", "large")
	u.equal(u.read("~/.hermes/config.yaml"), strings.Replace(before, "small", "large", 1))
	u.run(0, "config", "set", "agent.max_turns", "-1")
	u.equal(u.run(0, "config", "get", "agent.max_turns").stdout, "0\n")

	good := u.read("~/.hermes/config.yaml")
	u.has(u.run(1, "config", "set", "approvals.mode", "sometimes").stderr, "nothing was changed", "manual, smart, off")
	u.run(2, "config", "set", "model.default")
	u.run(2, "config", "set", "model.default", "two", "words")
	u.equal(u.read("~/.hermes/config.yaml"), good)
}

func TestConfigSetWarnsOfAKeyThatNothingReads(t *testing.T) {
	u := newUser(t)
	for _, key := range []string{"aprovals.mode", "approvals.mod", "providers.box.base_ulr", "video_gen.provider"} {
		u.has(u.run(0, "config", "set", key, "manual").stderr, "does not read "+key)
		u.equal(u.run(0, "config", "get", key).stdout, "manual\n")
	}
	for _, key := range []string{"model.model", "model.context_length", "model.pricing.input", "providers.box.extra_body.a.b"} {
		u.equal(u.run(0, "config", "set", key, "7").stderr, "")
	}
}

func TestConfigSetWarnsOfAValueThatIsNotListed(t *testing.T) {
	u := newUser(t)
	for key, c := range map[string]struct{ value, want string }{
		"agent.api_max_retries": {"99", "0 to 20"},
		"compression.threshold": {"75", "0 to 1"},
		"display.interface":     {"full", "cli, tui"},
		"terminal.backend":      {"modal", "local, ssh"},
	} {
		u.has(u.run(0, "config", "set", key, c.value).stderr, key, c.want)
		u.equal(u.run(0, "config", "get", key).stdout, c.value+"\n")
	}
	for key, value := range map[string]string{
		"agent.max_turns": "unlimited", "compression.threshold": "0.8", "compression.threshold_tokens": "10000000",
		"display.interface": "TUI", "display.tool_progress": "false", "stt.local.model": "base",
	} {
		u.equal(u.run(0, "config", "set", key, value).stderr, "")
	}
}

func TestAProvidersKeyGoesToEnvInAnyCase(t *testing.T) {
	u := newUser(t)
	for _, key := range []string{"openrouter_api_key", "Hf_Token"} {
		u.has(u.run(0, "config", "set", key, modelKey).stdout, strings.ToUpper(key), ".env")
		u.has(u.read("~/.hermes/.env"), strings.ToUpper(key)+"=")
		u.has(u.run(0, "config", "get", key).stdout, mark)
	}
	u.lacks(u.read("~/.hermes/config.yaml"), modelKey)
}

func TestAKeyThatWasSetIsUsedButNeverShown(t *testing.T) {
	u := newUser(t)
	u.configure("  api_key: ${BOX_KEY}\nhook: http://127.0.0.1/?k=${BOX_KEY}\nvoice: {record_key: ctrl+b}\nmail: {password: 123456}\n")
	u.lacks(u.run(0, "config", "set", "BOX_KEY", modelKey).stdout, modelKey)
	u.lacks(u.read("~/.hermes/config.yaml"), modelKey)
	u.model.RequireKey(modelKey)
	u.ask("hi")

	for _, key := range []string{"BOX_KEY", "model.api_key", "model", "hook", "mail"} {
		shown := u.run(0, "config", "get", key).stdout
		u.has(shown, mark)
		u.lacks(shown, modelKey, "123456")
	}
	u.equal(u.run(0, "config", "get", "voice.record_key").stdout, "ctrl+b\n")
}

func TestABrokenFileIsNamedAndLeftAlone(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ file, text, key, says string }{
		"tab":   {"config.yaml", "model:\n\tdefault: x\n", "model.default", "line 2: the line is indented with a tab"},
		"quote": {"config.yaml", "a: 1\nmodel: \"x\n", "model.default", "line 2: "},
		"type":  {"config.yaml", "agent:\n\n  max_turns: lots\n", "model.default", "line 3: agent.max_turns must be a plain number"},
		"env":   {".env", "A=1\nBOX_KEY=\"made-up\n", "OTHER_KEY", "line 2: expected NAME=value"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			file := "~/.hermes/" + c.file
			u.write(file, c.text)
			for _, r := range []result{
				u.run(1, "chat", "-q", "hi"), u.run(2, "-z", "hi"), u.run(1, "tools", "list"),
				u.run(1, "config", "get", "model"), u.run(1, "config", "set", c.key, "y"),
			} {
				u.has(r.stderr, u.path(file)+", "+c.says)
				u.lacks(r.stderr, "made-up")
			}
			u.equal(u.read(file), c.text)
			u.run(0, "config", "path")
		})
	}
}

func TestProfilesShareNothing(t *testing.T) {
	u := newUser(t)
	const work = "~/.hermes/profiles/work/config.yaml"
	u.write(work, u.read("~/.hermes/config.yaml"))
	u.run(0, "config", "set", "model.default", "other-model", "-p", "work")
	u.equal(u.run(0, "-p", "work", "config", "path").stdout, u.path(work)+"\n")

	id := u.ask("hi", "-p", "work")
	u.equal(u.lastRequest().Model, "other-model")
	u.ask("hi")
	u.equal(u.lastRequest().Model, "test-model")
	u.has(u.run(1, "chat", "-q", "hi", "-r", id).stderr, "no such conversation")

	u.write("~/.hermes/active_profile", "work\n")
	u.has(u.resultOf(shell("echo $HERMES_HOME"), "-r", id), "work")
	u.equal(u.run(0, "-p", "default", "config", "get", "model.default").stdout, "test-model\n")
	u.has(u.run(1, "-p", "play", "config", "path").stderr, `"play" does not exist`)
}
