package config

// TUI holds the settings of the chat in the terminal. They are part of display.
type TUI struct {
	// Interface is tui for the full screen. Anything else is inline.
	Interface string `yaml:"interface"`
	Skin      string `yaml:"skin"`
	Indicator string `yaml:"tui_status_indicator"`
	// ToolProgress is off, new, all or verbose. Focus beats it.
	ToolProgress string `yaml:"tool_progress"`
	Focus        bool   `yaml:"focus_view"`
	Timestamps   bool   `yaml:"timestamps"`
	StatusBar    bool   `yaml:"statusbar"`
	Battery      bool   `yaml:"battery"`
	Footer       struct {
		Enabled bool `yaml:"enabled"`
	} `yaml:"runtime_footer"`
}

// The choices are open, since Python Hermes knows more and may share the file.
func tuiSection() Section {
	return Section{"tui", "Terminal chat", []Group{{"", []Field{{
		Key: "display.interface", Type: OneOf, Default: "cli", open: true, Label: "Layout",
		Help:    "Inline keeps the terminal's own scrollback. The full screen has the mouse.",
		Choices: []Choice{{"cli", "Inline"}, {"tui", "Full screen"}},
	}, {
		Key: "display.skin", Type: OneOf, Default: "default", open: true, Label: "Skin",
		Help:    "The accent colour, from the terminal's own palette.",
		Choices: []Choice{{"default", "Amber"}, {"slate", "Slate"}, {"ares", "Crimson"}, {"poseidon", "Sea"}, {"mono", "No colour"}},
	}, {
		Key: "display.tool_progress", Type: OneOf, Default: "all", off: "off", open: true, Label: "Tool calls shown",
		Help:    "Verbose adds all that each returned.",
		Choices: []Choice{{"off", "None"}, {"new", "When the tool changes"}, {"all", "All"}, {"verbose", "Verbose"}},
	}, {
		Key: "display.focus_view", Type: Switch, Default: false, Label: "Focus view",
		Help: "Shows only your messages and the final replies.",
	}, {
		Key: "display.tui_status_indicator", Type: OneOf, Default: "unicode", open: true, Label: "Busy indicator",
		Help:    "What moves while Hermes works.",
		Choices: []Choice{{"unicode", "Dots"}, {"ascii", "ASCII"}, {"emoji", "Emoji"}, {"kaomoji", "Kaomoji"}},
	}, {
		Key: "display.timestamps", Type: Switch, Default: false, Label: "Times of messages",
		Help: "The hour and minute, above each message.",
	}, {
		Key: "display.statusbar", Type: Switch, Default: true, Label: "Status bar",
		Help: "The model, the context in use and the cost, under what you type.",
	}, {
		Key: "display.battery", Type: Switch, Default: false, Label: "Battery",
		Help: "Its charge comes first in the status bar.",
	}, {
		Key: "display.runtime_footer.enabled", Type: Switch, Default: false, Label: "Footer",
		Help: "The model, the context in use and the folder, under each final reply.",
	}, {
		Key: "approvals.destructive_slash_confirm", Type: Switch, Default: true, Label: "Confirm commands",
		Help: "Ask before /new, /clear, /undo and /quit --delete.",
	}, {
		Key: "voice.record_key", Type: Text, Default: "ctrl+b", Label: "Key to dictate",
		Help: "Starts a recording, and ends it.",
	}}}}}
}
