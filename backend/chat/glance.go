package chat

// Glance is what a person who is not at the window should know of all the
// conversations. Its texts are single short lines, with secrets masked.
type Glance struct {
	// Status is Waiting if any conversation waits, else Running if any runs.
	Status Status `json:"status"`
	// Recent has those that wait, and then the latest.
	Recent []Heading `json:"recent,omitempty"`
	News   []News    `json:"news,omitempty"`
}

// Heading names a conversation.
type Heading struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Waiting bool   `json:"waiting,omitempty"`
}

// News is a conversation's open question, or how its latest turn ended.
type News struct {
	Chat Heading `json:"chat"`
	// Page is set instead of the chat's id for a job's result, which is read there.
	Page string `json:"page,omitempty"`
	// Key is different for each question and each turn.
	Key  string `json:"key"`
	Text string `json:"text"`
}
