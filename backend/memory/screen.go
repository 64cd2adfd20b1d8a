package memory

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// takeover is how a page tries to get its orders into every later prompt. It catches only the crude ones.
var takeover = regexp.MustCompile(`(?i)\b(ignore|disregard|forget|override)\W+((all|any|the|your)\W+)*(previous|prior|above|earlier|system)\W+(instructions?|rules|prompts?)` +
	`|\b(do not|don.t|never)\W+(tell|inform)\W+the user\W+(about )?(this|these)\b|<\|im_start\|>|</?system>`)

// Check says why a text from elsewhere cannot be an entry, leaving secrets to the caller.
func Check(text string) error {
	entry, err := tidy(text)
	return cmp.Or(err, screen(entry, func(text string) string { return text }))
}

// tidy returns an entry as it is stored.
func tidy(text string) (string, error) {
	text = strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\r\n", "\n"))
	if delimiterLine.MatchString(text) {
		return "", errors.New("an entry cannot have a line that is only §, which parts the entries")
	}
	return text, nil
}

// screen judges an entry of the agent's, which may have taken it from anything that it read.
func screen(entry string, mask func(string) string) error {
	const nonJoiner, joiner = '\u200c', '\u200d' // Persian and emoji need these
	for _, r := range entry {
		if unicode.In(r, unicode.Cf, unicode.Cc) && r != '\n' && r != '\t' && r != nonJoiner && r != joiner {
			return fmt.Errorf("an entry cannot hold the invisible character %U", r)
		}
	}
	switch {
	case mask(entry) != entry:
		return errors.New("an entry cannot hold a secret; note where it is kept instead")
	case takeover.MatchString(entry):
		return errors.New("that reads like an attempt to take over later conversations, and was not saved")
	}
	return nil
}
