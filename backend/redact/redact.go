// Package redact masks secrets in text that is bound for a model, a
// transcript or a log.
package redact

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Mark stands where a secret was.
const Mark = "[redacted secret]"

// minLength keeps placeholder keys such as "ollama" from masking ordinary words.
const minLength = 8

// tokenPrefixes start credentials that are recognisable without being known.
var tokenPrefixes = []string{"sk-", "ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "xox", "AIza", "hf_", "gsk_", "xai-"}

var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:` +
		`sk-(?:ant-|or-v1-|proj-|kimi-)[\w-]{32,}|sk-[A-Za-z0-9]{32,}|gh[posu]_[A-Za-z0-9]{36,}|github_pat_\w{50,}|` +
		`xox[abprs]-\d[\w-]{20,}|AIza[\w-]{35}|(?:hf_|gsk_|xai-)[A-Za-z0-9]{32,})`)
})

// Masker hides the secrets that it was given, and well-known token shapes.
// It is safe for concurrent use. A nil Masker hides nothing.
type Masker struct {
	mu      sync.RWMutex
	secrets []string
}

// Add makes secrets known.
func (m *Masker) Add(secrets ...string) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, secret := range secrets {
		if len(secret) < minLength || slices.Contains(m.secrets, secret) {
			continue
		}
		m.secrets = append(m.secrets, secret)
		var quoted strings.Builder
		enc := json.NewEncoder(&quoted)
		enc.SetEscapeHTML(false)
		_ = enc.Encode(secret) // a string always encodes
		if escaped := quoted.String()[1 : quoted.Len()-len("\"\n")]; escaped != secret {
			m.secrets = append(m.secrets, escaped)
		}
	}
}

// Mask returns text with every secret replaced by Mark.
func (m *Masker) Mask(text string) string {
	if m == nil {
		return text
	}
	found := m.find(text)
	if len(found) == 0 {
		return text
	}
	// Secrets that overlap go as one, or masking one would leave the rest of the other.
	slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var b strings.Builder
	at := 0
	for _, s := range found {
		if s.start >= at {
			b.WriteString(text[at:s.start] + Mark)
		}
		at = max(at, s.end)
	}
	return b.String() + text[at:]
}

type span struct{ start, end int }

func (m *Masker) find(text string) (found []span) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	for _, secret := range m.secrets {
		for at := 0; ; at++ {
			i := strings.Index(text[at:], secret)
			if i < 0 {
				break
			}
			at += i
			found = append(found, span{at, at + len(secret)})
		}
	}
	for _, prefix := range tokenPrefixes {
		found = append(found, tokens(text, prefix)...)
	}
	return found
}

// tokens tries the pattern only where a prefix stands. Run over all of a large file, it would take many seconds.
func tokens(text, prefix string) (found []span) {
	for at := 0; ; {
		i := strings.Index(text[at:], prefix)
		if i < 0 {
			return found
		}
		start, length := at+i, 0
		if endsAtBoundary(text[:start]) {
			length = len(token().FindString(text[start:]))
		}
		if at = start + max(1, length); length > 0 {
			found = append(found, span{start, at})
		}
	}
}

// endsAtBoundary also accepts a JSON escape, since results are masked as JSON.
func endsAtBoundary(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return last == '\\' || !inToken(last) || slices.Contains([]string{`\n`, `\r`, `\t`}, text[max(0, len(text)-2):])
}
