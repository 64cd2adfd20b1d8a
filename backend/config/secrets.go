package config

import (
	"net/url"
	"slices"
	"strings"
)

// IsSecretName reports whether a variable or setting is named like a credential.
func IsSecretName(name string) bool {
	name = strings.ToUpper(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '.' || r == '-' })
	if len(words) == 0 || strings.HasSuffix(name, "RECORD_KEY") { // a key of the keyboard
		return false
	}
	last := words[len(words)-1]
	return slices.Contains([]string{"KEY", "PASS", "PAT", "COOKIE", "AUTHORIZATION"}, last) ||
		slices.ContainsFunc([]string{"APIKEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD"}, func(end string) bool { return strings.HasSuffix(last, end) })
}

// Credentials returns the values of the variables and settings that are named
// like credentials, including those in sections that this program does not read.
func (c *Config) Credentials() []string {
	values := credentials("", []any{c.tree, c.gatewayTree, c.legacyTree})
	for name, value := range c.Environ() {
		values = append(values, credentials(name, value)...)
	}
	return values
}

func credentials(name string, value any) (found []string) {
	switch v := value.(type) {
	case tree:
		for key, item := range v {
			found = append(found, credentials(key, item)...)
		}
	case []any:
		for _, item := range v {
			found = append(found, credentials(name, item)...)
		}
	case string:
		if IsSecretName(name) && !strings.Contains(v, "${") {
			found = append(found, strings.TrimPrefix(v, "Bearer "))
		}
	}
	return found
}

// ForAnotherHost reports whether a vendor's variable holds the key of a compatible service, as OPENAI_API_KEY often does.
func (c *Config) ForAnotherHost(variable, host string) bool {
	addresses := []string{c.Env(strings.TrimSuffix(variable, "API_KEY") + "BASE_URL")}
	note := func(address, key, keyEnv string) {
		if keyEnv == variable || key == c.Env(variable) {
			addresses = append(addresses, address)
		}
	}
	note(c.Model.BaseURL, c.Model.APIKey, c.Model.KeyEnv)
	for _, p := range c.Providers {
		note(p.BaseURL, p.APIKey, p.KeyEnv)
	}
	return slices.ContainsFunc(addresses, func(address string) bool {
		u, err := url.Parse(address)
		return address != "" && (err != nil || u.Host != host)
	})
}
