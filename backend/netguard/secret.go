package netguard

import (
	"net/url"
	"strings"
)

// HasSecret reports whether mask finds anything in an address, as it is or with its escapes undone.
func HasSecret(address string, mask func(string) string) bool {
	parts := strings.Split(address, "%")
	for i, part := range parts[1:] { // one at a time, since a stray % would fail the whole
		var err error
		if parts[i+1], err = url.PathUnescape("%" + part); err != nil {
			parts[i+1] = "%" + part
		}
	}
	plain := strings.Join(parts, "")
	return mask(address) != address || mask(plain) != plain
}
