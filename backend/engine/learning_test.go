package engine

import (
	"context"
	"fmt"
	"strings"
	"testing"
)

func inReview(steps ...step) []step {
	for i := range steps {
		steps[i].Review = true
	}
	return steps
}

// told returns the first news that follows an act.
func (u *user) told(act func()) string {
	u.Helper()
	ctx, cancel := context.WithTimeout(u.Context(), patience)
	defer cancel()
	for batch := range u.chat.Watch(ctx) {
		act()
		act = func() {}
		for _, e := range batch {
			if e.News != "" {
				return e.News
			}
		}
	}
	u.Fatal("there was no news")
	return ""
}

func TestACorrectedTurnIsReviewedOnACopy(t *testing.T) {
	u := newUser(t, "")
	u.turn("Indent the file", say("Done, with spaces."))
	u.model.Script(inReview(
		call("write_file", args{"path": "notes.txt", "content": "spoilt"}),
		call("memory", args{"target": "user", "action": "add", "content": "Indents with tabs."}),
		createSkill("indent", "Use tabs."), say("Saved."),
	)...)
	u.has(u.told(func() { u.start("No, I said tabs", say("Fixed.")) }), "Remembered: Indents with tabs.", "Skill created: indent")

	live, review := u.lastRequest(), u.model.Reviews()[0]
	u.equal(fmt.Sprint(review.System, review.Tools, review.Messages[:len(live.Messages)]), fmt.Sprint(live.System, live.Tools, live.Messages))
	u.equal(u.contentOf("notes.txt"), "colour: red\n")
	u.turn("Thanks", say("Welcome."))
	u.equal(u.lastRequest().System, live.System)
	u.lacks(u.sent()+u.stored(), "Review", "Indents with")

	u.has(u.nextPrompt(), "Indents with tabs.", "- indent: About indent.")
	u.has(fmt.Sprint(u.enter("/journey").Rows), "by the review", "by the review")
	u.has(fmt.Sprint(u.enter("/curator").Rows), "indent", "made by Hermes")
	u.enter("/journey undo 1")
	u.enter("/journey undo 2")
	u.lacks(u.nextPrompt(), "Indents with", "- indent:")
}

func TestRefine(t *testing.T) {
	u := newUser(t, "")
	refine := func() { u.enter("/refine the way I greet") }
	u.has(u.refused("/refine"), "nothing to review")
	u.turn("Hello", say("Hello."))
	u.has(u.told(refine), "nothing to save")
	u.has(u.model.Reviews()[0].UserText(), "the way I greet")

	u.model.Script(inReview(step{Status: 400, Error: "no such model"})...)
	u.has(u.told(refine), "The review failed", "no such model")
	u.equal(u.idle().Activity.Failure == nil, true)
}

func TestAReviewFitsItsModelsWindow(t *testing.T) {
	u := newUser(t, "  context_length: 16000\ncompression: {enabled: false}")
	for i := range 4 {
		u.turn(fmt.Sprint("Part ", i, strings.Repeat(" word", 3000)), run("true"), say("Read."))
	}
	u.told(func() { u.enter("/refine") })
	sent := fmt.Sprint(u.model.Reviews()[0].Messages)
	u.has(sent, "left out", "Part 3", "[Review:")
	u.lacks(sent, "Part 1")
}
