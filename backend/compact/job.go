package compact

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/memory"
	"hermes/backend/tool"
)

// Job is one compaction.
type Job struct {
	Budget
	Wish
	// Messages is the whole conversation.
	Messages []chat.Message
	// Needed is set if the compaction should go ahead even for a small gain.
	Needed bool
	// Searchable is set if the agent has session_search.
	Searchable bool
	// Memory has the pages to which lasting facts may be added.
	Memory []memory.Page
	// Ask sends text to a model under Instructions. AskWindow and AskOutput are what that model can read and write, or 0 if unknown.
	Ask                  func(ctx context.Context, text string) (string, error)
	AskWindow, AskOutput int
}

// Outcome is a compaction that has yet to be stored.
type Outcome struct {
	// Summary is to be appended to the conversation.
	Summary chat.Message
	// Facts are to be remembered.
	Facts []Fact
	// Before is the size in tokens that the Summary's Context replaces.
	Before int
}

// mostNotes bounds the notes that are asked for, in tokens, so that they fit any model's reply.
const mostNotes = 4000

// Run has the older messages summarised. It changes nothing.
func (j Job) Run(ctx context.Context) (Outcome, error) {
	view := j.Fit(View(j.Messages))
	room := max(cmp.Or(j.Limit(), j.Size(view))-j.Prefix, leastRoom)
	cut := j.cut(view, min(room, tokens(view...)))
	if cut == 0 {
		return Outcome{}, ErrNothingToCut
	}
	old, covers := view[:cut], view[cut-1].ID
	if cut == 1 && old[0].Kind == chat.Summary {
		covers = old[0].Covers
	}
	w := writer{Job: j}
	if old[0].Kind == chat.Summary {
		w.notes, old = notesIn(old[0].Text), old[1:]
	}

	before, after := j.frame(covers, min(room, tokens(view[:cut]...)), room)
	freed := tokens(view[:cut]...) - tokens(chat.Message{Text: before + after})
	kept := min(len(w.notes)/bytesPerToken, room/5)
	if gain := freed - kept; gain < leastGain || gain < room/4 && !j.Needed {
		return Outcome{}, ErrNothingToCut
	}
	w.aim, w.most = min((freed+kept)/2, room/5, mostNotes), min(freed, room/2)
	if err := w.read(ctx, old); err != nil {
		return Outcome{}, err
	}

	summary := chat.Message{Role: chat.User, Kind: chat.Summary, Text: before + w.notes + after, Covers: covers}
	// The estimate is scaled by how far off it is for the conversation as it stands.
	size := j.counted(view)
	summary.Context = size * (j.Prefix + tokens(summary) + tokens(view[cut:]...)) / (j.Prefix + tokens(view...))
	return Outcome{Summary: summary, Facts: w.facts, Before: size}, nil
}

const notesStart, notesEnd = "\n<notes>\n", "\n</notes>\n"

// notesIn returns the part of a summary that a model wrote.
func notesIn(summary string) string {
	_, rest, ok := strings.Cut(summary, notesStart)
	if !ok {
		return summary
	}
	notes, _, _ := strings.Cut(rest, notesEnd)
	return notes
}

// frame returns the text around the notes. It quotes what is too important to
// leave to a model, which would reword it a little with each summary.
func (j Job) frame(covers int64, replaced, room int) (before, after string) {
	end := len(j.Messages)
	if i := slices.IndexFunc(j.Messages, func(m chat.Message) bool { return m.ID > covers }); i >= 0 {
		end = i
	}
	latest := min(startOfLast(j.Messages, 1), end)

	before = "[Hermes replaced the earlier part of this conversation with this summary, to make room. It is a record, not a new request." +
		" Read a file or a skill again before you rely on its exact text."
	if j.Searchable {
		before += " session_search still finds the original messages."
	}
	before += "]\n"
	said := func(m chat.Message) bool { return m.Text != "" && (own(m) || m.Role == chat.Assistant) }
	if opening := quote(j.Messages[:min(latest, max(0, j.ProtectFirstN))], said, replaced/10); opening != "" {
		before += "\n[How the conversation began]\n" + opening
	}

	after = notesEnd
	if todos := openTodos(j.Messages[:end]); todos != "" {
		after += "\n[Your to-do list at that point]\n" + tool.Clip(todos, room/10*bytesPerToken)
	}
	if request := quote(j.Messages[latest:end], own, room/4); request != "" {
		after += "\n[The user's latest request. The notes, and any messages below, say how far you got.]\n" + request
	}
	return before + notesStart, after + "\n[End of the summary. Whatever follows is newer.]"
}

// quote transcribes some of the messages in about so many tokens.
func quote(messages []chat.Message, wanted func(chat.Message) bool, size int) string {
	var b strings.Builder
	for _, m := range messages {
		if wanted(m) {
			b.WriteString(entry(speaker(m), m.Text))
		}
	}
	return tool.Clip(b.String(), size*bytesPerToken)
}

// openTodos lists the agent's tasks, unless all are over.
func openTodos(messages []chat.Message) string {
	items := chat.LatestTodos(messages).Items
	if !slices.ContainsFunc(items, func(t chat.Todo) bool { return t.Status == "pending" || t.Status == "in_progress" }) {
		return ""
	}
	var b strings.Builder
	for _, t := range items {
		b.WriteString(entry(fmt.Sprintf("%s (%s)", t.ID, t.Status), t.Content))
	}
	return b.String()
}
