package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"hermes/backend/config"
	"hermes/backend/provider"
)

// Connection is a provider that is set up. It never holds a key.
type Connection struct {
	Provider string `json:"provider"`
	Name     string `json:"name"`
	Default  bool   `json:"default,omitempty"`
	// Address is the one that config.yaml gives it, if any.
	Address string `json:"address,omitempty"`
	// Variable holds its key, or is meant to.
	Variable string `json:"variable,omitempty"`
	// Key says where its key is. It is "missing" if one is needed.
	Key string `json:"key" ts_type:"'none' | 'missing' | 'file' | 'environment' | 'config' | 'command'"`

	model string
}

// Connections lists the providers that can be used, and then those of config.yaml that lack only their key.
func (f Form) Connections() []Connection {
	all := connections(f.Config)
	for i := range all {
		all[i].Address = f.Mask(all[i].Address)
	}
	return all
}

func connections(cfg *config.Config) []Connection {
	all := []Connection{}
	main, _ := provider.Endpoint(cfg, config.Target{})
	for _, r := range provider.Configured(cfg) {
		all = append(all, describe(cfg, Connection{
			Provider: r.Provider, Name: r.Name, Default: r.Provider == main.Provider, Variable: r.KeyVar(), model: r.Model,
		}))
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Providers)) {
		if _, err := provider.Endpoint(cfg, config.Target{Provider: name}); errors.Is(err, provider.ErrNoKey) {
			entry := cfg.Providers[name]
			if c := describe(cfg, Connection{Provider: name, Name: name, Variable: entry.KeyEnv, model: entry.Model}); c.Variable != "" {
				all = append(all, c)
			}
		}
	}
	return all
}

// describe adds what config.yaml says of a provider's address and key.
func describe(cfg *config.Config, c Connection) Connection {
	written := func(key string) string {
		value := cfg.Written("providers." + c.Provider + "." + key)
		if value == nil && c.Default {
			value = cfg.Written("model." + key)
		}
		text, _ := value.(string)
		return text
	}
	if c.Address = written("base_url"); !strings.HasPrefix(c.Address, "${") {
		c.Address = hostOf(c.Address)
	}
	inline := written("api_key")
	if name := strings.TrimSuffix(strings.TrimPrefix(inline, "${"), "}"); inline == "${"+name+"}" && config.IsEnvName(name) {
		c.Variable = cmp.Or(c.Variable, name)
	}
	switch {
	case written("key_cmd") != "":
		c.Key, c.Variable = "command", ""
	case cfg.InEnvFile(c.Variable):
		c.Key = "file"
	case cfg.Env(c.Variable) != "":
		c.Key = "environment"
	case c.Variable != "":
		c.Key = "missing"
	case inline != "":
		c.Key = "config"
	default:
		c.Key = "none"
	}
	return c
}

// hostOf leaves out the parts of an address that may hold a secret.
func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Host
}

// keyed finds a provider whose key is kept in a variable.
func (s Setup) keyed(name string) (Connection, error) {
	for _, c := range connections(s.Config) {
		if c.Provider == name && c.Variable != "" {
			return c, nil
		}
	}
	return Connection{}, fmt.Errorf("%s has no key in a variable", name)
}

// ReplaceKey tries a key at its provider. Only then does it take the old one's place in .env.
func (s Setup) ReplaceKey(ctx context.Context, name, key string) error {
	c, err := s.keyed(name)
	if err != nil {
		return err
	}
	if key = strings.TrimSpace(key); key == "" || strings.ContainsFunc(key, unicode.IsSpace) {
		return errors.New("enter the API key alone, without spaces")
	}
	route, err := provider.Endpoint(s.Config, config.Target{Provider: name, Model: c.model, APIKey: key})
	if err != nil {
		return err
	}
	if c.model != "" {
		err = s.Client.Check(ctx, route)
	} else {
		_, err = s.Client.Models(ctx, route)
	}
	if err != nil {
		return err
	}
	return config.SetEnv(s.Config.Home, c.Variable, key)
}

// RemoveKey takes a provider's key out of .env.
func (s Setup) RemoveKey(name string) error {
	c, err := s.keyed(name)
	if err != nil {
		return err
	}
	if c.Key != "file" {
		return fmt.Errorf("%s is not in .env", c.Variable)
	}
	return config.UnsetEnv(s.Config.Home, c.Variable)
}
