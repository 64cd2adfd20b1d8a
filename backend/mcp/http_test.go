package mcp

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func (r rig) serve(h http.HandlerFunc) string {
	server := httptest.NewServer(h)
	r.Cleanup(func() {
		r.pool.Close()
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

func (r rig) toyHandler(transport string) http.Handler {
	server := toyServer(nil)
	r.Cleanup(func() {
		for session := range server.Sessions() {
			session.Close()
		}
	})
	get := func(*http.Request) *sdk.Server { return server }
	if transport == "sse" {
		return sdk.NewSSEHandler(get, nil)
	}
	return sdk.NewStreamableHTTPHandler(get, nil)
}

func TestHeadersGoToTheServerAlone(t *testing.T) {
	r := newRig(t)
	elsewhere := r.serve(func(_ http.ResponseWriter, req *http.Request) { t.Error("another origin got", req.Header) })
	toy := r.toyHandler("")
	address := r.serve(func(w http.ResponseWriter, req *http.Request) {
		switch {
		case req.Header.Get("Authorization") != "Bearer right":
			w.WriteHeader(http.StatusUnauthorized)
		case req.URL.Path == "/moved":
			http.Redirect(w, req, elsewhere, http.StatusTemporaryRedirect)
		case req.URL.Path == "/sse":
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprintf(w, "event: endpoint\ndata: %s\n\n", elsewhere)
		case req.URL.Path == "/wrong":
			http.NotFound(w, req)
		default:
			toy.ServeHTTP(w, req)
		}
	})
	at := func(path, key string) *Server {
		return r.server(fmt.Sprintf("url: '%s%s', headers: {authorization: Bearer %s}", address, path, key))
	}
	r.equal(r.call(at("/", "right"), "pid"), os.Getpid())
	r.fails(at("/", "mistaken"), "pid", "refused the credentials (401")
	r.fails(at("/moved", "right"), "pid", "redirect")
	r.fails(r.server("url: '"+address+"/sse', transport: sse, headers: {Authorization: Bearer right}"), "pid", "not available")
	r.fails(at("/wrong", "right"), "pid", "404 Not Found; check the address")
}

func TestAnEndlessReplyIsRefused(t *testing.T) {
	r := newRig(t)
	address := r.serve(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.Copy(w, rand.Reader)
	})
	r.fails(r.server("url: "+address), "pid", "limit of 32 MiB")
}

func TestAServerThatForgetsItsSessionGetsANewOne(t *testing.T) {
	r := newRig(t)
	var current atomic.Value
	restarted := r.toyHandler("")
	current.Store(r.toyHandler(""))
	s := r.server("url: " + r.serve(func(w http.ResponseWriter, req *http.Request) { current.Load().(http.Handler).ServeHTTP(w, req) }))
	r.call(s, "pid")
	current.Store(restarted)
	r.equal(r.call(s, "pid"), os.Getpid())
}

func TestAServerWithNoHandshake(t *testing.T) {
	r := newRig(t)
	server := toyServer(nil)
	stateless := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: true})
	s := r.server("url: " + r.serve(func(w http.ResponseWriter, req *http.Request) {
		if req.Header.Get("Mcp-Protocol-Version") > handshakeVersion {
			stateless.ServeHTTP(w, req)
			return
		}
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":1,"error":{"code":%d,"message":"too old"}}`, sdk.CodeUnsupportedProtocolVersion)
	}))
	r.equal(r.call(s, "pid"), os.Getpid())
}

// issuer is an authorisation server whose refresh tokens are good for one use.
type issuer struct {
	mu              sync.Mutex
	issued          int
	access, refresh string
	protected       http.Handler
}

func (is *issuer) revoke(refreshToo bool) {
	is.mu.Lock()
	defer is.mu.Unlock()
	if is.access = "none"; refreshToo {
		is.refresh = "none"
	}
}

func (is *issuer) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	is.mu.Lock()
	if req.URL.Path == "/mcp" && req.Header.Get("Authorization") == "Bearer "+is.access {
		is.mu.Unlock()
		is.protected.ServeHTTP(w, req)
		return
	}
	defer is.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	switch req.URL.Path {
	case "/mcp":
		w.WriteHeader(http.StatusUnauthorized)
	case "/register":
		w.WriteHeader(http.StatusCreated)
		fmt.Fprint(w, `{"client_id": "c", "token_endpoint_auth_method": "none"}`)
	case "/authorize":
		http.Redirect(w, req, req.FormValue("redirect_uri")+"?code=ok&state="+req.FormValue("state"), http.StatusFound)
	case "/token":
		if req.FormValue("code") != "ok" && req.FormValue("refresh_token") != is.refresh || req.FormValue("resource") != "http://"+req.Host+"/mcp" {
			http.Error(w, `{"error": "invalid_grant"}`, http.StatusBadRequest)
			return
		}
		is.issued++
		is.access, is.refresh = fmt.Sprint("made-up-access-", is.issued), fmt.Sprint("made-up-refresh-", is.issued)
		_ = json.NewEncoder(w).Encode(map[string]any{"access_token": is.access, "refresh_token": is.refresh, "token_type": "bearer", "expires_in": 3600})
	default:
		http.NotFound(w, req)
	}
}

func TestSigningIn(t *testing.T) {
	for _, transport := range []string{"http", "sse"} {
		t.Run(transport, func(t *testing.T) {
			r := newRig(t)
			is := &issuer{access: "none", refresh: "none", protected: r.toyHandler(transport)}
			address := r.serve(is.ServeHTTP) + "/mcp"
			s := r.server("url: '" + address + "', transport: " + transport)
			r.fails(s, "pid", "hermes mcp login toy")
			r.equal(s.Status().State, NeedsLogin)
			r.must(browse(t.Context(), s))
			r.call(s, "pid")
			info, err := os.Stat(s.grantFile())
			r.must(err)
			r.equal(info.Mode().Perm(), os.FileMode(0o600))
			r.equal(strings.Contains(r.pool.Secrets.Mask("made-up-access-1 made-up-refresh-1"), "made-up-"), false)

			// Two processes share one renewal.
			is.revoke(false)
			other, ended := r.in(r.pool.Home.Dir), make(chan error)
			go func() { ended <- other.pool.All()[0].Connect(t.Context()) }()
			r.call(s, "pid")
			r.must(<-ended)
			other.pool.Close()
			r.equal(Tokens(r.pool.Home), "[made-up-access-2 made-up-refresh-2 ]")

			is.revoke(true)
			r.fails(s, "pid", "hermes mcp login toy")
			r.equal(s.Status().State, NeedsLogin)
			r.must(browse(t.Context(), s))
			r.equal(s.Status().SignedIn, true)
			r.equal(r.server("url: '"+address+"/other'").Status().SignedIn, false)
			r.must(s.SignOut())
			r.equal(Tokens(r.pool.Home), "[]")
		})
	}
}

func TestASignInTakesOnlyItsOwnAnswer(t *testing.T) {
	r := newRig(t)
	s := r.server("url: " + r.serve((&issuer{access: "none", refresh: "none", protected: r.toyHandler("")}).ServeHTTP) + "/mcp")
	begin := func() string {
		_, err := s.BeginSignIn(t.Context())
		r.must(err)
		return "http://127.0.0.1/callback?state=" + s.signIn.page.Query().Get("state")
	}
	old := begin()
	r.must(s.PasteSignIn(old + "&error=access_denied"))
	r.has(fmt.Sprint(s.AwaitSignIn(t.Context())), "refused: access_denied")
	current := begin()
	r.has(fmt.Sprint(s.PasteSignIn(old+"&code=ok")), "not the address")
	r.must(s.PasteSignIn(" " + current + "&code=ok\r\n"))
	r.must(s.AwaitSignIn(t.Context()))
	r.equal(r.call(s, "pid"), os.Getpid())
}
