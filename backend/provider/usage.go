package provider

import (
	"cmp"

	"hermes/backend/chat"
	"hermes/backend/provider/wire"
)

// account completes a reply's usage. The price is the user's if the config has
// one, else what the server says it charged, else the listed one.
func account(r Route, info ModelInfo, req Request, result wire.Result) chat.Usage {
	u := result.Usage
	u.Requests = 1
	if u.Prompt() == 0 {
		u.Input = Estimate(req)
	}
	if u.Output == 0 {
		u.Output = Estimate(Request{Messages: []chat.Message{result.Message}})
	}
	switch p := info.Pricing; {
	case result.Cost != nil && r.facts.Pricing == nil:
		u.Cost = *result.Cost
	case r.priced(info):
		u.Cost = (float64(u.Input)*p.Input + float64(u.Output)*p.Output +
			float64(u.CacheRead)*cmp.Or(p.CacheRead, p.Input) +
			float64(u.CacheWrite)*cmp.Or(p.CacheWrite, p.Input)) / 1e6
	default:
		u.Unpriced = 1
	}
	return u
}

// Priced reports whether what a request along r costs will be known.
func (c *Client) Priced(r Route) bool { return r.priced(c.Info(r)) }

func (r Route) priced(info ModelInfo) bool {
	return info.Pricing != nil && (!r.fast || r.facts.Pricing != nil)
}

// perToken is in bytes.
const perToken = 4

// Estimate guesses the size of a request in tokens.
func Estimate(req Request) int {
	const perMessage, perImage = 4, 1500
	size, tokens := len(req.System), 0
	for _, t := range req.Tools {
		size += len(t.Name) + len(t.Description) + len(t.Parameters)
	}
	for i := range req.Messages {
		m := &req.Messages[i]
		tokens += perMessage + perImage*len(m.Images)
		size += len(m.Text) + len(m.Reasoning)
		for _, c := range m.Calls {
			size += len(c.Name) + len(c.Args)
		}
	}
	return tokens + size/perToken
}
