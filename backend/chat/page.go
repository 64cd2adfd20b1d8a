package chat

// Before says what a run of messages leaves out at its start.
type Before struct {
	// Todos is the task list in force where the run starts.
	Todos *TodoList `json:"todos,omitempty"`
}

// Page is a run of a conversation's messages. Before is nil if it has the first.
type Page struct {
	Messages []Message `json:"messages"`
	Before   *Before   `json:"before,omitempty"`
}

// Tail returns the last n messages, and more if that keeps a result with its call.
func Tail(messages []Message, n int) Page {
	start := max(0, len(messages)-max(1, n))
	for start > 0 && messages[start].Role == Tool {
		start--
	}
	page := Page{Messages: messages[start:]}
	if start > 0 {
		todos := LatestTodos(messages[:start])
		page.Before = &Before{&todos}
	}
	return page
}

// Trim returns the state with only the Tail of its messages.
func (s *State) Trim(n int) *State {
	trimmed, page := *s, Tail(s.Messages, n)
	trimmed.Messages, trimmed.Before = page.Messages, page.Before
	return &trimmed
}
