package config

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// MoA holds the mixtures of agents: models that advise, and one that acts.
type MoA struct {
	Default string             `yaml:"default_preset"`
	Presets map[string]Mixture `yaml:"presets"`
}

// Mixture is one preset.
type Mixture struct {
	Advisers   []Target `yaml:"reference_models"`
	Aggregator Target   `yaml:"aggregator"`
	// Enabled is false to have the aggregator act alone.
	Enabled *bool `yaml:"enabled"`
	// Fanout is user_turn, per_iteration, every_n:3, or that last as a map.
	Fanout any `yaml:"fanout"`
}

// AdvisesAt reports whether the advisers are asked before a step of a turn, counting from 0.
func (m Mixture) AdvisesAt(step int) bool {
	fanout := strings.ToLower(fmt.Sprint(m.Fanout))
	every, _ := strconv.Atoi(regexp.MustCompile(`\d+`).FindString(fanout))
	switch {
	case m.Enabled != nil && !*m.Enabled || len(m.Advisers) == 0:
		return false
	case strings.Contains(fanout, "every_n") && every > 0:
		return step%every == 0
	}
	return step == 0 || strings.Contains(fanout, "per_iteration")
}
