package config

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"
)

// Shareable returns config.yaml without anything that may be a credential, and the keys that it
// left out. Comments go too, since old keys linger there. mask changes text that holds a known secret.
func Shareable(home Home, mask func(string) string) (text string, leftOut []string, err error) {
	if _, text, err = readFile(home.ConfigFile()); err != nil {
		return "", nil, err
	}
	doc, err := parseDocument(home.ConfigFile(), text)
	if err != nil {
		return "", nil, err
	}
	s := sieve{mask: mask}
	text, err = s.encode(doc.values)
	return text, s.leftOut, err
}

// Shown returns the values in force as YAML, with a mark in place of what Shareable would leave out.
func (c *Config) Shown(mask func(string) string, mark string) (string, error) {
	return (&sieve{mask: mask, mark: mark}).encode(c.tree)
}

func (s *sieve) encode(t tree) (string, error) {
	data, err := yaml.MarshalWithOptions(s.section("", t, false), yaml.IndentSequence(true), yaml.UseLiteralStyleIfMultiline(true))
	return string(data), err
}

type sieve struct {
	mask    func(string) string
	mark    string
	leftOut []string
}

// section is told whether all that is in it counts as secret, as with headers, whose names can be anything.
func (s *sieve) section(path string, t tree, secret bool) tree {
	kept := tree{}
	for _, key := range slices.Sorted(maps.Keys(t)) {
		name := strings.ToLower(key)
		private := secret || IsSecretName(key) || strings.HasSuffix(name, "headers") || strings.HasSuffix(name, "docker_env") ||
			slices.Contains([]string{"env", "key_cmd", "credentials", "secrets", "api_keys", "accesskey", "privatekey", "dsn"}, name)
		if _, isText := t[key].(string); isText && name == "auth" {
			private = true
		}
		if value, ok := s.value(path+key, t[key], private); ok {
			kept[key] = value
		} else if s.mark != "" {
			kept[key] = s.mark
		} else {
			s.leftOut = append(s.leftOut, path+key)
		}
	}
	return kept
}

func (s *sieve) value(path string, value any, secret bool) (any, bool) {
	switch v := value.(type) {
	case nil, bool:
		return v, true
	case tree:
		return s.section(path+".", v, secret), true
	case []any:
		kept := make([]any, len(v))
		for i, item := range v {
			flag, _ := v[max(i-1, 0)].(string) // as in [--token, abc]
			follows := i > 0 && strings.HasPrefix(flag, "-") && (IsSecretName(flag) || flag == "--header" || flag == "-H")
			var ok bool
			if kept[i], ok = s.value(fmt.Sprintf("%s.%d", path, i), item, secret || follows); !ok {
				return nil, false
			}
		}
		return kept, true
	case string:
		return v, v == "" || v == "oauth" || reference().MatchString(v) || !secret && s.mask(v) == v && !spellsSecret(v)
	}
	return value, !secret
}

var (
	reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:Bearer |Basic )?\$\{\w+\}$`) })
	// labelled finds NAME=value and --name value, as in commands and addresses.
	labelled = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([\w-]+)=[^\s$&]|(--[\w-]+) +[^\s$-]|(?i:(authorization)): *\w+ +[^\s$]`)
	})
)

// spellsSecret reports whether text has a password in an address, or a value under a secret's name.
func spellsSecret(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if u, err := url.Parse(word); err == nil && u.User != nil && (u.Scheme != "ssh" || strings.Contains(u.User.String(), ":")) {
			return true
		}
	}
	return slices.ContainsFunc(labelled().FindAllStringSubmatch(text, -1), func(m []string) bool { return IsSecretName(m[1] + m[2] + m[3]) })
}
