package drive

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/chromedp/cdproto/cdp"
)

// ref is the name of one item of a page, whichever node shows it.
type ref struct {
	name string
	// control is how it was last seen, and present says whether that was in the latest view.
	*control
	present bool
	// listed is set once the model has been given the name.
	listed bool
	// mark is the label of its annotation, if it has one.
	mark *string
	// rebuilt says that its node has changed since its mark was placed.
	rebuilt bool
}

// book holds the refs of one document and the frames in it.
type book struct {
	document string
	mask     func(string) string
	refs     map[string]*ref
	// current are the controls of the latest view.
	current []*control
	// away are the refs that may come back, as those of a menu do when it opens again.
	away map[identity]*ref
	// repeated are the kinds of control of which there have ever been several.
	repeated map[identity]bool
	// suffixes has the next number for each name.
	suffixes map[string]int

	// told is the view that the model was last told of.
	told *view
	// inventoried is set once the model has had a list, without which a ref can only be from another page.
	inventoried bool
	// numbered are the refs in the order of their numbers on the last screenshot.
	numbered []*ref
	// introduced are the frames whose parent's script knows their element.
	introduced map[cdp.FrameID]bool
	// seen are the documents that have been in a view.
	seen map[string]bool
	// silent are the documents of frames that have failed to answer, and are not waited for again.
	silent map[string]bool
}

func newBook(document string, mask func(string) string) *book {
	return &book{
		document: document, mask: mask, refs: map[string]*ref{}, away: map[identity]*ref{},
		repeated: map[identity]bool{}, suffixes: map[string]int{},
		introduced: map[cdp.FrameID]bool{}, seen: map[string]bool{}, silent: map[string]bool{},
	}
}

// update gives each control of a new view its ref.
func (b *book) update(controls []*control) {
	for _, c := range controls {
		// The last of a list is still an item, and no longer just "the button".
		if b.repeated[c.kind()] = b.repeated[c.kind()] || c.Repeated; b.repeated[c.kind()] && !c.Repeated {
			c.Near, c.Listed = cmp.Or(c.Near, c.Around), true
		}
		if !c.InItem && !b.repeated[c.kind()] { // the numbers beside it are no item's
			c.Keys = nil
		}
	}
	for _, twins := range groupBy(controls, (*control).kind) {
		for i, c := range twins {
			c.place, c.of = i+1, len(twins)
		}
	}
	for _, was := range b.current {
		was.ref.present = false
	}
	match(b.current, controls)

	before := groupBy(b.current, (*control).exact)
	now := groupBy(controls, (*control).exact)
	for _, c := range controls {
		if key := c.exact(); c.ref == nil && len(now[key]) == 1 && b.away[key] != nil {
			c.ref = b.away[key]
			delete(b.away, key)
		}
		if c.ref == nil {
			c.ref = b.newRef(c)
		}
		c.ref.rebuilt = c.ref.rebuilt || c.ref.Node != c.Node
		c.ref.control, c.ref.present = c, true
	}
	for _, was := range b.current {
		if !was.ref.present && len(before[was.exact()]) == 1 {
			b.away[was.exact()] = was.ref
		}
	}
	b.current = controls
}

var prefixes = map[string]string{
	"button": "btn", "link": "lnk", "checkbox": "chk", "radio": "rad", "switch": "chk", "tab": "tab", "option": "opt",
	"select": "sel", "combobox": "sel", "menuitem": "item", "menuitemcheckbox": "item", "menuitemradio": "item", "treeitem": "item",
	"scrollarea": "area", "clickable": "el", "draggable": "el", "file": "file",
}

func (b *book) newRef(c *control) *ref {
	base := cmp.Or(prefixes[c.Role], "inp")
	if words := slug(b.mask(cmp.Or(c.Label, c.Near))); words != "" {
		base += "-" + words
	}
	name := base
	for b.refs[name] != nil {
		b.suffixes[base]++
		name = fmt.Sprint(base, "-", b.suffixes[base])
	}
	b.refs[name] = &ref{name: name, control: c}
	return b.refs[name]
}

// slug keeps as many whole words as make a short name.
func slug(label string) string {
	const long = 24
	label = strings.NewReplacer("'", "", "’", "").Replace(strings.ToLower(label))
	var name []rune
	for _, word := range strings.FieldsFunc(label, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }) {
		if len(name) > 0 && len(name)+len([]rune(word)) >= long {
			break
		}
		name = append(append(name, []rune(word)...), '-')
	}
	return strings.TrimSuffix(string(name[:min(len(name), long)]), "-")
}

// find returns the ref that a model means by a name.
func (b *book) find(name string) (*ref, error) {
	name = strings.ToLower(strings.Trim(name, "@[] "))
	found := b.refs[name]
	var number int
	if _, err := fmt.Sscanf(name, "e%d", &number); err == nil && number >= 1 && number <= len(b.numbered) {
		found = b.numbered[number-1]
	}
	switch {
	case !b.inventoried:
		return nil, fmt.Errorf("%s is no ref of this page: refs end when a page is left, and this one's elements have not been listed yet", name)
	case found == nil:
		return nil, fmt.Errorf("there is no ref %s on this page%s", name, b.alike(name))
	case !found.present:
		return nil, fmt.Errorf("%s (%s) is no longer on the page, or is hidden", name, found.describe())
	}
	return found, nil
}

// alike suggests the refs that a mistaken name may have been meant for.
func (b *book) alike(name string) string {
	_, words, _ := strings.Cut(name, "-")
	var names []string
	for _, c := range b.current {
		if words != "" && strings.Contains(c.ref.name, words) && len(names) < 5 {
			names = append(names, c.ref.name)
		}
	}
	if names == nil {
		return ""
	}
	return "; similar ones are " + strings.Join(names, ", ")
}

// describe names a control as a person would.
func (c *control) describe() string {
	switch {
	case c.Label == "":
		return clip(cmp.Or(c.Near, c.Role), 60)
	case c.Repeated && c.Near != "":
		return clip(c.Label, 60) + " · " + clip(c.Near, 40)
	}
	return clip(c.Label, 60)
}
