package remote

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"
)

// dashboard echoes one message to whoever has the token.
func dashboard(t *testing.T) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/moved/socket":
			http.Redirect(w, r, "/socket", http.StatusFound)
		case r.URL.Path != "/socket":
			http.NotFound(w, r)
		case !strings.HasSuffix(r.Header.Get("Sec-WebSocket-Protocol"), token):
			w.WriteHeader(http.StatusUnauthorized)
		default:
			conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{Protocol}})
			if err != nil {
				return
			}
			kind, data, _ := conn.Read(t.Context())
			_ = conn.Write(t.Context(), kind, data)
			_ = conn.Close(websocket.StatusNormalClosure, "")
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func echoes(t *testing.T, target Target) {
	t.Helper()
	conn, err := target.Dial(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.CloseNow() }()
	if err := conn.Write(t.Context(), websocket.MessageText, []byte("hello")); err != nil {
		t.Fatal(err)
	}
	if _, data, err := conn.Read(t.Context()); string(data) != "hello" {
		t.Errorf("got %q, %v", data, err)
	}
}

func fails(t *testing.T, target Target, want string) {
	t.Helper()
	if _, err := target.Dial(t.Context()); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), target.Token) {
		t.Errorf("got %v, want %q and no token", err, want)
	}
}

func TestDialSaysWhatIsWrong(t *testing.T) {
	server := dashboard(t)
	echoes(t, Target{URL: server.URL, Token: token})
	fails(t, Target{URL: server.URL, Token: token + "x"}, "refused the token")
	fails(t, Target{URL: server.URL + "/blog", Token: token}, "not a Hermes dashboard")
	fails(t, Target{URL: server.URL + "/moved", Token: token}, "answered 302")
	server.Close()
	fails(t, Target{URL: server.URL, Token: token}, "cannot be reached")
}
