package provider

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"hermes/backend/config"
	"hermes/backend/provider/wire"
)

// SaveDefault makes r the default in config.yaml.
//
// What the model section said about the old default must not pass to the new
// one, least of all its address and key. It moves under providers, where it
// still serves the conversations that use it.
func SaveDefault(cfg *config.Config, r Route) error {
	return edit(cfg, func(e *editor) { e.setDefault(r) })
}

// SaveConnection saves a route whose key or address was typed in and is nowhere
// on disk yet. The key, which may be empty, goes to .env. An address becomes a
// named provider, so that its key is used for nothing else. The route becomes
// the default unless that is a usable model of another provider.
func SaveConnection(cfg *config.Config, r Route, key string) error {
	var entry []config.Setting
	variable := r.KeyVar()
	old, err := Resolve(cfg, config.Target{})
	keep := err == nil && old.BaseURL != r.BaseURL
	unnamed := strings.Contains(r.Provider, "@") || r.Provider == custom && (key != "" || keep)
	if unnamed {
		r.Provider = nameFor(r.BaseURL)
		entry = []config.Setting{{Key: "base_url", Value: r.BaseURL}}
		if r.format != (wire.ChatCompletions{}) {
			entry = append(entry, config.Setting{Key: "api_mode", Value: r.format.Name()})
		}
	}
	if key != "" {
		var settings []config.Setting
		variable, settings = keySettings(cfg, r.Provider)
		if entry = append(entry, settings...); strings.ContainsAny(r.Provider, ".:") && len(entry) > 0 {
			return fmt.Errorf("the key works, but cannot be saved under the name %s: set it in config.yaml", r.Name)
		}
		if err := config.SetEnv(cfg.Home, variable, key); err != nil {
			return err
		}
	} else if unnamed && variable != "" {
		entry = append(entry, config.Setting{Key: "key_env", Value: variable})
	}
	return edit(cfg, func(e *editor) {
		if !keep || old.Provider == r.Provider {
			e.setDefault(r)
		} else {
			e.addBeside(old, r)
		}
		for _, s := range entry {
			e.set("providers."+r.Provider+"."+s.Key, s.Value)
		}
	})
}

// keySettings picks the variable for a provider's new key, and the settings of
// its entry that make that variable beat any key that it had before.
func keySettings(cfg *config.Config, provider string) (variable string, settings []config.Setting) {
	e, _ := findEndpoint(cfg, provider)
	variable = cmp.Or(e.vendor.KeyVar, "PROVIDER_"+strings.ToUpper(slug(provider, "_"))+"_API_KEY")
	if e.KeyCmd != "" {
		settings = append(settings, config.Setting{Key: "key_cmd"})
	}
	if cfg.Providers[provider].APIKey != "" {
		// A reference, as it also beats the key of a namesake in custom_providers.
		settings = append(settings, config.Setting{Key: "api_key", Value: "${" + variable + "}"})
	}
	if e.vendor.KeyVar == "" || e.KeyCmd+e.APIKey+e.KeyEnv != "" {
		settings = append(settings, config.Setting{Key: "key_env", Value: variable})
	}
	return variable, settings
}

// nameFor makes a provider's name of its host and port, such as local-8080.
func nameFor(base string) string {
	u, _ := url.Parse(base) // Resolve has checked it
	return slug(strings.NewReplacer("127.0.0.1", "local", "localhost", "local").Replace(strings.ToLower(u.Host)), "-")
}

func slug(text, separator string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), separator)
}

// An editor gathers one change to config.yaml.
type editor struct {
	cfg      *config.Config
	written  config.Written
	settings []config.Setting
}

func edit(cfg *config.Config, change func(*editor)) error {
	return config.Edit(cfg.Home, func(written config.Written) []config.Setting {
		e := &editor{cfg: cfg, written: written}
		change(e)
		return e.settings
	})
}

func (e *editor) set(key string, value any) {
	e.settings = append(e.settings, config.Setting{Key: key, Value: value})
}

// take clears a key of the model section and returns what it held, or nil.
func (e *editor) take(key string) any {
	value := e.written("model." + key)
	if value == nil || value == "" {
		return nil
	}
	e.set("model."+key, nil)
	return value
}

func (e *editor) setDefault(r Route) {
	old, _ := resolve(e.cfg, config.Target{})
	if owner := e.owner(); owner.id != r.Provider {
		e.moveEndpoint(owner, old)
	}
	if old.Provider != r.Provider || old.Model != r.Model {
		e.moveFacts(old)
	}
	if name, ok := r.Mixture(); ok { // as Python Hermes writes it
		r.Provider, r.Model = MoA, name
	}
	e.set("model.provider", r.Provider)
	e.set("model.default", r.Model)
}

// addBeside lists r's provider, with its model, and leaves old the default.
func (e *editor) addBeside(old, r Route) {
	if isAuto(e.cfg.Model.Provider) && e.cfg.Model.BaseURL == "" { // it goes by which keys are set
		e.setDefault(old)
	}
	if !strings.ContainsAny(r.Provider, ".:") {
		e.set(entryKey(r.Provider, "model"), r.Model)
	}
}

// owner finds the endpoint that the model section's address and key are for.
// It need not be the default provider, which may be unsupported, or may have
// been changed by hand.
func (e *editor) owner() endpoint {
	if main, err := findEndpoint(e.cfg, defaultProvider(e.cfg, config.Target{})); err == nil && main.adopted {
		return main
	}
	if v, ok := vendorAt(e.cfg.Model.BaseURL); ok {
		return endpoint{id: v.ID, vendor: v}
	}
	return endpoint{id: "previous"}
}

func (e *editor) moveEndpoint(owner endpoint, old Route) {
	base, keyEnv, olderKeyEnv := e.take("base_url"), e.take("key_env"), e.take("api_key_env")
	if keyEnv == nil {
		keyEnv = olderKeyEnv
	}
	key, mode, headers := e.take("api_key"), e.take("api_mode"), e.take("default_headers")

	address, known := e.cfg.Model.BaseURL, e.cfg.Providers[owner.id]
	switch {
	case isSignInAddress(address) && key == nil && keyEnv == nil:
		return // nothing here can be used
	case owner.vendor.isDefault(address), sameOrigin(known.BaseURL, address):
		base = nil // it needs no record
	case base != nil && owner.vendor.KeyVar != "" && old.format != nil:
		// An entry with an address inherits nothing from the vendor of its name.
		mode = old.format.Name()
		if key == nil && old.KeyVar() != "" {
			keyEnv = old.KeyVar()
		}
	}
	// An entry that moves to another address must not keep the key for the last one.
	replace := base != nil && known.BaseURL != ""
	for _, s := range []config.Setting{
		{Key: "base_url", Value: base}, {Key: "api_key", Value: key}, {Key: "key_env", Value: keyEnv}, {Key: "key_cmd"},
		{Key: "api_mode", Value: mode}, {Key: "extra_headers", Value: headers},
	} {
		path := entryKey(owner.id, s.Key)
		if has := e.written(path) != nil; has && replace || !has && s.Value != nil {
			e.set(path, s.Value)
		}
	}
}

func (e *editor) moveFacts(old Route) {
	facts := map[string]any{}
	for _, key := range []string{"context_length", "max_tokens", "supports_vision", "pricing"} {
		if value := e.take(key); value != nil {
			facts[key] = value
		}
	}
	if len(facts) > 0 && old.Model != "" {
		path := entryKey(cmp.Or(old.Provider, "previous"), "models")
		e.set(path, withModel(e.written(path), old.Model, facts))
	}
}

// entryKey is the dotted key of a provider's setting. A name cannot hold a dot there.
func entryKey(provider, key string) string {
	return "providers." + strings.ReplaceAll(provider, ".", "-") + "." + key
}

// withModel adds a model's facts to a provider's models, be they a list or a map.
func withModel(models any, id string, facts map[string]any) any {
	if list, ok := models.([]any); ok {
		facts["id"] = id
		return append(list, facts)
	}
	byID := map[string]any{id: facts}
	others, _ := models.(map[string]any)
	for other, theirs := range others {
		if other != id {
			byID[other] = theirs
		}
	}
	return byID
}
