package chat

import "testing"

func TestCapsAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]Cap{
		"": {}, " None ": {}, "$5": {Dollars: 5}, "$ 0.50": {Dollars: .5}, "$.5": {Dollars: .5}, "5 USD": {Dollars: 5}, "12$": {Dollars: 12},
		"$1,500": {Dollars: 1500}, "2M tokens": {Tokens: 2e6}, "1.5k tokens": {Tokens: 1500}, "200,000 Tokens": {Tokens: 2e5},
		"$5 or 2m tokens": {5, 2e6},
	} {
		if got, err := ParseCap(text); got != want || err != nil {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
	// None of these may pass for no cap, or for another than was meant.
	for _, text := range []string{"5", "0", "500k", "$", "$0", "$-1", "$1,50", "€5", "$5 tokens", "tokens", "0.1 tokens", "$1 or $2", "$1e400", "$5 or"} {
		if got, err := ParseCap(text); err == nil {
			t.Errorf("%q gave %+v", text, got)
		}
	}
}
