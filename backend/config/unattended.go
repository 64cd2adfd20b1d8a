package config

import (
	"errors"
	"time"
	_ "time/tzdata" // Windows and small containers have no zones of their own

	"hermes/backend/chat"
)

// Spending holds the caps, each in a form that chat.ParseCap reads.
type Spending struct {
	PerChat string `yaml:"per_chat"`
	PerJob  string `yaml:"per_job"`
	PerDay  string `yaml:"per_day"`
}

// Delegation holds the settings of subagents.
type Delegation struct {
	// The model is the parent's, unless these name another.
	Provider string `yaml:"provider"`
	Model    string `yaml:"model"`
	BaseURL  string `yaml:"base_url"`
	APIKey   string `yaml:"api_key"`
	Effort   string `yaml:"reasoning_effort"`

	MaxIterations int           `yaml:"max_iterations"`
	MaxChildren   int           `yaml:"max_concurrent_children"`
	MaxDepth      int           `yaml:"max_spawn_depth"`
	Timeout       time.Duration `yaml:"child_timeout_seconds"`
}

// Target returns the model for subagents.
func (d Delegation) Target() Target {
	return Target{Provider: d.Provider, Model: d.Model, BaseURL: d.BaseURL, APIKey: d.APIKey, Effort: d.Effort}
}

// Goals holds the settings of /goal.
type Goals struct {
	MaxTurns int `yaml:"max_turns"`
}

// Zone returns the time zone of schedules and of the daily cap.
func (c *Config) Zone() *time.Location {
	if zone, err := time.LoadLocation(c.Timezone); err == nil && c.Timezone != "" {
		return zone
	}
	return time.Local
}

func checkZone(name string) error {
	if _, err := time.LoadLocation(name); err != nil {
		return errors.New("must be the name of a time zone, such as Europe/Lisbon")
	}
	return nil
}

func unattendedSection() Section {
	return Section{"unattended", "Unattended work", []Group{
		{"Spending caps", capFields()},
		{"Subagents", delegationFields()},
		{"Scheduled jobs", cronFields()},
		{"Goals", []Field{{
			Key: "goals.max_turns", Type: Count, Default: 20, Min: 1, Max: 10_000, Label: "Turns for a goal",
			Help: "A goal that is not reached by then is paused.",
		}}},
		{"Board", kanbanFields()},
		{"Mixture of agents", []Field{{
			Key: "moa.default_preset", Type: Text, Default: "default", Label: "Preset for /moa",
			Help: "One of those under moa.presets in config.yaml.",
		}}},
		{"Clock", []Field{{
			Key: "timezone", Type: Text, check: checkZone, variable: "HERMES_TIMEZONE", Label: "Time zone", Blank: "This machine's",
			Help: "Schedules and the daily cap follow it. Give a name such as Europe/Lisbon.",
		}}},
	}}
}

func capFields() []Field {
	limit := func(key, label, help string) Field {
		check := func(text string) error {
			_, err := chat.ParseCap(text)
			return err
		}
		return Field{Key: "spending." + key, Type: Text, check: check, Label: label, Help: help, Blank: "No cap"}
	}
	return []Field{
		limit("per_chat", "Cap for a chat", "Such as $5 or 2m tokens. Its subagents and side tasks count too. /cap changes it for one chat."),
		limit("per_job", "Cap for a job", "For each run of a schedule or of a task on the board. Without one, the cap for a chat holds."),
		limit("per_day", "Cap for a day", "For all that this profile does from midnight to midnight."),
	}
}

func delegationFields() []Field {
	return []Field{{
		Key: "delegation.model", Type: Text, Label: "Model for subagents", Blank: "The chat's model",
		Help: "A model of the chat's provider, an alias, or provider:model.",
	}, {
		Key: "delegation.max_concurrent_children", Type: Count, Default: 10, Min: 1, Max: 1000, Label: "Subagents at once",
		Help: "For one chat, counting those that its subagents start.",
	}, {
		Key: "delegation.max_spawn_depth", Type: Count, Default: 1, Min: 1, Max: 5, Label: "Levels of subagents",
		Help: "From 2, a subagent that is started as an orchestrator may start its own.",
	}, {
		Key: "delegation.max_iterations", Type: Count, Default: 250, Max: 100_000, Label: "Steps for a subagent",
		Help: "It is stopped after so many model requests. 0 means no limit.",
	}, {
		Key: "delegation.child_timeout_seconds", Type: Seconds, Max: week, Label: "Time for a subagent", Blank: "No limit",
		Help: "It is told when little is left, and then stopped.",
	}}
}
