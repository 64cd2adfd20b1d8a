package browser

import (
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
)

// Why an address is refused.
var (
	ErrMetadata = errors.New("that is a cloud metadata address, which hands out credentials, so it is refused")
	ErrOwnPort  = errors.New("that is Hermes's own port, which pages may not open")
)

// Where clouds give a machine its credentials.
var (
	metadataHosts = []string{"metadata", "metadata.google.internal", "metadata.goog", "instance-data", "instance-data.ec2.internal"}
	metadataIPs   = []string{"100.100.100.200", "192.0.0.192", "fd00:ec2::254", "fd20:ce::254"}
	linkLocal     = netip.MustParsePrefix("169.254.0.0/16")
)

// resolverRules is the browser's own, coarser guard. It covers what is not
// checked one by one: images, scripts, WebSockets and workers.
func resolverRules(ports []int) string {
	hosts := slices.Concat(metadataHosts, metadataIPs, []string{"169.254.*"})
	for _, port := range ports {
		hosts = append(hosts, fmt.Sprint("127.0.0.1:", port), fmt.Sprint("localhost:", port))
	}
	return "--host-resolver-rules=MAP " + strings.Join(hosts, " ~NOTFOUND, MAP ") + " ~NOTFOUND"
}

// Check returns why pages may not open an address, or nil if they may.
func (b *Browser) Check(ctx context.Context, address string) error {
	b.mu.Lock()
	ports := b.ports
	b.mu.Unlock()
	return check(ctx, address, ports, net.DefaultResolver.LookupNetIP)
}

type lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)

func check(ctx context.Context, address string, ports []int, resolve lookup) error {
	u, err := url.Parse(address)
	if err != nil {
		// Go is stricter than browsers about paths, and only the host matters here.
		scheme, rest, _ := strings.Cut(address, "://")
		host, _, _ := strings.Cut(rest, "/")
		if u, err = url.Parse(scheme + "://" + host); err != nil {
			return err
		}
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	port, _ := strconv.Atoi(u.Port())
	own := slices.Contains(ports, port)

	var ips []netip.Addr
	if ip, err := netip.ParseAddr(host); err == nil {
		ips = append(ips, ip)
	} else if slices.Contains(metadataHosts, host) {
		return ErrMetadata
	} else if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		ips = append(ips, netip.IPv6Loopback())
	} else if u.Scheme == "http" { // neither a metadata service nor Hermes has a certificate
		ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		ips, _ = resolve(ctx, "ip", host) // the browser reports a name that does not exist
	}
	for _, ip := range ips {
		switch ip = ip.Unmap().WithZone(""); {
		case linkLocal.Contains(ip) || slices.Contains(metadataIPs, ip.String()):
			return ErrMetadata
		case own && (ip.IsLoopback() || ip.IsUnspecified()):
			return ErrOwnPort
		}
	}
	return nil
}

// guard checks each request whose answer a page or the agent could read, and
// each redirect of one, in the spelling that the browser has settled on.
func (p *Page) guard(s *devtools.Session) {
	devtools.On(s, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		go func() {
			err := p.tab.window.browser.Check(p.life, e.Request.URL)
			if err == nil {
				devtools.Send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
				return
			}
			defer p.lock()()
			p.log.refusal = err
			devtools.Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonBlockedByClient})
		}()
	})
	params := fetch.EnableParams{HandleAuthRequests: new(true)}
	for _, kind := range []network.ResourceType{network.ResourceTypeDocument, network.ResourceTypeXHR, network.ResourceTypeFetch} {
		params.Patterns = append(params.Patterns, &fetch.RequestPattern{URLPattern: "http*", ResourceType: kind})
	}
	devtools.Send(s, fetch.Enable, params)
}
