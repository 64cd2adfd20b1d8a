package drive

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"
)

const (
	hidden = "(hidden)"
	// A shorter password is still never read from its field, but masking it elsewhere would garble the page.
	minPassword  = 4
	maxPasswords = 50
)

// passwords are the values that a page's password fields have held.
type passwords struct {
	mu     sync.Mutex
	values []string
	// spellings are those of all values, the longest first.
	spellings []string
}

// note records that a field's value has changed.
func (p *passwords) note(was, is string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.values = slices.DeleteFunc(p.values, func(value string) bool {
		stillTyping := value == was && strings.HasPrefix(is, was)
		return stillTyping || value == is
	})
	if len(is) >= minPassword {
		p.values = append(p.values[max(0, len(p.values)-maxPasswords+1):], is)
	}
	p.spellings = nil
	for _, value := range p.values {
		quoted, _ := json.Marshal(value) // a string always encodes
		query := url.QueryEscape(value)
		p.spellings = append(p.spellings, value, string(quoted[1:len(quoted)-1]), base64.RawStdEncoding.EncodeToString([]byte(value)),
			query, asForm.Replace(query), asComponent.Replace(query))
	}
	slices.SortFunc(p.spellings, func(a, b string) int { return len(b) - len(a) })
}

// How a form's submission and encodeURIComponent differ from Go's escaping.
var (
	asForm      = strings.NewReplacer("%2A", "*", "~", "%7E")
	asComponent = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")
)

func (p *passwords) mask(text string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, spelling := range p.spellings {
		text = strings.ReplaceAll(text, spelling, hidden)
	}
	return text
}
