package skill

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"hermes/backend/chat"
)

const steps = "One.\nTwo.\nThree.\nFour.\nFive."

func patch(name, old, text string) Operation {
	return Operation{Action: "patch", Name: name, Old: old, Text: text}
}

func TestUndoSparesLaterChanges(t *testing.T) {
	r := newRig(t, "")
	made := r.change(
		Operation{Action: "create", Name: "tea", Text: text("tea", steps)},
		Operation{Action: "write_file", Name: "tea", File: "scripts/boil", Text: "#!/bin/sh\n"},
	)
	first, second := r.change(patch("tea", "One.", "Uno.")), r.change(patch("tea", "Five.", "Cinq."))
	r.settle(first, chat.Undone)
	r.equal(r.read("tea/SKILL.md"), text("tea", strings.Replace(steps, "Five", "Cinq", 1)))

	r.fails(r.Settle(t.Context(), made, chat.Undone), "has changed since")
	r.equal(r.read("tea/scripts/boil"), "#!/bin/sh\n")
	r.settle(second, chat.Undone)
	r.settle(made, chat.Undone)
	r.equal(r.offered()+r.read("tea/scripts/boil"), "no file")
	r.settle(made, chat.Learnt)
	r.equal(r.read("tea/SKILL.md"), text("tea", steps))
}

func TestBadChangesLeaveNoTrace(t *testing.T) {
	r := newRig(t, "")
	r.create("tea", steps)
	r.write("food/cake/SKILL.md", text("cake", "Bake."))
	for why, op := range map[string]Operation{
		"named tea already":        {Action: "create", Name: "TEA", Text: text("tea", "Again.")},
		"is a category":            {Action: "create", Name: "food", Text: text("food", "Eat.")},
		"start with front matter":  {Action: "create", Name: "bare", Text: "Just text."},
		"must be tea":              patch("tea", "name: tea", "name: coffee"),
		"does not end":             patch("tea", "---\nOne.", "One."),
		"secret":                   patch("tea", "Two.", "Use sk-secret."),
		"100,000":                  patch("tea", "Two.", strings.Repeat("x", maxMain)),
		"must be in references/":   {Action: "write_file", Name: "tea", File: "loose.md", Text: "Text."},
		"needs its SKILL.md":       {Action: "remove_file", Name: "tea", File: "skill.md"},
		`no skill named "nothing"`: {Action: "delete", Name: "tea", Into: "nothing"},
		"part of Hermes":           {Action: "delete", Name: "plan"},
	} {
		r.refuses(why, patch("cake", "Bake.", "Burn."), op)
	}
	r.equal(r.read("tea/SKILL.md")+r.read("food/cake/SKILL.md"), text("tea", steps)+text("cake", "Bake."))
	r.equal(r.offered(), "tea cake")
}

func TestDeletingArchives(t *testing.T) {
	r := newRig(t, "")
	r.create("tea", "First.")
	r.write("tea/assets/cup.png", "\x89PNG\x00")
	gone := r.change(Operation{Action: "delete", Name: "tea"})
	r.create("tea", "Second.")
	r.fails(r.Settle(t.Context(), gone, chat.Undone), "in the way")
	r.fails(r.Restore(t.Context(), "tea"), "another skill")
	r.must(r.Remove(t.Context(), "tea"))
	r.settle(gone, chat.Undone)
	r.equal(r.read("tea/assets/cup.png"), "\x89PNG\x00")
	r.equal(len(r.Archived()), 1)
}

func TestChangingABundledSkillCopiesIt(t *testing.T) {
	r := newRig(t, "")
	id := r.change(patch("plan", "# Plan before doing", "# Think"))
	r.has(r.read("plan/SKILL.md"), "# Think", "Open points")
	r.settle(id, chat.Undone)
	r.equal(r.skill("plan").Origin, Bundled)
}

func TestProposalsWait(t *testing.T) {
	r := newRig(t, "skills: {write_approval: true}")
	id := r.create("tea", steps)
	r.equal(r.offered(), "")
	r.settle(id, chat.Learnt)
	stale := r.change(patch("tea", "Two.", "Theirs."))
	r.as(chat.Source{}).change(patch("tea", "Two.", "Mine."))
	r.fails(r.Settle(t.Context(), stale, chat.Learnt), "has changed since")
	r.settle(r.change(Operation{Action: "delete", Name: "tea"}), chat.Rejected)
	r.has(r.read("tea/SKILL.md"), "Mine.")
}

func TestAReviewKeepsToItsOwn(t *testing.T) {
	r := newRig(t, "skills: {external_dirs: [other]}").as(chat.Source{Chat: "chat", Teacher: chat.Review})
	r.create("tea", steps)
	r.write("../other/theirs/SKILL.md", text("theirs", steps))
	r.refuses("a review may only", patch("theirs", "One.", "Uno."))
	r.refuses("a review may only", Operation{Action: "delete", Name: "tea"})
	r.must(r.Pin(t.Context(), "tea", true))
	r.refuses("pinned", patch("tea", "One.", "Uno."))
	r.as(chat.Source{Chat: "chat"}).refuses("pinned", Operation{Action: "delete", Name: "tea"})
}

func TestSavingKeepsLineEndsAndOthersChanges(t *testing.T) {
	r := newRig(t, "").as(chat.Source{})
	was := text("tea", steps)
	saved := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	r.write("tea/SKILL.md", saved(strings.Replace(was, "Five", "Cinq", 1)))
	r.must(r.Save(t.Context(), "tea", Main, was, strings.Replace(was, "One", "Uno", 1)))
	r.equal(r.read("tea/SKILL.md"), saved(strings.NewReplacer("One", "Uno", "Five", "Cinq").Replace(was)))
	r.fails(r.Save(t.Context(), "tea", Main, was, strings.Replace(was, "Five", "Fünf", 1)), "same lines")
}

func TestWritersTakeTurns(t *testing.T) {
	r := newRig(t, "")
	r.create("tea", "End.")
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			own := r.Library
			own.Cache = &Cache{}
			if _, err := own.Change(t.Context(), patch("tea", "End.", fmt.Sprintf("Step %d.\nEnd.", i))); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	r.equal(strings.Count(r.read("tea/SKILL.md"), "Step"), 8)
}
