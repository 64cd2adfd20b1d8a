package file

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"hermes/backend/edit"
)

// A plan works out a patch in memory. Each step sees the steps before it, and
// nothing is written until all of them have succeeded.
type plan struct {
	workspace
	// files is keyed by resolved path, so two names for a file share one change.
	files      map[string]*change
	order      []*change
	strategies []string
	warnings   []string
}

func (p *plan) changes() []*change {
	return slices.DeleteFunc(slices.Clone(p.order), func(c *change) bool { return !c.changed() })
}

func (p *plan) patch(ctx context.Context, text string) error {
	ops, err := edit.Parse(text)
	if err != nil {
		return err
	}
	for _, op := range ops {
		if err := p.apply(ctx, op); err != nil {
			return fmt.Errorf("nothing was changed: %w", err)
		}
	}
	return nil
}

func (p *plan) apply(ctx context.Context, op edit.Op) error {
	switch op.Kind {
	case edit.Add:
		return p.add(op.Path, op.Content)
	case edit.Delete:
		return p.delete(op.Path)
	}
	if len(op.Hunks) > 0 {
		if err := p.edit(op.Path, func(text string) (edit.Result, error) { return edit.Apply(ctx, text, op.Hunks) }); err != nil {
			return err
		}
	}
	if op.MoveTo != "" && p.abs(op.MoveTo) != p.abs(op.Path) {
		return p.move(op.Path, op.MoveTo)
	}
	return nil
}

func (p *plan) file(name string) (*change, error) {
	path := p.abs(name)
	if c := p.files[p.entry(path)]; c != nil {
		if p.disk.IsLink(path) {
			return nil, fmt.Errorf("%s is a symbolic link that this patch deletes; use it again in a separate call", name)
		}
		return c, nil
	}
	key := p.disk.Resolve(path)
	if p.files[key] == nil {
		c, err := p.load(path)
		if err != nil {
			return nil, err
		}
		p.files[key], p.order = c, append(p.order, c)
	}
	return p.files[key], nil
}

func (p *plan) existing(name string) (*change, error) {
	c, err := p.file(name)
	if err == nil && !c.after.exists {
		return nil, p.missing(c.path)
	}
	return c, err
}

func (p *plan) edit(name string, apply func(text string) (edit.Result, error)) error {
	c, err := p.existing(name)
	if err != nil {
		return err
	}
	text, err := c.editable()
	if err != nil {
		return err
	}
	r, err := apply(text)
	if err != nil {
		if filepath.Ext(name) == ".ipynb" {
			return fmt.Errorf("%s is patched as the JSON that it is, not as read_file shows it: %w", c.name, err)
		}
		return fmt.Errorf("%s: %w", c.name, err)
	}
	if s := string(r.Strategy); s != "" && !slices.Contains(p.strategies, s) {
		p.strategies = append(p.strategies, s)
	}
	if r.Skipped > 0 {
		p.warnings = append(p.warnings, fmt.Sprintf("%s already has the new text, so %s not made; check that it is where you meant.",
			c.name, count(r.Skipped, "edit was", "edits were")))
	}
	return c.set(r.Text)
}

func (p *plan) add(name, text string) error {
	c, err := p.file(name)
	if err != nil {
		return err
	}
	if text = restyle(text, c.before); c.after.exists && c.after.text != text {
		return fmt.Errorf("%s already exists; use Update File to change it, or write_file to replace it", c.name)
	}
	return c.set(text)
}

func (p *plan) delete(name string) error {
	path := p.abs(name)
	if p.disk.IsLink(path) { // the link goes, and not what it points to
		if p.files[p.entry(path)] == nil {
			c := &change{path: path, name: p.show(path), before: content{exists: true}}
			p.files[p.entry(path)], p.order = c, append(p.order, c)
		}
		return nil
	}
	c, err := p.existing(name)
	if err == nil {
		c.path, c.name, c.after = path, p.show(path), content{mode: c.after.mode}
	}
	return err
}

func (p *plan) move(from, to string) error {
	if p.disk.IsLink(p.abs(from)) {
		return fmt.Errorf("%s is a symbolic link; move it in the terminal", from)
	}
	source, err := p.existing(from)
	if err != nil {
		return err
	}
	target, err := p.file(to)
	if err != nil {
		return err
	}
	if target.after.exists {
		return fmt.Errorf("cannot move %s to %s, which exists; delete that first", source.name, target.name)
	}
	target.after, target.origin = source.after, source.before.text
	return p.delete(from)
}

// entry resolves the folders of path but not its last element.
func (p *plan) entry(path string) string {
	return filepath.Join(p.disk.Resolve(filepath.Dir(path)), filepath.Base(path))
}
