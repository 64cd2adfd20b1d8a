package importer

import (
	"regexp"
	"sync"
)

// pattern is compiled on first use, which most starts of the program never come to.
func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}
