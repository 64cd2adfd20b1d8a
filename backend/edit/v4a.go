package edit

import (
	"errors"
	"fmt"
	"strings"
)

// Kind says what a patch does to a file.
type Kind string

// The kinds, as a patch spells them.
const (
	Add    Kind = "Add File"
	Update Kind = "Update File"
	Delete Kind = "Delete File"
)

// Op is the part of a patch that concerns one file.
type Op struct {
	Kind Kind
	Path string
	// MoveTo is the new name of an updated file, if it gets one.
	MoveTo string
	// Content is the text of an added file.
	Content string
	Hunks   []Hunk
}

// Hunk is one change to a file.
type Hunk struct {
	hints     []string // lines that lead to the place, outermost first
	old, repl []string
	atEnd     bool
}

func (h Hunk) empty() bool { return len(h.old)+len(h.repl) == 0 }

// Parse reads a patch in the V4A format. Text before its first directive and
// after its last, such as a code fence, is ignored.
func Parse(patch string) ([]Op, error) {
	var p parser
	for i, line := range strings.Split(toLF(patch), "\n") {
		if err := p.line(line); err != nil {
			return nil, fmt.Errorf("line %d of the patch: %w", i+1, err)
		}
	}
	p.endOp()
	switch {
	case len(p.ops) == 0:
		return nil, errors.New(`the patch names no file; after "*** Begin Patch" write "*** Update File: PATH", "*** Add File: PATH" or "*** Delete File: PATH"`)
	case p.begun:
		return nil, errors.New(`the patch has no "*** End Patch" line, so it may have been cut short; send it whole`)
	}
	for _, op := range p.ops {
		if op.Kind == Update && op.MoveTo == "" && len(op.Hunks) == 0 {
			return nil, fmt.Errorf("the update of %s has no lines that start with - or +", op.Path)
		}
	}
	return p.ops, nil
}

type parser struct {
	ops   []Op
	op    Op
	hunk  Hunk
	begun bool
	// blanks counts empty lines, which are content only if more content follows.
	blanks int
}

func (p *parser) line(line string) error {
	switch {
	case strings.HasPrefix(line, "***"):
		return p.directive(strings.Trim(line, "* \t"))
	case p.op.Kind == "", strings.HasPrefix(line, `\ No newline`):
		return nil
	case line == "":
		p.blanks++
		return nil
	case p.op.Kind == Delete:
		return nil // some models repeat the content that goes
	case strings.HasPrefix(line, "@@"):
		p.endHunk()
		p.hint(line)
		return nil
	case p.op.Kind == Add && line[0] != '+':
		return fmt.Errorf("every line of an added file must start with +, but got %q", line)
	case !strings.ContainsAny(line[:1], " -+"):
		return fmt.Errorf("a line of a hunk must start with a space, - or +, but got %q", line)
	}
	for ; p.blanks > 0 && !p.hunk.empty(); p.blanks-- {
		p.hunk.old, p.hunk.repl = append(p.hunk.old, ""), append(p.hunk.repl, "")
	}
	p.blanks = 0
	if line[0] != '+' {
		p.hunk.old = append(p.hunk.old, line[1:])
	}
	if line[0] != '-' {
		p.hunk.repl = append(p.hunk.repl, line[1:])
	}
	return nil
}

func (p *parser) hint(line string) {
	hint := strings.TrimSpace(line[len("@@"):])
	if numbers, rest, ok := strings.Cut(hint, "@@"); ok && strings.Trim(numbers, "-+, 0123456789") == "" {
		hint = rest // the header of a unified diff, whose numbers are not to be trusted
	}
	if hint = strings.TrimSpace(strings.TrimSuffix(hint, "@@")); hint != "" {
		p.hunk.hints = append(p.hunk.hints, hint)
	}
}

func (p *parser) directive(text string) error {
	name, path, _ := strings.Cut(text, ":")
	path = strings.TrimSpace(path)
	switch name {
	case "Begin Patch", "End Patch":
		p.endOp()
		p.begun = name == "Begin Patch"
		return nil
	case "End of File":
		p.hunk.atEnd = true
		p.endHunk()
		return nil
	case string(Add), string(Update), string(Delete):
		p.endOp()
		p.op = Op{Kind: Kind(name), Path: path}
	case "Move to":
		if p.op.Kind != Update {
			return errors.New(`"*** Move to" must follow "*** Update File"`)
		}
		p.op.MoveTo = path
	case "Move File":
		p.endOp()
		from, to, _ := strings.Cut(path, "->")
		p.op = Op{Kind: Update, Path: strings.TrimSpace(from), MoveTo: strings.TrimSpace(to)}
		if p.op.Path == "" || p.op.MoveTo == "" {
			return errors.New(`write a move as "*** Move File: OLD -> NEW"`)
		}
	default:
		return fmt.Errorf("%q is not a directive; use Add File, Update File, Move to or Delete File", name)
	}
	if path == "" {
		return fmt.Errorf("%q needs a path after a colon", name)
	}
	return nil
}

func (p *parser) endHunk() {
	p.blanks = 0
	if p.hunk.empty() {
		return
	}
	if p.op.Kind == Add {
		p.op.Content += joinLines(p.hunk.repl)
	} else {
		p.op.Hunks = append(p.op.Hunks, p.hunk)
	}
	p.hunk = Hunk{}
}

func (p *parser) endOp() {
	if p.endHunk(); p.op.Kind != "" {
		p.ops = append(p.ops, p.op)
	}
	p.op, p.hunk = Op{}, Hunk{}
}

func joinLines(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}
