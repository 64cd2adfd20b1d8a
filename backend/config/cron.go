package config

import "time"

// Cron holds the settings of scheduled jobs.
type Cron struct {
	Provider      string        `yaml:"model_provider"`
	Model         string        `yaml:"model"`
	MaxParallel   int           `yaml:"max_parallel_jobs"`
	CatchUp       bool          `yaml:"catch_up_missed"`
	WrapResponse  bool          `yaml:"wrap_response"`
	ScriptTimeout time.Duration `yaml:"script_timeout_seconds"`
}

func cronFields() []Field {
	return []Field{{
		Key: "cron.model", Type: Text, Label: "Model for jobs", Blank: "The default model",
		Help: "A model of the default provider, an alias, or provider:model. A job may name its own.",
	}, {
		Key: "approvals.cron_mode", Type: OneOf, Default: "deny", off: "deny", Label: "Dangerous commands in a job",
		Help:    "Nobody is there to ask while a job runs.",
		Choices: []Choice{{"deny", "Deny"}, {"approve", "Approve"}},
	}, {
		Key: "cron.catch_up_missed", Type: Switch, Default: true, Label: "Catch up on missed runs",
		Help: "A job that came due while Hermes was closed or asleep runs once, as soon as it can.",
	}, {
		Key: "cron.wrap_response", Type: Switch, Default: true, Label: "Name the job in its messages",
		Help: "A result that goes to a messaging platform starts with its job's name.",
	}, {
		Key: "cron.max_parallel_jobs", Type: Count, Default: 4, Max: 100, Label: "Jobs at once",
		Help: "Others that are due wait for their turn. 0 means no limit.",
	}, {
		Key: "cron.script_timeout_seconds", Type: Seconds, Default: 3600, Min: 1, Max: week, Label: "Time for a job's script",
		Help: "It is then stopped, and the run fails.",
	}}
}
