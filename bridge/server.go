package bridge

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"hermes/backend/engine"
)

// protocol is the socket's subprotocol. The secret travels as a second one,
// the only header that a page can set on a WebSocket.
const protocol = "hermes"

// webviewOrigins are where Wails loads the front end from.
var webviewOrigins = []string{"wails://wails", "http://wails.localhost"}

// Server is the loopback server behind the window and the dashboard. It
// refuses a request with a foreign Host or Origin, or without its secret.
type Server struct {
	service
	methods dispatcher
	// assets is nil for the window, which has its own copy.
	assets fs.FS
	port   int
	secret string
	// pass is a cookie that fetches the page's files and nothing else. Cookies
	// go to every port of a host, so the secret itself must never be one.
	pass string

	cancel  context.CancelFunc
	http    *http.Server
	sockets sync.WaitGroup
}

// Listen starts a server on a port of 127.0.0.1, or on a free one if port is
// 0. With assets it also serves the front end, for a browser.
func Listen(e *engine.Engine, port int, assets fs.FS) (*Server, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	s := &Server{
		service: service{ctx, e}, methods: newDispatcher(Services(ctx, e)), assets: assets, cancel: cancel,
		port: listener.Addr().(*net.TCPAddr).Port, secret: rand.Text(), pass: rand.Text(),
	}
	e.Browsers.Forbid(s.port)
	s.http = &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = s.http.Serve(listener) }() // returns on Close
	return s, nil
}

// Close drops every connection and waits for the calls in progress.
func (s *Server) Close() {
	s.cancel()
	_ = s.http.Close()
	s.sockets.Wait()
}

// Address is how a front end reaches the socket.
type Address struct {
	Socket string `json:"socket"`
	Secret string `json:"secret"`
}

// Address is for the window, which asks for it through a binding.
func (s *Server) Address() Address {
	return Address{fmt.Sprintf("ws://127.0.0.1:%d/socket", s.port), s.secret}
}

// URL opens the dashboard. It holds the secret.
func (s *Server) URL() string { return fmt.Sprintf("http://127.0.0.1:%d/?token=%s", s.port, s.secret) }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	origin := r.Header.Get("Origin")
	ownHost := r.Host == fmt.Sprint("127.0.0.1:", s.port) || r.Host == fmt.Sprint("localhost:", s.port)
	ownOrigin := origin == "" || origin == "http://"+r.Host || s.assets == nil && slices.Contains(webviewOrigins, origin)
	if !ownHost || !ownOrigin {
		http.Error(w, "This server answers only its own pages.", http.StatusForbidden)
		return
	}

	_, offered, _ := strings.Cut(r.Header.Get("Sec-WebSocket-Protocol"), ",")
	hasSecret := equal(strings.TrimSpace(offered), s.secret) || equal(r.URL.Query().Get("token"), s.secret)
	cookie := &http.Cookie{Name: fmt.Sprint("hermes-", s.port), Value: s.pass, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}
	given, err := r.Cookie(cookie.Name)
	hasPass := err == nil && equal(given.Value, s.pass)

	switch {
	case r.URL.Path == "/socket" && hasSecret:
		s.sockets.Add(1)
		defer s.sockets.Done()
		s.serveSocket(w, r)
	case r.URL.Path != "/socket" && s.assets != nil && (hasSecret || hasPass):
		http.SetCookie(w, cookie)
		s.Harden(http.HandlerFunc(s.serveAsset)).ServeHTTP(w, r)
	default:
		http.Error(w, "Open the whole address that `hermes dashboard` printed, with its token.", http.StatusUnauthorized)
	}
}

func equal(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func (s *Server) serveAsset(w http.ResponseWriter, r *http.Request) {
	if _, err := fs.Stat(s.assets, "index.html"); err != nil {
		http.Error(w, ErrNoFrontEnd.Error(), http.StatusServiceUnavailable)
		return
	}
	http.FileServerFS(s.assets).ServeHTTP(w, r)
}

// ErrNoFrontEnd explains a program that was built by go build alone.
var ErrNoFrontEnd = errors.New("this program was built without its front end; run `make headless` or `make build` in the source folder to include it")

// Harden adds the headers that keep anything foreign out of the page. The page
// can run commands, so a script that got in would own the machine.
func (s *Server) Harden(next http.Handler) http.Handler {
	policy := fmt.Sprintf("default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; "+
		"img-src 'self' data:; font-src 'self'; connect-src ws://127.0.0.1:%[1]d ws://localhost:%[1]d; "+
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'", s.port)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		next.ServeHTTP(w, r)
	})
}
