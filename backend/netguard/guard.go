package netguard

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"
)

const dialTimeout = 20 * time.Second

// Guard makes connections under a Rule. It judges the very address that is being
// connected to, so neither a redirect nor a name whose address changes gets past.
type Guard struct {
	Rule Rule
	// Proxy is the user's own. It looks names up by itself, so a Guard can only judge them beforehand.
	Proxy httpproxy.Config
	// Resolver may be nil.
	Resolver *net.Resolver
}

// RoundTrip makes a Guard an http.RoundTripper. It keeps no connection, since the Rule may change.
func (g Guard) RoundTrip(r *http.Request) (*http.Response, error) {
	via, err := g.route(r.Context(), r.URL)
	if err != nil {
		return nil, err
	}
	t := &http.Transport{Proxy: http.ProxyURL(via), DialContext: g.dialer(via).DialContext, DisableKeepAlives: true, ForceAttemptHTTP2: true}
	return t.RoundTrip(r)
}

// route returns the proxy for an address, which is nil if there is none.
func (g Guard) route(ctx context.Context, to *url.URL) (*url.URL, error) {
	host := strings.TrimSuffix(strings.ToLower(to.Hostname()), ".")
	if slices.Contains(MetadataHosts, host) {
		return nil, ErrMetadata
	}
	via, err := g.Proxy.ProxyFunc()(to)
	if via == nil {
		return nil, err
	}
	port, _ := strconv.ParseUint(portOf(to), 10, 16)
	for _, ip := range g.guess(ctx, host) {
		if err := g.Rule(netip.AddrPortFrom(ip, uint16(port))); err != nil {
			return nil, err
		}
	}
	return via, nil
}

// guess returns the addresses that a proxy is likely to find for a host.
func (g Guard) guess(ctx context.Context, host string) []netip.Addr {
	if ip, ok := ParseIP(host); ok {
		return []netip.Addr{ip}
	}
	if PrivateName(host) || strings.HasSuffix(host, ".localhost") {
		return []netip.Addr{netip.IPv6Loopback()}
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	ips, _ := g.Resolver.LookupNetIP(ctx, "ip", host) // behind some proxies, no name resolves
	return ips
}

func portOf(u *url.URL) string {
	return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
}

// dialer applies the Rule, unless it is for reaching the user's proxy.
func (g Guard) dialer(via *url.URL) *net.Dialer {
	d := &net.Dialer{Timeout: dialTimeout, Resolver: g.Resolver}
	if via == nil {
		d.Control = func(_, address string, _ syscall.RawConn) error {
			to, err := netip.ParseAddrPort(address)
			if err != nil {
				return err
			}
			return g.Rule(to)
		}
	}
	return d
}

// dial connects to a host and port.
func (g Guard) dial(ctx context.Context, address string) (net.Conn, error) {
	via, err := g.route(ctx, &url.URL{Scheme: "https", Host: address})
	switch {
	case err != nil:
		return nil, err
	case via == nil:
		return g.dialer(nil).DialContext(ctx, "tcp", address)
	case strings.HasPrefix(via.Scheme, "socks"):
		socks, err := proxy.FromURL(via, g.dialer(via))
		if err != nil {
			return nil, err
		}
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
	}
	conn, err := g.dialer(via).DialContext(ctx, "tcp", net.JoinHostPort(via.Hostname(), portOf(via)))
	if err != nil {
		return nil, err
	}
	if via.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{ServerName: via.Hostname()})
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := askForTunnel(conn, via.User, address); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func askForTunnel(conn net.Conn, user *url.Userinfo, address string) error {
	r := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		r.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := r.Write(conn); err != nil {
		return err
	}
	// Nothing follows the reply until the browser has spoken, so the buffer takes none of the tunnel's bytes.
	reply, err := http.ReadResponse(bufio.NewReader(conn), r) //nolint:bodyclose // its body is the tunnel
	if err == nil && reply.StatusCode != http.StatusOK {
		err = fmt.Errorf("the proxy answered %s", reply.Status)
	}
	return err
}
