package config

// Kanban holds the settings of the board.
type Kanban struct {
	Dispatch       bool     `yaml:"dispatch_in_gateway"`
	ReviewDispatch bool     `yaml:"review_dispatch"`
	MaxInProgress  int      `yaml:"max_in_progress"`
	MaxPerProfile  int      `yaml:"max_in_progress_per_profile"`
	FailureLimit   int      `yaml:"failure_limit"`
	Trusted        []string `yaml:"trusted_profiles"`
}

func kanbanFields() []Field {
	return []Field{{
		Key: "kanban.dispatch_in_gateway", Type: Switch, Default: true, Label: "Start tasks that are ready",
		Help: "While the window, the dashboard or the gateway is up.",
	}, {
		Key: "kanban.review_dispatch", Type: Switch, Default: true, Label: "Start reviewers",
		Help: "When off, every review waits for you.",
	}, {
		Key: "kanban.max_in_progress", Type: Count, Default: 4, Max: 1000, Label: "Workers at once",
		Help: "On all boards together. 0 means no limit.",
	}, {
		Key: "kanban.max_in_progress_per_profile", Type: Count, Default: 0, Max: 1000, Label: "Workers of one profile",
		Help: "0 means no limit.",
	}, {
		Key: "kanban.failure_limit", Type: Count, Default: 2, Min: 1, Max: 1000, Label: "Failures that block a task",
		Help: "A task whose worker fails or dies is started again, until it has done so this often in a row.",
	}, {
		Key: "kanban.trusted_profiles", Type: List, Label: "Profiles that the agent may give tasks", Blank: "researcher",
		Help: "A worker has its profile's keys and approvals, so a task for any other needs your approval.",
	}, {
		Key: "toolsets", Type: List, Label: "Toolsets that are off unless named", Blank: "kanban",
		Help: "With kanban here, the agent can use the board in any chat.",
	}}
}
