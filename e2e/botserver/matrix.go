package botserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	matrixToken = "syt_loopback_matrix_token"
	matrixBot   = "@hermes:test"
	// matrixPage is the most events of a room in one answer. Servers may give fewer than a filter asks for.
	matrixPage = 5
)

// matrix has ids such as @alice:test and !room:test. The first post in a room invites the bot.
type matrix struct {
	*Server
	// log is every event. A token is an index into it.
	log []object
	// members has the bot's membership of each room.
	members map[string]string
	uploads map[string]*File
	// lagging is the bot's latest message, which its first look-up does not find, as on Dendrite.
	lagging string
}

func (m *matrix) id(n int) string { return fmt.Sprint("$event", n) }

func (m *matrix) env() map[string]string {
	return map[string]string{"MATRIX_ACCESS_TOKEN": matrixToken, "MATRIX_HOMESERVER": m.URL}
}

func (m *matrix) refuse(w http.ResponseWriter, status int) {
	codes := map[int]string{401: "M_UNKNOWN_TOKEN", 403: "M_FORBIDDEN", 404: "M_NOT_FOUND", 413: "M_TOO_LARGE", 429: "M_LIMIT_EXCEEDED"}
	answer(w, status, object{"errcode": cmp.Or(codes[status], "M_UNKNOWN"), "error": http.StatusText(status), "retry_after_ms": 1000})
}

func (m *matrix) routes(mux *http.ServeMux) {
	mux.HandleFunc("GET /_matrix/client/v3/sync", func(w http.ResponseWriter, r *http.Request) {
		since := number(r.FormValue("since"))
		switch {
		case r.Header.Get("Authorization") != "Bearer "+matrixToken:
			m.refuse(w, http.StatusUnauthorized)
		case m.linger(r, time.Duration(number(r.FormValue("timeout")))*time.Millisecond, func() bool { return len(m.log) > since }):
			m.change(func() { answer(w, http.StatusOK, m.sync(since)) })
		default:
			m.refuse(w, http.StatusBadGateway)
		}
	})
	route := m.guard(mux, "/_matrix", "Bearer "+matrixToken)
	route("GET /client/v1/media/download/test/{id}", func(c call) {
		c.SetPathValue("id", "$"+c.PathValue("id"))
		m.give(c)
	})
	route("POST /media/v3/upload", func(c call) {
		if len(c.body) > 50<<20 {
			m.refuse(c.w, http.StatusRequestEntityTooLarge)
			return
		}
		uri := "mxc://test/" + m.newID()[1:] // a file's id has no sign
		m.uploads[uri] = &File{Name: c.query("filename"), Data: c.body}
		c.ok(object{"content_uri": uri})
	})
	route("GET /client/v3/account/whoami", func(c call) { c.ok(object{"user_id": matrixBot}) })
	route("GET /client/v3/joined_rooms", func(c call) { c.ok(object{"joined_rooms": m.rooms()}) })
	route = m.guard(mux, "/_matrix/client/v3/rooms/{room}", "Bearer "+matrixToken)
	route("POST /join", func(c call) {
		m.membership(c.PathValue("room"), "join")
		c.ok(object{})
	})
	route("PUT /typing/"+matrixBot, func(c call) {
		m.typing[c.PathValue("room")]++
		c.ok(object{})
	})
	route("GET /joined_members", m.joined)
	route("GET /state/{type}/{key...}", m.state)
	route("GET /event/{id}", m.event)
	route("GET /messages", func(c call) {
		events, start, _ := m.page(c.PathValue("room"), number(c.query("to")), number(c.query("from")))
		slices.Reverse(events)
		c.ok(object{"chunk": events, "end": strconv.Itoa(start)})
	})
	route("PUT /send/m.room.message/{key}", m.write)
}

// page returns the latest of a room's events between two tokens, and the token before them.
func (m *matrix) page(room string, after, before int) (events []object, start int, limited bool) {
	for start = before; start > after; start-- {
		if e := m.log[start-1]; e["room_id"] == room && len(events) == matrixPage {
			return events, start, true
		} else if e["room_id"] == room {
			events = slices.Insert(events, 0, e)
		}
	}
	return events, start, false
}

func (m *matrix) sync(since int) object {
	invited, joined := object{}, object{}
	for _, e := range m.log[since:] {
		room := e["room_id"].(string)
		if m.members[room] == "invite" {
			invited[room] = object{"invite_state": object{"events": []object{{"type": 1}}}} // the inviter's server writes these
			continue
		}
		after := since
		if e["type"] == "m.room.member" { // a room that is new comes with its history
			after = 0
		} else if joined[room] != nil {
			continue
		}
		events, start, limited := m.page(room, after, len(m.log))
		joined[room] = object{"timeline": object{"events": events, "limited": limited, "prev_batch": strconv.Itoa(start)}}
	}
	return object{"next_batch": strconv.Itoa(len(m.log)), "rooms": object{"invite": invited, "join": joined}}
}

func (m *matrix) joined(c call) {
	members := object{matrixBot: object{"display_name": "Hermes"}}
	if m.groups[c.PathValue("room")] != "" {
		members["@lurker:test"] = object{"display_name": nil}
	}
	for _, p := range m.posts {
		if p.Chat == c.PathValue("room") && !p.Bot {
			members[p.User] = object{"display_name": nameOf(p.User)}
		}
	}
	c.ok(object{"joined": members})
}

func (m *matrix) state(c call) {
	room := c.PathValue("room")
	switch kind := c.PathValue("type"); {
	case kind == "m.room.name" && m.groups[room] != "":
		c.ok(object{"name": m.groups[room]})
	case kind == "m.room.encryption" && slices.ContainsFunc(m.log, func(e object) bool { return e["room_id"] == room && e["type"] == "m.room.encrypted" }):
		c.ok(object{"algorithm": "m.megolm.v1.aes-sha2"})
	default:
		m.refuse(c.w, http.StatusNotFound)
	}
}

func (m *matrix) event(c call) {
	id := c.PathValue("id")
	switch i := slices.IndexFunc(m.log, func(e object) bool { return e["event_id"] == id }); {
	case i < 0 || m.lagging == id:
		m.lagging = ""
		m.refuse(c.w, http.StatusNotFound)
	case m.log[i]["sender"] == matrixBot && m.find(c.PathValue("room"), id) == nil:
		c.ok(object{"event_id": id, "type": "m.room.message", "sender": matrixBot, "content": object{}})
	default:
		c.ok(m.log[i])
	}
}

type matrixContent struct {
	Body, Msgtype, URL string

	HTML     string         `json:"formatted_body"`
	Voice    *struct{}      `json:"org.matrix.msc3245.voice"`
	Mentions object         `json:"m.mentions"`
	New      *matrixContent `json:"m.new_content"`
	Relation struct {
		Type  string `json:"rel_type"`
		Event string `json:"event_id"`
		Reply struct {
			Event string `json:"event_id"`
		} `json:"m.in_reply_to"`
	} `json:"m.relates_to"`
}

func (m *matrix) write(c call) {
	in, key := &matrixContent{}, c.PathValue("key")
	c.decode(in)
	shown := cmp.Or(in.New, in)
	out := Message{Chat: c.PathValue("room"), Text: shown.Body, ReplyTo: in.Relation.Reply.Event, File: m.uploads[in.URL]}
	out.Pings = in.Mentions == nil || len(in.Mentions) > 0 || strings.Contains(in.Body+shown.Body, "@room")
	if shown.HTML != "" {
		out.showHTML(shown.HTML)
	}
	if in.Relation.Type == "m.thread" {
		out.Thread = in.Relation.Event
	}
	if out.File != nil {
		out.Text, out.File.Voice, out.File.Picture = "", in.Voice != nil, in.Msgtype == "m.image"
	}
	switch old := m.find(out.Chat, in.Relation.Event); {
	case !m.admit(c.w, "", 10, time.Second):
		return
	case m.gone[out.Chat]:
		m.refuse(c.w, http.StatusForbidden)
		return
	case canonicalSize(c.body) > 65536-1000: // the server adds hashes and signatures
		m.refuse(c.w, http.StatusRequestEntityTooLarge)
		return
	case m.keys[key] != "":
	case in.Relation.Type == "m.replace":
		if m.keys[key] = m.newID(); old != nil {
			old.edit(out)
		}
	default:
		m.keys[key] = m.add(out).ID
		m.lagging = m.keys[key]
		m.emit(m.keys[key], out.Chat, matrixBot, "m.room.message", json.RawMessage(c.body))
	}
	c.ok(object{"event_id": m.keys[key]})
}

// canonicalSize is what the limit on an event counts: JSON without needless escapes.
func canonicalSize(body []byte) int {
	var content any
	_ = json.Unmarshal(body, &content)
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(content)
	return out.Len()
}

func (m *matrix) emit(id, room, sender, kind string, content any) object {
	m.log = append(m.log, object{"event_id": id, "room_id": room, "sender": sender, "type": kind, "content": content, "origin_server_ts": time.Now().UnixMilli()})
	return m.log[len(m.log)-1]
}

func (m *matrix) membership(room, state string) {
	m.members[room] = state
	m.emit(m.newID(), room, matrixBot, "m.room.member", object{"membership": state})["state_key"] = matrixBot
}

func (m *matrix) say(id string, p Post) {
	m.lagging = "" // people are slower than that
	if m.members[p.Chat] == "" {
		m.emit(m.newID(), p.Chat, p.User, "m.room.message", object{"msgtype": "m.text", "body": "said before the invitation"})
		m.membership(p.Chat, "invite")
		m.emit(m.newID(), p.Chat, p.User, "m.room.message", object{"msgtype": "m.text", "body": 1})
		m.emit(m.newID(), p.Chat, p.User, "m.room.message", object{})["redacts"] = 1 // of a wrong form, like the last
	}
	if p.Encrypted {
		m.emit(id, p.Chat, p.User, "m.room.encrypted", object{"algorithm": "m.megolm.v1.aes-sha2", "ciphertext": "AwgA"})
		return
	}
	content := object{"msgtype": "m.text", "body": p.Text}
	if p.Bot {
		content["msgtype"] = "m.notice"
	}
	if p.Mention {
		content["body"], content["m.mentions"] = "Hermes: "+p.Text, object{"user_ids": []string{matrixBot}}
	}
	if p.Thread != "" {
		content["m.relates_to"] = object{"rel_type": "m.thread", "event_id": p.Thread, "is_falling_back": p.ReplyTo == "", "m.in_reply_to": object{"event_id": cmp.Or(p.ReplyTo, p.Thread)}}
	} else if p.ReplyTo != "" {
		content["body"], content["m.relates_to"] = "> <@someone:test> earlier\n\n"+p.Text, object{"m.in_reply_to": object{"event_id": p.ReplyTo}}
	}
	if f := p.File; f != nil {
		content["msgtype"], content["url"], content["filename"], content["body"] = "m.file", "mxc://test/"+id[1:], f.Name, cmp.Or(p.Text, f.Name)
		if f.Voice {
			content["msgtype"], content["org.matrix.msc3245.voice"] = "m.audio", object{}
		}
	}
	m.emit(id, p.Chat, p.User, "m.room.message", content)
}

func (m *matrix) press(*Message, string, Button) {}
