package chat

// Breakdown says what fills a model's context window. All sizes are in tokens.
type Breakdown struct {
	Used int `json:"used"`
	// Window is 0 if it is unknown, and Limit if no size starts a summary.
	Window int `json:"window"`
	Limit  int `json:"limit"`
	// Summaries is how many the conversation has had.
	Summaries int     `json:"summaries"`
	Parts     []Share `json:"parts"`
}

// Share is one part of a Breakdown.
type Share struct {
	Name   string `json:"name"`
	Tokens int    `json:"tokens"`
	// Load, for a skill in the index, is what reading it would add.
	Load  int     `json:"load,omitempty"`
	Items []Share `json:"items,omitempty"`
}
