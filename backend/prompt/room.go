package prompt

import "fmt"

// Room is a chat on a messaging platform.
type Room struct {
	// Platform is its title. Group is the name that its members gave the chat, unless it is Direct.
	Platform, Group string
	Direct          bool
	// Letters is set where a reply is a whole letter.
	Letters bool
	// Rules are the user's own for this chat.
	Rules string
}

// String is the Surface of its conversation.
func (r Room) String() string {
	text := fmt.Sprintf("You are in a direct chat on %s, probably read on a phone.", r.Platform)
	if r.Letters {
		text = "You are answering email. Only the reply that ends your turn is sent, so make it whole."
	} else if !r.Direct {
		text = fmt.Sprintf("You are in the group %.80q on %s, where others read your replies: keep the user's private matters out of them.", r.Group, r.Platform)
	}
	text += " Keep replies short. Simple Markdown is shown, but wide tables read badly. The reader cannot see this machine or your tools' results." +
		" To send a file, put MEDIA: and its absolute path on a line of its own." +
		" Lines in square brackets after a message are from Hermes, and tell who sent it and what came with it."
	if r.Rules != "" {
		text += "\n" + r.Rules
	}
	return text
}
