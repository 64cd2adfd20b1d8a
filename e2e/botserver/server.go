// Package botserver plays a messaging service on loopback. It refuses what
// the service's documentation says is refused, and lets a test be the people.
package botserver

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"time"
)

// Post is what a person says.
type Post struct {
	Chat, User, Text string
	// Group is the name of the chat, unless it is a direct one.
	Group string
	// Mention puts the bot's name before the text, as the service's own app would.
	Mention bool
	// Bot says that User is another bot.
	Bot bool
	// Thread is a topic or a thread, and ReplyTo the id of a message.
	Thread, ReplyTo string
	File            *File
	// Picked sends a command through the service's menu, on Discord and Slack.
	Picked bool
	// Encrypted makes its room so, on Matrix.
	Encrypted bool
	// Raw is a whole mail, to be delivered as it is.
	Raw string
}

// File is an attachment.
type File struct {
	Name string
	Data []byte
	// Voice marks a voice note, and Picture a file that the bot sent to be shown.
	Voice, Picture bool
}

// Button is under a message.
type Button struct{ Label, Data string }

// Message is one of the bot's, as it stands after its edits.
type Message struct {
	ID, Chat, Thread, ReplyTo string
	// Text is what a reader sees.
	Text string
	// Styled lists the parts that are not plain, as in "bold:word".
	Styled  []string
	Buttons []Button
	File    *File
	Edits   int
	// Pings is set if it would notify someone by name, or everyone.
	Pings bool
	// Header is a mail's.
	Header http.Header
}

// service is one protocol. Its methods are called under the Server's lock.
type service interface {
	routes(mux *http.ServeMux)
	env() map[string]string
	// refuse answers as the service does with 401, 429 or 500.
	refuse(w http.ResponseWriter, status int)
	say(id string, p Post)
	press(m *Message, user string, b Button)
	// id gives the service's form of a message's number.
	id(n int) string
}

// Server is a service with one bot account.
type Server struct {
	// URL is the server's own address.
	URL string

	service service
	http    *httptest.Server

	mu sync.Mutex
	// changed is closed and replaced whenever something may have.
	changed chan struct{}
	// cut is closed and replaced to end the connections that wait.
	cut      chan struct{}
	down     bool
	count    int
	added    int
	chats    map[string][]*Message
	posts    map[string]Post
	groups   map[string]string
	typing   map[string]int
	gone     map[string]bool
	failures []int
	paced    bool
	recent   map[string][]time.Time
	unheard  int
	// keys has the id of the message that was sent with each, where a service tells repeats.
	keys map[string]string
	// era counts the calls of Expire.
	era   int
	menu  []string
	flat  bool
	muted bool
}

// Start takes a platform's name. Rate limits are off until Pace is called.
func Start(platform string) *Server {
	s := &Server{
		changed: make(chan struct{}), cut: make(chan struct{}),
		chats: map[string][]*Message{}, posts: map[string]Post{}, groups: map[string]string{},
		keys: map[string]string{}, typing: map[string]int{}, gone: map[string]bool{}, recent: map[string][]time.Time{},
	}
	switch platform {
	case "telegram":
		s.service = &telegram{Server: s}
	case "discord":
		s.service = &discord{Server: s, threads: map[string]string{}}
	case "slack":
		s.service = &slack{Server: s, uploads: map[string]*File{}}
	case "signal":
		s.service = &signal{Server: s}
	case "matrix":
		s.service = &matrix{Server: s, uploads: map[string]*File{}, members: map[string]string{}}
	case "mattermost":
		s.service = &mattermost{Server: s, uploads: map[string]*File{}}
	case "email":
		s.service = email{&mailHost{Server: s}}
	default:
		panic("botserver: no service " + platform)
	}
	mux := http.NewServeMux()
	s.service.routes(mux)
	s.http = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if locked(s, func() bool { return s.down }) {
			panic(http.ErrAbortHandler)
		}
		s.serve(mux, w, r)
	}))
	s.URL = s.http.URL
	if mail, ok := s.service.(email); ok {
		mail.start()
	}
	return s
}

// Close ends the server and its connections.
func (s *Server) Close() {
	s.Down(true)
	if mail, ok := s.service.(email); ok {
		mail.stop()
	}
	s.http.Close()
}

// Down breaks the bot's connections and each new one, until it is called with false.
func (s *Server) Down(down bool) {
	s.change(func() {
		if s.down = down; down {
			close(s.cut)
			s.cut = make(chan struct{})
		}
	})
}

// Cut breaks the bot's connections, and takes new ones.
func (s *Server) Cut() {
	s.change(func() {
		close(s.cut)
		s.cut = make(chan struct{})
	})
}

// Expire ends the bot's session on Discord, and asks it for a new connection on Slack.
func (s *Server) Expire() { s.change(func() { s.era++ }) }

// Forget lets hours pass. The service drops the keys by which it tells a repeat, Slack gives up on what was not acknowledged, and signal-cli restarts.
func (s *Server) Forget() {
	s.change(func() {
		clear(s.keys)
		if service, ok := s.service.(interface{ forget() }); ok {
			service.forget()
		}
	})
}

// Mute takes the next message, and leaves its call without an answer until the connection ends.
func (s *Server) Mute() { s.change(func() { s.muted = true }) }

// Env returns the variables that point Hermes here. They allow no user.
func (s *Server) Env() map[string]string { return s.service.env() }

// Say returns the id of the person's message.
func (s *Server) Say(p Post) (id string) {
	s.change(func() {
		id = s.newID()
		if s.posts[id] = p; p.Group != "" {
			s.groups[p.Chat] = p.Group
		}
		s.unheard++
		s.service.say(id, p)
	})
	return id
}

// Press presses the button with that label on the chat's latest message that has one.
func (s *Server) Press(chat, user, label string) (err error) {
	err = fmt.Errorf("chat %s has no button %q", chat, label)
	s.change(func() {
		for _, m := range slices.Backward(s.chats[chat]) {
			if i := slices.IndexFunc(m.Buttons, func(b Button) bool { return b.Label == label }); i >= 0 {
				s.unheard++
				s.service.press(m, user, m.Buttons[i])
				err = nil
				return
			}
		}
	})
	return err
}

// Messages returns what the bot has sent to a chat and its threads, oldest first.
func (s *Server) Messages(chat string) (messages []Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range s.chats[chat] {
		messages = append(messages, *m)
	}
	return messages
}

// Typed counts the typing marks in a chat.
func (s *Server) Typed(chat string) int { return locked(s, func() int { return s.typing[chat] }) }

// Unacknowledged counts the posts and presses that the service would deliver again. Only Telegram and Slack take acknowledgements.
func (s *Server) Unacknowledged() int { return locked(s, func() int { return s.unheard }) }

// Menu returns the commands that the bot has registered.
func (s *Server) Menu() []string { return locked(s, func() []string { return s.menu }) }

// Fail answers the next calls that send or edit with 401, 429 (for one second) or 500. It replaces what is left of an earlier Fail.
func (s *Server) Fail(status, calls int) {
	s.change(func() { s.failures = slices.Repeat([]int{status}, calls) })
}

// Pace switches the service's rate limit for each chat on or off.
func (s *Server) Pace(on bool) { s.change(func() { s.paced = on }) }

// ForbidThreads keeps the bot from opening any, on Discord.
func (s *Server) ForbidThreads() { s.change(func() { s.flat = true }) }

// Remove takes the bot out of a chat, so that what it sends there is refused.
func (s *Server) Remove(chat string) { s.change(func() { s.gone[chat] = true }) }

// Delete removes one of the bot's messages.
func (s *Server) Delete(chat, id string) {
	s.change(func() {
		s.chats[chat] = slices.DeleteFunc(s.chats[chat], func(m *Message) bool { return m.ID == id })
	})
}

// Wait asks done after each change, and reports whether it said yes before ctx ended.
func (s *Server) Wait(ctx context.Context, done func() bool) bool {
	for {
		changed := locked(s, func() chan struct{} { return s.changed })
		if done() {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

func locked[T any](s *Server, read func() T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return read()
}

func (s *Server) change(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *Server) next() int {
	s.count++
	return s.count
}

func (s *Server) newID() string { return s.service.id(s.next()) }

func number(id string) int {
	n, _ := strconv.Atoi(id)
	return n
}
