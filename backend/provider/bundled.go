package provider

import (
	"strings"

	"hermes/backend/config"
)

// knownModel is a row of the bundled table.
type knownModel struct {
	id             string
	window, output int
	// price is the maker's own list price, and is zero where that is not one flat rate.
	price config.Pricing
	// adaptive is set for a Claude that takes levels; levels are given if it lacks some.
	adaptive    bool
	levels      string
	noReasoning bool
}

func knownModels() []knownModel {
	const k, m = 1000, 1000 * 1000
	const alwaysOn, noXHigh = "low medium high xhigh max", "none low medium high max"
	claude := func(in, out, cached float64) config.Pricing {
		return config.Pricing{Input: in, Output: out, CacheRead: cached, CacheWrite: in * 1.25}
	}
	usd := func(in, out, cached float64) config.Pricing {
		return config.Pricing{Input: in, Output: out, CacheRead: cached}
	}
	return []knownModel{
		{id: "claude-fable-5-1", window: m, output: 128 * k, price: claude(10, 50, 0.25), adaptive: true, levels: alwaysOn},
		{id: "claude-fable-5", window: m, output: 128 * k, price: claude(10, 50, 1), adaptive: true, levels: alwaysOn},
		{id: "claude-opus-5-5", window: m, output: 128 * k, price: claude(4, 20, 0.2), adaptive: true, levels: alwaysOn},
		{id: "claude-opus-5", window: m, output: 128 * k, price: claude(5, 25, 0.5), adaptive: true},
		{id: "claude-opus-4-8", window: m, output: 128 * k, price: claude(5, 25, 0.5), adaptive: true},
		{id: "claude-opus-4-7", window: m, output: 128 * k, price: claude(5, 25, 0.5), adaptive: true},
		{id: "claude-opus-4-6", window: m, output: 128 * k, price: claude(5, 25, 0.5), adaptive: true, levels: noXHigh},
		{id: "claude-opus-4-5", window: 200 * k, output: 64 * k, price: claude(5, 25, 0.5)},
		{id: "claude-opus-4-1", window: 200 * k, output: 32 * k, price: claude(15, 75, 1.5)},
		{id: "claude-opus-4", window: 200 * k, output: 32 * k, price: claude(15, 75, 1.5)},
		{id: "claude-sonnet-5-5", window: m, output: 128 * k, price: claude(2, 10, 0.1), adaptive: true},
		{id: "claude-sonnet-5", window: m, output: 128 * k, price: claude(2, 10, 0.2), adaptive: true},
		{id: "claude-sonnet-4-6", window: m, output: 64 * k, price: claude(3, 15, 0.3), adaptive: true, levels: noXHigh},
		{id: "claude-sonnet-4-5", window: 200 * k, output: 64 * k, price: claude(3, 15, 0.3)},
		{id: "claude-sonnet-4", window: 200 * k, output: 64 * k, price: claude(3, 15, 0.3)},
		{id: "claude-haiku-5-5", window: m, output: 128 * k, adaptive: true},
		{id: "claude-haiku-4-5", window: 200 * k, output: 64 * k, price: claude(1, 5, 0.1)},

		{id: "gpt-5-4", window: 1050 * k, output: 128 * k, price: usd(2.5, 15, 0.25)},
		{id: "gpt-5-4-mini", window: 400 * k, output: 128 * k, price: usd(0.75, 4.5, 0.075)},
		{id: "gpt-5-2", window: 400 * k, output: 128 * k, price: usd(1.75, 14, 0.175)},
		{id: "gpt-5-1", window: 400 * k, output: 128 * k, price: usd(1.25, 10, 0.125)},
		{id: "gpt-5", window: 400 * k, output: 128 * k, price: usd(1.25, 10, 0.125)},
		{id: "gpt-5-mini", window: 400 * k, output: 128 * k, price: usd(0.25, 2, 0.025)},
		{id: "gpt-5-nano", window: 400 * k, output: 128 * k, price: usd(0.05, 0.4, 0.005)},
		{id: "gpt-4-1", window: 1_047_576, output: 32_768, price: usd(2, 8, 0.5), noReasoning: true},
		{id: "gpt-4-1-mini", window: 1_047_576, output: 32_768, price: usd(0.4, 1.6, 0.1), noReasoning: true},
		{id: "gpt-4o", window: 128 * k, output: 16_384, price: usd(2.5, 10, 1.25), noReasoning: true},
		{id: "gpt-4o-mini", window: 128 * k, output: 16_384, price: usd(0.15, 0.6, 0.075), noReasoning: true},
		{id: "o3", window: 200 * k, output: 100 * k, price: usd(2, 8, 0.5)},
		{id: "o4-mini", window: 200 * k, output: 100 * k, price: usd(1.1, 4.4, 0.275)},

		{id: "gemini-3-1-pro-preview", window: 1 << 20, output: 1 << 16},
		{id: "gemini-3-flash-preview", window: 1 << 20, output: 1 << 16, price: usd(0.5, 3, 0.05)},
		{id: "gemini-2-5-pro", window: 1 << 20, output: 1 << 16},
		{id: "gemini-2-5-flash", window: 1 << 20, output: 1 << 16, price: usd(0.3, 2.5, 0.03)},
	}
}

// bundledModel finds a model under a maker's or a router's id, dated or not. It
// never guesses from a relative, whose facts may be quite different.
func bundledModel(id string) (knownModel, bool) {
	id = strings.ToLower(id[strings.LastIndexByte(id, '/')+1:])
	id = strings.ReplaceAll(id, ".", "-")
	if name, date, ok := strings.Cut(id, "-20"); ok && len(date) >= 6 && strings.Trim(date, "0123456789-") == "" {
		id = name
	}
	for _, m := range knownModels() {
		if m.id == id {
			return m, true
		}
	}
	return knownModel{}, false
}

// bundledInfo gives a price only at the model's maker, as others set their own.
func bundledInfo(v Vendor, id string) ModelInfo {
	m, _ := bundledModel(id)
	info := ModelInfo{Window: m.window, MaxOutput: m.output}
	if m.price.Input > 0 && v.makes(id) {
		info.Pricing = &m.price
	}
	return info
}
