package botserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	slackBotToken = "xoxb-loopback-bot"
	slackAppToken = "xapp-loopback-app"
	slackBot      = "U7000"
)

// slack has ids that start with U for a user, D for a direct chat and C for a channel.
type slack struct {
	*Server
	// waiting has the envelopes that have not been acknowledged.
	waiting []object
	uploads map[string]*File
	// log has every message, and clock the last id in microseconds.
	log   []object
	clock int64
}

func (s *slack) id(int) string {
	s.clock = max(s.clock, time.Now().UnixMicro()) + 1
	return fmt.Sprintf("%d.%06d", s.clock/1e6, s.clock%1e6)
}

func (s *slack) forget() { s.waiting, s.unheard = nil, 0 }

func (s *slack) env() map[string]string {
	return map[string]string{"SLACK_BOT_TOKEN": slackBotToken, "SLACK_APP_TOKEN": slackAppToken, "SLACK_BASE_URL": s.URL + "/api"}
}

func (s *slack) refuse(w http.ResponseWriter, status int) {
	switch status {
	case http.StatusUnauthorized:
		s.fault(w, "invalid_auth")
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "1")
		answer(w, status, object{"ok": false, "error": "ratelimited"})
	default:
		s.fault(w, "internal_error")
	}
}

func (s *slack) fault(w http.ResponseWriter, name string) {
	answer(w, http.StatusOK, object{"ok": false, "error": name})
}

func (s *slack) routes(mux *http.ServeMux) {
	mux.HandleFunc("GET /link", func(w http.ResponseWriter, r *http.Request) { s.accept(w, r, s.link) })
	s.guard(mux, "", "Bearer "+slackAppToken)("POST /api/apps.connections.open", func(c call) {
		c.ok(object{"ok": true, "url": "ws" + strings.TrimPrefix(s.URL, "http") + "/link?ticket=1"})
	})
	route := s.guard(mux, "", "Bearer "+slackBotToken)
	route("GET /files/{id}", s.give)
	route("POST /upload/{id}", func(c call) {
		if c.file != nil {
			c.body = c.file.Data
		}
		s.uploads[c.PathValue("id")].Data = c.body
		fmt.Fprint(c.w, "OK - ", len(c.body))
	})
	mux.HandleFunc("POST /api/{method}", func(w http.ResponseWriter, r *http.Request) {
		c := read(w, r)
		form, _ := url.ParseQuery(string(c.body))
		if form.Get("token") != slackBotToken && r.Header.Get("Authorization") != "Bearer "+slackBotToken {
			s.refuse(w, http.StatusUnauthorized)
			return
		}
		s.change(func() {
			if reply := s.serve(c, form); reply != nil {
				reply["ok"] = true
				c.ok(reply)
			}
		})
	})
}

// serve returns nil if it has answered.
func (s *slack) serve(c call, form url.Values) object {
	switch c.PathValue("method") {
	case "auth.test":
		return object{"user_id": slackBot, "user": "hermes"}
	case "users.info":
		return object{"user": object{"name": "user", "real_name": nameOf(form.Get("user"))}}
	case "conversations.info":
		return object{"channel": object{"name": s.groups[form.Get("channel")]}}
	case "users.conversations":
		return s.conversations(strings.Split(form.Get("types"), ","))
	case "conversations.history", "conversations.replies":
		return s.history(c, form)
	case "files.getUploadURLExternal":
		id := fmt.Sprint("F", s.next())
		s.uploads[id] = &File{Name: form.Get("filename")}
		return object{"file_id": id, "upload_url": s.URL + "/upload/" + id}
	case "files.completeUploadExternal":
		var files []struct{ ID string }
		if json.Unmarshal([]byte(form.Get("files")), &files) != nil || len(files) != 1 || s.uploads[files[0].ID] == nil {
			s.fault(c.w, "file_not_found")
			return nil
		}
		return s.write(c, form, Message{Chat: form.Get("channel_id"), File: s.uploads[files[0].ID]})
	case "chat.postMessage", "chat.update":
		return s.write(c, form, Message{Chat: form.Get("channel")})
	}
	s.fault(c.w, "unknown_method")
	return nil
}

func dressSlack(form url.Values, m *Message) (valid bool) {
	type text struct {
		Text     string
		Verbatim bool
	}
	var blocks []struct {
		Type     string
		Text     text
		Elements []struct {
			ID    string `json:"action_id"`
			Text  text
			Value string
		}
	}
	valid = !form.Has("blocks") || json.Unmarshal([]byte(form.Get("blocks")), &blocks) == nil
	m.showMrkdwn(form.Get("text"))
	ids := map[string]bool{}
	for _, b := range blocks {
		valid = valid && len(units(b.Text.Text)) <= 3000 && (b.Type != "section" || b.Text.Text != "")
		m.Pings = m.Pings || !b.Text.Verbatim && atName.MatchString(b.Text.Text)
		for _, e := range b.Elements {
			valid = valid && len(units(e.Text.Text)) <= 75 && len(e.Value) <= 2000 && !ids[e.ID]
			m.Buttons, ids[e.ID] = append(m.Buttons, Button{e.Text.Text, e.Value}), true
		}
	}
	return valid
}

func (s *slack) write(c call, form url.Values, m Message) object {
	m.Thread = form.Get("thread_ts")
	old := s.find(m.Chat, form.Get("ts"))
	switch valid := dressSlack(form, &m); {
	case !s.admit(c.w, m.Chat, 3, time.Second):
	case s.gone[m.Chat]:
		s.fault(c.w, "channel_not_found")
	case !valid:
		s.fault(c.w, "invalid_blocks")
	case len(form.Get("text")) > 4000:
		s.fault(c.w, "msg_too_long")
	case form.Get("text") == "" && m.File == nil:
		s.fault(c.w, "no_text")
	case c.PathValue("method") != "chat.update":
		id := s.add(m).ID
		s.unheard++
		e := object{"user": slackBot, "bot_id": "B7000", "channel": m.Chat, "ts": id, "text": form.Get("text")}
		if e["metadata"] = json.RawMessage(cmp.Or(form.Get("metadata"), "null")); m.Thread != "" {
			e["thread_ts"] = m.Thread
		}
		s.event(e)
		return object{"ts": id, "channel": m.Chat, "files": json.RawMessage(cmp.Or(form.Get("files"), "null"))}
	case old == nil:
		s.fault(c.w, "message_not_found")
	default:
		if !form.Has("blocks") {
			m.Buttons = old.Buttons
		}
		old.edit(m)
		return object{"ts": old.ID}
	}
	return nil
}

func (s *slack) link(k socket) {
	era, sent := locked(s.Server, func() int { return s.era }), map[any]bool{}
	k.send(object{"type": "hello"})
	go func() { // a client takes a connection without pings for dead
		for k.Ping(k.ctx) == nil {
			select {
			case <-time.After(10 * time.Second):
			case <-k.ctx.Done():
			}
		}
	}()
	k.pump(func(ack object) {
		if i := slices.IndexFunc(s.waiting, func(e object) bool { return e["envelope_id"] == ack["envelope_id"] }); i >= 0 {
			s.waiting = slices.Delete(s.waiting, i, i+1)
			s.unheard--
		}
	}, func() (due []object) {
		if era != s.era {
			return []object{{"type": "disconnect", "reason": "refresh_requested"}}
		}
		for _, e := range s.waiting {
			if !sent[e["envelope_id"]] {
				due, sent[e["envelope_id"]] = append(due, e), true
			}
		}
		return due
	})
}

func (s *slack) envelope(kind string, payload object) {
	s.waiting = append(s.waiting, object{"envelope_id": s.newID(), "type": kind, "payload": payload})
}

func (s *slack) event(e object) {
	e["type"], s.log = "message", append(s.log, e)
	s.envelope("events_api", object{"type": "event_callback", "event": e})
}

var slackLink = regexp.MustCompile(`https?://\S+`)

func (s *slack) say(id string, p Post) {
	text := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(p.Text)
	if command, rest, _ := strings.Cut(text, " "); p.Picked {
		s.envelope("slash_commands", object{"command": command, "text": rest, "user_id": p.User, "channel_id": p.Chat, "trigger_id": id})
		return
	}
	if text = slackLink.ReplaceAllString(text, "<$0>"); p.Mention {
		text = "<@" + slackBot + "> " + text
	}
	e := object{"user": p.User, "channel": p.Chat, "ts": id, "text": text}
	if p.Bot {
		e["bot_id"] = "B1"
	}
	if p.Thread != "" {
		if e["thread_ts"], e["parent_user_id"] = p.Thread, s.posts[p.Thread].User; s.find(p.Chat, p.Thread) != nil {
			e["parent_user_id"] = slackBot
		}
	}
	if f := p.File; f != nil {
		file := object{"name": f.Name, "size": len(f.Data), "url_private_download": s.URL + "/files/" + id}
		if e["subtype"], e["files"] = "file_share", []object{file}; f.Voice {
			file["subtype"] = "slack_audio"
		}
	}
	s.event(e)
}

func (s *slack) press(m *Message, user string, b Button) {
	s.envelope("interactive", object{
		"type": "block_actions", "user": object{"id": user}, "channel": object{"id": m.Chat},
		"message": object{"ts": m.ID, "thread_ts": m.Thread}, "actions": []object{{"type": "button", "block_id": "b", "value": b.Data, "action_ts": s.newID()}},
	})
}
