package platform

import "strings"

// Place is where messages go. Thread is empty unless the service needs it besides Chat to post there.
type Place struct {
	Platform string `json:"platform"`
	Chat     string `json:"chat"`
	Thread   string `json:"thread,omitempty"`
}

// String gives platform:chat or platform:chat:thread.
func (p Place) String() string { return strings.TrimRight(p.Platform+":"+p.Chat+":"+p.Thread, ":") }

// ParsePlace is the reverse of String. Chat is empty if only a platform is named.
func ParsePlace(text string) Place {
	name, rest, _ := strings.Cut(strings.TrimSpace(text), ":")
	p := Place{Platform: strings.ToLower(name), Chat: rest}
	switch p.Platform {
	case "signal", "email": // a group is group:ID, and neither has threads
	case "matrix": // a room is !id:server, and a thread is an event
		if room, event, ok := strings.Cut(rest, ":$"); ok {
			p.Chat, p.Thread = room, "$"+event
		}
	default:
		p.Chat, p.Thread, _ = strings.Cut(rest, ":")
	}
	return p
}
