package importer

import (
	"path"
	"slices"
	"strings"

	"hermes/backend/config"
)

// The shortest values that pass for secrets. A skill's examples are full of short made-up ones.
const (
	shortSecret = 6
	longSecret  = 20
)

var (
	// assigned finds NAME=value, "name": "value", --name value and "the name is value".
	assigned = pattern("(?i)(--?[a-z][\\w-]* +|[a-z][\\w-]*[\"'*`]*(?: *[:=]| is ))[ \"'*`]*(?:(?:bearer|basic|token) +)?")
	value    = pattern("^[^\\s\"'`&,;)]*")
	login    = pattern(`(?:://|(?:-u|--user) +["']?)[^\s/:@]*:([^\s/@"']+)(@?)`)
	keyBlock = pattern(`-----BEGIN [A-Z ]*PRIVATE KEY-----\s+[\w+/]{40}`)
	longWord = pattern(`[A-Za-z0-9]{24,}|[[:xdigit:]-]{32,}`)
)

func isSecretName(name string) bool {
	name = strings.TrimSuffix(strings.ToLower(name), "s")
	return config.IsSecretName(name) || config.IsSecretName(name+"s") || // PASS
		slices.ContainsFunc([]string{"auth", "credential", "accesskey", "privatekey", "secretkey", "passphrase", "_pwd", "_dsn"},
			func(end string) bool { return strings.HasSuffix(name, end) && name != "oauth" })
}

// isLiteral tells a secret from a variable, a path, a call or a placeholder in words.
func isLiteral(text string, least int) bool {
	return len(text) >= least && strings.ContainsAny(text, "0123456789") && strings.Trim(text, "0123456789.:-") != "" &&
		!strings.ContainsAny(text[:1], "$/~.<") && !strings.ContainsAny(text, "{([")
}

// isOpaque reports whether a text has a part that looks drawn at random.
func isOpaque(text string) bool {
	return slices.ContainsFunc(longWord().FindAllString(text, -1), func(word string) bool { return isLiteral(word, longSecret) })
}

func (s *Setup) holdsSecret(text string, least int) bool {
	for _, at := range assigned().FindAllStringSubmatchIndex(text, -1) {
		name := strings.Trim(strings.TrimSuffix(text[at[2]:at[3]], " is "), " \"'*`:=")
		if isSecretName(name) && isLiteral(value().FindString(text[at[1]:]), least) {
			return true
		}
	}
	for _, found := range login().FindAllStringSubmatch(text, -1) {
		password, inURL := found[1], found[2] == "@"
		if isLiteral(password, least) || inURL && least == shortSecret && !strings.ContainsAny(password, "$<{") {
			return true
		}
	}
	return keyBlock().MatchString(text) || s.secrets.Mask(text) != text
}

func (s *Setup) learnSecrets(name string, value any) {
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			s.learnSecrets(key, item)
		}
	case []any:
		for _, item := range v {
			s.learnSecrets(name, item)
		}
	case string:
		if v = strings.TrimPrefix(v, "Bearer "); isSecretName(name) && isLiteral(v, shortSecret) {
			s.secrets.Add(v)
		}
	}
}

var credentialFile = pattern(`(?i)^(\.env(\..*)?|.*\.(env|pem|key|p12|pfx)|id_(rsa|ecdsa|ed25519)|\.(netrc|npmrc|pypirc)|` +
	`\.?(auth|(.*[_.-])?(credentials?|secrets?|cookies|token)|client_secret.*)(\.(json|ya?ml|toml|txt|pickle))?)$`)

func isCredentialFile(name string) bool {
	return credentialFile().MatchString(name) && !slices.Contains([]string{".example", ".sample", ".template"}, path.Ext(name))
}
