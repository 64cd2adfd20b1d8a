package config

// Desktop holds the settings of the window's place on the desktop. A dashboard has no use for them.
type Desktop struct {
	Tray          bool `yaml:"tray"`
	CloseToTray   bool `yaml:"close_to_tray"`
	Notifications bool `yaml:"notifications"`
	StartAtLogin  bool `yaml:"start_at_login"`
}

func desktopSection() Section {
	return Section{"desktop", "Desktop", []Group{{"", []Field{{
		Key: "desktop.tray", Type: Switch, Default: true, Label: "Tray icon",
		Help: "Shows what Hermes is doing, with a menu of recent chats. It holds from the next start.",
	}, {
		Key: "desktop.close_to_tray", Type: Switch, Default: true, Label: "Keep running when the window is closed",
		Help: "Only where the tray icon is showing. Quit is in its menu.",
	}, {
		Key: "desktop.notifications", Type: Switch, Default: true, Label: "Notifications",
		Help: "When a turn ends or needs you while you are in another window.",
	}, {
		Key: "desktop.start_at_login", Type: Switch, Default: false, Label: "Start at login",
		Help: "This profile starts hidden in the tray when you log in.",
	}}}}}
}
