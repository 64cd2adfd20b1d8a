// Package desktop has small tools of the window: reactions, and what lies behind it on the screen.
package desktop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"hermes/backend/chat"
	"hermes/backend/tool"
	"hermes/backend/tools/browsing"
)

type reactArgs struct {
	Emoji string `json:"emoji" jsonschema:"One emoji, or an empty string to take yours back"`
	Back  int    `json:"messages_back,omitempty" jsonschema:"0 is the user's latest message, 1 the one before"`
	Row   int64  `json:"message_row_id,omitempty" jsonschema:"The row_id from an earlier result"`
}

// React returns react_to_message, which is offered only while enabled says so.
func React(messages func() []chat.Message, enabled func() bool) tool.Tool {
	return tool.New(tool.Spec[reactArgs]{
		Name: "react_to_message", Toolset: browsing.PaneToolset,
		Description: "Put an emoji on one of the user's messages. Use it sparingly, and never in place of an answer.",
		Check: func() error {
			if !enabled() {
				return errors.New("display.message_reactions is off")
			}
			return nil
		},
		Run: func(_ context.Context, _ tool.Call, args reactArgs) (tool.Result, error) {
			emoji := strings.TrimSpace(args.Emoji)
			if emoji != "" && !isEmoji(emoji) {
				return tool.Result{}, errors.New("emoji must be a single emoji character, not a name or several")
			}
			id, err := target(messages(), args)
			if err != nil {
				return tool.Result{}, err
			}
			reactions := []map[string]string{}
			if emoji != "" {
				reactions = append(reactions, map[string]string{"emoji": emoji, "author": "agent"})
			}
			return tool.Result{
				Value:   map[string]any{"success": true, "row_id": id, "reactions": reactions},
				Details: chat.Details{Reaction: &chat.Reaction{Message: id, Emoji: emoji}},
			}, nil
		},
	})
}

func isEmoji(text string) bool {
	const presentation, keycap = '\ufe0f', '\u20e3'
	pictorial := func(r rune) bool { return unicode.Is(unicode.So, r) || r == presentation || r == keycap }
	return len(text) <= 64 && uniseg.GraphemeClusterCount(text) == 1 && strings.ContainsFunc(text, pictorial)
}

func target(messages []chat.Message, args reactArgs) (int64, error) {
	seen := 0
	for _, m := range slices.Backward(messages) {
		if !m.StartsTurn() && m.Kind != chat.Steer {
			continue
		}
		if m.ID == args.Row || args.Row == 0 && seen == args.Back {
			return m.ID, nil
		}
		seen++
	}
	if args.Row != 0 {
		return 0, fmt.Errorf("no message of the user's in this chat has the row id %d", args.Row)
	}
	return 0, fmt.Errorf("messages_back must be from 0 to %d", seen-1)
}
