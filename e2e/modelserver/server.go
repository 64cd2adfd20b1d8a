// Package modelserver is a scripted model server for tests and benchmarks. It
// speaks Chat Completions, Anthropic Messages and OpenAI Responses on loopback,
// and rejects the requests that the real services reject.
//
// It shares no code with the client that it tests.
package modelserver

import (
	"cmp"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// Server is a running model server. Its methods are safe for concurrent use.
type Server struct {
	// URL is the base URL, and ends in /v1.
	URL  string
	http *http.Server

	mu         sync.Mutex
	steps      []Step
	respond    func(Request) Step
	key        string
	models     []Model
	requests   []Request
	rejections []string
	// gate is closed and replaced by Release.
	gate chan struct{}
	// serial numbers the replies. Reset leaves it, so that ids stay unique.
	serial int
}

// Model is an entry of the server's list. The server answers for any model,
// listed or not.
type Model struct {
	ID     string `json:"id"`
	Window int    `json:"context_length,omitempty"`
}

// Start listens on a free loopback port.
func Start() (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Server{
		URL:    "http://" + listener.Addr().String() + "/v1",
		models: []Model{{"test-model", 128_000}, {"other-model", 32_000}},
		gate:   make(chan struct{}),
	}
	mux := http.NewServeMux()
	for _, prefix := range []string{"", "/v1", "/anthropic/v1"} {
		mux.Handle("POST "+prefix+"/chat/completions", s.complete(completions{}))
		mux.Handle("POST "+prefix+"/messages", s.complete(messages{}))
		mux.Handle("POST "+prefix+"/responses", s.complete(responses{}))
		mux.HandleFunc("GET "+prefix+"/models", s.listModels)
		s.routeControls(mux, prefix)
	}
	s.http = &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go s.http.Serve(listener) //nolint:errcheck // it ends only by Close
	return s, nil
}

// Close stops the server and drops its connections.
func (s *Server) Close() { _ = s.http.Close() }

// Script appends steps. Each request takes the first one that fits it.
func (s *Server) Script(steps ...Step) {
	s.locked(func() { s.steps = append(s.steps, steps...) })
}

// Respond sets the function that answers when no scripted step fits. Without
// one, a request with no tools gets "Scripted title" and any other is rejected.
func (s *Server) Respond(f func(Request) Step) { s.locked(func() { s.respond = f }) }

// RequireKey makes the server reject requests with any other key. An empty one
// lets all through.
func (s *Server) RequireKey(key string) { s.locked(func() { s.key = key }) }

// SetModels replaces the list, which starts as test-model and other-model.
func (s *Server) SetModels(models ...Model) { s.locked(func() { s.models = models }) }

// Release lets go of the held replies to all requests received so far.
func (s *Server) Release() {
	s.locked(func() {
		close(s.gate)
		s.gate = make(chan struct{})
	})
}

// Reset releases held replies and forgets the steps, requests and rejections.
func (s *Server) Reset() {
	s.Release()
	s.locked(func() { s.steps, s.requests, s.rejections = nil, nil, nil })
}

// Requests returns the completion requests so far, rejected ones included, other than those of Reviews.
func (s *Server) Requests() (requests []Request) {
	s.locked(func() { requests = slices.DeleteFunc(slices.Clone(s.requests), Request.isReview) })
	return requests
}

// Reviews returns the requests of background reviews, which may come at any time.
func (s *Server) Reviews() (requests []Request) {
	s.locked(func() {
		requests = slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return !r.isReview() })
	})
	return requests
}

// Rejections says why each rejected request was. Scripted errors are not among them.
func (s *Server) Rejections() (reasons []string) {
	s.locked(func() { reasons = slices.Clone(s.rejections) })
	return reasons
}

func (s *Server) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

// A format is one of the three ways to talk to a model.
type format interface {
	// parse fills in req from its Body, and fails on what only this format forbids.
	parse(req *Request) error
	// events and whole give a reply as a stream and as one object.
	events(r reply) []event
	whole(r reply) object
	failure(status int, code, message string) object
}

type object = map[string]any

func (s *Server) complete(f format) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		req := Request{Header: r.Header, Body: body, At: time.Now()}
		if err = f.parse(&req); err == nil {
			err = req.check()
		}
		reply := s.answer(req, err)
		reply.send(r.Context(), w, f)
	}
}

// answer records a request and picks its step. invalid is what is wrong with it.
func (s *Server) answer(req Request, invalid error) reply {
	r := reply{request: req}
	var respond func(Request) Step
	s.locked(func() {
		s.requests = append(s.requests, req)
		s.serial++
		r.serial, r.gate = s.serial, s.gate
		switch i := slices.IndexFunc(s.steps, func(step Step) bool { return step.fits(req) }); {
		case !s.admits(req.Header):
			r.Step = s.reject(wrongKey())
		case invalid != nil:
			r.Step = s.reject(Step{Status: http.StatusBadRequest, Error: invalid.Error()})
		case i >= 0:
			r.Step = s.steps[i]
			s.steps = slices.Delete(s.steps, i, i+1)
		case req.isReview():
			r.Text, r.Usage = "Nothing to save.", &Usage{}
		case s.respond != nil:
			respond = s.respond
		case len(req.Tools) == 0:
			r.Text = "Scripted title"
		default:
			r.Step = s.reject(Step{Status: http.StatusBadRequest, Error: "the script has no step left for this request"})
		}
	})
	if respond != nil { // outside the lock, so that it may call the server's methods
		r.Step = respond(req)
	}
	return r
}

// reject and admits need s.mu to be held.
func (s *Server) reject(step Step) Step {
	s.rejections = append(s.rejections, step.Error)
	return step
}

func (s *Server) admits(h http.Header) bool {
	return s.key == "" || s.key == cmp.Or(h.Get("X-Api-Key"), strings.TrimPrefix(h.Get("Authorization"), "Bearer "))
}

func wrongKey() Step {
	return Step{Status: http.StatusUnauthorized, Code: "invalid_api_key", Error: "Incorrect API key provided"}
}

func (s *Server) listModels(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.admits(r.Header) {
		step := s.reject(wrongKey())
		writeJSON(w, step.Status, completions{}.failure(step.Status, step.Code, step.Error))
		return
	}
	writeJSON(w, http.StatusOK, object{"object": "list", "data": nonNil(s.models), "has_more": false})
}

func writeJSON(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(v) // fails only if the client has gone
}

// nonNil makes an empty list encode as [] and not as null.
func nonNil[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
