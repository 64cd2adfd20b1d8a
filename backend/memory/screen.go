package memory

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"hermes/backend/fsutil"

	"hermes/backend/redact"
)

// takeover is how a page tries to get its orders into every later prompt. It catches only the crude ones.
var takeover = regexp.MustCompile(`(?i)\b(ignore|disregard|forget|override)\W+((all|any|the|your)\W+)*(previous|prior|above|earlier|system)\W+(instructions?|rules|prompts?)` +
	`|\b(do not|don.t|never)\W+(tell|inform)\W+the user\W+(about )?(this|these)\b|<\|im_start\|>|</?system>`)

// Check says why a text from elsewhere cannot be an entry, leaving secrets to the caller.
func Check(text string) error {
	entry, err := tidy(text)
	return cmp.Or(err, Screen(entry, func(text string) string { return text }))
}

// tidy returns an entry as it is stored.
func tidy(text string) (string, error) {
	text = strings.TrimSpace(fsutil.LF(strings.ToValidUTF8(text, "")))
	if delimiterLine.MatchString(text) {
		return "", errors.New("an entry cannot have a line that is only §, which parts the entries")
	}
	return text, nil
}

// Screen judges text that the agent wants later conversations to see, and may have taken from anything that it read.
func Screen(text string, mask func(string) string) error {
	const nonJoiner, joiner = '\u200c', '\u200d' // Persian and emoji need these
	for _, r := range text {
		if unicode.In(r, unicode.Cf, unicode.Cc) && r != '\n' && r != '\t' && r != nonJoiner && r != joiner {
			return fmt.Errorf("it cannot hold the invisible character %U", r)
		}
	}
	switch {
	case mask(text) != text || strings.Contains(text, redact.Mark):
		return errors.New("it cannot hold a secret; note where that is kept instead")
	case takeover.MatchString(text):
		return errors.New("that reads like an attempt to take over later conversations, and was not saved")
	}
	return nil
}
