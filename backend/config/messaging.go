package config

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Gateway holds the settings of messaging that are the same for every platform.
type Gateway struct {
	// InDesktop runs the gateway inside the window's process.
	InDesktop bool `yaml:"in_desktop"`
	Streaming bool `yaml:"stream_replies"`
	// ForwardAfter is how long an approval waits elsewhere before the home channel is asked. Zero is for ever.
	ForwardAfter time.Duration `yaml:"forward_approvals_after"`
}

func messagingSection() Section {
	return Section{"gateway", "Gateway", []Group{{"", []Field{{
		Key: "gateway.in_desktop", Type: Switch, Default: false, Label: "Answer messages while this app runs",
		Help: "Runs the gateway here, unless “hermes gateway” is running already.",
	}, {
		Key: "gateway.stream_replies", Type: Switch, Default: true, Label: "Show replies as they are written",
		Help: "By editing the message, on the platforms that can.",
	}, {
		Key: "gateway.forward_approvals_after", Type: Seconds, Max: day, Label: "Forward waiting approvals after", Blank: "Never",
		Help: "An approval that has waited so long in the window or a terminal is also asked in your home channel.",
	}, {
		Key: "unauthorized_dm_behavior", Type: OneOf, Default: "pair", open: true, Label: "When a stranger writes",
		Help:    "Nobody is answered until you allow them. By email, strangers are always ignored.",
		Choices: []Choice{{"pair", "Give them a pairing code"}, {"ignore", "Ignore them"}},
	}, {
		Key: "group_sessions_per_user", Type: Switch, Default: true, Label: "A chat for each person in a group",
		Help: "Otherwise a group shares one, as a thread always does.",
	}, {
		Key: "display.tool_progress_command", Type: Switch, Default: false, Label: "Offer /verbose in messages",
		Help: "It switches the list of tool calls that is shown while Hermes works.",
	}}}}}
}

// Platform is the settings of one messaging platform, which Python Hermes lets people keep in several places.
type Platform struct {
	Name string
	// Given holds values that beat the saved ones, to try them out.
	Given  map[string]string
	config *Config
}

// Platform takes a name in lower case.
func (c *Config) Platform(name string) Platform { return Platform{Name: name, config: c} }

// Variable returns the name that a key has in .env.
func (p Platform) Variable(key string) string { return strings.ToUpper(p.Name + "_" + key) }

// source is one of the places that can hold a platform's keys. get returns nil for a key that is missing or blank.
type source struct {
	name      string
	variables bool
	get       func(key string) any
}

// sources has the strongest first: variables, then in each file platforms.NAME, gateway.platforms.NAME and NAME.
func (p Platform) sources() []source {
	text := func(value string) any {
		if value = strings.TrimSpace(value); value != "" {
			return value
		}
		return nil
	}
	c := p.config
	all := []source{
		{"what was typed", false, func(key string) any { return text(p.Given[key]) }},
		{".env", true, func(key string) any { return text(c.dotenv[p.Variable(key)]) }},
		{"the environment", true, func(key string) any { return text(c.shell[p.Variable(key)]) }},
	}
	add := func(file string, root tree) {
		for _, path := range [][]string{{"platforms", p.Name}, {"gateway", "platforms", p.Name}, {p.Name}} {
			value, _ := lookup(root, path)
			section, ok := value.(tree)
			// What is switched off in the oldest file must not switch off what a newer one sets up.
			if on, said := parseBool(scalar(section["enabled"])); ok && (file != "gateway.json" || on || !said) {
				all = append(all, source{file, false, func(key string) any { return inSection(section, key) }})
			}
		}
	}
	add("config.yaml", c.tree)
	add("gateway-config.yaml", c.gatewayTree)
	add("gateway.json", c.legacyTree)
	return all
}

func inSection(section tree, key string) any {
	for _, path := range [][]string{{"extra", key}, {key}} {
		if value, _ := lookup(section, path); value != nil && value != "" {
			return value
		}
	}
	return nil
}

func (p Platform) find(key string) any {
	for _, s := range p.sources() {
		if value := s.get(key); value != nil {
			return value
		}
	}
	if strings.HasSuffix(key, "bot_token") || key == "access_token" {
		return p.find("token")
	}
	return nil
}

// Where names the setting that gives a key its value, so that a person can find it.
func (p Platform) Where(key string) string {
	for _, s := range p.sources() {
		switch {
		case s.get(key) == nil:
		case s.variables:
			return p.Variable(key) + " in " + s.name
		default:
			return key + " under " + p.Name + " in " + s.name
		}
	}
	return ""
}

// Has reports whether a key is set, if only to an empty list.
func (p Platform) Has(key string) bool { return p.find(key) != nil }

// Get returns a key's value, or "".
func (p Platform) Get(key string) string { return scalar(p.find(key)) }

// On reads a switch.
func (p Platform) On(key string, usual bool) bool {
	if on, ok := parseBool(p.Get(key)); ok {
		return on
	}
	return usual
}

// List reads a list, or text with commas.
func (p Platform) List(key string) []string {
	value := p.find(key)
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var list []string
	for _, item := range items {
		list = append(list, strings.FieldsFunc(scalar(item), func(r rune) bool { return strings.ContainsRune(", \t\n[]\"'", r) })...)
	}
	return list
}

// Entry reads one value of a map, such as a chat's in channel_prompts.
func (p Platform) Entry(key, name string) string {
	entries, _ := p.find(key).(tree)
	return scalar(entries[name])
}

// ToolProgress returns display.tool_progress, or what display.platforms has in its place.
func (p Platform) ToolProgress() string {
	value, _ := lookup(p.config.tree, []string{"display", "platforms", p.Name, "tool_progress"})
	mode := strings.ToLower(cmp.Or(scalar(value), p.config.Display.ToolProgress))
	if on, isSwitch := parseBool(mode); isSwitch && !on {
		return "off"
	}
	return mode
}

// Home returns the home channel as chat or chat:thread, or "". A thread that a weaker file sets is some other chat's.
func (p Platform) Home() string {
	sources := p.sources()
	for i, s := range sources {
		for _, key := range []string{"home_channel", "home_room", "home_address"} {
			chat, thread := scalar(s.get(key)), ""
			for j, other := range sources {
				if j <= i || other.name == s.name {
					thread = cmp.Or(thread, scalar(other.get(key+"_thread_id")))
				}
			}
			if section, ok := s.get(key).(tree); ok {
				chat, thread = scalar(section["chat_id"]), scalar(section["thread_id"])
			}
			if chat != "" {
				return strings.TrimSuffix(chat+":"+thread, ":")
			}
		}
	}
	return ""
}

// Everywhere returns the settings for all platforms, such as GATEWAY_ALLOW_ALL_USERS.
func (p Platform) Everywhere() Platform { return p.config.Platform("gateway") }

func scalar(value any) string {
	switch v := value.(type) {
	case nil, tree, []any:
		return ""
	case float64: // an id must not come out with an exponent
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strings.TrimSpace(fmt.Sprint(value))
}
