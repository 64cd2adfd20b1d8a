package platform

import "strings"

// Say sets the text for a service whose apps keep the slash to themselves, so that "!stop" is a command too.
func (in *Incoming) Say(text string) {
	in.Text = strings.TrimSpace(text)
	if rest, ok := strings.CutPrefix(in.Text, "!"); ok && rest != "" && 'a' <= rest[0]|0x20 && rest[0]|0x20 <= 'z' {
		in.Text, in.Typed = "/"+rest, in.Text
	}
}

// OpenThread makes a mention in a group the first message of a thread. A command is about the place where it was given.
func (in *Incoming) OpenThread() {
	if in.Mentioned && !in.Direct && in.Place.Thread == "" && !strings.HasPrefix(in.Text, "/") {
		in.Place.Thread = in.ID
	}
}

// Skip tells an Inbox that has a method Skipped why a message was not passed on, for the log.
func Skip(inbox Inbox, why string) {
	if log, ok := inbox.(interface{ Skipped(why string) }); ok {
		log.Skipped(why)
	}
}
