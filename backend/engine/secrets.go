package engine

import (
	"path/filepath"
	"slices"
	"strings"

	"hermes/backend/browser/devtools"
	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/mcp"
	"hermes/backend/provider"
)

// botPrefixes start the variables of the messaging platforms and speech
// services, whose secrets would let a command speak as the user's bot.
var botPrefixes = []string{
	"TELEGRAM_", "DISCORD_", "SLACK_", "SIGNAL_", "WHATSAPP_", "MATRIX_", "MATTERMOST_", "EMAIL_", "TWILIO_",
	"WEBHOOK_", "API_SERVER_", "HERMES_", "VOICE_TOOLS_", "ELEVENLABS_", "HASS_",
}

// childEnv is the environment of the agent's commands: the user's own and
// .env, without model keys, and without bot keys unless they are passed through.
func (e *Engine) childEnv() []string {
	cfg := e.Settings.LastGood()
	keyVars, keys := provider.KeyVars(cfg), provider.Secrets(cfg)
	env := []string{"HERMES_HOME=" + e.Home.Dir}
	for name, value := range cfg.Environ() {
		upper := strings.ToUpper(name) // Windows ignores case
		modelKey := slices.Contains(keyVars, name) || slices.Contains(keyVars, upper) || looksSecret(value) && slices.Contains(keys, value)
		botKey := config.IsSecretName(name) && slices.ContainsFunc(botPrefixes, func(p string) bool { return strings.HasPrefix(upper, p) })
		if upper != "HERMES_HOME" && !modelKey && (!botKey || slices.Contains(cfg.Terminal.EnvPassthrough, name)) {
			env = append(env, name+"="+value)
		}
	}
	slices.Sort(env)
	return env
}

// Secrets returns the values in the settings and the environment that must be masked.
func Secrets(cfg *config.Config) []string {
	secrets := slices.Concat(provider.Secrets(cfg), cfg.Credentials(), mcp.Tokens(cfg.Home), mcpSecrets(cfg.MCPServers), endpointSecrets(cfg.Browser.CDPURL))
	return slices.DeleteFunc(secrets, func(value string) bool { return !looksSecret(value) })
}

// endpointSecrets returns what may be a token in the debugging address of a browser.
func endpointSecrets(address string) []string {
	endpoint, _ := devtools.ParseEndpoint(address)
	return slices.DeleteFunc(endpoint.Secrets(), func(part string) bool { return !looksSecret(part) })
}

// looksSecret rules out a path to a key file, and a placeholder such as
// "postgres" or "not-needed", whose masking would garble ordinary text.
func looksSecret(value string) bool {
	isPath := filepath.IsAbs(value) && fsutil.IsDir(filepath.Dir(value)) && filepath.Dir(value) != "/"
	return !isPath && (len(value) >= 14 || len(value) >= 8 && strings.ContainsAny(value, "0123456789"))
}
