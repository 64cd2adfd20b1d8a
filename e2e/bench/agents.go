package main

import (
	"hermes/e2e/modelserver"
)

// An agent is a program under measurement.
type agent struct {
	name string
	// command is looked for on PATH, unless a flag gives program.
	command, program string
	// args come before the prompt.
	args []string
	env  []string
	// config is written to configFile, below the home folder, with the model
	// server's address in place of {url}.
	configFile, config string
	// more are other files that it is given there.
	more map[string]string
	// shell is the call that makes the agent run a command.
	shell func(command string) modelserver.Call

	version      string
	shots, tasks []sample
}

func hermes() *agent {
	return &agent{
		name: "Hermes", command: "hermes", args: []string{"-z"},
		configFile: ".hermes/config.yaml",
		config:     "model: {provider: custom, base_url: '{url}', default: instant}\n",
		shell: func(command string) modelserver.Call {
			return modelserver.Call{Name: "terminal", Args: map[string]string{"command": command}}
		},
	}
}

func crush() *agent {
	return &agent{
		name: "Crush", command: "crush", args: []string{"run", "--quiet"},
		env:        []string{"CRUSH_DISABLE_METRICS=1", "CRUSH_DISABLE_PROVIDER_AUTO_UPDATE=1"},
		configFile: ".config/crush/crush.json",
		config: `{
			"providers": {
				"bench": {
					"base_url": "{url}", "type": "openai-compat", "api_key": "unused",
					"models": [{"id": "instant", "name": "Instant", "default_max_tokens": 4096, "context_window": 1000000}]
				}
			},
			"models": {
				"small": {"model": "instant", "provider": "bench"},
				"large": {"model": "instant", "provider": "bench"}
			},
			"options": {"disable_default_providers": true, "disable_provider_auto_update": true, "disable_metrics": true}
		}`,
		shell: func(command string) modelserver.Call {
			return modelserver.Call{Name: "bash", Args: map[string]string{"command": command, "description": command}}
		},
	}
}

// Codex runs without its sandbox, since the others have none. It picks its
// tools by the model's name, so the name is one that it knows.
func codex() *agent {
	return &agent{
		name: "Codex", command: "codex", args: []string{"exec", "--sandbox", "danger-full-access"},
		configFile: ".codex/config.toml",
		config: `
model_providers.bench = { name = "Bench", wire_api = "responses", base_url = "{url}" }
model_provider = "bench"
model = "gpt-5.5"
approval_policy = "never"

# Nothing but the model may be contacted.
analytics.enabled = false
check_for_update_on_startup = false
feedback.enabled = false
otel.metrics_exporter = "none"
web_search = "disabled"
features.api_key_model_discovery = false
features.apps = false
features.daemon_auto_start = false
features.daemon_updates = false
features.in_app_updates = false
features.plugins = false
features.remote_plugin = false
`,
		shell: func(command string) modelserver.Call {
			return modelserver.Call{Name: "exec_command", Args: map[string]string{"cmd": command}}
		},
	}
}

func openCode() *agent {
	const folder = ".config/opencode/"
	return &agent{
		name: "OpenCode", command: "opencode", args: []string{"run"},
		env: []string{
			"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
		},
		configFile: folder + "opencode.json",
		config: `{
			"provider": {
				"bench": {
					"options": {"apiKey": "unused", "baseURL": "{url}"}, "npm": "@ai-sdk/openai-compatible",
					"models": {"instant": {"limit": {"output": 4096, "context": 1000000}, "tool_call": true}}
				}
			},
			"enabled_providers": ["bench"], "small_model": "bench/instant", "model": "bench/instant",
			"share": "disabled", "autoupdate": false
		}`,
		// With these it takes its plugin library for installed, and does not fetch it.
		more: map[string]string{
			folder + "node_modules/.keep": "",
			folder + "package-lock.json":  `{"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}`,
		},
		shell: func(command string) modelserver.Call {
			return modelserver.Call{Name: "bash", Args: map[string]string{"command": command, "description": command}}
		},
	}
}
