package config

// Skills says where skills are, which are offered, and how the agent may change them.
type Skills struct {
	ExternalDirs []string `yaml:"external_dirs"`
	// CreateDir takes new skills in place of the home's skills folder.
	CreateDir       string   `yaml:"create_dir"`
	TrustedProjects []string `yaml:"trusted_project_dirs"`
	TemplateVars    bool     `yaml:"template_vars"`
	WriteApproval   bool     `yaml:"write_approval"`
	// ReviewSteps is how many steps make a turn worth a review. Zero means that none does.
	ReviewSteps      int                 `yaml:"creation_nudge_interval"`
	Disabled         []string            `yaml:"disabled"`
	PlatformDisabled map[string][]string `yaml:"platform_disabled"`
}

// Curator says when skills that the agent made are put away for lack of use.
type Curator struct {
	Enabled          bool `yaml:"enabled"`
	IntervalHours    int  `yaml:"interval_hours"`
	StaleAfterDays   int  `yaml:"stale_after_days"`
	ArchiveAfterDays int  `yaml:"archive_after_days"`
}

func skillsSection() Section {
	return Section{"skills", "Skills", []Group{{"", []Field{{
		Key: "skills.write_approval", Type: Switch, Default: false, Label: "Approve each change to a skill",
		Help: "What Hermes wants to write waits on the Skills & memory page.",
	}, {
		Key: "skills.external_dirs", Type: List, Label: "More folders of skills", Blank: "~/.agents/skills",
		Help: "Such as those of another agent. Hermes never removes a skill from them.",
	}, {
		Key: "skills.create_dir", Type: Folder, Label: "Folder for new skills", Blank: "The profile's",
		Help: "Where Hermes saves the skills that it writes or installs.",
	}, {
		Key: "skills.trusted_project_dirs", Type: List, Label: "Trusted projects", Blank: "~/code/app",
		Help: "Folders whose .hermes/skills and .agents/skills are used.",
	}, {
		Key: "skills.disabled", Type: List, Label: "Skills that are off", Blank: "root-cause",
		Help: "They stay installed, and the agent is not told of them.",
	}, {
		Key: "skills.template_vars", Type: Switch, Default: true, Label: "Fill in variables",
		Help: "Puts a skill's folder and the chat's id in place of HERMES_SKILL_DIR and HERMES_SESSION_ID.",
	}}}, {"Learning", []Field{{
		Key: "skills.creation_nudge_interval", Type: Count, Default: 15, Max: 1000, Unit: "steps", Label: "Review a turn that takes",
		Help: "A review looks for something to learn, and costs a few requests. With 0 here and below, only /refine starts one.",
	}, {
		Key: "memory.nudge_interval", Type: Count, Default: 10, Max: 1000, Unit: "turns", Label: "Review a chat every",
		Help: "0 for never.",
	}}}, {"Curator", []Field{{
		Key: "curator.enabled", Type: Switch, Default: true, Label: "Archive unused skills",
		Help: "Only those that Hermes made and you have not pinned. They can be restored.",
	}, {
		Key: "curator.stale_after_days", Type: Count, Default: 14, Min: 1, Max: 3650, Unit: "days", Label: "Mark as stale after",
		Help: "A stale skill is still offered.",
	}, {
		Key: "curator.archive_after_days", Type: Count, Default: 30, Min: 1, Max: 3650, Unit: "days", Label: "Archive after",
		Help: "Counted from its last use or change.",
	}, {
		Key: "curator.interval_hours", Type: Count, Default: 168, Min: 1, Max: 8760, Unit: "hours", Label: "Look every",
		Help: "After a turn, in the background. It asks no model.",
	}}}}}
}
