package provider

import (
	"strings"

	"hermes/backend/config"
)

// NamesProvider reports whether text, as given to Resolve for a model, picks a
// provider too: as an alias or with a prefix.
func NamesProvider(cfg *config.Config, text string) bool {
	_, isAlias := cfg.Aliases[strings.ToLower(text)]
	prefix, _ := splitModel(cfg, text)
	return isAlias || prefix != ""
}

// SaveDefault makes r the default in config.yaml, along with any other settings.
//
// What the model section said about the old default must not pass to the new
// one, least of all its key. It moves under providers, where it still serves
// the conversations that use it.
func SaveDefault(cfg *config.Config, r Route, also ...config.Setting) error {
	old, _ := resolve(cfg, config.Target{})
	return config.Edit(cfg.Home, func(written config.Written) []config.Setting {
		var settings []config.Setting
		set := func(key string, value any) { settings = append(settings, config.Setting{Key: key, Value: value}) }
		entry := "providers." + old.Provider + "."
		take := func(key string) any {
			value := written("model." + key)
			if value == nil || value == "" || old.Provider == "" || strings.Contains(old.Provider, ".") {
				return nil
			}
			set("model."+key, nil)
			return value
		}

		if old.Provider != r.Provider {
			for _, move := range [][2]string{
				{"base_url", "base_url"}, {"api_key", "api_key"}, {"key_env", "key_env"},
				{"api_mode", "api_mode"}, {"default_headers", "extra_headers"},
			} {
				value := take(move[0])
				if _, usual := vendorAt(cfg.Model.BaseURL); move[0] == "base_url" && usual && old.Provider != custom {
					continue // the vendor's own address needs no record
				}
				if value != nil && written(entry+move[1]) == nil {
					set(entry+move[1], value)
				}
			}
		}
		if old.Provider != r.Provider || old.Model != r.Model {
			facts := map[string]any{}
			for _, key := range []string{"context_length", "max_tokens", "supports_vision", "pricing"} {
				if value := take(key); value != nil {
					facts[key] = value
				}
			}
			if len(facts) > 0 {
				set(entry+"models", withModel(written(entry+"models"), old.Model, facts))
			}
		}
		set("model.provider", r.Provider)
		set("model.default", r.Model)
		return append(settings, also...)
	})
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
