package chat

// Usage counts the tokens and money spent on one request or on many.
type Usage struct {
	Requests int `json:"requests"`
	// Input excludes the tokens counted in CacheRead and CacheWrite.
	Input      int `json:"input"`
	CacheRead  int `json:"cacheRead"`
	CacheWrite int `json:"cacheWrite"`
	// Output includes the tokens counted in Reasoning.
	Output    int `json:"output"`
	Reasoning int `json:"reasoning"`
	// Cost is in US dollars and leaves out the Unpriced requests.
	Cost     float64 `json:"cost"`
	Unpriced int     `json:"unpriced"`
}

// Prompt is the number of tokens sent, cached or not.
func (u Usage) Prompt() int { return u.Input + u.CacheRead + u.CacheWrite }

// Total is the number of tokens sent and received.
func (u Usage) Total() int { return u.Prompt() + u.Output }

// Add counts v into u.
func (u *Usage) Add(v Usage) {
	u.Requests += v.Requests
	u.Input += v.Input
	u.CacheRead += v.CacheRead
	u.CacheWrite += v.CacheWrite
	u.Output += v.Output
	u.Reasoning += v.Reasoning
	u.Cost += v.Cost
	u.Unpriced += v.Unpriced
}
