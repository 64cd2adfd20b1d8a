package botserver

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
)

// SignalAccount is the bot's number. A Post from it is a Note to Self, or with another Chat its owner's own message.
const SignalAccount = "+15550007000"

// SignalGroup is the one that Env has the bot listen to. Its chat is "group:" and this.
const SignalGroup = "a+b/c=="

// signal is signal-cli's daemon with --receive-mode on-connection. A direct chat has its user's number, and a group is group:ID.
type signal struct {
	*Server
	// waiting is still with Signal. The daemon has acknowledged what is in kept, where run and an index make an event's id.
	waiting, kept []object
	run           int
	// streams counts those that are open. One that has ended seems open until the next Expire.
	streams int
	lastEra *int
	output  string
}

// DateSignal makes signal-cli one that gives no event again, and appends what it prints to a file.
func (s *Server) DateSignal(output string) { s.change(func() { s.service.(*signal).output = output }) }

func (s *signal) forget() { s.kept, s.lastEra, s.run = nil, nil, s.run+1 }

func (s *signal) id(n int) string { return strconv.Itoa(1_700_000_000_000 + n) }

func (s *signal) env() map[string]string {
	return map[string]string{"SIGNAL_HTTP_URL": s.URL, "SIGNAL_ACCOUNT": SignalAccount, "SIGNAL_GROUP_ALLOWED_USERS": SignalGroup}
}

func (s *signal) fault(w http.ResponseWriter, code int, message string, results ...object) {
	answer(w, http.StatusOK, object{"jsonrpc": "2.0", "id": 1, "error": object{"code": code, "message": message, "data": object{"response": object{"results": results}}}})
}

func (s *signal) refuse(w http.ResponseWriter, status int) {
	switch status {
	case http.StatusUnauthorized:
		s.fault(w, -32602, "Specified account does not exist")
	case http.StatusTooManyRequests:
		s.fault(w, -5, "Failed to send message due to rate limiting", object{"type": "RATE_LIMIT_FAILURE", "retryAfterSeconds": 1})
	default:
		s.fault(w, -1, "Failed to send message", object{"type": "NETWORK_FAILURE"})
	}
}

type signalParams struct {
	Account, GroupID, Message, ID     string
	Recipient, TextStyle, Attachments []string
	QuoteTimestamp                    json.Number
}

func (s *signal) routes(mux *http.ServeMux) {
	mux.HandleFunc("GET /api/v1/events", s.events)
	s.guard(mux, "", "")("POST /api/v1/rpc", func(c call) {
		var in struct {
			Method string
			Params signalParams
		}
		if c.decode(&in); in.Params.Account != SignalAccount {
			s.refuse(c.w, http.StatusUnauthorized)
		} else if result := s.serve(c, in.Method, in.Params); result != nil {
			c.ok(object{"jsonrpc": "2.0", "id": 1, "result": result})
		}
	})
}

// serve returns nil if it has answered.
func (s *signal) serve(c call, method string, in signalParams) any {
	chat := cmp.Or(strings.Join(in.Recipient, ""), "group:"+in.GroupID)
	switch method {
	case "listGroups":
		groups := []object{}
		for id, name := range s.groups {
			groups = append(groups, object{"id": strings.TrimPrefix(id, "group:"), "name": name, "isMember": true})
		}
		return groups
	case "sendTyping":
		s.typing[chat]++
		return object{}
	case "getAttachment":
		if f := s.posts[strings.Split(in.ID, ".")[0]].File; f != nil {
			return object{"data": f.Data}
		}
	case "send":
		m := Message{Chat: chat, Text: in.Message, ReplyTo: in.QuoteTimestamp.String()}
		switch wrong := in.dress(&m); {
		case !s.admit(c.w, chat, 1000, 0):
		case s.gone[chat]:
			s.fault(c.w, -1, "Failed to send message", object{"type": "UNREGISTERED_FAILURE"})
		case wrong != "":
			s.fault(c.w, -1, wrong)
		default:
			return object{"timestamp": number(s.add(m).ID)}
		}
		return nil
	}
	s.fault(c.w, -1, "Not found")
	return nil
}

var (
	signalStyle = regexp.MustCompile(`^(\d+):(\d+):(BOLD|ITALIC|STRIKETHROUGH|MONOSPACE|SPOILER)$`)
	signalFile  = regexp.MustCompile(`^data:[^;,]+/[^;,]+;filename=([^;,]+);base64,(.+)$`)
)

func (in signalParams) dress(m *Message) (wrong string) {
	text := units(in.Message)
	for _, style := range in.TextStyle {
		parts := signalStyle.FindStringSubmatch(style)
		if parts == nil || number(parts[1])+number(parts[2]) > len(text) {
			return "Invalid textStyle syntax"
		}
		name := strings.Replace(strings.ToLower(parts[3]), "monospace", "code", 1)
		m.Styled = append(m.Styled, name+":"+string(utf16.Decode(text[number(parts[1]):][:number(parts[2])])))
	}
	for _, uri := range in.Attachments {
		parts := signalFile.FindStringSubmatch(uri)
		if parts == nil {
			return "Invalid attachment"
		}
		m.File = &File{}
		m.File.Name, _ = url.QueryUnescape(parts[1])
		m.File.Data, _ = base64.StdEncoding.DecodeString(parts[2])
	}
	if in.Message == "" && m.File == nil || len(in.Message) > 64<<10 {
		return "The message is empty or too long"
	}
	return ""
}

// events starts after the Last-Event-ID if there is one, and with all that is kept if that is not known.
func (s *signal) events(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := s.connection(r.Context())
	defer cancel()
	if r.FormValue("account") != SignalAccount {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	var at int
	s.change(func() {
		if at = len(s.kept); r.Header.Get("Last-Event-ID") != "" && s.output == "" {
			n, _ := strings.CutPrefix(r.Header.Get("Last-Event-ID"), fmt.Sprint(s.run, "-"))
			at = max(number(n), len(s.kept)-1000)
		}
		s.streams, s.lastEra = s.streams+1, new(s.era)
		s.receive()
	})
	defer s.change(func() { s.streams-- })
	w.Header().Set("Content-Type", "text/event-stream")
	s.Wait(ctx, func() bool {
		fmt.Fprint(w, locked(s.Server, func() string {
			var due strings.Builder
			for ; at < len(s.kept) && ctx.Err() == nil; at++ {
				if s.output == "" {
					fmt.Fprintf(&due, "id:%d-%d\n", s.run, at+1)
				}
				data, _ := json.Marshal(s.kept[at])
				fmt.Fprintf(&due, "event:receive\ndata:%s\n\n", data)
			}
			return due.String() + ":\n"
		}))
		return http.NewResponseController(w).Flush() != nil
	})
}

// receive takes what waits from Signal, as long as somebody seems to listen.
func (s *signal) receive() {
	if s.down || s.streams == 0 && (s.lastEra == nil || *s.lastEra != s.era) {
		return
	}
	for _, e := range s.waiting {
		e["serverDeliveredTimestamp"] = time.Now().UnixMilli()
		got := object{"envelope": e, "account": SignalAccount}
		s.kept = append(s.kept, got)
		if f, err := os.OpenFile(s.output, os.O_APPEND|os.O_WRONLY, 0); err == nil {
			_ = json.NewEncoder(f).Encode(got)
			f.Close()
		}
	}
	s.waiting = nil
}

func (s *signal) say(id string, p Post) {
	m := object{"timestamp": number(id), "message": p.Text}
	e := object{"sourceNumber": p.User, "sourceUuid": "uuid-of-" + p.User, "sourceName": nameOf(p.User), "serverReceivedTimestamp": time.Now().UnixMilli()}
	switch {
	case p.Bot: // there are none, so it stands for what is no message
		e["receiptMessage"] = object{"isRead": true}
	case p.User == SignalAccount:
		m["destinationNumber"], e["syncMessage"] = p.Chat, object{"sentMessage": m}
	default:
		e["dataMessage"] = m
	}
	if p.Group != "" {
		m["groupInfo"] = object{"groupId": strings.TrimPrefix(p.Chat, "group:"), "groupName": p.Group, "type": "DELIVER"}
	}
	if p.Mention {
		m["message"], m["mentions"] = "\ufffc "+p.Text, []object{{"name": SignalAccount, "number": SignalAccount, "start": 0, "length": 1}}
	}
	if to := s.find(p.Chat, p.ReplyTo); to != nil {
		m["quote"] = object{"authorNumber": SignalAccount, "text": to.Text}
	} else if to, ok := s.posts[p.ReplyTo]; ok {
		m["quote"] = object{"authorNumber": to.User, "text": to.Text}
	}
	if f := p.File; f != nil {
		m["attachments"] = []object{{"id": id + ".bin", "filename": f.Name, "size": len(f.Data), "isVoiceNote": f.Voice}}
	}
	s.waiting = append(s.waiting, e)
	s.receive()
}

func (s *signal) press(*Message, string, Button) {}
