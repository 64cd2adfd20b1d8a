package botserver

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/coder/websocket/wsjson"
)

const (
	discordToken = "loopback.discord.token"
	discordBot   = "7000"
	discordGuild = "9000"
)

// discord has numbers for ids. A thread is a chat of its own to the bot, and Messages has it under its channel.
type discord struct {
	*Server
	// events[i] has the sequence number i+1.
	events []object
	// threads has the channel of each.
	threads map[string]string
}

// id is a snowflake, which starts with the milliseconds since 2015.
func (d *discord) id(n int) string {
	return strconv.Itoa(int(time.Now().UnixMilli()-1_420_070_400_000)<<22 + n)
}

func (d *discord) env() map[string]string {
	return map[string]string{"DISCORD_BOT_TOKEN": discordToken, "DISCORD_BASE_URL": d.URL + "/api/v10"}
}

func (d *discord) refuse(w http.ResponseWriter, status int) {
	reply := object{"code": 0, "message": http.StatusText(status)}
	if status == http.StatusTooManyRequests {
		reply = object{"message": "You are being rate limited.", "retry_after": 1.0, "global": false}
	}
	answer(w, status, reply)
}

func (d *discord) routes(mux *http.ServeMux) {
	mux.HandleFunc("GET /gateway/", func(w http.ResponseWriter, r *http.Request) { d.accept(w, r, d.gateway) })
	mux.HandleFunc("GET /attachments/{id}", func(w http.ResponseWriter, r *http.Request) { d.change(func() { d.give(read(w, r)) }) })
	route := d.guard(mux, "/api/v10", "Bot "+discordToken)
	route("GET /users/@me", func(c call) { c.ok(d.user(discordBot, true)) })
	route("GET /oauth2/applications/@me", func(c call) { c.ok(object{"id": discordBot}) })
	route("GET /gateway", func(c call) { c.ok(object{"url": d.gatewayURL()}) })
	route("GET /users/@me/guilds", func(c call) { c.ok([]object{{"id": discordGuild, "name": "Server"}}) })
	route("POST /users/@me/channels", d.openDirect)
	route("GET /guilds/"+discordGuild+"/roles/{id}", func(c call) { c.ok(object{"tags": object{"bot_id": c.PathValue("id")}}) })
	route("GET /guilds/"+discordGuild+"/channels", func(c call) {
		channels := []object{{"id": "8", "type": 2, "name": "voice"}}
		for id := range d.groups {
			channels = append(channels, d.channel(id))
		}
		c.ok(channels)
	})
	route("GET /guilds/"+discordGuild+"/threads/active", func(c call) {
		threads := []object{}
		for id := range d.threads {
			threads = append(threads, d.channel(id))
		}
		c.ok(object{"threads": threads, "members": []object{}})
	})
	route("POST /interactions/{id}/{token}/callback", func(c call) { c.w.WriteHeader(http.StatusNoContent) })
	route("PUT /applications/"+discordBot+"/commands", d.setMenu)
	inChannel := func(method, path string, serve func(c call, at Message)) {
		route(method+" /channels/{chat}"+path, func(c call) {
			at := Message{Chat: c.PathValue("chat")}
			if parent, ok := d.threads[at.Chat]; ok {
				at.Chat, at.Thread = parent, at.Chat
			}
			if _, isPost := d.posts[at.Chat]; isPost || d.gone[at.Chat] || number(at.Chat) == 0 {
				answer(c.w, http.StatusNotFound, object{"code": 10003, "message": "Unknown Channel"})
				return
			}
			serve(c, at)
		})
	}
	inChannel("GET", "", func(c call, _ Message) { c.ok(d.channel(c.PathValue("chat"))) })
	inChannel("POST", "/typing", func(c call, at Message) {
		d.typing[at.Chat]++
		c.w.WriteHeader(http.StatusNoContent)
	})
	inChannel("POST", "/messages", d.write)
	inChannel("PATCH", "/messages/{id}", d.write)
	inChannel("GET", "/messages", d.history)
	inChannel("GET", "/messages/{id}", func(c call, _ Message) { c.ok(object{"content": d.posts[c.PathValue("id")].Text}) })
	inChannel("POST", "/messages/{id}/threads", d.startThread)
	inChannel("POST", "/threads", d.startThread)
}

// openDirect gives the chat that a person has written in, or else an empty one.
func (d *discord) openDirect(c call) {
	var in struct {
		User string `json:"recipient_id"`
	}
	if c.decode(&in); number(in.User) == 0 {
		d.invalid(c, "recipient_id")
		return
	}
	id := d.newID()
	for _, p := range d.posts {
		if p.User == in.User && d.groups[p.Chat] == "" {
			id = p.Chat
		}
	}
	c.ok(d.channel(id))
}

// startThread gives a thread the id of its first message, if it has one.
func (d *discord) startThread(c call, at Message) {
	var in struct{ Name string }
	c.decode(&in)
	switch n := len(units(in.Name)); {
	case d.flat:
		answer(c.w, http.StatusForbidden, object{"code": 50013, "message": "Missing Permissions"})
	case d.groups[at.Chat] == "":
		answer(c.w, http.StatusBadRequest, object{"code": 50003, "message": "Cannot execute action on a DM channel"})
	case n == 0 || n > 100:
		d.invalid(c, "name")
	default:
		id := cmp.Or(c.PathValue("id"), d.newID())
		d.threads[id] = at.Chat
		c.ok(d.channel(id))
	}
}

func (d *discord) gatewayURL() string { return "ws" + strings.TrimPrefix(d.URL, "http") + "/gateway" }

func (d *discord) gateway(k socket) {
	k.send(object{"op": 10, "d": object{"heartbeat_interval": 41250}})
	session := locked(d.Server, func() string { return strconv.Itoa(d.era) })
	at, ok := d.greet(k, session)
	if !ok {
		return
	}
	var beats []object
	news, answers := from(&d.events, at), from(&beats, 0)
	reconnect := from(&[]object{{"op": 7}}, 0)
	k.pump(func(object) { beats = append(beats, object{"op": 11}) }, func() []object {
		if session != strconv.Itoa(d.era) {
			return reconnect()
		}
		return slices.Concat(answers(), news())
	})
}

// greet takes an Identify or a Resume, and returns the first event that is due.
func (d *discord) greet(k socket, session string) (at int, ok bool) {
	for {
		var in struct {
			Op int
			D  json.RawMessage
		}
		var hello struct {
			Token        string
			Session      string `json:"session_id"`
			Seq, Intents int
		}
		if wsjson.Read(k.ctx, k.Conn, &in) != nil {
			return 0, false
		}
		_ = json.Unmarshal(in.D, &hello) // a heartbeat has a number
		switch {
		case in.Op == 1:
		case strings.TrimPrefix(hello.Token, "Bot ") != discordToken:
			_ = k.Conn.Close(4004, "Authentication failed.")
			return 0, false
		case in.Op == 6 && hello.Session != session:
			k.send(object{"op": 9, "d": false})
		case in.Op == 6:
			d.change(func() { d.emit("RESUMED", object{}) })
			return hello.Seq, true
		case hello.Intents&(1<<15) == 0:
			_ = k.Conn.Close(4013, "Without this intent, messages have no content.")
			return 0, false
		default:
			d.change(func() {
				at = len(d.events)
				d.emit("READY", object{"session_id": session, "resume_gateway_url": d.gatewayURL(), "user": d.user(discordBot, true)})
			})
			return at, true
		}
	}
}

func (d *discord) emit(kind string, data object) {
	d.events = append(d.events, object{"op": 0, "t": kind, "s": len(d.events) + 1, "d": data})
}

func (d *discord) user(id string, bot bool) object {
	return object{"id": id, "username": "user" + id, "global_name": nameOf(id), "bot": bot}
}

func (d *discord) channel(id string) object {
	c := object{"id": id, "type": 1}
	if parent, ok := d.threads[id]; ok {
		c = object{"id": id, "type": 11, "name": "thread", "parent_id": parent, "guild_id": discordGuild}
	} else if name, ok := d.groups[id]; ok {
		c = object{"id": id, "type": 0, "name": name, "parent_id": "1", "guild_id": discordGuild}
	}
	if all := d.after(id, 0); len(all) > 0 {
		c["last_message_id"] = all[len(all)-1]["id"]
	}
	return c
}

func (d *discord) after(channel string, message int) []object {
	found := []object{}
	for _, e := range d.events {
		if m := e["d"].(object); e["t"] == "MESSAGE_CREATE" && m["channel_id"] == channel && number(m["id"].(string)) > message {
			found = append(found, m)
		}
	}
	return found
}

// history gives the messages that follow one, or else the last ones. The newest comes first.
func (d *discord) history(c call, _ Message) {
	all := d.after(c.PathValue("chat"), number(c.query("after")))
	n := min(len(all), number(c.query("limit")))
	page := all[:n]
	if c.query("after") == "" {
		page = all[len(all)-n:]
	}
	slices.Reverse(page)
	c.ok(page)
}

func (d *discord) invalid(c call, field string) {
	answer(c.w, http.StatusBadRequest, object{"code": 50035, "message": "Invalid Form Body", "errors": object{field: object{}}})
}

var (
	discordCommand = regexp.MustCompile(`^[-_a-z0-9]{1,32}$`)
	discordMention = regexp.MustCompile(`@everyone|@here|<@`)
)

func (d *discord) setMenu(c call) {
	var menu []struct{ Name, Description string }
	c.decode(&menu)
	var names []string
	for _, entry := range menu {
		if n := utf8.RuneCountInString(entry.Description); !discordCommand.MatchString(entry.Name) || n == 0 || n > 100 || len(menu) > 100 || slices.Contains(names, entry.Name) {
			d.invalid(c, entry.Name)
			return
		}
		names = append(names, entry.Name)
	}
	d.menu = names
	c.ok(menu)
}

type discordMessage struct {
	Content, Nonce string
	Once           bool                      `json:"enforce_nonce"`
	Allowed        *struct{ Parse []string } `json:"allowed_mentions"`
	Reference      struct {
		ID string `json:"message_id"`
	} `json:"message_reference"`
	// Components is nil if an edit leaves them as they are.
	Components []struct {
		Components []struct {
			Label string
			ID    string `json:"custom_id"`
		}
	}
	Form *discordMessage `json:"payload_json"`
}

// dress returns the field that is wrong, if one is.
func (in *discordMessage) dress(m *Message) string {
	m.showMarkdown(in.Content)
	m.ReplyTo, m.Pings = in.Reference.ID, (in.Allowed == nil || len(in.Allowed.Parse) > 0) && discordMention.MatchString(in.Content)
	for _, row := range in.Components {
		for _, b := range row.Components {
			if m.Buttons = append(m.Buttons, Button{b.Label, b.ID}); len(row.Components) > 5 || len(units(b.Label)) > 80 || len(b.ID) > 100 {
				return "components"
			}
		}
	}
	if len(units(in.Content)) > 2000 || strings.TrimSpace(in.Content) == "" && m.File == nil {
		return "content"
	}
	if len(in.Nonce) > 25 {
		return "nonce"
	}
	return ""
}

func (d *discord) write(c call, m Message) {
	in := &discordMessage{}
	c.decode(in)
	in, m.File = cmp.Or(in.Form, in), c.file
	old := d.find(m.Chat, c.PathValue("id"))
	switch wrong := in.dress(&m); {
	case !d.admit(c.w, m.Chat, 5, time.Second):
	case wrong != "":
		d.invalid(c, wrong)
	case c.file != nil && len(c.file.Data) > 10<<20:
		d.refuse(c.w, http.StatusRequestEntityTooLarge)
	case in.Once && d.keys[in.Nonce] != "":
		c.ok(object{"id": d.keys[in.Nonce]})
	case c.Method == http.MethodPost:
		id := d.add(m).ID
		d.keys[in.Nonce] = id
		sent := object{"id": id, "channel_id": c.PathValue("chat"), "content": in.Content, "author": d.user(discordBot, true)}
		d.emit("MESSAGE_CREATE", sent)
		c.ok(sent)
	case old == nil || old.Thread != m.Thread:
		answer(c.w, http.StatusNotFound, object{"code": 10008, "message": "Unknown Message"})
	default:
		if in.Components == nil {
			m.Buttons = old.Buttons
		}
		old.edit(m)
		c.ok(object{"id": old.ID})
	}
}

func (d *discord) say(id string, p Post) {
	if p.Thread != "" {
		d.threads[p.Thread] = p.Chat
	}
	if name, args, _ := strings.Cut(p.Text, " "); p.Picked {
		d.interact(2, p.Chat, p.Thread, p.User, object{"name": name[1:], "options": []object{{"name": "args", "type": 3, "value": args}}})
		return
	}
	m := object{"id": id, "type": 0, "channel_id": cmp.Or(p.Thread, p.Chat), "content": p.Text, "author": d.user(p.User, p.Bot)}
	if p.Mention {
		m["content"] = "<@" + discordBot + "> " + p.Text
	}
	if strings.Contains(p.Text, "<@&"+discordBot+">") {
		m["mention_roles"] = []string{discordBot}
	}
	if to := d.find(p.Chat, p.ReplyTo); to != nil {
		m["type"], m["referenced_message"] = 19, object{"content": to.Text, "author": d.user(discordBot, true)}
	} else if to, ok := d.posts[p.ReplyTo]; ok {
		m["type"], m["referenced_message"] = 19, object{"content": to.Text, "author": d.user(to.User, to.Bot), "components": []object{{"type": 17}}}
	}
	if f := p.File; f != nil {
		if m["attachments"] = []object{{"filename": f.Name, "size": len(f.Data), "url": d.URL + "/attachments/" + id}}; f.Voice {
			m["flags"] = 1 << 13
		}
	}
	d.emit("MESSAGE_CREATE", m)
}

func (d *discord) press(m *Message, user string, b Button) {
	d.interact(3, m.Chat, m.Thread, user, object{"custom_id": b.Data, "component_type": 2})
}

func (d *discord) interact(kind int, chat, thread, user string, data object) {
	i := object{"id": d.newID(), "token": "answer", "type": kind, "channel_id": cmp.Or(thread, chat), "data": data}
	if d.groups[chat] != "" {
		i["member"] = object{"user": d.user(user, false)}
	} else {
		i["user"] = d.user(user, false)
	}
	d.emit("INTERACTION_CREATE", i)
}
