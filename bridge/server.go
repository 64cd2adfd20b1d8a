package bridge

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"hermes/backend/engine"
)

// webviewOrigins are where Wails loads the front end from.
var webviewOrigins = []string{"wails://wails", "http://wails.localhost"}

// Server is the server behind the window and the dashboard. It
// refuses a request with a foreign Host or Origin, or without its secret.
type Server struct {
	service
	methods dispatcher
	// assets is nil for the window, which has its own copy.
	assets fs.FS
	// exposed is set if other machines may connect, by whatever name they know this one.
	exposed bool
	host    string
	port    int
	secret  string
	// pass is a cookie that fetches the page's files and nothing else. Cookies
	// go to every port of a host, so the secret itself must never be one.
	pass string

	ledger ledger
	relay  relay

	cancel  context.CancelFunc
	http    *http.Server
	sockets sync.WaitGroup
}

// Options says how a Server listens. The zero value is the window's.
type Options struct {
	// Host is 127.0.0.1 if empty, and a Port of 0 is any free one.
	Host string
	Port int
	// Exposed lets requests name any host.
	Exposed bool
	// Secret is made up if empty.
	Secret string
	// Assets is the front end, to serve to a browser.
	Assets fs.FS
}

// Listen starts a server.
func Listen(e *engine.Engine, o Options) (*Server, error) {
	host := cmp.Or(o.Host, "127.0.0.1")
	listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(o.Port)))
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	s := &Server{
		service: service{ctx, e}, methods: newDispatcher(Services(ctx, e)), assets: o.Assets, cancel: cancel,
		host: host, port: listener.Addr().(*net.TCPAddr).Port, exposed: o.Exposed,
		secret: cmp.Or(o.Secret, rand.Text()), pass: rand.Text(), ledger: ledger{pages: map[string]*account{}},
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
	// Remote names the other machine, if the socket leads to one.
	Remote string `json:"remote,omitempty"`
}

// Address is for the window, which asks for it through a binding.
func (s *Server) Address() Address {
	if target, _ := s.relay.get(); target != nil {
		return Address{fmt.Sprintf("ws://127.0.0.1:%d/relay", s.port), s.secret, target.Name()}
	}
	return Address{Socket: fmt.Sprintf("ws://127.0.0.1:%d/socket", s.port), Secret: s.secret}
}

// URL opens the dashboard. It holds the secret.
func (s *Server) URL() string {
	host := s.host
	if net.ParseIP(host).IsUnspecified() {
		host, _ = os.Hostname()
	}
	return fmt.Sprintf("http://%s/?token=%s", net.JoinHostPort(host, strconv.Itoa(s.port)), s.secret)
}

// isLoopback reports whether a host name or address can only mean this machine.
func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	origin := r.Header.Get("Origin")
	// The name is what stops DNS rebinding. The port can be any, as it is at the near end of a tunnel.
	ownHost := s.exposed || isLoopback((&url.URL{Host: r.Host}).Hostname())
	ownOrigin := origin == "" || origin == "http://"+r.Host || origin == "https://"+r.Host ||
		s.assets == nil && slices.Contains(webviewOrigins, origin)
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
	case r.URL.Path == "/relay" && hasSecret:
		s.sockets.Add(1)
		defer s.sockets.Done()
		s.serveRelay(w, r)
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
	socket := "'self'"
	if s.assets == nil { // the window's page is not from this server
		socket = fmt.Sprint("ws://127.0.0.1:", s.port)
	}
	policy := "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; " +
		"img-src 'self' data:; font-src 'self'; connect-src " + socket + "; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		next.ServeHTTP(w, r)
	})
}
