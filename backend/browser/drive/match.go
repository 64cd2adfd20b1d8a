package drive

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A ref follows what a person would call the same item. The node is poor
// evidence of that: frameworks rebuild nodes for the same item, and reuse them
// for another when a list moves up. So text decides first, and a node only where
// text cannot. In doubt the ref ends, which costs the model a glance, while a ref
// that passed to another row would cost the user that row.

// identity is what two controls must share under some rule. The zero value matches nothing.
type identity struct {
	document, role, label, detail string
	node                          int
}

func (c *control) kind() identity {
	return identity{document: c.frame.Document, role: c.Role, label: c.Label}
}

func (c *control) with(detail string) identity {
	key := c.kind()
	key.detail = detail
	return key
}

// exact is all that is known of a control, short of its node and its state.
func (c *control) exact() identity {
	item := cmp.Or(c.Row, c.Near+strings.Join(c.Keys, " ")) // a row has its keys in its text
	return c.with(item + "\n" + c.Href + "\n" + c.Held)
}

// named is a control and the name of its item, whose other text may have changed.
func (c *control) named() identity {
	if c.Repeated && c.Near == "" {
		return identity{}
	}
	return c.with(c.Near)
}

// placed is a control and the text closest to it, which it has with or without twins.
func (c *control) placed() identity {
	if c.Around == "" {
		return identity{}
	}
	return c.with(c.Around)
}

func (c *control) node() identity {
	return identity{document: c.frame.Document, role: c.Role, node: c.Node}
}

// match passes the refs of one view's controls on to the same items in the next.
func match(old, now []*control) {
	taken := map[*ref]bool{}
	pair := func(was, is *control) {
		if is.ref == nil && !taken[was.ref] {
			is.ref, taken[was.ref] = was.ref, true
		}
	}
	followEdits(old, now)
	groups := groupBy(now, (*control).exact)
	for key, were := range groupBy(old, (*control).exact) {
		matchIdentical(were, groups[key], pair)
	}
	if len(taken) == min(len(old), len(now)) { // as after most actions, and the other rules are costly on a large page
		return
	}
	for _, rule := range []struct {
		key   func(*control) identity
		holds func(was, is *control) bool
	}{
		{(*control).named, sameRow},
		{(*control).placed, func(was, is *control) bool { return was.Repeated != is.Repeated }},
		{(*control).node, sameItem},
	} {
		groups := groupBy(now, rule.key)
		for key, were := range groupBy(old, rule.key) {
			if are := groups[key]; len(were) == 1 && len(are) == 1 && !conflict(were[0], are[0]) && rule.holds(were[0], are[0]) {
				pair(were[0], are[0])
			}
		}
	}
}

// followEdits keeps an item that is known by what its fields hold from becoming another by being typed into.
func followEdits(old, now []*control) {
	edited := groupBy(slices.DeleteFunc(slices.Clone(now), func(c *control) bool { return !c.Edited }), (*control).node)
	for _, was := range old {
		if is := edited[was.node()]; is != nil {
			was.Held = is[0].Held
		}
	}
}

// conflict reports whether two controls are of different items, however alike they are otherwise.
func conflict(was, is *control) bool {
	exceeds := func(a, b *control) bool {
		return slices.ContainsFunc(a.Keys, func(key string) bool { return !slices.Contains(b.Keys, key) })
	}
	return exceeds(was, is) && exceeds(is, was) || was.Repeated && is.Repeated && was.Held != is.Held
}

// sameRow judges two rows with the same name. One that has stayed in its place may have a new status or
// amount. One that has moved must be as it was, or it may be a namesake that has arrived.
func sameRow(was, is *control) bool {
	if !was.Repeated || !is.Repeated {
		return true
	}
	before, after := strings.Split(was.Row, " | "), strings.Split(is.Row, " | ")
	numbered := func(cell string, c *control) bool { return strings.Trim(cell, "#.)") == strconv.Itoa(c.place) }
	if numbered(before[0], was) && numbered(after[0], is) {
		before[0] = after[0]
	}
	return slices.Equal(before, after) || was.place == is.place && was.of == is.of && before[0] == after[0]
}

// matchIdentical pairs controls that nothing visible tells apart.
func matchIdentical(were, are []*control, pair func(was, is *control)) {
	sameNode := func(a, b *control) bool { return a.Node == b.Node }
	// With the last nodes gone, either the last items went, or others did and the rest moved up.
	if len(are) < len(were) && slices.EqualFunc(were[:len(are)], are, sameNode) {
		return
	}
	nodes, kept := groupBy(are, (*control).node), false
	for _, was := range were {
		if same := nodes[was.node()]; same != nil {
			pair(was, same[0])
			kept = true
		}
	}
	if !kept && len(were) == len(are) {
		for i := range were {
			pair(were[i], are[i])
		}
	}
}

// sameItem judges a node whose label or context has changed.
func sameItem(was, is *control) bool {
	inList := was.Listed || is.Listed || was.Repeated || is.Repeated
	switch {
	case was.Label != is.Label && was.Href != is.Href:
		return false
	case was.Label != is.Label && was.Href == "" && (otherObject(was.Label, is.Label) || was.InItem && was.Around != is.Around):
		return false
	case !inList:
		return true
	case was.Label == is.Label && was.Repeated != is.Repeated: // a twin has come or gone elsewhere
		return was.Around == is.Around && was.lead == is.lead
	case was.Label == is.Label: // a message has come or gone beside it
		return !was.Repeated && (was.Near == "" || is.Near == "")
	case was.Href != "" || is.Href != "":
		return was.Href == is.Href
	case was.Repeated != is.Repeated: // one Follow of many has become Unfollow
		return was.Around != "" && was.Around == is.Around
	}
	return was.Near != "" && was.Near == is.Near
}

// labelWord leaves out the small numbers, which mostly count something.
var labelWord = regexp.MustCompile(`\pL+|#\d+|\d{3,}`)

// otherObject reports whether two labels do the same to different things, as "Delete Alice" and "Delete Dan" do.
func otherObject(was, is string) bool {
	a, b := labelWord.FindAllString(was, -1), labelWord.FindAllString(is, -1)
	return len(a) > 1 && len(b) > 1 && a[0] == b[0] && !slices.Equal(a, b)
}

func groupBy(controls []*control, key func(*control) identity) map[identity][]*control {
	groups := make(map[identity][]*control, len(controls))
	for _, c := range controls {
		if k := key(c); k != (identity{}) {
			groups[k] = append(groups[k], c)
		}
	}
	return groups
}
