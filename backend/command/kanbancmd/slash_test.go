package kanbancmd

import (
	"fmt"
	"testing"
)

func TestWordsAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		`create "two words" --body='a "b"' ""`:   `["create" "two words" "--body=a \"b\"" ""]`,
		`comment t_1 it's Bob's`:                 `["comment" "t_1" "it's" "Bob's"]`,
		`create “On a phone” —assignee dev — ok`: `["create" "On a phone" "--assignee" "dev" "—" "ok"]`,
		`attach t_1 C:\a\$HOME 'don't go'`:       `["attach" "t_1" "C:\\a\\$HOME" "don't go"]`,
		`create "open`:                           `[]`,
	} {
		got, err := words(typed)
		if fmt.Sprintf("%q", got) != want || (err != nil) != (got == nil) {
			t.Errorf("%s gave %q and %v, want %s", typed, got, err, want)
		}
	}
}

func TestRuntimes(t *testing.T) {
	for typed, want := range map[string]int{"90": 90, "30M": 1800, "1h30m": 5400, "2d": 172800, "-5": 0, "1ms": 0, "soon": 0} {
		if got, err := seconds(typed); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q gave %d and %v, want %d", typed, got, err, want)
		}
	}
}
