package drive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Target is an element, by its ref or else by a selector: CSS, or text=Its text.
type Target struct{ Ref, Selector string }

func (t Target) empty() bool { return t == Target{} }

// element is a target that has been found in the latest view.
type element struct {
	*control
	// name is how the model knows it.
	name string
}

// locate finds a target.
func (r *run) locate(ctx context.Context, t Target) (element, error) {
	if t.Ref != "" {
		found, err := r.book.find(t.Ref)
		if err != nil {
			return element{}, err
		}
		found.listed = true
		return element{found.control, found.name}, nil
	}
	if t.Selector == "" {
		return element{}, errors.New("give the element's ref, or a selector")
	}
	var matches []*control
	for _, f := range r.before.frames {
		var found []*control
		// The picker writes >>> where a selector enters a shadow root, and all of those are searched anyway.
		parts := strings.Split(t.Selector, ">>>")
		if err := r.call(ctx, f, &found, "findAll", strings.TrimSpace(parts[len(parts)-1])); err != nil {
			return element{}, err
		}
		for _, c := range found {
			c.frame = f
			matches = append(matches, cmp.Or(r.book.withNode(c), c))
		}
		if len(matches) > 0 { // the page's own element wins over one in a frame
			break
		}
	}
	switch {
	case len(matches) == 0:
		return element{}, fmt.Errorf("nothing matches %s", t.Selector)
	case len(matches) > 1:
		return element{}, fmt.Errorf("several elements match %s; narrow it%s", t.Selector, r.orUse(matches))
	case matches[0].ref != nil && r.book.inventoried:
		return element{matches[0], matches[0].ref.name}, nil
	}
	return element{matches[0], t.Selector}, nil
}

// subject is locate for the element that an action is about.
func (r *run) subject(ctx context.Context, t Target) (element, error) {
	e, err := r.locate(ctx, t)
	if err == nil {
		r.report.Subject = cmp.Or(e.describe(), e.name)
	}
	return e, err
}

// withNode returns the control of the latest view that has the same node, or nil.
func (b *book) withNode(c *control) *control {
	i := slices.IndexFunc(b.current, func(o *control) bool { return o.Node == c.Node && o.frame.Document == c.frame.Document })
	if i < 0 {
		return nil
	}
	return b.current[i]
}

// orUse offers the refs that some controls have.
func (r *run) orUse(controls []*control) string {
	if names := r.namesOf(controls); names != "" {
		return ", or use a ref: " + names
	}
	return ""
}

func (r *run) namesOf(controls []*control) string {
	var names []string
	for _, c := range controls {
		if c != nil && c.ref != nil && r.book.inventoried && len(names) < 6 {
			names, c.ref.listed = append(names, fmt.Sprintf("%s (%s)", c.ref.name, c.describe())), true
		}
	}
	return strings.Join(names, ", ")
}

// on calls a function of the scripts with the element as its first argument.
func (r *run) on(ctx context.Context, e element, result any, function string, args ...any) error {
	if err := r.call(ctx, e.frame, result, function, append([]any{e.Node}, args...)...); err != nil {
		return fmt.Errorf("%s: %w", e.name, err)
	}
	return nil
}

var refShape = regexp.MustCompile(`^@?(e\d+|(btn|lnk|inp|chk|rad|sel|opt|tab|item|area|el|file)(-[^\s.#\[:>]+)?)$`)

// TargetOf reads a text that may be either a ref or a selector.
func TargetOf(text string) Target {
	if refShape.MatchString(strings.Trim(text, "[]")) {
		return Target{Ref: text}
	}
	return Target{Selector: text}
}
