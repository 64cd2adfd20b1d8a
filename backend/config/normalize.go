package config

import (
	"fmt"
	"strings"
)

// normalize rewrites the older and alternative spellings of config.yaml into
// the one form that Config has. Values of a wrong shape pass through for the
// decoder to report.
func normalize(t tree) tree {
	t = lowerKeys(t)
	for key, value := range t {
		if section, ok := value.(tree); ok {
			t[key] = lowerKeys(section)
		}
	}
	if id, ok := t["model"].(string); ok {
		t["model"] = tree{"default": id}
	}
	model, _ := t["model"].(tree)
	rename(model, "default", "model")
	rename(model, "key_env", "api_key_env")

	normalizeProviders(t)
	normalizeAliases(t, model)
	normalizeFallbacks(t)
	normalizeVoice(t)
	normalizePersonalities(t)

	if agent, ok := t["agent"].(tree); ok {
		if turns, set := agent["max_turns"]; set {
			switch strings.ToLower(fmt.Sprint(turns)) {
			case "<nil>", "-1", "unlimited", "none":
				agent["max_turns"] = 0
			}
		}
	}
	// Plain text is no quick command, which is said when it is used.
	quick, _ := t["quick_commands"].(tree)
	for name, entry := range quick {
		if _, ok := entry.(tree); !ok {
			quick[name] = tree{}
		}
	}
	// Python Hermes keeps switches of its own beside the tasks.
	tasks, _ := t["auxiliary"].(tree)
	for name, task := range tasks {
		if _, ok := task.(tree); !ok {
			delete(tasks, name)
		}
	}
	return t
}

func normalizeProviders(t tree) {
	providers, _ := t["providers"].(tree)
	for _, item := range providers {
		normalizeProvider(item)
	}
	custom, _ := t["custom_providers"].([]any)
	for _, item := range custom {
		entry := normalizeProvider(item)
		name, _ := entry["name"].(string)
		path := []string{"providers", strings.ToLower(strings.Join(strings.Fields(name), "-"))}
		// A namesake under providers adds to the entry, unless it has an address of its own.
		found, _ := lookup(t, path)
		if namesake, _ := found.(tree); name != "" && namesake["base_url"] == nil {
			merge(entry, namesake)
			put(t, path, entry)
		}
	}
}

func normalizeProvider(item any) tree {
	entry, _ := item.(tree)
	rename(entry, "base_url", "api", "url")
	rename(entry, "key_env", "api_key_env")
	rename(entry, "api_mode", "transport")
	rename(entry, "model", "default_model")
	switch models := entry["models"].(type) {
	case []any:
		entry["models"] = modelsByID(models)
	case tree:
		for id, facts := range models {
			if _, ok := facts.(tree); !ok {
				models[id] = tree{}
			}
		}
	}
	return entry
}

func modelsByID(list []any) tree {
	models := tree{}
	for _, item := range list {
		facts, ok := item.(tree)
		if !ok {
			facts = tree{"id": item}
		}
		rename(facts, "id", "name", "model")
		if id := facts["id"]; id != nil {
			models[fmt.Sprint(id)] = facts
		}
	}
	return models
}

func normalizeAliases(t, model tree) {
	short, _ := model["aliases"].(tree)
	for name, target := range short {
		path := []string{"model_aliases", strings.ToLower(name)}
		if _, taken := lookup(t, path); !taken {
			put(t, path, target)
		}
	}
	aliases, _ := t["model_aliases"].(tree)
	for name, target := range aliases {
		if text, ok := target.(string); ok {
			aliases[name] = tree{"model": text}
			if provider, id, ok := strings.Cut(text, "/"); ok {
				aliases[name] = tree{"provider": provider, "model": id}
			}
		}
	}
}

func normalizeFallbacks(t tree) {
	var all []any
	for _, key := range []string{"fallback_providers", "fallback_model"} {
		if list, ok := t[key].([]any); ok {
			all = append(all, list...)
		} else if t[key] != nil && t[key] != "" {
			all = append(all, t[key])
		}
	}
	if all != nil {
		t["fallback_providers"] = all
	}
}

func rename(t tree, key string, others ...string) {
	for _, other := range others {
		if value := t[other]; value != nil && (t[key] == nil || t[key] == "") {
			t[key] = value
		}
	}
}

func lowerKeys(t tree) tree {
	out := make(tree, len(t))
	for key, value := range t {
		out[strings.ToLower(key)] = value
	}
	return out
}
