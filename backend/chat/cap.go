package chat

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
)

// Cap limits spending. A field that is zero limits nothing.
type Cap struct {
	Dollars float64
	Tokens  int
}

var errNotACap = errors.New("must be an amount with its unit, such as $5 or 2m tokens, or none")

// ParseCap reads "$5", "500k tokens", both with "or" between them, or "none".
func ParseCap(text string) (c Cap, err error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "" || text == "none" || text == "off" || text == "false" {
		return c, nil
	}
	// A comma counts only between thousands, since "$1,50" must not pass for 150.
	amount := regexp.MustCompile(`^(\$?) *((?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d+)?) *([km]?) *(\$|usd|dollars?|tokens?)?$`)
	for part := range strings.SplitSeq(text, " or ") {
		m := amount.FindStringSubmatch(strings.TrimSpace(part))
		if m == nil {
			return Cap{}, errNotACap
		}
		n, _ := strconv.ParseFloat(strings.ReplaceAll(m[2], ",", ""), 64)
		n *= map[string]float64{"": 1, "k": 1e3, "m": 1e6}[m[3]]
		switch tokens := strings.HasPrefix(m[4], "token"); {
		case tokens && m[1] == "" && c.Tokens == 0 && n >= 1 && n < 1e15:
			c.Tokens = int(n)
		case !tokens && m[1]+m[4] != "" && c.Dollars == 0 && n > 0 && n < 1e15:
			c.Dollars = n
		default:
			return Cap{}, errNotACap
		}
	}
	return c, nil
}

// Share is the part of the cap that u has used, by whichever unit is nearer its end.
func (c Cap) Share(u Usage) (share float64) {
	if c.Dollars > 0 {
		share = u.Cost / c.Dollars
	}
	if c.Tokens > 0 {
		share = max(share, float64(u.Total())/float64(c.Tokens))
	}
	return share + 1e-9 // ten times ten cents must make a dollar
}
