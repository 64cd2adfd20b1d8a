package drive

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"sync"
	"weak"

	"hermes/backend/browser"
)

const (
	hidden = "(hidden)"
	// A shorter password is still never read from its field, but masking it elsewhere would garble the page.
	minPassword  = 4
	maxPasswords = 50
)

// passwords are the values that the password fields of a window's pages have held. A form may send one to another tab.
type passwords struct {
	mu     sync.Mutex
	values []string
	// spellings are those of all values, the longest first.
	spellings []string
}

func (d *Driver) passwordsOf(w *browser.Window) *passwords {
	key := weak.Make(w)
	known, loaded := d.passwords.LoadOrStore(key, &passwords{})
	if !loaded {
		runtime.AddCleanup(w, d.passwords.Delete, any(key))
	}
	return known.(*passwords)
}

// Mask hides the passwords that have been typed into a window's pages.
func (d *Driver) Mask(w *browser.Window, text string) string { return d.passwordsOf(w).mask(text) }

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
		p.spellings = append(p.spellings, spell(value)...)
	}
	slices.SortFunc(p.spellings, func(a, b string) int { return len(b) - len(a) })
}

// spell returns the ways in which a page may write a value.
func spell(value string) []string {
	query := url.QueryEscape(value)
	all := []string{value, query, asForm.Replace(query), asComponent.Replace(query), html.EscapeString(value)}
	// Text, attributes and template languages each escape other characters.
	amps := strings.NewReplacer("&", "&amp;", "\u00a0", "&nbsp;").Replace(value)
	text := strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(amps)
	all = append(all, text, strings.ReplaceAll(amps, `"`, "&quot;"))
	for _, apostrophe := range []string{"'", "&#39;", "&#039;", "&#x27;"} {
		all = append(all, strings.NewReplacer(`"`, "&quot;", "'", apostrophe).Replace(text))
	}
	all = append(all, strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value)) // JSON as a page writes it
	for _, plain := range all {
		quoted, _ := json.Marshal(plain) // a string always encodes
		all = append(all, string(quoted[1:len(quoted)-1]))
	}
	all = append(all, base64.RawStdEncoding.EncodeToString([]byte(value)))
	slices.Sort(all)
	return slices.Compact(all)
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
