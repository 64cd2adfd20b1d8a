package file

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"hermes/backend/chat"
	"hermes/backend/document"
	"hermes/backend/fsutil"
	"hermes/backend/redact"
	"hermes/backend/syntax"
)

// maxEditable limits the files that are held in memory to be changed.
const maxEditable = 32 << 20

// content is the state of a file at one time.
type content struct {
	exists bool
	data   []byte
	text   string
	mode   fs.FileMode
}

func (c content) binary() bool { return strings.Contains(c.text, "\x00") }

// wouldRecode reports whether text puts UTF-8 into a file of an older encoding.
// A UTF-8 file with a few stray bytes is not one.
func (c content) wouldRecode(text string) bool {
	wide, stray := nonASCII(c.text)
	if stray <= wide || c.binary() {
		return false
	}
	newWide, newStray := nonASCII(text)
	return newWide > wide || newWide > 0 && newStray == 0
}

// nonASCII counts the characters of several bytes, and the bytes that are part of none.
func nonASCII(text string) (wide, stray int) {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			stray++
		} else if r >= utf8.RuneSelf {
			wide++
		}
	}
	return wide, stray
}

// A change is one file's way from what is on disk to what a call wants.
type change struct {
	path, name    string
	before, after content
	// origin is the earlier text of a file that is moved here.
	origin string
}

func (c *change) changed() bool {
	return c.before.exists != c.after.exists || !bytes.Equal(c.before.data, c.after.data)
}

// load starts a change to a file, which need not exist.
func (w workspace) load(path string) (*change, error) {
	c := &change{path: path, name: w.show(path), after: content{mode: 0o644}}
	f, info, err := w.open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	if info.Size() > maxEditable {
		return nil, fmt.Errorf("%s is larger than the %d MiB that can be edited here; use the terminal", c.name, maxEditable>>20)
	}
	if w.readOnly(path, info) {
		return nil, fmt.Errorf("%s is read-only; ask the user before making it writable", c.name)
	}
	data, err := io.ReadAll(io.LimitReader(f, maxEditable))
	if err != nil {
		return nil, err
	}
	text, err := fsutil.Decode(data)
	c.before = content{exists: true, data: data, text: text, mode: info.Mode().Perm()}
	c.after = c.before
	return c, err
}

// readOnly has to ask, because replacing a file by a rename would succeed
// whatever its permissions are. The mode is heeded even for root.
func (w workspace) readOnly(path string, info fs.FileInfo) bool {
	return info.Mode()&0o222 == 0 || w.disk.Forbidden(path)
}

// set gives the file new text, in the encoding that it has. It refuses text
// in which the model has copied back a stand-in for bytes that it never saw.
func (c *change) set(text string) error {
	gains := func(s string) bool { return strings.Count(text, s) > strings.Count(c.after.text, s) }
	switch {
	case document.Supported(c.path) && !strings.EqualFold(filepath.Ext(c.path), ".ipynb"):
		return fmt.Errorf("plain text is not a valid %s file; write it with a library for that format", filepath.Ext(c.path))
	case gains(redact.Mark):
		return fmt.Errorf("this would write %s into %s. That mark hides a secret from you, and the file needs the real value. "+
			"Use patch on the text beside it, or ask the user to fill it in", redact.Mark, c.name)
	case gains("\ufffd") && !utf8.ValidString(c.after.text):
		return fmt.Errorf("%s is not UTF-8, and this would replace bytes that were shown to you as \ufffd. "+
			"Use patch on the text beside them, or convert the file first", c.name)
	case c.after.wouldRecode(text):
		return fmt.Errorf("%s is not UTF-8, and the new text has characters outside ASCII, which would be written in another encoding "+
			"than the file's. Keep to ASCII, or convert the file first (with iconv, say) if the user agrees", c.name)
	}
	data, err := fsutil.Encode(text, c.after.data)
	c.after = content{exists: true, data: data, text: text, mode: c.after.mode}
	return err
}

// editable returns the file's text, if writing it back would give the same bytes.
func (c *change) editable() (string, error) {
	data, err := fsutil.Encode(c.after.text, c.after.data)
	if err != nil || c.after.binary() || !bytes.Equal(data, c.after.data) {
		return "", fmt.Errorf("%s is not a text file, so it cannot be patched", c.name)
	}
	return c.after.text, nil
}

func (c *change) diff() chat.FileDiff {
	d := chat.FileDiff{Path: c.name, File: c.path}
	if c.before.binary() || c.after.binary() {
		d.Unified = fmt.Sprintf("Binary file %s changed\n", c.name)
		return d
	}
	label := func(side string, c content) string {
		if !c.exists {
			return "/dev/null"
		}
		return side + strings.TrimPrefix(filepath.ToSlash(d.Path), "/")
	}
	edits := udiff.Lines(c.before.text, c.after.text)
	for _, e := range edits {
		d.Added += countLines(e.New)
		d.Removed += countLines(c.before.text[e.Start:e.End])
	}
	// The only error is for edits that do not fit the text.
	d.Unified, _ = udiff.ToUnified(label("a/", c.before), label("b/", c.after), c.before.text, edits, udiff.DefaultContextLines)
	return d
}

func countLines(text string) (n int) {
	for range strings.Lines(text) {
		n++
	}
	return n
}

// lint checks the files that were written, and merges the reports. It returns
// nil if none could be checked.
func (w workspace) lint(ctx context.Context, changes ...*change) *syntax.Report {
	var merged *syntax.Report
	for _, c := range changes {
		if !c.after.exists {
			continue
		}
		switch r := (syntax.Checker{Command: w.command}).Check(ctx, c.name, cmp.Or(c.origin, c.before.text), c.after.text); {
		case r == nil:
		case merged == nil, merged.Status == syntax.OK, merged.Status == syntax.Unchanged && r.Status == syntax.Broken:
			merged = r
		case r.Status == syntax.Broken:
			merged.Output += "\n" + r.Output
		}
	}
	return merged
}

// summarize words the outcome of changes for people.
func summarize(diffs []chat.FileDiff, lint *syntax.Report) chat.Details {
	var added, removed int
	for _, d := range diffs {
		added, removed = added+d.Added, removed+d.Removed
	}
	details := chat.Details{Summary: fmt.Sprintf("+%d -%d", added, removed), Diffs: diffs}
	if len(diffs) == 0 {
		details.Summary = "no change"
	} else if len(diffs) > 1 {
		details.Summary += fmt.Sprintf(" in %d files", len(diffs))
	}
	if lint != nil && lint.Status == syntax.Broken {
		details.Summary += ", new syntax error"
		details.Output = lint.Output
	}
	return details
}
