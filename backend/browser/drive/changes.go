package drive

import (
	"maps"
	"slices"
	"strings"
)

const (
	// With more new elements than this, and more than there are old ones, the page is described afresh.
	maxAdded = 40
	maxRefs  = 12
)

// reportChanges adds how the page differs from what the model knows of it.
func (r *run) reportChanges(after *view) {
	told := r.book.told
	r.book.told, r.report.Title = after, after.title
	r.notePartial(after)
	if r.before != nil && r.before.document == after.document {
		r.reportText(told, after)
	} else {
		r.report.Navigated = told == nil && (r.report.Acted != "" || r.before != nil)
	}
	if known := told != nil && r.book.inventoried; known && !r.reportDelta(told, after) || !known && (!r.terse || r.report.Navigated) {
		r.describe(after, Query{})
	}
	if is := after.focused(); r.followsFocus && is != nil && r.before != nil && is != r.before.focused() {
		r.report.Focus, is.listed = is.name, true
	}
	if r.report.expectsEffect && r.before != nil && r.report.Quiet() && r.page.Main().URL == r.watch.url {
		r.noteNothing(after)
	}
}

func (r *run) notePartial(v *view) {
	if v.partial {
		r.note("A part of the page is left out, being too large or not responding.")
	}
}

// Quiet reports whether the action had no effect that could be seen.
func (r *Report) Quiet() bool {
	text, delta := r.Text, r.Delta
	return !r.Navigated && r.Focus == "" && (delta == nil || len(delta.Added)+len(delta.Changed)+len(delta.Removed) == 0) &&
		len(text.Appeared)+len(text.Gone)+len(text.Brief)+len(text.Reordered)+len(text.Ticking) == 0 &&
		len(r.Pending)+len(r.Answered)+len(r.Downloads)+len(r.OpenRequests) == 0
}

func (r *run) noteNothing(after *view) {
	if !slices.EqualFunc(r.before.controls, after.controls, func(a, b *control) bool { return a.ref == b.ref }) {
		r.note("The elements stand in another order; each ref has followed its item.")
		return
	}
	r.report.NoEffect = !r.watch.changed && !r.watch.scrolled
	if r.watch.scrolled {
		r.note("The page scrolled.")
	}
	switch {
	case r.watch.changed:
		r.note("The page changed in a way that its text and elements do not show, such as a style or a picture; a screenshot may.")
		if r.watch.later {
			r.note("It has also set a timer for later.")
		}
	case r.watch.later:
		r.note("No text or element has changed yet, but the page has set a timer for later.")
	case r.watch.scrolled:
	case r.watch.stirred:
		r.note("The page reacted, but no text or element changed.")
	default:
		r.note("No text or element changed.")
	}
}

// reportDelta adds the changes to the elements, unless there are so many that a new list is better.
func (r *run) reportDelta(told, after *view) bool {
	were := make(map[*ref]*control, len(told.controls))
	for _, c := range told.controls {
		were[c.ref] = c
	}
	d := &Delta{}
	var added []*control
	for _, c := range after.controls {
		was := were[c.ref]
		switch change := r.change(was, c); {
		case was == nil:
			added = append(added, c)
		// What a capped list left out is described once it changes, or is scrolled to.
		case !c.ref.listed && change != nil:
			d.Changed = append(d.Changed, r.element(c))
		case !c.ref.listed && c.InView && r.report.Scroll != "":
			added = append(added, c)
		case change != nil:
			d.Changed = append(d.Changed, *change)
		case was.Node != c.Node && c.ref.listed:
			d.Rebound = append(d.Rebound, c.ref.name)
		default:
			d.Same++
		}
	}
	if len(added) > maxAdded && len(added) > len(after.controls)/2 {
		return false
	}
	for _, c := range told.controls {
		if !c.ref.present && c.ref.listed {
			d.Removed = append(d.Removed, c.ref.name)
		}
	}
	if left := max(0, len(added)-maxAdded) + max(0, len(d.Changed)-maxAdded); left > 0 {
		r.note("%d more elements were added or changed; list them with a filter.", left)
	}
	d.Added, d.Changed = r.elements(added[:min(len(added), maxAdded)]), d.Changed[:min(len(d.Changed), maxAdded)]
	d.Removed, d.Rebound = firstRefs(d.Removed, maxAdded), firstRefs(d.Rebound, maxRefs)
	r.report.Delta = d
	return true
}

func firstRefs(names []string, most int) []string {
	if len(names) > most {
		return append(names[:most], andMore(len(names)-most))
	}
	return names
}

// change returns the fields in which a control differs from before, or nil if there are none.
func (r *run) change(was, is *control) *Element {
	if was == nil || was.Label == is.Label && maps.Equal(was.State, is.State) {
		return nil
	}
	now := r.element(is)
	change := &Element{Ref: now.Ref, State: now.State}
	if was.Label != is.Label {
		change.Label = now.Label
	}
	maps.DeleteFunc(change.State, func(name string, _ any) bool { return was.State[name] == is.State[name] })
	for name := range was.State {
		if _, still := is.State[name]; !still && (name == "value" || name == "options") {
			change.State[name] = ""
		} else if !still {
			change.State[name] = false
		}
	}
	return change
}

// reportText adds the lines that differ across the action.
func (r *run) reportText(told, after *view) {
	appeared, gone := minus(after.lines, r.before.lines), minus(r.before.lines, after.lines)
	var brief []line
	for _, glimpse := range r.glimpses {
		brief = append(brief, minus(glimpse.lines, slices.Concat(r.before.lines, after.lines, brief))...)
	}
	ticking := slices.DeleteFunc(slices.Clone(appeared), func(l line) bool { return !l.Ticking })
	t := &r.report.Text
	// A line that is just the label of an element which came or went is in the delta.
	came, went := texts(appeared, labelsOnlyIn(after, r.before)), texts(gone, labelsOnlyIn(r.before, after))
	t.Appeared = r.fit(r.differing(came, went, 600), 600, 1500)
	t.Gone = r.fit(r.differing(went, came, 80), 80, 200)
	t.Brief = r.fit(texts(brief, nil), 200, 400)
	for _, l := range ticking[:min(len(ticking), 3)] {
		t.Ticking = append(t.Ticking, r.short(l.Text, 200))
	}
	t.Reordered = r.fit(reordered(r.before.lines, after.lines, slices.Concat(appeared, gone)), 80, 240)
	if told != nil {
		t.Earlier = r.fit(r.differing(texts(minus(r.before.lines, told.lines), nil), texts(minus(told.lines, r.before.lines), nil), 200), 200, 400)
	}
}

// minus returns the lines of a that b does not have, or has fewer of.
func minus(a, b []line) (rest []line) {
	counts := make(map[string]int, len(b))
	for _, l := range b {
		counts[l.Text]++
	}
	for _, l := range a {
		if counts[l.Text]--; counts[l.Text] < 0 {
			rest = append(rest, l)
		}
	}
	return rest
}

// texts leaves out the lines that tick, and those to skip.
func texts(lines []line, skip map[string]bool) (kept []string) {
	for _, l := range lines {
		if !l.Ticking && !skip[l.Text] {
			kept = append(kept, l.Text)
		}
	}
	return kept
}

func labelsOnlyIn(a, b *view) map[string]bool {
	others := make(map[*ref]bool, len(b.controls))
	for _, c := range b.controls {
		others[c.ref] = true
	}
	labels := map[string]bool{}
	for _, c := range a.controls {
		if !others[c.ref] && len(c.Label) <= maxLabel {
			labels[c.Label] = true
		}
	}
	return labels
}

// reordered returns the span of lines that stand in another order than before, leaving aside those that came or went.
func reordered(before, after, different []line) []string {
	skip := map[string]bool{}
	for _, l := range different {
		skip[l.Text] = true
	}
	was, is := texts(before, skip), texts(after, skip)
	if len(was) != len(is) {
		return nil
	}
	for len(is) > 0 && was[0] == is[0] {
		was, is = was[1:], is[1:]
	}
	for len(is) > 0 && was[len(is)-1] == is[len(is)-1] {
		is = is[:len(is)-1]
	}
	return is
}

func (v *view) focused() *ref {
	if i := slices.IndexFunc(v.controls, func(c *control) bool { return c.Focused }); i >= 0 {
		return v.controls[i].ref
	}
	return nil
}

func (v *view) text() string {
	lines := make([]string, len(v.lines))
	for i, l := range v.lines {
		lines[i] = l.Text
	}
	return strings.Join(lines, "\n")
}
