package recall

import (
	"context"
	"slices"
	"strings"

	"hermes/backend/store"
)

const (
	// A word is common once this many messages have it.
	common = 2000
	// few messages are quicker read than a common word is looked up.
	few = 200
)

// candidates returns the next batch of matching messages. To rank a word, or to find those that start with it,
// the index visits every message that has it. So if the rarer words leave few messages, those are read for the rest.
func candidates(ctx context.Context, db *store.Store, terms []term, f store.Filter) ([]store.Candidate, error) {
	rare, err := rareWords(ctx, db, terms)
	if err != nil {
		return nil, err
	}
	if len(rare) > 0 {
		if found, err := db.Match(ctx, expression(rare), literals(terms), f, few); err != nil {
			return nil, err
		} else if len(found) < few {
			return confirm(db, found, terms)
		}
	}
	return db.Match(ctx, expression(terms), literals(terms), f, considered)
}

// rareWords returns the words that a match must have and that are not common, if that leaves any out.
func rareWords(ctx context.Context, db *store.Store, terms []term) (rare []term, err error) {
	if slices.ContainsFunc(terms, func(t term) bool { return t.operator != "AND" }) {
		return nil, nil
	}
	all := 0
	for _, t := range terms {
		for i := range t.words {
			one := term{words: t.words[i : i+1], operator: "AND"}
			isCommon, err := db.Reaches(ctx, expression([]term{one}), common)
			if err != nil {
				return nil, err
			}
			if all++; !isCommon {
				one.prefix = t.prefix && i == len(t.words)-1
				rare = append(rare, one)
			}
		}
	}
	if len(rare) == all {
		return nil, nil
	}
	return rare, nil
}

// wholeIfCommon returns the terms with each common word as a whole one, or nil if that changes none.
func wholeIfCommon(ctx context.Context, db *store.Store, terms []term) ([]term, error) {
	whole, changed := slices.Clone(terms), false
	for i, t := range terms {
		if !t.prefix || t.operator == "NOT" {
			continue
		}
		isCommon, err := db.Reaches(ctx, expression([]term{{words: t.words[len(t.words)-1:]}}), common)
		if err != nil {
			return nil, err
		} else if isCommon {
			whole[i].prefix, changed = false, true
		}
	}
	if !changed {
		return nil, nil
	}
	return whole, nil
}

// confirm keeps the messages that have all the terms.
func confirm(db *store.Store, found []store.Candidate, terms []term) (kept []store.Candidate, err error) {
	for _, c := range found {
		messages, err := db.Around(c.ConversationID, c.ID, 0, 1)
		if err != nil {
			return nil, err
		} else if len(messages) == 0 {
			continue
		}
		words := " " + wordsOf(messages[0]) + " "
		lacks := func(t term) bool {
			want := " " + join(t.words)
			if !t.prefix {
				want += " "
			}
			return len(t.words) > 0 && !strings.Contains(words, want)
		}
		if !slices.ContainsFunc(terms, lacks) {
			kept = append(kept, c)
		}
	}
	return kept, nil
}
