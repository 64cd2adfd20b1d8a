package provider

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"hermes/backend/child"
	"hermes/backend/config"
)

// KeyVars returns the names of the variables that hold model keys. GitHub's
// own tokens are not among them, since commands need those.
func KeyVars(cfg *config.Config) []string {
	names := []string{"CLAUDE_CODE_OAUTH_TOKEN", "COPILOT_GITHUB_TOKEN", "NOUS_API_KEY", "AZURE_FOUNDRY_API_KEY", cfg.Model.KeyEnv}
	for _, v := range Vendors() {
		names = append(names, v.keyVars()...)
	}
	for _, p := range cfg.Providers {
		names = append(names, p.KeyEnv)
	}
	for _, t := range targets(cfg) {
		names = append(names, t.KeyEnv)
	}
	return sortedSet(names, "", "GH_TOKEN", "GITHUB_TOKEN")
}

// Secrets returns every model key that cfg knows, for masking.
func Secrets(cfg *config.Config) []string {
	values := append(secretHeaders(cfg.Model.Headers), cfg.Model.APIKey, cfg.Env(cfg.Model.KeyEnv))
	for _, name := range KeyVars(cfg) {
		values = append(values, cfg.Env(name))
	}
	for _, p := range cfg.Providers {
		values = append(values, p.APIKey, cfg.Env(p.KeyEnv))
		values = append(values, secretHeaders(p.Headers)...)
	}
	for _, t := range targets(cfg) {
		values = append(values, t.APIKey, cfg.Env(t.KeyEnv))
	}
	for i, v := range values {
		values[i] = strings.TrimSpace(v)
	}
	return sortedSet(slices.DeleteFunc(values, func(v string) bool { return strings.HasPrefix(v, "${") }), "")
}

// secretHeaders returns the values of the headers whose names suggest a credential.
func secretHeaders(headers map[string]string) []string {
	var values []string
	for name, value := range headers {
		if containsAny(strings.ToLower(name), "auth", "key", "token", "secret", "cookie") {
			values = append(values, strings.TrimPrefix(value, "Bearer "))
		}
	}
	return values
}

func sortedSet(items []string, without ...string) []string {
	slices.Sort(items)
	return slices.DeleteFunc(slices.Compact(items), func(s string) bool { return slices.Contains(without, s) })
}

const (
	keyCmdTimeout = 30 * time.Second
	// keyLifetime is short because commands are used for keys that expire.
	keyLifetime = 5 * time.Minute
)

type mintedKey struct {
	key     string
	expires time.Time
}

// keyFor returns the route's key, running its key_cmd if need be.
func (c *Client) keyFor(ctx context.Context, r Route) (string, error) {
	if r.keyCmd == "" {
		return r.key, nil
	}
	if k, ok := c.keys.get(r.keyCmd); ok && time.Now().Before(k.expires) {
		return k.key, nil
	}
	key, err := runKeyCmd(ctx, r.keyCmd)
	if err != nil {
		return "", &Error{Kind: Auth, Provider: r.Name, Message: err.Error(), keySource: r.keySource}
	}
	if c.onSecret != nil {
		c.onSecret(key)
	}
	c.keys.set(r.keyCmd, mintedKey{key, time.Now().Add(keyLifetime)})
	return key, nil
}

// runKeyCmd never quotes the command or its output, as either may hold a secret.
func runKeyCmd(ctx context.Context, command string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, keyCmdTimeout)
	defer cancel()
	shell, flag := "/bin/sh", "-c"
	if runtime.GOOS == "windows" {
		shell, flag = "cmd", "/C"
	}
	cmd := child.Command(ctx, shell, flag, command)
	cmd.WaitDelay = 100 * time.Millisecond // a child of the shell may hold its output open
	out, err := cmd.Output()
	if err != nil && (cmd.ProcessState == nil || !cmd.ProcessState.Success()) {
		return "", fmt.Errorf("key_cmd failed: %w", err)
	}
	words := strings.Fields(string(out))
	if len(words) != 1 {
		return "", fmt.Errorf("key_cmd must print the key alone, but printed %d words", len(words))
	}
	return words[0], nil
}
