package chat

import (
	"maps"
	"slices"
	"strings"
)

// Status says what a conversation is doing.
type Status string

// The statuses.
const (
	Idle    Status = "idle"
	Running Status = "running"
	Waiting Status = "waiting"
)

// Conversation is what is known about a chat apart from its messages.
type Conversation struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Source string `json:"source"`
	Dir    string `json:"dir"`
	// Project is the id of the project that the chat was put in. Without one, it belongs to any that has Dir.
	Project string `json:"project,omitempty"`
	Pinned  bool   `json:"pinned"`
	// Created and Updated are in Unix milliseconds.
	Created int64 `json:"created"`
	Updated int64 `json:"updated"`

	Provider string `json:"provider"`
	Model    string `json:"model"`
	Effort   string `json:"effort"`

	// Parent is the chat that started this one as its agent.
	Parent string `json:"parent,omitempty"`
	// Cap is for ParseCap, and replaces the one in the settings unless it is empty.
	Cap  string `json:"cap,omitempty"`
	Goal *Goal  `json:"goal,omitempty"`

	// Usage includes that of the chat's agents.
	Usage Usage `json:"usage"`
	// ContextUsed is the latest message's Context.
	ContextUsed int `json:"contextUsed"`
	// ContextWindow is 0 when the model's window is unknown.
	ContextWindow int `json:"contextWindow"`
}

// The sources of the conversations that Hermes starts by itself.
const (
	FromSubagent   = "subagent"
	FromBackground = "background"
	FromCron       = "cron"
	FromKanban     = "kanban"
)

// Entry is a conversation in a list.
type Entry struct {
	Chat Conversation `json:"chat"`
	// Preview is the start of the first message, for a chat that has no title.
	Preview string `json:"preview"`
	Status  Status `json:"status" ts_type:"'idle' | 'running' | 'waiting'"`
	// Failed is set if the latest turn that this process saw ended in an error.
	Failed bool `json:"failed,omitempty"`
}

// Activity is the part of a conversation's state that is not stored.
type Activity struct {
	Status    Status     `json:"status" ts_type:"'idle' | 'running' | 'waiting'"`
	Questions []Question `json:"questions,omitempty"`
	Queue     []Queued   `json:"queue,omitempty"`
	Wait      *Wait      `json:"wait,omitempty"`
	// Failure is why the latest turn ended early.
	Failure *Failure `json:"failure,omitempty"`
	Yolo    bool     `json:"yolo,omitempty"`
	// Agents and Heartbeat go on between turns.
	Agents    []Agent    `json:"agents,omitempty"`
	Heartbeat *Heartbeat `json:"heartbeat,omitempty"`
}

// Input is what a person sends.
type Input struct {
	Text    string  `json:"text"`
	Images  []Image `json:"images,omitempty"`
	Spoken  bool    `json:"spoken,omitempty"`
	Arrival int64   `json:"arrival,omitempty"`
}

// Queued is input that the model has not seen yet.
type Queued struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Steer is set if it joins the running turn instead of starting the next.
	Steer bool `json:"steer,omitempty"`
	// Arrival is that of the input.
	Arrival int64 `json:"-"`
}

// Wait explains a pause in a turn, such as the time before a retry.
type Wait struct {
	Reason string `json:"reason"`
	// Until is in Unix milliseconds, or 0 if the end is unknown.
	Until int64 `json:"until,omitempty"`
}

// Failure tells a person what went wrong and what to do about it.
type Failure struct {
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

// Draft is the reply that is being streamed.
type Draft struct {
	Text      string `json:"text,omitempty"`
	Reasoning string `json:"reasoning,omitempty"`
}

// Output is text printed by a tool call that is still running.
type Output struct {
	CallID string `json:"callId"`
	Text   string `json:"text"`
}

// State is all that a surface needs to draw a conversation.
type State struct {
	Chat     Conversation `json:"chat"`
	Messages []Message    `json:"messages"`
	// Before is set if Messages has only the latest ones.
	Before   *Before  `json:"before,omitempty"`
	Activity Activity `json:"activity"`
	Draft    Draft    `json:"draft"`
	// Outputs holds the latest output of running calls, by call id.
	Outputs map[string]string `json:"outputs,omitempty"`

	// These spare a long draft from being copied for each piece.
	text, reasoning *strings.Builder
}

// Event is one change to a State. Besides Seq, exactly one field is set.
type Event struct {
	// Seq rises by one with each event of a conversation.
	Seq int64 `json:"seq"`
	// State replaces everything. A watcher's first event has it, and so does
	// the one that follows a gap.
	State *State `json:"state,omitempty"`
	// Message is appended. An assistant message ends the draft, and a tool
	// result ends its call's output.
	Message *Message `json:"message,omitempty"`
	// Delta extends the draft.
	Delta *Draft `json:"delta,omitempty"`
	// Discard drops the draft, because the request is being made again.
	Discard bool `json:"discard,omitempty"`
	// Output extends a running call's output.
	Output *Output `json:"output,omitempty"`
	// DropFrom removes the message with this id and all after it.
	DropFrom int64         `json:"dropFrom,omitempty"`
	Chat     *Conversation `json:"chat,omitempty"`
	// Activity replaces the activity. Going idle ends the draft and all output.
	Activity *Activity `json:"activity,omitempty"`
	// News is for whoever is watching, and changes nothing.
	News string `json:"news,omitempty"`
}

// OutputTail is how many bytes of a running call's output a State keeps.
const OutputTail = 16 << 10

// Apply makes the change that e describes. It never alters a slice element in
// place, so a Clone taken earlier stays as it was.
func (s *State) Apply(e Event) {
	switch {
	case e.State != nil:
		*s = e.State.Clone()
	case e.Message != nil:
		s.Messages = append(s.Messages, *e.Message)
		s.Chat.Updated = max(s.Chat.Updated, e.Message.Time)
		delete(s.Outputs, e.Message.CallID)
		if e.Message.Role == Assistant {
			s.dropDraft()
		}
	case e.Delta != nil:
		s.text = extend(&s.Draft.Text, s.text, e.Delta.Text)
		s.reasoning = extend(&s.Draft.Reasoning, s.reasoning, e.Delta.Reasoning)
	case e.Discard:
		s.dropDraft()
	case e.Output != nil:
		s.addOutput(*e.Output)
	case e.DropFrom != 0:
		if i := slices.IndexFunc(s.Messages, func(m Message) bool { return m.ID == e.DropFrom }); i >= 0 {
			s.Messages = slices.Clip(s.Messages[:i])
		}
	case e.Chat != nil:
		s.Chat = *e.Chat
	case e.Activity != nil:
		s.Activity = *e.Activity
		if s.Activity.Status == Idle {
			s.dropDraft()
			s.Outputs = nil
		}
	}
}

func (s *State) dropDraft() { s.Draft, s.text, s.reasoning = Draft{}, nil, nil }

// extend appends to a text, and returns the builder that holds it. One that holds anything else is not used.
func extend(text *string, b *strings.Builder, more string) *strings.Builder {
	if b == nil || b.Len() != len(*text) {
		b = &strings.Builder{}
		b.WriteString(*text)
	}
	b.WriteString(more)
	*text = b.String()
	return b
}

func (s *State) addOutput(o Output) {
	text := s.Outputs[o.CallID] + o.Text
	if over := len(text) - OutputTail; over > 0 {
		text = strings.ToValidUTF8(text[over:], "")
	}
	if s.Outputs == nil {
		s.Outputs = map[string]string{}
	}
	s.Outputs[o.CallID] = text
}

// Clone returns a State that later calls of s.Apply leave alone.
func (s *State) Clone() State {
	c := *s
	c.text, c.reasoning = nil, nil
	c.Messages = slices.Clip(s.Messages)
	if c.Messages == nil {
		c.Messages = []Message{}
	}
	c.Outputs = maps.Clone(s.Outputs)
	return c
}
