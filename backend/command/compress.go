package command

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"hermes/backend/compact"
	"hermes/backend/session"
)

// Compress returns /compress.
func Compress() Command {
	const usualExchanges, longestFocus = 2, 500
	return Command{
		Name: "compress", Aliases: []string{"compact"}, Args: "[here [N]] [focus TOPIC]", Summary: "Summarise the older messages, to make room",
		Run: func(_ context.Context, c Call) (Result, error) {
			var wish compact.Wish
			words := strings.Fields(c.Args)
			take := func(word string) bool {
				found := len(words) > 0 && strings.EqualFold(words[0], word)
				if found {
					words = words[1:]
				}
				return found
			}
			if take("here") {
				wish.Exchanges = usualExchanges
				if len(words) > 0 && !strings.EqualFold(words[0], "focus") {
					n, err := strconv.Atoi(words[0])
					if err != nil || n < 1 {
						return Result{}, c.usageError()
					}
					wish.Exchanges, words = n, words[1:]
				}
			}
			if take("focus") && len(words) == 0 {
				return Result{}, c.usageError()
			}
			// Python Hermes takes a topic without the word focus too.
			if wish.Focus = strings.Join(words, " "); session.OneLine(wish.Focus, longestFocus) != wish.Focus {
				return Result{}, errors.New("a topic can have at most " + strconv.Itoa(longestFocus) + " characters")
			}
			return Result{}, c.Session.Compact(wish)
		},
	}
}
