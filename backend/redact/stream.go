package redact

import (
	"strings"
	"sync"
)

// Stream masks text that arrives in pieces. It holds back an unfinished word
// that may be the start of a secret. It is safe for concurrent use.
type Stream struct {
	masker *Masker
	out    func(string)
	mu     sync.Mutex
	held   string
}

// maxHeld is longer than any credential, and bounds the memory of a Stream.
const maxHeld = 4 << 10

// Stream returns a Stream that passes masked text to out, which may be nil.
func (m *Masker) Stream(out func(string)) *Stream { return &Stream{masker: m, out: out} }

// Write adds a piece of text.
func (s *Stream) Write(text string) {
	if s.out == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	text = s.held + text
	cut := s.masker.unfinished(text)
	s.held = text[cut:]
	if cut > 0 {
		s.out(s.masker.Mask(text[:cut]))
	}
}

// Flush passes on what was held back.
func (s *Stream) Flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.held != "" {
		s.out(s.masker.Mask(s.held))
		s.held = ""
	}
}

// unfinished returns the offset from which more text could complete a secret.
func (m *Masker) unfinished(text string) int {
	cut := len(text)
	if m == nil {
		return cut
	}
	// Holding back one secret's start can cut another, so go on until none is cut.
	for {
		earlier := m.startOfSecretAt(text, cut)
		if word := len(strings.TrimRightFunc(text[:earlier], inToken)); len(text)-word < maxHeld {
			earlier = word
		}
		if earlier == cut || len(text)-earlier >= maxHeld {
			return earlier
		}
		cut = earlier
	}
}

// inToken includes the backslash of an escape, which may be a token's boundary.
func inToken(r rune) bool {
	return r == '\\' || r == '-' || r == '_' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
}

// startOfSecretAt returns where the first known secret starts that may reach
// across cut, or else cut.
func (m *Masker) startOfSecretAt(text string, cut int) int {
	m.mu.RLock()
	defer m.mu.RUnlock()
	start := cut
	for _, secret := range m.secrets {
		for i := max(0, cut-len(secret)+1); i < start; i++ {
			if n := min(len(secret), len(text)-i); text[i:i+n] == secret[:n] {
				start = i
			}
		}
	}
	return start
}
