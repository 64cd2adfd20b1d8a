package setup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/config"
	"hermes/backend/provider"
	"hermes/backend/redact"
)

// maxItems is the most entries that a list may be given.
const maxItems = 1000

// Form shows and changes the fields of config.Schema. It deals in values as they
// are written, so what a ${NAME} stands for reaches neither the page nor the file.
type Form struct {
	Config *config.Config
	// Mask hides a secret that was written into a setting, such as a token in an address.
	Mask func(string) string
}

// Value is a field's value, in the member that suits its type.
type Value struct {
	Text   string   `json:"text,omitempty"`
	Items  []string `json:"items,omitempty"`
	Models []Pick   `json:"models,omitempty"`
}

// Pick names a model. Without a provider it is one of the default provider's.
type Pick struct {
	Provider string `json:"provider,omitempty"`
	Model    string `json:"model"`
}

// Entry is how a field stands.
type Entry struct {
	Value Value `json:"value"`
	// Changed is set if going back to the default would make a difference.
	Changed bool `json:"changed,omitempty"`
	// Variable is the variable of .env that the value comes from, if it does.
	Variable string `json:"variable,omitempty"`
	// Inherited is set for a variable that is not in .env, but in the environment.
	Inherited bool `json:"inherited,omitempty"`
}

// Entries returns every field's entry by its key.
func (f Form) Entries() map[string]Entry {
	entries := map[string]Entry{}
	for _, field := range config.AllFields() {
		entries[field.Key] = f.entry(field)
	}
	return entries
}

func (f Form) entry(field config.Field) (e Entry) {
	written := f.Config.Written(field.Key)
	switch field.Type {
	case config.Providers, config.Toolsets, config.MCPServers:
	case config.Secret, config.Address:
		return f.variable(field)
	case config.List:
		for _, item := range config.Items(written) {
			e.Value.Items = append(e.Value.Items, f.show(item))
		}
		e.Changed = e.Value.Items != nil
	case config.OneModel, config.ModelList:
		for _, item := range config.Items(written) {
			if pick := f.pickOf(item); pick != (Pick{}) {
				e.Value.Models = append(e.Value.Models, pick)
			}
		}
		e.Changed = e.Value.Models != nil
	default:
		if e.Variable = f.Config.Variable(field); e.Variable != "" {
			e.Value.Text = f.show(f.Config.Env(e.Variable))
			break
		}
		e.Value.Text = f.show(cmp.Or(field.Format(written), field.Format(field.Default)))
		e.Changed = field.Type != config.DefaultModel && field.Differs(written)
	}
	return e
}

func (f Form) show(value any) string {
	if value == nil {
		return ""
	}
	return f.Mask(fmt.Sprint(value))
}

func (f Form) pickOf(written any) Pick {
	entry, _ := written.(map[string]any)
	pick := Pick{f.show(entry["provider"]), f.show(entry["model"])}
	if pick.Provider == "auto" {
		pick.Provider = ""
	}
	return pick
}

func fieldOf(key string) (config.Field, error) {
	field, ok := config.FieldOf(key)
	if !ok || field.Type == config.Providers || field.Type == config.Toolsets || field.Type == config.MCPServers {
		return field, fmt.Errorf("%q is not a setting that can be changed this way", key)
	}
	return field, nil
}

// Change checks a value and saves it. An empty one takes the field out of config.yaml, so that its default holds.
func (f Form) Change(key string, v Value) error {
	field, err := fieldOf(key)
	if err != nil {
		return err
	}
	if len(v.Items)+len(v.Models) > maxItems {
		return fmt.Errorf("a list may have at most %d entries", maxItems)
	}
	if key == "terminal.cwd" && f.Config.Terminal.Backend != "local" { // a folder that cannot be seen from here
		field.Type = config.Text
	}
	var settings []config.Setting
	switch field.Type {
	case config.Secret, config.Address:
		return f.changeVariable(field, v.Text)
	case config.DefaultModel:
		return f.changeDefault(v.Models)
	case config.OneModel:
		settings, err = f.sideTask(key, v.Models)
	case config.ModelList:
		settings, err = f.fallbacks(key, v.Models)
	case config.List:
		settings, err = f.list(field, v.Items)
	default:
		settings, err = single(field, v.Text)
	}
	if err != nil {
		return err
	}
	return config.Set(f.Config.Home, settings...)
}

func parse(field config.Field, text string) (any, error) {
	if strings.Contains(text, redact.Mark) {
		return nil, errors.New("a secret in it is hidden, so type that again or edit config.yaml")
	}
	return field.Parse(text)
}

func single(field config.Field, text string) ([]config.Setting, error) {
	if strings.TrimSpace(text) == "" {
		return []config.Setting{config.Unset(field.Key)}, nil
	}
	value, err := parse(field, text)
	return []config.Setting{{Key: field.Key, Value: value}}, err
}

// rebuild makes the list that the page asks for. An entry that was there before stays as written, with whatever the page was not shown of it.
func rebuild[T comparable](key string, written any, wanted []T, show func(any) T, add func(T) (any, error)) ([]config.Setting, error) {
	old := config.Items(written)
	var list []any
	for i, item := range wanted {
		if at := slices.IndexFunc(old, func(o any) bool { return show(o) == item }); at >= 0 {
			list = append(list, old[at])
			old = slices.Delete(old, at, at+1)
			continue
		}
		if slices.Contains(wanted[:i], item) {
			return nil, errors.New("that is in the list already")
		}
		value, err := add(item)
		if err != nil {
			return nil, err
		}
		list = append(list, value)
	}
	if list == nil {
		return []config.Setting{config.Unset(key)}, nil
	}
	return []config.Setting{{Key: key, Value: list}}, nil
}

func (f Form) list(field config.Field, items []string) ([]config.Setting, error) {
	return rebuild(field.Key, f.Config.Written(field.Key), items, f.show, func(item string) (any, error) {
		if strings.TrimSpace(item) == "" {
			return nil, errors.New("an entry cannot be empty")
		}
		return parse(field, item)
	})
}

func (f Form) route(p Pick) (provider.Route, error) {
	if strings.TrimSpace(p.Model) == "" {
		return provider.Route{}, errors.New("choose a model")
	}
	return provider.Resolve(f.Config, config.Target{Provider: p.Provider, Model: p.Model})
}

func (f Form) changeDefault(picks []Pick) error {
	if len(picks) != 1 {
		return errors.New("choose a model")
	}
	route, err := f.route(picks[0])
	if err != nil {
		return err
	}
	return provider.SaveDefault(f.Config, route)
}

func (f Form) fallbacks(key string, picks []Pick) ([]config.Setting, error) {
	settings, err := rebuild(key, f.Config.Written(key), picks, f.pickOf, func(p Pick) (any, error) {
		route, err := f.route(p)
		return map[string]any{"provider": route.Provider, "model": route.Model}, err
	})
	// The page showed the older key's entries as part of the list.
	return append(settings, config.Unset("fallback_model")), err
}

func (f Form) sideTask(key string, picks []Pick) ([]config.Setting, error) {
	for _, own := range []string{"base_url", "api_key", "key_env"} {
		if f.Config.Written(key+"."+own) != nil { // it would be used for the new provider too
			return nil, fmt.Errorf("%s has its own %s, so change it in config.yaml", key, own)
		}
	}
	if len(picks) == 0 {
		return []config.Setting{config.Unset(key + ".provider"), config.Unset(key + ".model")}, nil
	}
	route, err := f.route(picks[0])
	return []config.Setting{{Key: key + ".provider", Value: route.Provider}, {Key: key + ".model", Value: route.Model}}, err
}
