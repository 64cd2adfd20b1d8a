package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"hermes/backend/chat"
)

const leaveOut = "Leave it out"

// asker returns the caller that a server's question is for. The protocol does
// not say, so there is none while several conversations have calls under way.
func (s *Server) asker() (found *caller) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.callers {
		if c.Ask == nil || found != nil && found.Chat != c.Chat {
			return nil
		}
		found = c
	}
	return found
}

// elicit puts a server's form to the person whose call it is answering, a question for each field.
func (s *Server) elicit(ctx context.Context, req *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
	var form jsonschema.Schema
	data, _ := json.Marshal(req.Params.RequestedSchema) // it came from JSON
	c, declined := s.asker(), &sdk.ElicitResult{Action: "decline"}
	if c == nil || req.Params.URL != "" {
		return declined, nil
	} else if err := json.Unmarshal(data, &form); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.ctx, cancel)()

	names := slices.Sorted(maps.Keys(form.Properties))
	var questions []chat.Clarification
	for _, name := range names {
		questions = append(questions, question(name, form.Properties[name], slices.Contains(form.Required, name)))
	}
	if names == nil {
		questions = []chat.Clarification{{Choices: []string{"Yes", "No"}}}
	}
	questions[0].Question = strings.TrimSpace(fmt.Sprintf("The MCP server %s asks: %s\n%s", s.Name, req.Params.Message, questions[0].Question))
	answer, err := c.Ask(ctx, chat.Question{Clarify: questions})
	if err != nil {
		return &sdk.ElicitResult{Action: "cancel"}, nil
	} else if len(answer.Replies) != len(questions) || names == nil && !slices.Equal(answer.Replies[0].Values, []string{"Yes"}) {
		return declined, nil
	}
	content := map[string]any{}
	for i, name := range names {
		if given := answer.Replies[i].Values; len(given) > 0 && given[0] != "" && given[0] != leaveOut {
			content[name] = fieldValue(form.Properties[name], given)
		}
	}
	return &sdk.ElicitResult{Action: "accept", Content: content}, nil
}

func question(name string, field *jsonschema.Schema, required bool) chat.Clarification {
	q := chat.Clarification{Question: cmp.Or(field.Title, name), Multi: field.Type == "array"}
	if field.Description != "" {
		q.Question += ": " + field.Description
	}
	var usual any
	if json.Unmarshal(field.Default, &usual) == nil && !q.Multi {
		q.Choices = []string{fmt.Sprint(usual)}
	} else if !required {
		q.Choices = []string{leaveOut}
	}
	for _, value := range options(field) {
		if text := fmt.Sprint(value); !slices.Contains(q.Choices, text) {
			q.Choices = append(q.Choices, text)
		}
	}
	return q
}

func options(field *jsonschema.Schema) []any {
	if field.Type == "boolean" {
		return []any{true, false}
	} else if field.Items != nil {
		field = field.Items
	}
	values := slices.Clone(field.Enum)
	for _, option := range slices.Concat(field.OneOf, field.AnyOf) {
		if option.Const != nil {
			values = append(values, *option.Const)
		}
	}
	return values
}

// fieldValue leaves as text what does not parse, which the library then refuses with the reason.
func fieldValue(field *jsonschema.Schema, given []string) any {
	switch text := strings.TrimSpace(given[0]); field.Type {
	case "array":
		return given
	case "boolean":
		return slices.Contains([]string{"true", "yes", "y"}, strings.ToLower(text))
	case "number", "integer":
		if n, err := strconv.ParseFloat(text, 64); err == nil {
			return n
		}
	}
	return given[0]
}
