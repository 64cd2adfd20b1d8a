package bridge_test

import (
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/coder/websocket"

	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/bridge"
)

var page = fstest.MapFS{"index.html": {Data: []byte("the page")}, "app.js": {Data: []byte("the script")}}

// listen starts a server whose home has no settings, so that it can reach no model.
func listen(t *testing.T, assets fs.FS) *bridge.Server {
	t.Helper()
	dir := t.TempDir()
	e, err := engine.Open(config.Home{Root: dir, Dir: dir, Profile: config.DefaultProfile}, engine.Options{Surface: engine.Window()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	server, err := bridge.Listen(e, bridge.Options{Assets: assets})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server
}

type reply struct {
	status int
	header http.Header
	body   string
}

// get takes headers as names and values in turn.
func get(t *testing.T, address string, headers ...string) reply {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(resp.Body)
	return reply{resp.StatusCode, resp.Header, string(body)}
}

func TestPagesNeedTheSecretAndTheServersOwnName(t *testing.T) {
	server := listen(t, page)
	full, _ := url.Parse(server.URL())
	root := "http://" + full.Host
	cookie, _, _ := strings.Cut(get(t, server.URL()).header.Get("Set-Cookie"), ";")
	if strings.Contains(cookie, server.Address().Secret) {
		t.Error("the cookie, which goes to every local port, holds the secret")
	}
	for name, c := range map[string]struct {
		address string
		headers []string
		want    int
	}{
		"with the secret":        {server.URL(), nil, http.StatusOK},
		"as localhost":           {server.URL(), []string{"Host", "localhost:" + full.Port()}, http.StatusOK},
		"a file with the cookie": {root + "/app.js", []string{"Cookie", cookie}, http.StatusOK},
		"no secret":              {root, nil, http.StatusUnauthorized},
		"empty secret":           {root + "/?token=", nil, http.StatusUnauthorized},
		"wrong secret":           {server.URL() + "x", nil, http.StatusUnauthorized},
		"a file without it":      {root + "/app.js", nil, http.StatusUnauthorized},
		"the socket by cookie":   {root + "/socket", []string{"Cookie", cookie}, http.StatusUnauthorized},
		"foreign host":           {server.URL(), []string{"Host", "rebound.test:" + full.Port()}, http.StatusForbidden},
		"foreign origin":         {server.URL(), []string{"Origin", "https://elsewhere.test"}, http.StatusForbidden},
		"another local port":     {server.URL(), []string{"Origin", "http://127.0.0.1:1"}, http.StatusForbidden},
		"opaque origin":          {server.URL(), []string{"Origin", "null"}, http.StatusForbidden},
	} {
		if got := get(t, c.address, c.headers...); got.status != c.want {
			t.Errorf("%s: status %d, want %d", name, got.status, c.want)
		}
	}
}

func TestPagesAllowNothingForeign(t *testing.T) {
	got := get(t, listen(t, page).URL())
	policy := got.header.Get("Content-Security-Policy")
	if got.body != "the page" || !strings.HasPrefix(policy, "default-src 'none'; script-src 'self' 'wasm-unsafe-eval';") {
		t.Errorf("got %q under the policy %q", got.body, policy)
	}
}

func TestSaysHowToBuildAMissingFrontEnd(t *testing.T) {
	if got := get(t, listen(t, fstest.MapFS{".keep": {}}).URL()); !strings.Contains(got.body, "make headless") {
		t.Errorf("got %d %q", got.status, got.body)
	}
}

func dial(t *testing.T, server *bridge.Server, secret, origin string) (*websocket.Conn, error) {
	t.Helper()
	//nolint:bodyclose // the library closes it
	conn, _, err := websocket.Dial(t.Context(), server.Address().Socket, &websocket.DialOptions{
		Subprotocols: []string{"hermes", secret}, HTTPHeader: http.Header{"Origin": {origin}},
	})
	if err == nil {
		t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return conn, err
}

func TestSocketNeedsTheSecretAndItsOwnOrigin(t *testing.T) {
	window, dashboard := listen(t, nil), listen(t, page)
	own, _, _ := strings.Cut(dashboard.URL(), "/?")
	for name, c := range map[string]struct {
		server         *bridge.Server
		secret, origin string
		want           bool
	}{
		"the window":                   {window, window.Address().Secret, "wails://wails", true},
		"the window on Windows":        {window, window.Address().Secret, "http://wails.localhost", true},
		"the dashboard":                {dashboard, dashboard.Address().Secret, own, true},
		"another launch's secret":      {dashboard, window.Address().Secret, own, false},
		"a foreign page":               {window, window.Address().Secret, "https://elsewhere.test", false},
		"a webview, at the dashboard":  {dashboard, dashboard.Address().Secret, "http://wails.localhost", false},
		"the window, without a secret": {window, "", "wails://wails", false},
	} {
		if _, err := dial(t, c.server, c.secret, c.origin); (err == nil) != c.want {
			t.Errorf("%s: error %v, want accepted = %t", name, err, c.want)
		}
	}
}
