package netguard

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/net/http/httpproxy"
)

func TestZones(t *testing.T) {
	for zone, addresses := range map[Zone]string{
		Metadata: `169.254.169.254 169.254.170.2 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe 2002:a9fe:a9fe:: 100.100.100.200 168.63.129.16
			fd00:ec2::254 fd00:ec2::254%eth0`,
		Private: `127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.7 172.16.0.1 172.31.255.255 192.168.1.1 100.64.0.1 192.0.0.8 224.0.0.1
			255.255.255.255 :: ::1 ::ffff:10.0.0.7 ::10.0.0.7 64:ff9b::7f00:1 2002:c0a8:101:: fd12::1 fe80::1%eth0 fec0::1 ff02::1`,
		Public: `203.0.113.5 172.32.0.1 100.128.0.1 198.18.0.5 2001:db8::1 ::ffff:203.0.113.5 64:ff9b::cb00:7105`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			to := netip.AddrPortFrom(netip.MustParseAddr(address), 80)
			usual, lenient := map[Zone]error{Metadata: ErrMetadata, Private: ErrPrivate}[zone], map[Zone]error{Metadata: ErrMetadata}[zone]
			if got := ZoneOf(to.Addr()); got != zone || !errors.Is(PublicOnly(to), usual) || !errors.Is(NoMetadata(to), lenient) {
				t.Errorf("%s is in zone %d, want %d; the rules say %v and %v", address, got, zone, PublicOnly(to), NoMetadata(to))
			}
		}
	}
}

var noNames = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
	return nil, errors.New("tests look up no names")
}}

// Choosing a route connects to nothing.
func TestWhatAProxyMayBeAskedFor(t *testing.T) {
	g := Guard{Rule: PublicOnly, Resolver: noNames, Proxy: httpproxy.Config{HTTPProxy: "proxy.example:3128"}}
	for host, want := range map[string]error{
		"site.example": nil, "203.0.113.5": nil, "10.0.0.7": ErrPrivate, "0x7f.1": ErrPrivate, "[fd12::1]": ErrPrivate, "nas.local": ErrPrivate,
		"printer": ErrPrivate, "a.localhost": ErrPrivate, "2852039166": ErrMetadata, "Metadata.Google.Internal.": ErrMetadata,
	} {
		if via, err := g.route(t.Context(), &url.URL{Scheme: "http", Host: host}); !errors.Is(err, want) || (via == nil) == (want == nil) {
			t.Errorf("%s goes by %v with %v, want %v", host, via, err, want)
		}
	}
}

func TestRefusalComesBeforeTheConnection(t *testing.T) {
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	server.Start()
	defer server.Close()
	g := Guard{Rule: PublicOnly, Resolver: noNames}
	for _, address := range []string{server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)} {
		reply, err := (&http.Client{Transport: g}).Get(address)
		if err == nil {
			reply.Body.Close()
		}
		_, tunnelled := g.dial(t.Context(), strings.TrimPrefix(address, "http://"))
		if !errors.Is(err, ErrPrivate) || !errors.Is(tunnelled, ErrPrivate) || connections.Load() > 0 {
			t.Errorf("%s gave %v and %v, with %d connections", address, err, tunnelled, connections.Load())
		}
	}
}

func TestTheGateTunnelsThroughTheUsersProxy(t *testing.T) {
	site := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "inside") }))
	defer site.Close()
	// It leads to the site, whatever it is asked for.
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Host != "example.com:443" || r.Header.Get("Proxy-Authorization") != "Basic bWU6cHc=" {
			t.Errorf("the proxy was asked for %s with %v", r.Host, r.Header)
		}
		Guard{Rule: NoMetadata}.tunnel(t.Context(), w, site.Listener.Addr().String())
	}))
	defer proxy.Close()
	g := Guard{Rule: PublicOnly, Resolver: noNames, Proxy: httpproxy.Config{HTTPSProxy: "http://me:pw@" + proxy.Listener.Addr().String()}}
	flags, err := g.Gate(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	client := site.Client()
	client.Transport.(*http.Transport).Proxy = func(*http.Request) (*url.URL, error) {
		return url.Parse(strings.TrimPrefix(flags[0], "--proxy-server="))
	}
	reply, err := client.Get("https://example.com/") // the name in the site's certificate
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if body, _ := io.ReadAll(reply.Body); string(body) != "inside" {
		t.Errorf("got %q", body)
	}
}

func TestHasSecret(t *testing.T) {
	mask := strings.NewReplacer("hush", "***").Replace
	for address, want := range map[string]bool{"a?k=hush": true, "a?k=%68u%73h": true, "100%?k=h%75sh%": true, "a?k=hu%20sh": false, "": false} {
		if HasSecret(address, mask) != want {
			t.Errorf("%q: want %v", address, want)
		}
	}
}
