// Package clarify is the tool with which the agent asks the user a question.
package clarify

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/tool"
)

const (
	maxChoices   = 4
	maxQuestions = 5
)

type args struct {
	Question    string     `json:"question,omitempty"`
	Choices     []string   `json:"choices,omitempty" jsonschema:"Up to 4, the best first. The user can always type something else"`
	MultiSelect bool       `json:"multi_select,omitempty"`
	Questions   []question `json:"questions,omitempty" jsonschema:"Up to 5 independent questions at once, instead of question"`
}

type question struct {
	ID          string   `json:"id,omitempty"`
	Question    string   `json:"question"`
	Choices     []string `json:"choices,omitempty"`
	MultiSelect bool     `json:"multi_select,omitempty"`
}

type response struct {
	ID       string   `json:"id,omitempty"`
	Question string   `json:"question"`
	Choices  []string `json:"choices_offered"`
	// Response is a list for a multi-select question, and otherwise text.
	Response any  `json:"user_response"`
	TimedOut bool `json:"timed_out,omitempty"`
}

// Asker puts a question to a person.
type Asker func(context.Context, chat.Question) (chat.Answer, error)

// Tool returns the clarify tool. Check says why nobody can be asked, if so.
func Tool(ask Asker, check func() error) tool.Tool {
	return tool.New(tool.Spec[args]{
		Name: "clarify", Toolset: "clarify", Check: check,
		Description: "Ask the user and wait for the answer, when a decision is theirs to make. " +
			"Offer choices where you can. A blank response means that they skipped the question. Not for permission to run a command.",
		Run: func(ctx context.Context, _ tool.Call, a args) (tool.Result, error) { return run(ctx, ask, a) },
	})
}

func run(ctx context.Context, ask Asker, a args) (tool.Result, error) {
	questions := a.Questions
	if len(questions) == 0 {
		questions = []question{{Question: a.Question, Choices: a.Choices, MultiSelect: a.MultiSelect}}
	}
	asked, err := clarifications(questions)
	if err != nil {
		return tool.Result{}, err
	}
	answer, err := ask(ctx, chat.Question{Clarify: asked})
	timedOut := errors.Is(err, chat.ErrTimedOut)
	if ctx.Err() != nil {
		return tool.Result{}, errors.New("the turn was stopped before the user answered")
	}
	if err != nil && !timedOut {
		return tool.Result{}, err
	}

	var (
		responses []response
		result    = tool.Result{Details: chat.Details{Summary: "skipped"}}
	)
	for i, q := range asked {
		values := []string{}
		if i < len(answer.Replies) {
			values = append(values, answer.Replies[i].Values...)
			result.Details.Summary = "answered"
		}
		text := strings.Join(values, ", ")
		r := response{ID: questions[i].ID, Question: q.Question, Choices: q.Choices, Response: text}
		if q.Multi {
			r.Response = values
		}
		responses = append(responses, r)
		result.Details.Output += q.Question + "\n→ " + text + "\n"
	}
	if timedOut {
		result.Details.Summary = "no answer in time"
	}
	if len(a.Questions) == 0 {
		responses[0].TimedOut = timedOut
		result.Value = responses[0]
	} else {
		result.Value = struct {
			Responses []response `json:"responses"`
			TimedOut  bool       `json:"timed_out,omitempty"`
		}{responses, timedOut}
	}
	return result, nil
}

func clarifications(questions []question) ([]chat.Clarification, error) {
	if len(questions) > maxQuestions {
		return nil, fmt.Errorf("ask at most %d questions at once", maxQuestions)
	}
	var all []chat.Clarification
	for _, q := range questions {
		c := chat.Clarification{Question: strings.TrimSpace(q.Question)}
		for _, choice := range q.Choices {
			// Surfaces label the first choice themselves.
			if choice = strings.TrimSpace(strings.TrimSuffix(choice, "(Recommended)")); choice != "" {
				c.Choices = append(c.Choices, choice)
			}
		}
		if c.Multi = q.MultiSelect && len(c.Choices) > 0; c.Question == "" {
			return nil, errors.New("give a question, or a list of questions")
		}
		if len(c.Choices) > maxChoices {
			return nil, fmt.Errorf("offer at most %d choices for a question", maxChoices)
		}
		all = append(all, c)
	}
	return all, nil
}
