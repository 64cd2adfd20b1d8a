package provider

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hermes/backend/config"
)

// Reasons why there is no route, which first-run set-up can put right.
var (
	ErrNotConfigured = errors.New("no model is configured")
	ErrNoKey         = errors.New("no API key")
	ErrNoAddress     = errors.New("no address")
)

const aliasPrefix = "alias:"

// Resolve finds the route for t, without using the network or running key_cmd.
//
// With no Provider (or "auto"), Model may be empty for the default, an alias,
// "provider:model", "custom:name:model" or a model of the default provider.
// With a Provider, Model is taken as it stands.
func Resolve(cfg *config.Config, t config.Target) (Route, error) {
	r, err := resolve(cfg, t)
	if r.Model == "" && (err == nil || isAuto(t.Provider) && t.BaseURL == "") {
		return Route{}, ErrNotConfigured
	}
	if err != nil {
		return Route{}, err
	}
	return r, nil
}

// Endpoint is Resolve for listing a provider's models: it needs no model.
func Endpoint(cfg *config.Config, t config.Target) (Route, error) {
	r, err := resolve(cfg, t)
	if err != nil {
		return Route{}, err
	}
	return r, nil
}

// Chain returns the route for t, then those of fallback_providers that are usable.
func Chain(cfg *config.Config, t config.Target) ([]Route, error) {
	first, err := Resolve(cfg, t)
	if err != nil {
		return nil, err
	}
	routes := []Route{first}
	for _, fallback := range cfg.Fallbacks {
		r, err := Resolve(cfg, fallback)
		repeats := func(o Route) bool { return o.BaseURL == r.BaseURL && o.Model == r.Model && o.key == r.key }
		if err == nil && fallback.Model != "" && !slices.ContainsFunc(routes, repeats) {
			routes = append(routes, r)
		}
	}
	return routes, nil
}

// Configured returns a route for each provider that is usable now, the default
// first. A route's Model is empty unless the config names one for it.
func Configured(cfg *config.Config) []Route {
	var routes []Route
	if r, err := resolve(cfg, config.Target{}); err == nil && !strings.HasPrefix(r.Provider, MoA+":") {
		routes = append(routes, r)
	}
	names := slices.Sorted(maps.Keys(cfg.Providers))
	for _, v := range Vendors() {
		if v.key(cfg) != "" {
			names = append(names, v.ID)
		}
	}
	for _, name := range names {
		e, err := findEndpoint(cfg, name)
		if err != nil || slices.ContainsFunc(routes, func(r Route) bool { return r.Provider == e.id }) {
			continue
		}
		if r, err := e.route(cfg, e.Model); err == nil {
			routes = append(routes, r)
		}
	}
	return routes
}

// NamesProvider reports whether text, as given to Resolve for a model, picks a
// provider too: as an alias or with a prefix.
func NamesProvider(cfg *config.Config, text string) bool {
	_, isAlias := cfg.Aliases[strings.ToLower(text)]
	prefix, _ := splitModel(cfg, text)
	_, isMixture := mixtureIn(cfg, config.Target{Model: text})
	return isAlias || prefix != "" || isMixture && text != ""
}

// resolve sets the route's Model even when it fails.
func resolve(cfg *config.Config, t config.Target) (Route, error) {
	if name, ok := mixtureIn(cfg, t); ok {
		return mixture(cfg, name)
	}
	t, alias := expand(cfg, t)
	if saved := cfg.Model.Provider; t.Provider+t.BaseURL == "" && (strings.HasPrefix(saved, aliasPrefix) || strings.Contains(saved, "@http")) {
		// SaveDefault writes a Route's Provider, in any of its forms.
		t.Provider, t.Model = saved, cmp.Or(t.Model, cfg.Model.Default)
		t, alias = expand(cfg, t)
	}
	e, err := findEndpoint(cfg, cmp.Or(t.Provider, defaultProvider(cfg, t)))
	model := cmp.Or(t.Model, e.Model, cfg.Model.Default)
	if err != nil {
		return Route{Model: model}, err
	}
	moved := e.apply(cfg, t)
	switch {
	case alias != "" && t.BaseURL+t.APIKey+t.KeyEnv+t.APIMode != "":
		e.id, e.name = aliasPrefix+alias, alias
	case moved:
		e.id += "@" + publicURL(e.BaseURL)
	}
	r, err := e.route(cfg, model)
	r.Model = cmp.Or(r.Model, model)
	return r, err
}

// expand spells out the short forms of a target, and names the alias it used.
// The Provider of the result is empty if it is still to be chosen.
func expand(cfg *config.Config, t config.Target) (_ config.Target, alias string) {
	t.Provider, t.Model = strings.TrimSpace(t.Provider), strings.TrimSpace(t.Model)
	if name, ok := strings.CutPrefix(t.Provider, aliasPrefix); ok {
		if a, ok := cfg.Aliases[name]; ok {
			return fill(config.Target{Model: t.Model, Timeout: t.Timeout}, a), name
		}
	}
	if name, address, ok := strings.Cut(t.Provider, "@http"); ok {
		t.Provider, t.BaseURL = name, "http"+address
		for _, known := range targets(cfg) {
			if known.Model == t.Model && publicURL(known.BaseURL) == t.BaseURL {
				t.BaseURL = known.BaseURL
				return fill(t, known), ""
			}
		}
	}
	if !isAuto(t.Provider) {
		return t, ""
	}
	t.Provider = ""
	asked := cmp.Or(t.Model, cfg.Model.Default)
	if a, ok := cfg.Aliases[strings.ToLower(asked)]; ok && t.BaseURL == "" {
		t.Model, alias = "", strings.ToLower(asked)
		t = fill(t, a)
		asked = t.Model
	}
	if t.Provider == "" && t.BaseURL == "" && (t.Model != "" || isAuto(cfg.Model.Provider)) {
		t.Provider, t.Model = splitModel(cfg, asked)
	}
	return t, alias
}

// fill completes t from base.
func fill(t, base config.Target) config.Target {
	if isAuto(t.Provider) && !isAuto(base.Provider) {
		t.Provider = base.Provider
	}
	if t.APIKey == "" && t.KeyEnv == "" {
		t.APIKey, t.KeyEnv = base.APIKey, base.KeyEnv
	}
	t.Model, t.BaseURL = cmp.Or(t.Model, base.Model), cmp.Or(t.BaseURL, base.BaseURL)
	t.APIMode, t.Timeout = cmp.Or(t.APIMode, base.APIMode), cmp.Or(t.Timeout, base.Timeout)
	return t
}

// splitModel takes a provider's name off the front of a model, if it has one.
func splitModel(cfg *config.Config, text string) (provider, model string) {
	head, rest, found := strings.Cut(text, ":")
	head = strings.ToLower(head)
	_, named := cfg.Providers[head]
	v, builtIn := vendorNamed(head)
	// "qwen:7b" and "deepseek:latest" are Ollama's model tags.
	isTag := rest == "latest" || rest != "" && rest[0] >= '0' && rest[0] <= '9'
	if !found || !named && (!builtIn && !needsSignIn(head) || isTag && v.families != nil) {
		return "", text
	}
	if name, model, ok := strings.Cut(rest, ":"); ok && head == custom {
		if _, named := cfg.Providers[strings.ToLower(name)]; named {
			return name, model
		}
	}
	return head, rest
}

func isAuto(provider string) bool {
	return provider == "" || strings.EqualFold(provider, "auto") || strings.EqualFold(provider, "main")
}

// defaultProvider names the provider for a target that has none: by its
// address, then the config, then the keys that are set. It may find none.
func defaultProvider(cfg *config.Config, t config.Target) string {
	if t.BaseURL == "" && !isAuto(cfg.Model.Provider) {
		return cfg.Model.Provider
	}
	if base := cmp.Or(t.BaseURL, cfg.Model.BaseURL); base != "" {
		v, _ := vendorAt(base)
		return cmp.Or(v.ID, custom)
	}
	model := cmp.Or(t.Model, cfg.Model.Default)
	for _, suits := range []func(Vendor) bool{
		func(v Vendor) bool { return v.makes(model) && !strings.Contains(model, "/") },
		func(v Vendor) bool { return v.makes(model) || v.cachesClaude },
		func(v Vendor) bool { return !v.Local },
	} {
		if v, ok := findVendor(func(v Vendor) bool { return suits(v) && v.key(cfg) != "" }); ok {
			return v.ID
		}
	}
	if cfg.Env("OPENAI_BASE_URL") != "" {
		return custom
	}
	return ""
}

func errNoProvider() error {
	return fmt.Errorf("%w: set OPENROUTER_API_KEY, ANTHROPIC_API_KEY, OPENAI_API_KEY or another provider's key in .env, "+
		"or model.provider in config.yaml", ErrNoKey)
}

// targets returns the config's aliases, fallbacks and models for side tasks.
func targets(cfg *config.Config) []config.Target {
	all := append(slices.Clone(cfg.Fallbacks), cfg.Delegation.Target())
	for _, preset := range cfg.MoA.Presets {
		all = append(append(all, preset.Aggregator), preset.Advisers...)
	}
	for _, group := range []map[string]config.Target{cfg.Auxiliary, cfg.Aliases} {
		for _, name := range slices.Sorted(maps.Keys(group)) {
			all = append(all, group[name])
		}
	}
	return all
}
