package kanban

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Brief is what a worker is told of its task. Long threads are cut to their latest part.
func (d Detail) Brief() string {
	const comments, runs = 30, 10
	var b strings.Builder
	section := func(title string, entries []string) {
		if len(entries) > 0 {
			fmt.Fprintf(&b, "\n\n## %s\n\n%s", title, strings.Join(entries, "\n"))
		}
	}
	t := d.Task
	b.WriteString(strings.TrimSpace(fmt.Sprintf("# Task %s: %s\n\n%s", t.ID, t.Title, t.Body)))
	if t.InReview {
		section("Handed in for review by "+t.Assignee, []string{t.handover()})
	} else if t.over() && t.Result != "" {
		section("Result", []string{t.handover()})
	}
	section("Tasks that came before", each(d.Parents, func(p Task) string {
		return strings.TrimSpace(fmt.Sprintf("- %s, %s (%s): %s", p.ID, p.Title, p.Status, clip(p.handover())))
	}))
	section("Tasks that wait for this one", each(d.Children, func(c Task) string { return fmt.Sprintf("- %s, %s", c.ID, c.Title) }))
	section("Attachments", each(d.Attachments, func(a Attachment) string { return fmt.Sprintf("- %s (%s, %d bytes)", a.Path, a.ContentType, a.Size) }))
	ended := d.Runs
	if n := len(ended); n > 0 && ended[n-1].Outcome == "" {
		ended = ended[:n-1]
	}
	section("Earlier runs, whose work may be in the folder", each(ended[max(0, len(ended)-runs):], func(r Run) string {
		return fmt.Sprintf("- %s, %s: %s", r.Profile, r.Outcome, clip(r.Summary))
	}))
	section("Comments", each(d.Comments[max(0, len(d.Comments)-comments):], func(c Comment) string { return "- " + c.Author + ": " + clip(c.Body) }))
	return b.String()
}

func (t Task) handover() string {
	if len(t.Metadata) == 0 {
		return t.Result
	}
	metadata, _ := json.Marshal(t.Metadata) // it was read from JSON
	return t.Result + "\nMetadata: " + string(metadata)
}

// clip shortens an entry, and indents its lines so that none can pass for the next entry.
func clip(text string) string {
	const most = 8 << 10
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "… (cut)"
	}
	return strings.ReplaceAll(text, "\n", "\n  ")
}

func each[T any](items []T, line func(T) string) (lines []string) {
	for _, item := range items {
		lines = append(lines, line(item))
	}
	return lines
}
