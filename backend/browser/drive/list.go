package drive

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

const (
	// MaxElements is the most that one list has.
	MaxElements = 120
	maxLabel    = 100
	maxExcerpt  = 600
	// A page whose outline is this short is given with its text, which saves asking for that.
	smallPage = 4000
)

// Query picks from a page's elements.
type Query struct {
	// Filter is text that an element, or its row, must have.
	Filter      string
	Offset, Max int
	// Full asks for the list though a delta would do and, in an outline, for the page's text too.
	Full bool
}

// List describes the page or, if the model already has its elements and asks for nothing special, what has changed.
func (p Pilot) List(ctx context.Context, q Query) (*Report, error) {
	return p.inspect(ctx, func(ctx context.Context, r *run) error {
		if r.page.Tab().Info().Loading {
			r.watch.loading = false
			if err := r.settle(ctx); err != nil {
				return err
			}
		}
		if r.page == nil || r.blocked() {
			r.reportEvents()
			return nil
		}
		if r.book != nil {
			clear(r.book.silent)
		}
		now, err := r.look(ctx, false)
		if err != nil {
			return err
		}
		r.before = r.book.told
		r.reportEvents()
		if q == (Query{}) && !r.Outline {
			r.reportChanges(now)
			return nil
		}
		// A part of the list does not tell of changes to the rest.
		if r.report.Title = now.title; q.Filter == "" && q.Offset == 0 || r.book.told == nil {
			r.book.told = now
		}
		r.describe(now, q)
		return nil
	})
}

// describe adds the page as if it were new to the model.
func (r *run) describe(v *view, q Query) {
	controls := slices.DeleteFunc(slices.Clone(v.controls), func(c *control) bool {
		value, _ := c.State["value"].(string)
		return !r.has(q.Filter, c.ref.name, c.Role, c.Label, c.Near, c.Row, c.Held, value, v.lineOf(c))
	})
	first := !r.book.inventoried
	r.book.inventoried, r.report.Count = true, new(len(controls))
	if r.Outline {
		if r.report.Snapshot = r.outline(v, controls, q.Filter, true); !q.Full && q.Filter == "" && len(r.report.Snapshot) > smallPage {
			r.report.Snapshot = r.outline(v, controls, "", false)
		}
		return
	}
	if first && q.Filter == "" && len(r.report.Text.Appeared) == 0 {
		r.report.Excerpt = r.excerpt(v)
	}

	// Nothing behind an open dialog can be used, so the dialog comes first.
	slices.SortStableFunc(controls, func(a, b *control) int { return cmp.Compare(rank(a), rank(b)) })
	from := min(max(q.Offset, 0), len(controls))
	to := min(from+min(cmp.Or(max(q.Max, 0), MaxElements), MaxElements), len(controls))
	r.report.Elements = r.elements(controls[from:to])
	if to < len(controls) {
		r.note("These are elements %d to %d of %d. For others, give elements a filter, or offset=%d.", from+1, to, len(controls), to)
	}
}

func rank(c *control) int {
	if c.Modal {
		return 0
	}
	return 1
}

// lineOf returns the text of the line on which a control stands.
func (v *view) lineOf(c *control) string {
	if c.Listed && c.Line < len(v.lines) {
		return v.lines[c.Line].Text
	}
	return ""
}

// has reports whether any text has the filter in it. Being masked, a password cannot be searched for.
func (r *run) has(filter string, texts ...string) bool {
	return filter == "" || strings.Contains(strings.ToLower(r.passwords.mask(strings.Join(texts, "\n"))), strings.ToLower(filter))
}

// excerpt is the start of what the page, or its main part, says besides the labels of its elements.
func (r *run) excerpt(v *view) string {
	lines := v.lines[max(0, slices.IndexFunc(v.lines, func(l line) bool { return l.Main })):]
	return strings.Join(r.fit(texts(lines, v.labels()), 200, maxExcerpt), "\n")
}

func (v *view) labels() map[string]bool { return labelsOnlyIn(v, &view{}) }

// outline gives controls among the page's headings or all of its text.
func (r *run) outline(v *view, controls []*control, filter string, withText bool) string {
	var out []string
	labels := v.labels()
	for i, l := range append(slices.Clip(v.lines), line{}) {
		// A heading goes above the controls in it. Other text may follow a control that has none of its own.
		wanted := l.Text != "" && r.has(filter, l.Text)
		if wanted && l.Heading > 0 {
			out = append(out, strings.Repeat("#", l.Heading)+" "+r.passwords.mask(l.Text))
		}
		for ; len(controls) > 0 && controls[0].Line <= i; controls = controls[1:] {
			out = append(out, r.elements(controls[:1])[0].String())
		}
		if wanted && l.Heading == 0 && withText && !labels[l.Text] {
			out = append(out, r.passwords.mask(l.Text))
		}
	}
	return strings.Join(out, "\n")
}

// elements gives controls to the model.
func (r *run) elements(controls []*control) []Element {
	list := make([]Element, len(controls))
	for i, c := range controls {
		list[i], c.ref.listed = r.element(c), true
	}
	return list
}

func (r *run) element(c *control) Element {
	e := Element{Ref: c.ref.name, Role: c.Role, Label: r.short(c.Label, maxLabel), State: map[string]any{}}
	if c.Repeated || c.Label == "" || strings.HasSuffix(c.Label, " icon") {
		e.Near = r.short(c.Near, 60)
	}
	if c.Held != "" && c.Held != c.State["value"] {
		e.Near = strings.TrimSpace(e.Near + " " + r.short(c.Held, 40))
	}
	for name, value := range c.State {
		if text, ok := value.(string); ok {
			value = r.short(text, 300)
		}
		e.State[name] = value
	}
	return e
}
