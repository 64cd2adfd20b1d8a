package botserver

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
)

const (
	telegramToken = "7000:loopback-telegram-token"
	telegramName  = "hermes_test_bot"
)

// telegram is the Bot API. Ids are numbers: a direct chat has its user's, and a group's is negative.
type telegram struct {
	*Server
	updates []object
}

func (t *telegram) id(n int) string { return strconv.Itoa(n) }

func (t *telegram) env() map[string]string {
	return map[string]string{"TELEGRAM_BOT_TOKEN": telegramToken, "TELEGRAM_BASE_URL": t.URL + "/bot"}
}

func (t *telegram) refuse(w http.ResponseWriter, status int) {
	reply := object{"ok": false, "error_code": status, "description": http.StatusText(status)}
	if status == http.StatusTooManyRequests {
		reply["description"], reply["parameters"] = "Too Many Requests: retry after 1", object{"retry_after": 1}
	}
	answer(w, status, reply)
}

func (t *telegram) routes(mux *http.ServeMux) {
	t.guard(mux, "", "")("GET /file/bot"+telegramToken+"/files/{id}", t.give)
	mux.HandleFunc("POST /{token}/{method}", func(w http.ResponseWriter, r *http.Request) {
		c := read(w, r)
		var in telegramCall
		switch {
		case r.PathValue("token") != "bot"+telegramToken:
			t.refuse(w, http.StatusUnauthorized)
		case len(c.body) > 0 && !c.decode(&in):
			t.reply(c, nil, "chat not found")
		case r.PathValue("method") == "getUpdates":
			t.poll(c, in)
		default:
			t.change(func() { t.serve(c, in) })
		}
	})
}

type telegramCall struct {
	Offset, Timeout int
	Chat            json.Number `json:"chat_id"`
	Thread          json.Number `json:"message_thread_id"`
	Message         json.Number `json:"message_id"`
	File            string      `json:"file_id"`
	Text, Name      string
	Entities        []struct {
		Type, URL      string
		Offset, Length int
	}
	Reply struct {
		ID json.Number `json:"message_id"`
	} `json:"reply_parameters"`
	Markup struct {
		Keyboard [][]struct {
			Text string
			Data string `json:"callback_data"`
		} `json:"inline_keyboard"`
	} `json:"reply_markup"`
	Commands []struct{ Command, Description string }
}

func (t *telegram) reply(c call, result any, fault string) {
	if fault != "" {
		answer(c.w, http.StatusBadRequest, object{"ok": false, "error_code": 400, "description": "Bad Request: " + fault})
		return
	}
	answer(c.w, http.StatusOK, object{"ok": true, "result": result})
}

func (t *telegram) poll(c call, in telegramCall) {
	t.change(func() {
		for len(t.updates) > 0 && t.updates[0]["update_id"].(int) < in.Offset {
			t.updates = t.updates[1:]
			t.unheard--
		}
	})
	if !t.linger(c.Request, time.Duration(in.Timeout)*time.Second, func() bool { return len(t.updates) > 0 }) {
		t.refuse(c.w, http.StatusBadGateway)
		return
	}
	t.reply(c, locked(t.Server, func() []object { return append([]object{}, t.updates[:min(len(t.updates), 100)]...) }), "")
}

var telegramCommand = regexp.MustCompile(`^[a-z0-9_]{1,32}$`)

func (t *telegram) serve(c call, in telegramCall) {
	switch method := c.PathValue("method"); method {
	case "getMe":
		t.reply(c, t.me(), "")
	case "answerCallbackQuery":
		t.reply(c, true, "")
	case "sendChatAction":
		t.typing[in.Chat.String()]++
		t.reply(c, true, "")
	case "createForumTopic":
		switch n := len(units(in.Name)); {
		case t.flat:
			t.reply(c, nil, "the chat is not a forum")
		case n == 0 || n > 128:
			t.reply(c, nil, "TOPIC_TITLE_INVALID")
		default:
			t.reply(c, object{"message_thread_id": 100 + t.next(), "name": in.Name}, "")
		}
	case "getFile":
		if f := t.posts[in.File].File; f == nil || len(f.Data) > 20<<20 {
			t.reply(c, nil, "file is too big")
			return
		}
		t.reply(c, object{"file_id": in.File, "file_path": "files/" + in.File}, "")
	case "setMyCommands":
		var names []string
		for _, entry := range in.Commands {
			if names = append(names, entry.Command); !telegramCommand.MatchString(entry.Command) || entry.Description == "" || len(names) > 100 {
				t.reply(c, nil, "BOT_COMMAND_INVALID")
				return
			}
		}
		t.menu = names
		t.reply(c, true, "")
	case "sendMessage", "editMessageText", "sendDocument", "sendPhoto", "sendVoice", "sendAudio", "sendVideo":
		if t.admit(c.w, in.Chat.String(), 3, time.Second) {
			t.write(c, method, in)
		}
	default:
		t.refuse(c.w, http.StatusNotFound)
	}
}

func (t *telegram) write(c call, method string, in telegramCall) {
	m := Message{Chat: in.Chat.String(), Thread: in.Thread.String(), ReplyTo: in.Reply.ID.String(), Text: in.Text, File: c.file}
	fault := in.dress(&m)
	old := t.find(m.Chat, in.Message.String())
	switch {
	case fault != "":
	case t.gone[m.Chat]:
		answer(c.w, http.StatusForbidden, object{"ok": false, "error_code": 403, "description": "Forbidden: bot was blocked by the user"})
		return
	case m.Thread == "1":
		fault = "message thread not found"
	case c.file != nil && len(c.file.Data) > 50<<20:
		t.refuse(c.w, http.StatusRequestEntityTooLarge)
		return
	case c.file != nil && c.field == "photo" && len(c.file.Data) > 10<<20:
		fault = "file is too big for a photo"
	case c.file != nil:
		c.file.Voice, c.file.Picture = c.field == "voice", c.field == "photo"
	case strings.TrimSpace(m.Text) == "":
		fault = "message text is empty"
	case len(units(m.Text)) > 4096:
		fault = "message is too long"
	case method != "editMessageText":
	case old == nil:
		fault = "message to edit not found"
	case old.Text == m.Text && slices.Equal(old.Styled, m.Styled) && slices.Equal(old.Buttons, m.Buttons):
		fault = "message is not modified: specified new message content and reply markup are exactly the same"
	default:
		old.edit(m)
		t.reply(c, t.own(old), "")
		return
	}
	if fault != "" {
		t.reply(c, nil, fault)
		return
	}
	t.reply(c, t.own(t.add(m)), "")
}

// dress gives a message its styles and buttons, or says what is wrong with them.
func (in telegramCall) dress(m *Message) (fault string) {
	text := units(in.Text)
	prose := slices.Clone(text)
	for _, e := range in.Entities[:min(len(in.Entities), 100)] {
		if e.Offset < 0 || e.Length <= 0 || e.Offset+e.Length > len(text) {
			return "can't parse entities: entity ends after the end of the text"
		}
		if u, err := url.Parse(e.URL); e.Type == "text_link" && err == nil && u.Scheme == "tg" {
			m.Pings = true
		} else if e.Type == "text_link" && (err != nil || !strings.Contains(u.Host, ".")) {
			return "entity URL '" + e.URL + "' is invalid: Wrong HTTP URL"
		}
		if e.Type == "code" || e.Type == "pre" {
			clear(prose[e.Offset : e.Offset+e.Length])
		}
		style := cmp.Or(map[string]string{"pre": "code", "text_link": "link"}[e.Type], e.Type)
		m.Styled = append(m.Styled, style+":"+string(utf16.Decode(text[e.Offset:e.Offset+e.Length])))
	}
	m.Pings = m.Pings || atName.MatchString(string(utf16.Decode(prose)))
	for _, key := range slices.Concat(in.Markup.Keyboard...) {
		if key.Data == "" || len(key.Data) > 64 {
			return "BUTTON_DATA_INVALID"
		}
		m.Buttons = append(m.Buttons, Button{key.Text, key.Data})
	}
	return ""
}

func (t *telegram) me() object {
	return object{"id": 7000, "is_bot": true, "first_name": "Hermes", "username": telegramName}
}

func (t *telegram) user(id string, bot bool) object {
	return object{"id": number(id), "is_bot": bot, "first_name": nameOf(id)}
}

func (t *telegram) message(id, chat, thread string, from object) object {
	m := object{"message_id": number(id), "from": from, "date": time.Now().Unix(), "chat": object{"id": number(chat), "type": "private"}}
	if title := t.groups[chat]; title != "" {
		m["chat"] = object{"id": number(chat), "type": "supergroup", "title": title}
	}
	if thread != "" {
		m["message_thread_id"], m["is_topic_message"] = number(thread), true
	}
	return m
}

func (t *telegram) own(m *Message) object {
	out := t.message(m.ID, m.Chat, m.Thread, t.me())
	out["text"] = m.Text
	return out
}

var telegramEntity = regexp.MustCompile(`(?:^|\s)(/\w+(?:@\w+)?|@\w+)`)

func (t *telegram) say(id string, p Post) {
	m := t.message(id, p.Chat, p.Thread, t.user(p.User, p.Bot))
	text := p.Text
	if command, rest, _ := strings.Cut(text, " "); p.Mention && strings.HasPrefix(text, "/") {
		text = strings.TrimSpace(command + "@" + telegramName + " " + rest)
	} else if p.Mention {
		text = "@" + telegramName + " " + text
	}
	var entities []object
	for _, at := range telegramEntity.FindAllStringSubmatchIndex(text, -1) {
		kind := map[byte]string{'/': "bot_command", '@': "mention"}[text[at[2]]]
		entities = append(entities, object{"type": kind, "offset": len(units(text[:at[2]])), "length": at[3] - at[2]})
	}
	if f := p.File; f == nil {
		m["text"], m["entities"] = text, entities
	} else {
		m["caption"], m["caption_entities"] = text, entities
		switch file := (object{"file_id": id, "file_size": len(f.Data)}); {
		case f.Voice:
			m["voice"] = file
		case picture(f.Name):
			m["photo"] = []object{{"file_id": "thumbnail"}, file}
		default:
			m["document"], file["file_name"] = file, f.Name
		}
	}
	if to := t.find(p.Chat, p.ReplyTo); to != nil {
		m["reply_to_message"] = t.own(to)
	} else if to, ok := t.posts[p.ReplyTo]; ok {
		m["reply_to_message"] = object{"message_id": number(p.ReplyTo), "from": t.user(to.User, to.Bot), "text": to.Text}
	} else if p.Thread != "" {
		m["reply_to_message"] = object{"message_id": number(p.Thread), "from": t.me(), "forum_topic_created": object{"name": "Topic"}}
	}
	t.updates = append(t.updates, object{"update_id": t.next(), "message": m})
}

func (t *telegram) press(m *Message, user string, b Button) {
	query := object{"id": t.newID(), "from": t.user(user, false), "message": t.own(m), "data": b.Data}
	t.updates = append(t.updates, object{"update_id": t.next(), "callback_query": query})
}
