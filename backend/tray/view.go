package tray

import (
	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/tray/icon"
	"hermes/backend/voice"
)

// View is what the icon and its menu show.
type View struct {
	Look    icon.Look
	Tooltip string
	Recent  []chat.Heading
	Wake    bool
}

func viewOf(profile string, chats chat.Glance, speech voice.State) View {
	v := View{Look: icon.Look{Listening: speech.Open}, Tooltip: "Hermes", Recent: chats.Recent, Wake: speech.Wake}
	if profile != config.DefaultProfile {
		v.Tooltip += " (" + profile + ")"
	}
	switch {
	case speech.Phase == voice.Recording:
		v.Look.Sign, v.Tooltip = icon.Recording, v.Tooltip+" is recording"
	case chats.Status == chat.Waiting:
		v.Look.Sign, v.Tooltip = icon.NeedsYou, v.Tooltip+" needs you"
	case chats.Status == chat.Running, speech.Phase == voice.Transcribing, speech.Phase == voice.Thinking, speech.Phase == voice.Speaking:
		v.Look.Sign, v.Tooltip = icon.Working, v.Tooltip+" is working"
	case speech.Open:
		v.Tooltip += " is listening"
	}
	return v
}
