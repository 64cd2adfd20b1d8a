package config

import (
	"slices"
	"sync"
)

// Schema describes config.yaml. Defaults, validation and the settings page all
// come from it, so a new setting takes a field of Config and an entry here.
func Schema() []Section {
	return []Section{
		{"providers", "Providers and keys", []Group{{"", []Field{{
			Key: "providers", Type: Providers, Label: "Connected providers",
			Help: "API keys are kept in .env and are never shown again.",
		}}}}},
		{"models", "Models", []Group{
			{"New chats", newChatFields()},
			{"When a model fails", failureFields()},
			{"Side tasks", sideTaskFields()},
			{"Long chats", longChatFields()},
		}},
		{"tools", "Tools", []Group{
			{"", []Field{{
				Key: "agent.disabled_toolsets", Type: Toolsets, Label: "Toolsets",
				Help: "The tools that Hermes is offered, in the window and on the command line.",
			}}},
			{"Turns", turnFields()},
			{"Terminal", terminalFields()},
			{"Commands over SSH", sshFields()},
			{"Commands in a container", containerFields()},
			{"Scripts", scriptFields()},
			{"Browser", browserFields()},
		}},
		servicesSection(),
		mcpSection(),
		{"safety", "Safety", []Group{
			{"Approvals", approvalFields()},
			{"Your own rules", ruleFields()},
			{"Hooks", hookFields()},
			{"Secrets", []Field{{
				Key: "security.redact_secrets", Type: Switch, Default: true, Label: "Mask secrets",
				Help: "Redact keys and tokens in what tools return. Logs and errors are always masked.",
			}}},
			{"Checkpoints", checkpointFields()},
		}},
		unattendedSection(),
		messagingSection(),
		memorySection(),
		skillsSection(),
		voiceSection(),
		{"appearance", "Appearance", []Group{
			{"Chat", chatFields()},
			{"Guidance", guidanceFields()},
		}},
		desktopSection(),
		tuiSection(),
	}
}

// Efforts are the levels of reasoning, lowest first.
var Efforts = ValuesOf("agent.reasoning_effort")

func newChatFields() []Field {
	return []Field{{
		Key: "model.default", Type: DefaultModel, variable: "LLM_MODEL", Label: "Default model",
		Help: "A chat that has begun keeps its own.",
	}, {
		Key: "model.provider", Type: DefaultModel, Default: "auto", Label: "Provider",
		Help: "Serves the default model, and is chosen along with it.",
	}, {
		Key: "agent.reasoning_effort", Type: OneOf, off: "none", Label: "Reasoning effort", Blank: "The model's own",
		Help: "How hard the model thinks. A level that it lacks becomes the nearest that it has.",
		Choices: []Choice{
			{"none", "No reasoning"}, {"minimal", "Minimal"}, {"low", "Low"}, {"medium", "Medium"},
			{"high", "High"}, {"xhigh", "Extra high"}, {"max", "Max"}, {"ultra", "Ultra"},
		},
	}, {
		Key: "agent.service_tier", Type: OneOf, Default: "normal", off: "normal", open: true, Label: "Speed of replies",
		Help:    "Fast is OpenAI's priority processing or Anthropic's fast mode, which cost more.",
		Choices: []Choice{{"normal", "Normal"}, {"fast", "Fast"}},
	}, {
		Key: "model.persist_switch_by_default", Type: Switch, Default: false, Label: "Remember a change of model",
		Help: "Switching a chat's model also makes it the default.",
	}, {
		Key: "agent.system_prompt", Type: Prose, Label: "Standing instructions",
		Help: "Added to the system prompt of every new chat.",
	}}
}

func failureFields() []Field {
	return []Field{{
		Key: "fallback_providers", Type: ModelList, Label: "Fallback models",
		Help: "Tried in this order when the chat's model cannot answer.",
	}, {
		Key: "agent.api_max_retries", Type: Count, Default: 3, Max: 20, Label: "Retries",
		Help: "How often a request is repeated after a passing failure.",
	}, {
		Key: "agent.stall_timeout", Type: Seconds, Max: day, Label: "Longest silence", Blank: "Automatic",
		Help: "A provider that sends nothing for so long has failed. Automatic is 5 minutes, or 15 for a local server.",
	}}
}

func sideTaskFields() []Field {
	task := func(name, label, help string) Field {
		return Field{Key: "auxiliary." + name, Type: OneModel, Label: label, Help: help, Blank: "The chat's model"}
	}
	return []Field{
		task("title_generation", "Model for titles", "Names each new chat. A small one will do."),
		task("commit_message", "Model for commit messages", "Writes one when you ask for it in the review pane."),
		task("compression", "Model for summaries", "Shortens a long chat."),
		task("background_review", "Model for reviews", "Looks back over a chat for memories and skills to save."),
		task("goal_judge", "Model for judging goals", "Decides after each turn whether a /goal is reached."),
		task("review", "Model for /review", "Checks the chat's latest work with fresh eyes."),
		task("approval", "Model for smart approvals", "Judges whether a flagged command is harmless."),
		task("vision", "Model for seeing", "Describes images and screenshots to a model that cannot see."),
	}
}

func longChatFields() []Field {
	return []Field{{
		Key: "compression.enabled", Type: Switch, Default: true, Label: "Summarise long chats",
		Help: "Before a chat outgrows the model's context, its older part is replaced by a summary.",
	}, {
		Key: "compression.threshold", Type: Number, Default: 0.5, Max: 1, Label: "Share of the context to fill first",
		Help: "For a model with a context under 512,000 tokens, anything less than 0.75 counts as that.",
	}, {
		Key: "compression.threshold_tokens", Type: Count, Max: 100_000_000, Unit: "tokens", Label: "Summarise at the latest at", Blank: "No limit",
		Help: "Keeps requests small and cheap, however large the model's context.",
	}, {
		Key: "compression.target_ratio", Type: Number, Default: 0.2, Max: 1, Label: "Share kept word for word",
		Help: "The latest messages stay as they are, up to this share of the size at which a chat is summarised.",
	}, {
		Key: "compression.protect_first_n", Type: Count, Default: 3, Max: 1000, Label: "Opening messages kept",
		Help: "What was said in them is quoted in every summary, as far as it fits.",
	}, {
		Key: "compression.protect_last_n", Type: Count, Default: 20, Max: 1000, Label: "Messages kept word for word",
		Help: "So many of the latest stay even beyond that share, as far as they fit.",
	}}
}

func turnFields() []Field {
	return []Field{{
		Key: "agent.max_turns", Type: Count, Default: 500, Max: 1_000_000, Label: "Model requests in one turn",
		Help: "Hermes stops and reports once it has made so many. 0 lifts the limit.",
	}, {
		Key: "agent.run_budget_seconds", Type: Seconds, Max: week, Label: "Time for one turn", Blank: "No limit",
		Help: "Hermes is told to finish when a fifth of it is left, and is stopped at its end.",
	}, {
		Key: "agent.clarify_timeout", Type: Seconds, Max: week, Label: "Wait for an answer", Blank: "No limit",
		Help: "How long a question from Hermes waits for you.",
	}}
}

func terminalFields() []Field {
	return []Field{{
		Key: "terminal.cwd", Type: Folder, Default: ".", variable: "TERMINAL_CWD", Label: "Starting folder",
		Help: "Where the first chat works. A dot is the folder that Hermes was started in. With SSH or a container it is a folder there.",
	}, {
		Key: "terminal.timeout", Type: Seconds, Default: 180, Min: 1, Max: day, variable: "TERMINAL_TIMEOUT", Label: "Command time limit",
		Help: "For a command that names none. A chat in use keeps its old limit.",
	}, {
		Key: "terminal.env_passthrough", Type: List, Label: "Variables that commands may see", Blank: "SLACK_BOT_TOKEN",
		Help: "Keys of messaging bots are withheld unless named here. Model keys never pass.",
	}, {
		Key: "terminal.backend", Type: OneOf, Default: "local", open: true, variable: "TERMINAL_ENV", Label: "Where commands run",
		Help:    "The file tools and scripts act there too. A backend that is not listed turns them all off.",
		Choices: []Choice{{"local", "This machine"}, {"ssh", "Over SSH"}, {"docker", "In Docker"}, {"podman", "In Podman"}},
	}, {
		Key: "worktree_sync", Type: Switch, Default: true, Label: "Fetch before making a worktree",
		Help: "A new git worktree starts from the remote's latest commit, and not from your HEAD.",
	}}
}

func browserFields() []Field {
	return []Field{{
		Key: "browser.executable", Type: Text, Label: "Browser program", Blank: "The first one found",
		Help: "A path or a name of Chrome, Chromium, Edge or Brave. It holds from the browser's next start.",
	}, {
		Key: "browser.args", Type: List, Label: "Browser flags", Blank: "--lang=de",
		Help: "Added to its command line at its next start.",
	}, {
		Key: "browser.cdp_url", Type: Text, Label: "Use a running browser", Blank: "http://127.0.0.1:9222",
		Help: "The debugging address of a browser for the browser tools to work in.",
	}, {
		Key: "browser.headed", Type: Switch, Default: false, Label: "Show the browser in one-shot runs",
		Help: "The window always shows it in the preview instead.",
	}, {
		Key: "browser.dialog_policy", Type: OneOf, Default: "must_respond", Label: "Dialogs of pages",
		Help:    "What becomes of an alert or a confirmation while Hermes uses a page.",
		Choices: []Choice{{"must_respond", "Hermes answers"}, {"auto_accept", "Accept"}, {"auto_dismiss", "Dismiss"}},
	}, {
		Key: "browser.command_timeout", Type: Seconds, Default: 30, Min: 1, Max: 3600, Label: "Action time limit",
		Help: "For one click, load or other action on a page.",
	}, {
		Key: "browser.inactivity_timeout", Type: Seconds, Default: 120, Max: week, Label: "Stop an unused browser after",
		Help: "Tabs load again when next wanted, still signed in. 0 keeps it running.",
	}, {
		Key: "browser.snapshot_threshold", Type: Count, Default: 15000, Min: 1000, Max: 1_000_000, Unit: "characters", Label: "Longest page snapshot",
		Help: "A longer one goes to a file, for Hermes to read in parts.",
	}}
}

func approvalFields() []Field {
	return []Field{{
		Key: "approvals.mode", Type: OneOf, Default: "smart", off: "off", Label: "Approval mode",
		Help:    "Manual asks before every dangerous command. Smart has a model pass the harmless ones. Off leaves only the blocklist and your own rules.",
		Choices: []Choice{{"manual", "Manual"}, {"smart", "Smart"}, {"off", "Off"}},
	}, {
		Key: "approvals.timeout", Type: Seconds, Max: week, Label: "Wait for an approval", Blank: "No limit",
		Help: "A command that you have not approved by then does not run.",
	}, {
		Key: "approvals.single_query_mode", Type: OneOf, Default: "deny", off: "deny", Label: "With nobody to ask",
		Help:    "What becomes of a dangerous command in a one-shot run.",
		Choices: []Choice{{"deny", "Deny"}, {"approve", "Approve"}},
	}, {
		Key: "approvals.smart_policy", Type: Prose, Label: "Guidance for smart approvals",
		Help: "Tell the judging model what is routine for you, and what never is.",
	}}
}

func ruleFields() []Field {
	return []Field{{
		Key: "approvals.deny", Type: List, Label: "Never run", Blank: "terraform destroy*",
		Help: "Commands that match are refused in every mode. A * stands for any text.",
	}, {
		Key: "approvals.ask", Type: List, Label: "Always ask", Blank: "git push*",
		Help: "Commands that match need your approval in every mode.",
	}, {
		Key: "command_allowlist", Type: List, Label: "Allowlist", Blank: "podman *",
		Help: "Commands, and kinds of danger, that run without asking. Answering Always adds to it.",
	}}
}

func checkpointFields() []Field {
	return []Field{{
		Key: "checkpoints.enabled", Type: Switch, Default: true, windowOnly: true, Label: "Keep checkpoints",
		Help: "Record a folder before Hermes changes it, so that you can go back. Until you set this, only the window does.",
	}, {
		Key: "checkpoints.max_snapshots", Type: Count, Default: 20, Min: 1, Max: 10_000, Label: "Checkpoints for each chat",
		Help: "A turn that changes files counts as one. The oldest go first.",
	}, {
		Key: "checkpoints.retention_days", Type: Count, Default: 7, Min: 1, Max: 3650, Unit: "days", Label: "Keep checkpoints for",
		Help: "Older ones are removed.",
	}, {
		Key: "checkpoints.max_file_size_mb", Type: Count, Default: 10, Min: 1, Max: 10_000, Unit: "MB", Label: "Largest file in a checkpoint",
		Help: "Larger files are left out.",
	}, {
		Key: "checkpoints.max_total_size_mb", Type: Count, Default: 500, Min: 1, Max: 1_000_000, Unit: "MB", Label: "Room for checkpoints",
		Help: "For all folders together.",
	}}
}

func chatFields() []Field {
	return []Field{{
		Key: "display.show_reasoning", Type: Switch, Default: true, Label: "Show reasoning",
		Help: "The model's thinking appears above its reply.",
	}, {
		Key: "display.reasoning_full", Type: Switch, Default: false, Label: "Unfold reasoning",
		Help: "Otherwise it is one line until you open it.",
	}, {
		Key: "display.busy_input_mode", Type: OneOf, Default: "interrupt", Label: "A message while Hermes is busy",
		Help:    "It can stop the turn, wait for its end, or reach the model at its next step.",
		Choices: []Choice{{"interrupt", "Interrupts"}, {"queue", "Is queued"}, {"steer", "Steers"}},
	}, {
		Key: "display.message_reactions", Type: Switch, Default: false, Label: "Reactions",
		Help: "Let Hermes answer a message with an emoji.",
	}}
}

func guidanceFields() []Field {
	return []Field{{
		Key: "display.in_app_tips", Type: Switch, Default: true, Label: "Tips",
		Help: "Point out a feature in an idle moment, at most once in six hours. Closing a tip retires it.",
	}, {
		Key: "display.in_app_tours", Type: Switch, Default: true, Label: "Tours",
		Help: "Offer the welcome tour once. Hermes still gives a tour when you ask for one.",
	}}
}

// Fields returns the fields of config.yaml.
func Fields() []Field { return slices.DeleteFunc(AllFields(), Field.InEnv) }

// AllFields also has those of .env.
func AllFields() []Field { return slices.Clone(allFields()) }

var allFields = sync.OnceValue(func() (fields []Field) {
	for _, section := range Schema() {
		for _, group := range section.Groups {
			fields = append(fields, group.Fields...)
		}
	}
	return fields
})

// FieldOf finds a field by its key.
func FieldOf(key string) (Field, bool) {
	fields := allFields()
	if i := slices.IndexFunc(fields, func(f Field) bool { return f.Key == key }); i >= 0 {
		return fields[i], true
	}
	return Field{}, false
}

// ValuesOf returns the choices of a setting.
func ValuesOf(key string) []string {
	f, _ := FieldOf(key)
	return f.values()
}
