// Package provider reaches language models. It turns settings into Routes and
// sends requests along them, with retries and fallbacks. Vendors and their
// quirks are data, in vendors.go; the formats they speak are in package wire.
package provider

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"hermes/backend/config"
	"hermes/backend/provider/wire"
)

// Route is one model at one endpoint, with all that is needed to call it.
type Route struct {
	// Provider and Model resolve to this route again. Provider is the id of a
	// vendor, the name of a configured provider, "alias:NAME" for an alias with
	// its own endpoint, or "ID@URL" for an address that has no name.
	Provider, Model string
	BaseURL         string
	// Name is what to call the provider in front of a person.
	Name string
	// Retries is how often a request is repeated after a passing failure.
	Retries int

	vendor Vendor
	format wire.Format
	// key is unused if there is a keyCmd. keySource says where it came from.
	key, keyCmd, keySource string
	headers                map[string]string
	extraBody              map[string]any
	// stall limits silence, and timeout a whole attempt. A zero timeout is none.
	stall, timeout time.Duration
	facts          config.ModelFacts
	// listed holds the ids of the models that the config names for the endpoint.
	listed []string
	// fast is set if the route asks for a tier that the listed prices are not for.
	fast bool
}

// String keeps the key out of anything that prints a Route.
func (r Route) String() string { return r.Provider + ":" + r.Model }

// KeyVar returns the variable that the route's key came from, if one did.
func (r Route) KeyVar() string {
	if r.key == "" || !config.IsEnvName(r.keySource) {
		return ""
	}
	return r.keySource
}

// origin tags the reasoning that the route's model writes.
func (r Route) origin() string {
	return r.format.Name() + " " + publicURL(r.BaseURL) + " " + r.Model
}

// pickFormat goes by api_mode, then the address, then the vendor.
func pickFormat(mode, base string, v Vendor, model string) (wire.Format, error) {
	switch strings.ToLower(mode) {
	case "chat_completions", "openai_chat":
		return wire.ChatCompletions{}, nil
	case "anthropic_messages":
		return wire.Messages{}, nil
	case "codex_responses", "responses":
		return wire.Responses{}, nil
	case "", "auto":
	default:
		return nil, fmt.Errorf("api_mode %q is not supported: use chat_completions, anthropic_messages or codex_responses", mode)
	}
	if strings.HasSuffix(strings.TrimSuffix(base, "/v1"), "/anthropic") {
		return wire.Messages{}, nil
	}
	for prefix, format := range v.formatByModel {
		if strings.HasPrefix(model, prefix) {
			return format, nil
		}
	}
	if v.format != nil {
		return v.format, nil
	}
	return wire.ChatCompletions{}, nil
}

// cleanURL checks a base URL and reports whether it is on the user's own network.
func cleanURL(base string) (clean string, nearby bool, err error) {
	u, err := url.Parse(strings.TrimSpace(base))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", false, fmt.Errorf("the base URL %q is not an http:// or https:// address", publicURL(base))
	}
	nearby = isNearby(u.Hostname())
	// Manuals often show the address of the request, and that is what gets pasted.
	u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/chat/completions")
	if u.Path == "" && nearby {
		u.Path = "/v1" // local servers print their address without it
	}
	return u.String(), nearby, nil
}

func isNearby(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		overlay := netip.MustParsePrefix("100.64.0.0/10") // used by private mesh networks
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified() || overlay.Contains(ip)
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".local") || strings.HasSuffix(host, ".internal")
}

func sameOrigin(a, b string) bool {
	u, errA := url.Parse(a)
	v, errB := url.Parse(b)
	return errA == nil && errB == nil && u.Host != "" && u.Scheme == v.Scheme && strings.EqualFold(u.Host, v.Host)
}

// publicURL returns an address without the parts that may hold a secret.
func publicURL(address string) string {
	address, _, _ = strings.Cut(address, "?")
	if u, err := url.Parse(address); err == nil {
		u.User = nil
		address = u.String()
	}
	return strings.TrimRight(address, "/")
}

// urls gives the route's addresses, each with the base URL's query if it has one.
func (r Route) urls() (complete, models string) {
	base, query, found := strings.Cut(r.BaseURL, "?")
	complete, models = r.format.URLs(base)
	if found {
		return complete + "?" + query, models + "?" + query
	}
	return complete, models
}
