package provider

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"hermes/backend/config"
)

// Default time limits. A local server is silent while it loads a model and
// reads a long prompt, and may then write slowly for as long as it likes.
const (
	hostedStall   = 5 * time.Minute
	localStall    = 15 * time.Minute
	hostedTimeout = time.Hour
)

// An endpoint gathers the settings for one provider, from its entry under
// providers, the model section and a target, in rising order of strength.
type endpoint struct {
	id, name string
	vendor   Vendor
	config.Provider
	// defaultFacts are those of the model section, which describe only Model.
	defaultFacts config.ModelFacts
	// adopted is set if the model section's address and key are this endpoint's.
	adopted bool
}

func findEndpoint(cfg *config.Config, name string) (endpoint, error) {
	e, err := lookUp(cfg, name)
	if err != nil {
		return e, err
	}
	if main, err := lookUp(cfg, defaultProvider(cfg, config.Target{})); err == nil && main.id == e.id {
		e.adopt(cfg.Model)
	}
	return e, nil
}

func lookUp(cfg *config.Config, given string) (endpoint, error) {
	name := strings.TrimPrefix(strings.ToLower(given), custom+":")
	entry, named := cfg.Providers[name]
	v, builtIn := vendorNamed(name)
	switch {
	case name == "":
		return endpoint{}, errNoProvider()
	case entry.BaseURL != "":
		// Sharing a vendor's name does not earn an endpoint that vendor's key.
		return endpoint{id: name, name: name, vendor: Vendor{ID: custom}, Provider: entry}, nil
	case builtIn:
		if own := cfg.Providers[v.ID]; !named && own.BaseURL == "" {
			entry = own
		}
		return endpoint{id: v.ID, name: v.Name, vendor: v, Provider: entry}, nil
	case needsSignIn(name):
		return endpoint{}, fmt.Errorf("the provider %s is not supported, because it signs in by OAuth or a cloud identity: "+
			"choose one that takes an API key", name)
	case name == MoA:
		return endpoint{}, errors.New("the default is a mixture of agents, so any other model must be named with its provider")
	case named:
		return endpoint{}, fmt.Errorf("providers.%s has no base_url in config.yaml", name)
	}
	return endpoint{}, fmt.Errorf("unknown provider %q: use a built-in one, or add it under providers in config.yaml", given)
}

// adopt takes over the model section, which describes the default provider.
func (e *endpoint) adopt(m config.Model) {
	e.Model, e.defaultFacts = cmp.Or(m.Default, e.Model), m.ModelFacts
	if e.id == custom && e.BaseURL != "" && m.BaseURL != "" && !isTaken(m.BaseURL) && !sameOrigin(e.BaseURL, m.BaseURL) {
		// An entry named custom is only a record of an earlier default.
		e.Provider = config.Provider{Model: e.Model, RequestTimeout: e.RequestTimeout, StaleTimeout: e.StaleTimeout}
	}
	if e.leftOver(m.BaseURL) {
		return
	}
	e.BaseURL, e.APIMode = cmp.Or(e.BaseURL, m.BaseURL), cmp.Or(e.APIMode, m.APIMode)
	if isAuto(m.Provider) && m.BaseURL == "" {
		return // the vendor is a guess, so nothing says that the section's key is for it
	}
	e.adopted = true
	if e.KeyCmd+e.APIKey+e.KeyEnv == "" {
		e.APIKey, e.KeyEnv = m.APIKey, m.KeyEnv
	}
	headers := map[string]string{}
	maps.Copy(headers, m.Headers)
	maps.Copy(headers, e.Headers)
	e.Headers = headers
}

// leftOver reports whether base belongs to another provider. That is what
// remains when only model.provider is changed in a config that has a base_url.
func (e *endpoint) leftOver(base string) bool {
	if base == "" {
		return false
	}
	if e.BaseURL != "" {
		return !sameOrigin(e.BaseURL, base)
	}
	owner, _ := vendorAt(base)
	return e.foreign(base) && !strings.HasPrefix(owner.ID, e.id) // minimax-cn is minimax too
}

// foreign reports whether base is the address of a vendor other than the endpoint's.
func (e *endpoint) foreign(base string) bool {
	return e.vendor.ID != custom && isTaken(base) && !sameOrigin(e.vendor.BaseURL, base)
}

// isTaken reports whether base is known to belong to some hosted provider.
func isTaken(base string) bool {
	_, known := vendorAt(base)
	return known || isSignInAddress(base)
}

// apply takes over a target's own settings, and reports whether it has moved
// the endpoint to another address.
func (e *endpoint) apply(cfg *config.Config, t config.Target) (moved bool) {
	if t.BaseURL != "" {
		before := e.address(cfg, e.vendor.key(cfg))
		if !sameOrigin(before, t.BaseURL) { // what was set for one host is not for another
			e.Provider = config.Provider{RequestTimeout: e.RequestTimeout, StaleTimeout: e.StaleTimeout}
		}
		if e.BaseURL = t.BaseURL; e.foreign(t.BaseURL) {
			e.vendor = Vendor{ID: custom} // so that the key is the one of the address's owner
		}
		moved = publicURL(before) != publicURL(e.address(cfg, e.vendor.key(cfg)))
	}
	if t.APIKey != "" || t.KeyEnv != "" {
		e.KeyCmd, e.APIKey, e.KeyEnv = "", t.APIKey, t.KeyEnv
	}
	e.APIMode, e.RequestTimeout = cmp.Or(t.APIMode, e.APIMode), cmp.Or(t.Timeout, e.RequestTimeout)
	return moved
}

func (e *endpoint) address(cfg *config.Config, key string) string {
	if e.BaseURL == "" || e.vendor.isDefault(e.BaseURL) {
		return e.vendor.address(cfg, key)
	}
	return e.BaseURL
}

func (e *endpoint) route(cfg *config.Config, model string) (Route, error) {
	r := Route{
		Provider: e.id, Name: e.name, Retries: cfg.Agent.MaxRetries,
		vendor: e.vendor, keyCmd: e.KeyCmd, headers: e.Headers, extraBody: e.ExtraBody,
		listed: slices.Sorted(maps.Keys(e.Models)),
	}
	var err error
	if r.key, r.keySource, err = e.key(cfg); err != nil {
		return r, err
	}
	base := e.address(cfg, r.key)
	if base == "" {
		return r, fmt.Errorf("%w for the provider %s: set model.base_url in config.yaml", ErrNoAddress, e.id)
	}
	var nearby bool
	if r.BaseURL, nearby, err = cleanURL(base); err != nil {
		return r, err
	}
	if e.vendor.KeyVar == "" {
		r.recognize(cfg)
	}
	// An address of the user's choosing may well take no key.
	if _, hosted := vendorAt(r.BaseURL); r.key+r.keyCmd == "" && len(r.headers) == 0 && (hosted || e.needsKey()) {
		return r, fmt.Errorf("%w for %s: set %s in .env", ErrNoKey, r.vendor.Name, r.vendor.KeyVar)
	}
	r.Model = r.vendor.ownName(model)
	r.facts = mergeFacts(e.Models[model], e.ModelFacts)
	if r.Model == r.vendor.ownName(e.Model) {
		r.facts = mergeFacts(e.defaultFacts, r.facts)
	}
	stall, timeout := hostedStall, hostedTimeout
	if nearby || e.vendor.Local {
		stall, timeout = localStall, 0
	}
	r.stall, r.timeout = cmp.Or(e.StaleTimeout, cfg.Agent.StallTimeout, stall), cmp.Or(e.RequestTimeout, timeout)
	r.format, err = pickFormat(e.APIMode, r.BaseURL, r.vendor, r.Model)
	return r, err
}

func (e *endpoint) needsKey() bool {
	return e.vendor.KeyVar != "" && !e.vendor.Local && (e.BaseURL == "" || e.vendor.isDefault(e.BaseURL))
}

// key returns the endpoint's key, if it has one, and where it was found.
func (e *endpoint) key(cfg *config.Config) (key, source string, err error) {
	variable := e.KeyEnv
	if name, ok := strings.CutPrefix(e.APIKey, "${"); ok {
		variable = strings.TrimSuffix(name, "}") // left as it was, because it is not set
	} else if e.APIKey != "" && e.KeyCmd == "" {
		return strings.TrimSpace(e.APIKey), "api_key in config.yaml", nil
	}
	switch {
	case e.KeyCmd != "":
		return "", "key_cmd in config.yaml", nil
	case variable == "":
		key, source = e.vendor.findKey(cfg)
		return key, source, nil
	case cfg.Env(variable) == "":
		return "", "", fmt.Errorf("%w for %s: set %s in .env", ErrNoKey, e.name, variable)
	}
	return strings.TrimSpace(cfg.Env(variable)), variable, nil
}

// recognize gives a custom route at a vendor's own address that vendor's
// quirks and, if it has none, its key.
func (r *Route) recognize(cfg *config.Config) {
	owner, ok := vendorAt(r.BaseURL)
	if ok {
		r.vendor = owner
	} else {
		// A vendor's *_BASE_URL says that its key is meant for that address.
		owner, ok = findVendor(func(v Vendor) bool {
			return v.key(cfg) != "" && sameOrigin(v.address(cfg, v.key(cfg)), r.BaseURL)
		})
	}
	if ok && r.key+r.keyCmd == "" {
		r.key, r.keySource = owner.findKey(cfg)
	}
}

func mergeFacts(strong, weak config.ModelFacts) config.ModelFacts {
	return config.ModelFacts{
		ContextLength:  cmp.Or(strong.ContextLength, weak.ContextLength),
		MaxTokens:      cmp.Or(strong.MaxTokens, weak.MaxTokens),
		SupportsVision: cmp.Or(strong.SupportsVision, weak.SupportsVision),
		Pricing:        cmp.Or(strong.Pricing, weak.Pricing),
	}
}
