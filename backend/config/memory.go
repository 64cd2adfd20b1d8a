package config

// Memory holds the settings of MEMORY.md and USER.md. The limits are in characters.
type Memory struct {
	Enabled     bool `yaml:"memory_enabled"`
	UserEnabled bool `yaml:"user_profile_enabled"`
	Limit       int  `yaml:"memory_char_limit"`
	UserLimit   int  `yaml:"user_char_limit"`
	// WriteApproval holds the agent's changes back until the user approves them.
	WriteApproval bool `yaml:"write_approval"`
	// ReviewTurns is how many turns pass between reviews of a conversation. Zero means that none is due.
	ReviewTurns int `yaml:"nudge_interval"`
}

// Personality is a manner of speaking. It may be written as its SystemPrompt alone.
type Personality struct {
	SystemPrompt string `yaml:"system_prompt"`
	Tone         string `yaml:"tone"`
	Style        string `yaml:"style"`
}

// normalizePersonalities gathers those at the top level under agent, with names in lower case.
func normalizePersonalities(t tree) {
	all := tree{}
	for _, path := range [][]string{{"personalities"}, {"agent", "personalities"}} {
		written, _ := lookup(t, path)
		named, _ := written.(tree)
		for name, value := range lowerKeys(named) {
			if all[name] = value; !isTree(value) {
				all[name] = tree{"system_prompt": value}
			}
		}
	}
	if agent, written := t["agent"]; len(all) > 0 && (!written || agent == nil || isTree(agent)) {
		put(t, []string{"agent", "personalities"}, all)
	}
}

func isTree(value any) bool {
	_, ok := value.(tree)
	return ok
}

func memorySection() Section {
	return Section{"memory", "Memory", []Group{{"", []Field{{
		Key: "memory.user_profile_enabled", Type: Switch, Default: true, Label: "Remember who you are",
		Help: "Your preferences and ways, in USER.md.",
	}, {
		Key: "memory.memory_enabled", Type: Switch, Default: true, Label: "Keep notes",
		Help: "Facts about your machines and work, in MEMORY.md.",
	}, {
		Key: "memory.write_approval", Type: Switch, Default: false, Label: "Approve each memory",
		Help: "What Hermes wants to remember waits on the Skills & memory page.",
	}, {
		Key: "memory.user_char_limit", Type: Count, Default: 1375, Min: 100, Max: 50_000, Unit: "characters", Label: "Room for you",
		Help: "All of it is sent with every request.",
	}, {
		Key: "memory.memory_char_limit", Type: Count, Default: 2200, Min: 100, Max: 50_000, Unit: "characters", Label: "Room for notes",
		Help: "When it is full, Hermes must merge or drop some.",
	}, {
		Key: "display.personality", Type: Text, Label: "Personality", Blank: "None",
		Help: "One of those that /personality lists, such as concise or teacher.",
	}}}}}
}
