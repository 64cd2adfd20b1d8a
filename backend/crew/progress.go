package crew

import (
	"encoding/json"
	"time"

	"hermes/backend/chat"
	"hermes/backend/session"
)

// follow returns when the member's work has ended.
func (c *Crew) follow(m *Member) {
	for batch := range m.Session.Watch(m.ctx) {
		for _, e := range batch {
			if e.Message != nil || e.State != nil {
				c.note(m, m.Session.State().Messages)
				break
			}
		}
	}
}

func (c *Crew) note(m *Member, messages []chat.Message) {
	steps, doing := 0, ""
	for _, message := range messages {
		if message.Role == chat.Tool {
			steps++
		}
	}
	if open := chat.OpenCalls(messages); len(open) > 0 {
		doing = session.OneLine(c.Mask(describe(open[0])), 100)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if m.agent.Steps, m.agent.Doing = steps, doing; c.due == nil {
		c.due = time.AfterFunc(pace, func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.show()
		})
	}
}

// describe names a call and what it acts on.
func describe(call chat.ToolCall) string {
	var args map[string]any
	_ = json.Unmarshal([]byte(call.Args), &args) // always an object
	for _, name := range []string{"command", "pattern", "query", "path", "url", "name"} {
		if subject, ok := args[name].(string); ok {
			return call.Name + " " + subject
		}
	}
	return call.Name
}
