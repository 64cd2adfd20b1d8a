package legacy

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"strings"

	"hermes/backend/chat"
)

// A message is a row of state.db.
type message struct {
	ID                              int64
	Role                            chat.Role
	Body                            []byte
	ToolCallID, ToolCalls, ToolName string
	Reasoning, ReasoningContent     string
	Timestamp                       float64
	// Active is nil in the releases that had only active ones.
	Active    *bool
	Compacted bool
}

const summarised = "Python Hermes summarised the messages up to here. Its summary is among those that follow."

// convert returns the messages after an id, without those that were undone.
func convert(rows []message, after int64) (messages []chat.Message) {
	tools, replaced := map[string]string{}, false
	for _, row := range rows {
		active := row.Active == nil || *row.Active
		if !active && !row.Compacted || row.Role != chat.User && row.Role != chat.Assistant && row.Role != chat.Tool {
			continue
		}
		m := row.chat()
		for _, call := range m.Calls {
			tools[call.ID] = call.Name
		}
		if m.Role == chat.Tool {
			m.CallID, m.Tool = row.ToolCallID, cmp.Or(row.ToolName, tools[row.ToolCallID])
		}
		if row.ID > after && active && replaced {
			messages = append(messages, chat.Message{Role: chat.User, Kind: chat.Summary, Text: summarised, Time: m.Time})
		}
		if replaced = !active; row.ID > after {
			messages = append(messages, m)
		}
	}
	return messages
}

func (row message) chat() chat.Message {
	m := chat.Message{Role: row.Role, Time: millis(row.Timestamp), Reasoning: cmp.Or(row.Reasoning, row.ReasoningContent)}
	m.Text, m.Images = content(row.Body)
	var calls []struct {
		ID       string
		Function struct {
			Name      string
			Arguments json.RawMessage
		}
	}
	_ = json.Unmarshal([]byte(row.ToolCalls), &calls) // most rows have none
	for _, call := range calls {
		args := string(call.Function.Arguments)
		_ = json.Unmarshal(call.Function.Arguments, &args) // as a rule they are in a string
		if !json.Valid([]byte(args)) || !strings.HasPrefix(strings.TrimSpace(args), "{") {
			args = "{}"
		}
		m.Calls = append(m.Calls, chat.ToolCall{ID: call.ID, Name: call.Function.Name, Args: args})
	}
	return m
}

func content(body []byte) (text string, images []chat.Image) {
	var parts []struct {
		Text  string
		Image struct{ URL string } `json:"image_url"`
	}
	body, structured := bytes.CutPrefix(body, []byte("\x00json:"))
	if structured {
		_ = json.Unmarshal(body, &parts) // a part of another shape costs only itself
	}
	if parts == nil {
		return strings.ToValidUTF8(string(body), "\ufffd"), nil
	}
	var texts []string
	for _, part := range parts {
		_, encoded, _ := strings.Cut(part.Image.URL, ";base64,")
		data, _ := base64.StdEncoding.DecodeString(encoded) // what is not whole is no image
		if image, err := chat.NewImage(data); err == nil {
			images = append(images, image)
		} else {
			texts = append(texts, cmp.Or(part.Text, "[an attachment that was not imported]"))
		}
	}
	return strings.Join(texts, "\n"), images
}
