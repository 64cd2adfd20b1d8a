package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"hermes/backend/browser/devtools"
	"hermes/backend/netguard"
)

// Why an address is refused.
var (
	ErrMetadata = netguard.ErrMetadata
	ErrOwnPort  = errors.New("that is Hermes's own port, which pages may not open")
	ErrDistant  = errors.New("the connected browser is on another machine, so it gets no private address and no local file")
)

// resolverRules is the browser's own, coarser guard. It covers what is not
// checked one by one: WebSockets and shared workers.
func resolverRules(ports []int) string {
	hosts := slices.Concat(netguard.MetadataHosts, netguard.MetadataIPs, []string{"169.254.*", "::ffff:a9fe:*"})
	for _, name := range netguard.MetadataHosts {
		hosts = append(hosts, name+".")
	}
	for _, port := range ports {
		for host := range strings.FieldsSeq("127.* 0.0.0.0 [::*] localhost localhost. *.localhost *.localhost.") {
			hosts = append(hosts, fmt.Sprint(host, ":", port))
		}
	}
	return "--host-resolver-rules=MAP " + strings.Join(hosts, " ~NOTFOUND, MAP ") + " ~NOTFOUND"
}

// Check returns why pages may not open an address, or nil if they may.
func (b *Browser) Check(ctx context.Context, address string) error {
	b.mu.Lock()
	ports := b.ports
	b.mu.Unlock()
	return rules{ports, b.Distant(), net.DefaultResolver.LookupNetIP}.check(ctx, address)
}

// Distant reports whether the browser is on another machine.
func (b *Browser) Distant() bool {
	if b.options.Remote == "" {
		return false
	}
	e, _ := devtools.ParseEndpoint(b.options.Remote)
	return !e.Local()
}

type rules struct {
	ports   []int
	distant bool
	resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

func (r rules) check(ctx context.Context, address string) error {
	// Go is stricter than browsers about the rest, and only the host matters here.
	scheme, rest, _ := strings.Cut(address, ":")
	if scheme = strings.ToLower(scheme); scheme != "http" && scheme != "https" {
		return nil
	}
	if rest = strings.TrimLeft(rest, `/\`); strings.ContainsAny(rest, `/\?#`) {
		rest = rest[:strings.IndexAny(rest, `/\?#`)]
	}
	u, err := url.Parse("//" + rest[strings.LastIndex(rest, "@")+1:])
	if err != nil {
		return fmt.Errorf("%s is not a valid address", clip(address))
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	port, _ := strconv.Atoi(cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[scheme]))

	var ips []netip.Addr
	switch ip, isIP := netguard.ParseIP(host); {
	case isIP:
		ips = append(ips, ip)
	case slices.Contains(netguard.MetadataHosts, host):
		return ErrMetadata
	case host == "localhost" || strings.HasSuffix(host, ".localhost"):
		ips = append(ips, netip.IPv6Loopback())
	case r.distant && netguard.PrivateName(host):
		return ErrDistant
	case r.distant || scheme == "http": // neither a metadata service nor Hermes has a certificate
		ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		ips, _ = r.resolve(ctx, "ip", host) // the browser reports a name that does not exist
	}
	for _, ip := range ips {
		if err := r.checkIP(ip.Unmap().WithZone(""), port); err != nil {
			return err
		}
	}
	return nil
}

func (r rules) checkIP(ip netip.Addr, port int) error {
	switch {
	case netguard.ZoneOf(ip) == netguard.Metadata:
		return ErrMetadata
	case r.distant && netguard.ZoneOf(ip) == netguard.Private:
		return ErrDistant
	case slices.Contains(r.ports, port) && (ip.IsLoopback() || ip.IsUnspecified()):
		return ErrOwnPort
	}
	return nil
}

// guard checks a session's requests and each redirect, in the spelling that the browser has settled on.
func (b *Browser) guard(s *devtools.Session, params fetch.EnableParams) {
	devtools.On(s, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		go func() {
			err := b.Check(s.Context(), e.Request.URL)
			if err == nil {
				devtools.Send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
				return
			}
			b.mu.Lock()
			defer b.mu.Unlock()
			for _, p := range b.pages() {
				if p.frames[0].ID == e.FrameID && e.ResourceType == network.ResourceTypeDocument {
					p.log.refusal = err
				}
			}
			devtools.Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonBlockedByClient})
		}()
	})
	devtools.Send(s, fetch.Enable, params)
}

// guard takes every kind of request, also because one that is left out would wait for a sign-in that nobody sees.
func (p *Page) guard(s *devtools.Session) {
	p.followSignIns(s)
	p.tab.window.browser.guard(s, fetch.EnableParams{HandleAuthRequests: new(true), Patterns: []*fetch.RequestPattern{{URLPattern: "http*"}}})
}

// guardDocuments is for a link that is opened in a new tab, whose request starts
// before we hear of its page. It sees every tab, so it is not for the user's own browser.
func (b *Browser) guardDocuments(p *process) {
	b.guard(p.Root, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "http*", ResourceType: network.ResourceTypeDocument}}})
}
