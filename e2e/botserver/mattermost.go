package botserver

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"
)

const (
	mattermostToken = "loopbackmattermosttoken"
	mattermostBot   = "bot7000"
)

// mattermost takes any letters and digits for ids.
type mattermost struct {
	*Server
	log     []object
	uploads map[string]*File
	// clock is the time of the last post.
	clock int
}

func (m *mattermost) id(n int) string { return fmt.Sprintf("post%022d", n) }

func (m *mattermost) env() map[string]string {
	return map[string]string{"MATTERMOST_TOKEN": mattermostToken, "MATTERMOST_URL": m.URL}
}

func (m *mattermost) refuse(w http.ResponseWriter, status int) {
	if status == http.StatusTooManyRequests {
		w.Header().Set("X-Ratelimit-Reset", "1")
		http.Error(w, "limit exceeded", status)
		return
	}
	answer(w, status, object{"id": "api.error", "message": http.StatusText(status), "status_code": status})
}

func (m *mattermost) routes(mux *http.ServeMux) {
	mux.HandleFunc("GET /api/v4/websocket", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+mattermostToken {
			m.refuse(w, http.StatusUnauthorized)
			return
		}
		m.accept(w, r, m.events)
	})
	route := m.guard(mux, "/api/v4", "Bearer "+mattermostToken)
	route("GET /users/me", func(c call) { c.ok(object{"id": mattermostBot, "username": "hermes"}) })
	route("GET /files/{id}", m.give)
	route("GET /channels/{id}", func(c call) { c.ok(m.channel(c.PathValue("id"))) })
	route("GET /users/me/channels", func(c call) {
		channels := []object{}
		for _, id := range m.rooms() {
			channels = append(channels, m.channel(id))
		}
		c.ok(channels)
	})
	route("GET /channels/{id}/posts", func(c call) {
		posts := object{}
		for _, p := range m.log {
			if p["channel_id"] == c.PathValue("id") && p["create_at"].(int) > number(c.query("since")) {
				posts[p["id"].(string)] = p
			}
		}
		c.ok(object{"posts": posts})
	})
	route("POST /users/me/typing", func(c call) {
		var in mattermostPost
		c.decode(&in)
		m.typing[in.Channel]++
		c.ok(object{"status": "OK"})
	})
	route("POST /files", func(c call) {
		if c.field != "files" || len(c.file.Data) > 100<<20 {
			m.refuse(c.w, http.StatusRequestEntityTooLarge)
			return
		}
		id := m.newID()
		m.uploads[id] = c.file
		answer(c.w, http.StatusCreated, object{"file_infos": []object{{"id": id}}})
	})
	route("POST /posts", m.write)
	route("PUT /posts/{id}/patch", m.write)
}

// events tells only of what happens while the bot is connected.
func (m *mattermost) events(k socket) {
	news := from(&m.log, locked(m.Server, func() int { return len(m.log) }))
	k.send(object{"event": "hello", "data": object{"server_version": "10.0"}})
	k.pump(func(object) {}, func() (due []object) {
		for _, p := range news() {
			text, _ := json.Marshal(p)
			due = append(due, object{"event": "posted", "data": object{"post": string(text), "sender_name": "@" + p["user_id"].(string)}})
		}
		return due
	})
}

func (m *mattermost) channel(id string) object {
	c := object{"id": id, "type": "D", "name": id + "__" + mattermostBot}
	if name, ok := m.groups[id]; ok {
		c["type"], c["name"] = "O", name
	}
	for _, p := range m.log {
		if p["channel_id"] == id {
			c["last_post_at"] = p["create_at"]
		}
	}
	return c
}

type mattermostPost struct {
	Message string
	Channel string   `json:"channel_id"`
	Root    string   `json:"root_id"`
	Pending string   `json:"pending_post_id"`
	Files   []string `json:"file_ids"`
	Props   object
}

func (m *mattermost) write(c call) {
	var in mattermostPost
	c.decode(&in)
	out := Message{Chat: in.Channel, Thread: in.Root}
	out.Pings = atName.MatchString(out.showMarkdown(in.Message))
	for _, id := range in.Files {
		out.File = m.uploads[id]
	}
	var old *Message
	if i := slices.IndexFunc(m.log, func(p object) bool { return p["id"] == c.PathValue("id") }); i >= 0 {
		old = m.find(m.log[i]["channel_id"].(string), c.PathValue("id"))
	}
	switch {
	case !m.admit(c.w, "", 10, time.Second):
	case utf8.RuneCountInString(in.Message) > 16383:
		m.refuse(c.w, http.StatusBadRequest)
	case m.gone[in.Channel] || c.Method == http.MethodPut && old == nil:
		m.refuse(c.w, http.StatusForbidden)
	case old != nil:
		old.edit(out)
		c.ok(object{"id": old.ID})
	case in.Pending != "" && m.keys[in.Pending] != "":
		answer(c.w, http.StatusCreated, object{"id": m.keys[in.Pending]})
	default:
		m.keys[in.Pending] = m.add(out).ID
		post := m.post(m.keys[in.Pending], Post{Chat: in.Channel, User: mattermostBot, Text: in.Message, Thread: in.Root})
		post["props"] = in.Props
		answer(c.w, http.StatusCreated, post)
	}
}

func (m *mattermost) post(id string, p Post) object {
	m.clock = max(m.clock+1, int(time.Now().UnixMilli()))
	post := object{"id": id, "channel_id": p.Chat, "user_id": p.User, "root_id": p.Thread, "message": p.Text, "create_at": m.clock}
	if p.Mention {
		post["message"] = "@hermes " + p.Text
	}
	if p.Bot {
		post["props"] = object{"from_webhook": "true"}
	}
	if f := p.File; f != nil {
		post["metadata"] = object{"files": []object{{"id": id, "name": f.Name, "size": len(f.Data)}}}
	}
	m.log = append(m.log, post)
	return post
}

func (m *mattermost) say(id string, p Post) { m.post(id, p) }

func (m *mattermost) press(*Message, string, Button) {}
