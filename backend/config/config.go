// Package config finds a Hermes home and reads and edits its config.yaml and
// .env, in the forms that Python Hermes writes them.
package config

import "time"

// Config is a snapshot of a home's settings. It is never changed after Load.
type Config struct {
	Home Home `yaml:"-"`

	Model Model `yaml:"model"`
	// Providers also holds the entries of custom_providers. Names are lower case.
	Providers map[string]Provider `yaml:"providers"`
	// Fallbacks also holds the older fallback_model.
	Fallbacks []Target `yaml:"fallback_providers"`
	// Aliases also holds model.aliases. Names are lower case.
	Aliases   map[string]Target `yaml:"model_aliases"`
	Auxiliary map[string]Target `yaml:"auxiliary"`

	Agent            Agent               `yaml:"agent"`
	PlatformToolsets map[string][]string `yaml:"platform_toolsets"`
	Terminal         Terminal            `yaml:"terminal"`
	Browser          Browser             `yaml:"browser"`
	Web              Web                 `yaml:"web"`
	ImageGen         ImageGen            `yaml:"image_gen"`
	Approvals        Approvals           `yaml:"approvals"`
	CommandAllowlist []string            `yaml:"command_allowlist"`
	Compression      Compression         `yaml:"compression"`
	Checkpoints      Checkpoints         `yaml:"checkpoints"`
	Display          Display             `yaml:"display"`
	Desktop          Desktop             `yaml:"desktop"`
	Security         Security            `yaml:"security"`
	// MCPServers are by their names, in lower case.
	MCPServers    map[string]MCPServer `yaml:"mcp_servers"`
	CodeExecution CodeExecution        `yaml:"code_execution"`
	// Hooks is as written, so that one bad entry need not stop every turn. Package hook reads it.
	Hooks           any  `yaml:"hooks"`
	HooksAutoAccept bool `yaml:"hooks_auto_accept"`
	// WorktreeSync starts a new worktree from the remote's tip.
	WorktreeSync bool `yaml:"worktree_sync"`
	// QuickCommands are by their names, in lower case.
	QuickCommands map[string]QuickCommand `yaml:"quick_commands"`

	Spending    Spending   `yaml:"spending"`
	Delegation  Delegation `yaml:"delegation"`
	Cron        Cron       `yaml:"cron"`
	Goals       Goals      `yaml:"goals"`
	Gateway     Gateway    `yaml:"gateway"`
	ChatPerUser bool       `yaml:"group_sessions_per_user"`
	// Strangers is pair or ignore.
	Strangers string `yaml:"unauthorized_dm_behavior"`
	MoA       MoA    `yaml:"moa"`
	Timezone  string `yaml:"timezone"`

	Kanban Kanban `yaml:"kanban"`
	// Toolsets turns on those that no group of toolsets covers.
	Toolsets []string `yaml:"toolsets"`

	Memory   Memory   `yaml:"memory"`
	Skills   Skills   `yaml:"skills"`
	Curator  Curator  `yaml:"curator"`
	Voice    Voice    `yaml:"voice"`
	WakeWord WakeWord `yaml:"wake_word"`
	STT      STT      `yaml:"stt"`
	TTS      TTS      `yaml:"tts"`

	// tree has the values in force, and written those of config.yaml alone, unexpanded.
	tree, written tree
	gatewayTree   tree
	legacyTree    tree
	legacyProblem error
	dotenv        map[string]string
	shell         map[string]string
}

// Model is the default model and how to reach it.
type Model struct {
	Default       string            `yaml:"default"`
	Provider      string            `yaml:"provider"`
	BaseURL       string            `yaml:"base_url"`
	APIKey        string            `yaml:"api_key"`
	KeyEnv        string            `yaml:"key_env"`
	APIMode       string            `yaml:"api_mode"`
	Headers       map[string]string `yaml:"default_headers"`
	PersistSwitch bool              `yaml:"persist_switch_by_default"`
	ModelFacts    `yaml:",inline"`
}

// ModelFacts are what a user may state about a model. Zero means unstated.
type ModelFacts struct {
	ContextLength  int      `yaml:"context_length"`
	MaxTokens      int      `yaml:"max_tokens"`
	SupportsVision *bool    `yaml:"supports_vision"`
	Pricing        *Pricing `yaml:"pricing"`
}

// Pricing is in US dollars per million tokens.
type Pricing struct {
	Input      float64 `yaml:"input"`
	Output     float64 `yaml:"output"`
	CacheRead  float64 `yaml:"cache_read"`
	CacheWrite float64 `yaml:"cache_write"`
}

// Provider is an endpoint that the user named, or timeouts for a built-in one.
type Provider struct {
	BaseURL string `yaml:"base_url"`
	APIKey  string `yaml:"api_key"`
	KeyEnv  string `yaml:"key_env"`
	// KeyCmd is a shell command that prints the key. It beats APIKey and KeyEnv.
	KeyCmd  string `yaml:"key_cmd"`
	APIMode string `yaml:"api_mode"`
	Model   string `yaml:"model"`
	// Models is written as a list of ids or as a map.
	Models         map[string]ModelFacts `yaml:"models"`
	Headers        map[string]string     `yaml:"extra_headers"`
	ExtraBody      map[string]any        `yaml:"extra_body"`
	RequestTimeout time.Duration         `yaml:"request_timeout_seconds"`
	StaleTimeout   time.Duration         `yaml:"stale_timeout_seconds"`
	ModelFacts     `yaml:",inline"`
}

// Target names a model: an alias, a fallback or the model for a side task.
type Target struct {
	Provider string `yaml:"provider"`
	Model    string `yaml:"model"`
	BaseURL  string `yaml:"base_url"`
	APIKey   string `yaml:"api_key"`
	KeyEnv   string `yaml:"key_env"`
	APIMode  string `yaml:"api_mode"`
	// Timeout and Effort apply to side tasks.
	Timeout time.Duration `yaml:"timeout"`
	Effort  string        `yaml:"reasoning_effort"`
}

// Agent holds the settings of the turn loop.
type Agent struct {
	// MaxTurns caps the model requests of one turn. Zero means no cap.
	MaxTurns int `yaml:"max_turns"`
	// RunBudget caps the time of one turn. Zero means no cap.
	RunBudget time.Duration `yaml:"run_budget_seconds"`
	// ServiceTier is normal or fast, which Python Hermes also writes as priority.
	ServiceTier  string `yaml:"service_tier"`
	Effort       string `yaml:"reasoning_effort"`
	SystemPrompt string `yaml:"system_prompt"`
	MaxRetries   int    `yaml:"api_max_retries"`
	// StallTimeout is how long a provider may stay silent. Zero means the default.
	StallTimeout     time.Duration `yaml:"stall_timeout"`
	ClarifyTimeout   time.Duration `yaml:"clarify_timeout"`
	DisabledToolsets []string      `yaml:"disabled_toolsets"`
	// Personalities also holds those at the top level. Names are lower case.
	Personalities map[string]Personality `yaml:"personalities"`
}

// Fast reports whether faster, dearer answers are wanted.
func (a Agent) Fast() bool { return a.ServiceTier == "fast" || a.ServiceTier == "priority" }

// QuickCommand is a slash command of the user's own. Its Type is exec, for a
// shell Command, or alias, for the Target slash command.
type QuickCommand struct {
	Type    string `yaml:"type"`
	Command string `yaml:"command"`
	Target  string `yaml:"target"`
}

// Terminal holds the settings of the agent's shell.
type Terminal struct {
	Backend        string        `yaml:"backend"`
	Cwd            string        `yaml:"cwd"`
	Timeout        time.Duration `yaml:"timeout"`
	EnvPassthrough []string      `yaml:"env_passthrough"`
	Away           `yaml:",inline"`
}

// Browser holds the settings of the preview and the browser tools.
type Browser struct {
	Executable string   `yaml:"executable"`
	Args       []string `yaml:"args"`
	// CDPURL names a running browser for the browser tools to use.
	CDPURL string `yaml:"cdp_url"`
	Headed bool   `yaml:"headed"`
	// InactivityTimeout of zero lets the browser run until Hermes ends.
	InactivityTimeout time.Duration `yaml:"inactivity_timeout"`
	CommandTimeout    time.Duration `yaml:"command_timeout"`
	// SnapshotThreshold is the length beyond which a snapshot goes to a file.
	SnapshotThreshold int `yaml:"snapshot_threshold"`
	// DialogPolicy is must_respond, auto_accept or auto_dismiss.
	DialogPolicy string `yaml:"dialog_policy"`
}

// Approvals holds the user's policy on dangerous commands.
type Approvals struct {
	// Mode is manual, smart or off.
	Mode string `yaml:"mode"`
	// Timeout of zero lets a question wait for ever.
	Timeout time.Duration `yaml:"timeout"`
	// SingleQueryMode and CronMode are deny or approve, for one-shot runs and for jobs.
	SingleQueryMode string `yaml:"single_query_mode"`
	CronMode        string `yaml:"cron_mode"`
	// Deny and Ask are globs on commands that are always refused or asked about.
	Deny        []string `yaml:"deny"`
	Ask         []string `yaml:"ask"`
	SmartPolicy string   `yaml:"smart_policy"`
	// ConfirmCommands has the terminal ask before /new, /undo and the like.
	ConfirmCommands bool `yaml:"destructive_slash_confirm"`
}

// Compression says how history is summarised.
type Compression struct {
	Enabled bool `yaml:"enabled"`
	// Threshold is a share of the context window. ThresholdTokens, unless 0, caps what that comes to.
	Threshold       float64 `yaml:"threshold"`
	ThresholdTokens int     `yaml:"threshold_tokens"`
	// TargetRatio is the share of the threshold that stays word for word.
	TargetRatio   float64 `yaml:"target_ratio"`
	ProtectFirstN int     `yaml:"protect_first_n"`
	ProtectLastN  int     `yaml:"protect_last_n"`
}

// Checkpoints says whether the states of folders are kept, and how many.
type Checkpoints struct {
	// Enabled is nil unless the user has said. Checkpoints are then on in the window alone.
	Enabled        *bool `yaml:"enabled"`
	MaxSnapshots   int   `yaml:"max_snapshots"`
	MaxTotalSizeMB int   `yaml:"max_total_size_mb"`
	MaxFileSizeMB  int   `yaml:"max_file_size_mb"`
	RetentionDays  int   `yaml:"retention_days"`
}

// Display holds what the surfaces show and how they take input.
type Display struct {
	// BusyInputMode is interrupt, queue or steer.
	BusyInputMode string `yaml:"busy_input_mode"`
	Personality   string `yaml:"personality"`
	ShowReasoning bool   `yaml:"show_reasoning"`
	// ReasoningFull shows reasoning unfolded.
	ReasoningFull bool `yaml:"reasoning_full"`
	// MessageReactions lets the agent answer a message with an emoji.
	MessageReactions bool `yaml:"message_reactions"`
	// ProgressCommand offers /verbose on messaging platforms.
	ProgressCommand bool `yaml:"tool_progress_command"`
	// InAppTips and InAppTours are for those that the window offers by itself.
	InAppTips  bool `yaml:"in_app_tips"`
	InAppTours bool `yaml:"in_app_tours"`
	TUI        `yaml:",inline"`
}

// Security holds the settings on secrets and addresses.
type Security struct {
	RedactSecrets bool `yaml:"redact_secrets"`
	// AllowPrivateURLs lets the web tools fetch from this machine and its network.
	AllowPrivateURLs bool `yaml:"allow_private_urls"`
}
