package slack

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"hermes/backend/platform"
)

// Each function here returns an Incoming from nobody for a payload that is not for the gateway.

// message leaves out app_mention, which only repeats a message.
func (l *listener) message(payload []byte) (in platform.Incoming) {
	var p struct {
		Event struct {
			Type, Subtype, User, Channel, Text, TS string

			Bot    string `json:"bot_id"`
			Thread string `json:"thread_ts"`
			Parent string `json:"parent_user_id"`
			Files  []struct {
				Name, Subtype string
				Size          int64
				URL           string `json:"url_private_download"`
			}
			// Attachments hold a message that was forwarded.
			Attachments []struct{ Text string }
		}
	}
	_ = json.Unmarshal(payload, &p) // other events have other forms
	e := p.Event
	if e.Type != "message" || e.Bot != "" || e.User == l.me.ID || e.User == "USLACKBOT" || !slices.Contains([]string{"", "file_share", "thread_broadcast", "me_message"}, e.Subtype) {
		return in
	}
	in.Key, in.ID, in.From.ID = e.Channel+":"+e.TS, e.TS, e.User
	in.Place = platform.Place{Chat: e.Channel, Thread: e.Thread}
	text, mentioned := l.plain(e.Text)
	in.Say(text)
	in.Mentioned = mentioned || e.Parent == l.me.ID
	for _, f := range e.Files {
		in.Files = append(in.Files, platform.File{Ref: f.URL, Name: cmp.Or(f.Name, "file"), Size: f.Size, Voice: f.Subtype == "slack_audio"})
	}
	if len(e.Attachments) > 0 {
		in.Quoted, _ = l.plain(e.Attachments[0].Text)
	}
	return in
}

// plain undoes what Slack does to a text, and takes the bot's name out.
func (l *listener) plain(text string) (_ string, mentioned bool) {
	parts := strings.Split(text, "<")
	for i, part := range parts[1:] {
		inner, after, _ := strings.Cut(part, ">")
		target, label, _ := strings.Cut(inner, "|")
		switch {
		case target == "@"+l.me.ID:
			inner, mentioned = "", true
		case strings.HasPrefix(target, "#") && label != "":
			inner = "#" + label
		case strings.HasPrefix(target, "!"):
			inner = cmp.Or(label, "@"+target[1:])
		case label == "":
			inner = target
		case strings.HasSuffix(target, label): // Slack made the link from what was typed
			inner = label
		default:
			inner = label + " (" + target + ")"
		}
		parts[i+1] = inner + after
	}
	return unescape(strings.Join(parts, "")), mentioned
}

func unescape(text string) string {
	return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(text)
}

func press(payload []byte) (in platform.Incoming) {
	var p struct {
		Type          string
		User, Channel struct{ ID string }
		Message       struct {
			TS     string
			Thread string `json:"thread_ts"`
		}
		Actions []struct {
			Value string
			TS    string `json:"action_ts"`
		}
	}
	if json.Unmarshal(payload, &p) != nil || p.Type != "block_actions" || len(p.Actions) == 0 || p.Actions[0].Value == "" {
		return in
	}
	if p.Message.Thread == p.Message.TS { // it has replies, but is itself in the channel
		p.Message.Thread = ""
	}
	return platform.Incoming{
		Key: "press:" + p.User.ID + ":" + p.Actions[0].TS, ID: p.Message.TS, From: platform.User{ID: p.User.ID},
		Place: platform.Place{Chat: p.Channel.ID, Thread: p.Message.Thread}, Mentioned: true, Pressed: p.Actions[0].Value,
	}
}

// command takes whichever the app's manifest lists. "/hermes new" is "/new".
func command(payload []byte) (in platform.Incoming) {
	var p struct {
		Command, Text string
		User          string `json:"user_id"`
		Channel       string `json:"channel_id"`
		Trigger       string `json:"trigger_id"`
	}
	_ = json.Unmarshal(payload, &p)
	in = platform.Incoming{Key: p.Trigger, From: platform.User{ID: p.User}, Place: platform.Place{Chat: p.Channel}, Mentioned: true}
	text := strings.TrimSpace(unescape(p.Text))
	if in.Text = strings.TrimSpace(p.Command + " " + text); p.Command == "/hermes" {
		in.Text, in.Typed = "/"+cmp.Or(strings.TrimPrefix(text, "/"), "help"), text
	}
	return in
}
