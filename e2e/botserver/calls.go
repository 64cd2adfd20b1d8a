package botserver

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
)

type object = map[string]any

// call is a request that has been read.
type call struct {
	*http.Request
	w    http.ResponseWriter
	body []byte
	// file and field are a multipart form's.
	file  *File
	field string
}

func read(w http.ResponseWriter, r *http.Request) call {
	c := call{Request: r, w: w}
	if form, err := r.MultipartReader(); err == nil {
		fields := object{}
		for part, err := form.NextPart(); err == nil; part, err = form.NextPart() {
			data, _ := io.ReadAll(part)
			switch {
			case part.FileName() != "":
				c.file, c.field = &File{Name: part.FileName(), Data: data}, part.FormName()
			case part.FormName() != "text" && json.Valid(data) && strings.ContainsAny(string(data[:1]), "{["):
				fields[part.FormName()] = json.RawMessage(data)
			default:
				fields[part.FormName()] = string(data)
			}
		}
		c.body, _ = json.Marshal(fields)
		return c
	}
	c.body, _ = io.ReadAll(r.Body)
	return c
}

func (c call) query(name string) string { return c.URL.Query().Get(name) }

func (c call) decode(into any) bool { return json.Unmarshal(c.body, into) == nil }

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

// serve holds back the answer to a call that adds a message, if Mute has asked for that.
func (s *Server) serve(mux http.Handler, w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet || locked(s, func() bool { return !s.muted }) || strings.HasSuffix(r.URL.Path, "/getUpdates") {
		mux.ServeHTTP(w, r)
		return
	}
	ctx, cancel := s.connection(r.Context())
	defer cancel()
	held, before := httptest.NewRecorder(), locked(s, func() int { return s.added })
	mux.ServeHTTP(held, r)
	if locked(s, func() bool { return s.added > before }) {
		s.change(func() { s.muted = false })
		<-ctx.Done()
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), held.Header())
	w.WriteHeader(held.Code)
	_, _ = held.Body.WriteTo(w)
}

// admit lets a message through unless a failure is due, or the chat has had so many in so long.
func (s *Server) admit(w http.ResponseWriter, chat string, most int, per time.Duration) bool {
	if len(s.failures) > 0 {
		s.service.refuse(w, s.failures[0])
		s.failures = s.failures[1:]
		return false
	}
	if !s.paced {
		return true
	}
	recent := slices.DeleteFunc(s.recent[chat], func(t time.Time) bool { return time.Since(t) >= per })
	if s.recent[chat] = recent; len(recent) >= most {
		s.service.refuse(w, http.StatusTooManyRequests)
		return false
	}
	s.recent[chat] = append(recent, time.Now())
	return true
}

func (s *Server) add(m Message) *Message {
	m.ID = s.newID()
	s.added++
	s.chats[m.Chat] = append(s.chats[m.Chat], &m)
	return &m
}

func (s *Server) find(chat, id string) *Message {
	for _, m := range slices.Backward(s.chats[chat]) {
		if m.ID == id {
			return m
		}
	}
	return nil
}

func (m *Message) edit(to Message) {
	m.Text, m.Styled, m.Buttons, m.Pings = to.Text, to.Styled, to.Buttons, m.Pings || to.Pings
	m.Edits++
}

// connection returns a context that ends with the request, or when the server goes down.
func (s *Server) connection(request context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(request)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.down {
		cancel()
	}
	go func(cut chan struct{}) {
		select {
		case <-cut:
			cancel()
		case <-ctx.Done():
		}
	}(s.cut)
	return ctx, cancel
}

// linger holds a long poll until there is news, and reports whether the connection has lasted.
func (s *Server) linger(r *http.Request, longest time.Duration, news func() bool) bool {
	connected, cancel := s.connection(r.Context())
	defer cancel()
	ctx, cancel := context.WithTimeout(connected, longest)
	defer cancel()
	s.Wait(ctx, func() bool { return locked(s, news) })
	return connected.Err() == nil
}

func units(text string) []uint16 { return utf16.Encode([]rune(text)) }

func picture(name string) bool {
	return strings.HasSuffix(name, ".png") || strings.HasSuffix(name, ".jpg")
}

func nameOf(user string) string { return "User " + cmp.Or(user, "unknown") }

// guard returns a function that adds routes. Each needs that Authorization, and is served under the lock.
func (s *Server) guard(mux *http.ServeMux, prefix, authorization string) func(pattern string, serve func(call)) {
	return func(pattern string, serve func(call)) {
		mux.HandleFunc(strings.Replace(pattern, " ", " "+prefix, 1), func(w http.ResponseWriter, r *http.Request) {
			if c := read(w, r); upperScheme(r.Header.Get("Authorization")) == upperScheme(authorization) {
				s.change(func() { serve(c) })
			} else {
				s.service.refuse(w, http.StatusUnauthorized)
			}
		})
	}
}

// upperScheme is needed since the case of a scheme does not count, while that of a token does.
func upperScheme(authorization string) string {
	scheme, token, _ := strings.Cut(authorization, " ")
	return strings.ToUpper(scheme) + " " + token
}

func (c call) ok(body any) { answer(c.w, http.StatusOK, body) }

// give answers a download of what came with a person's message.
func (s *Server) give(c call) {
	if f := s.posts[c.PathValue("id")].File; f != nil {
		_, _ = c.w.Write(f.Data)
		return
	}
	c.w.WriteHeader(http.StatusNotFound)
}

// rooms returns the ids of the chats that anyone has written in.
func (s *Server) rooms() (ids []string) {
	for _, p := range s.posts {
		ids = append(ids, p.Chat)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
