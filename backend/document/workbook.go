package document

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"
)

// A workbook is read without a spreadsheet library, whose tables would be
// built at every start of the program.
type workbook struct {
	*archive
	shared   []string
	formats  []numberFormat // by style number
	from1904 bool
}

type sheetList struct {
	Properties struct {
		From1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Sheets []struct {
		Name  string `xml:"name,attr"`
		ID    string `xml:"id,attr"`
		State string `xml:"state,attr"`
	} `xml:"sheets>sheet"`
}

type relationship struct {
	ID     string `xml:"Id,attr"`
	Target string `xml:"Target,attr"`
}

type richText struct {
	Plain string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

func (t richText) String() string { return t.Plain + strings.Join(t.Runs, "") }

type row struct {
	Cells []cell `xml:"c"`
}

type cell struct {
	Ref     string   `xml:"r,attr"`
	Type    string   `xml:"t,attr"`
	Style   uint     `xml:"s,attr"`
	Value   string   `xml:"v"`
	Formula string   `xml:"f"`
	Inline  richText `xml:"is"`
}

// readWorkbook gives each sheet's rows, with tabs between the columns.
func readWorkbook(ctx context.Context, file *io.SectionReader, out *output) error {
	a, err := openArchive(file)
	if err != nil {
		return err
	}
	var list sheetList
	if err := each(ctx, a, "xl/workbook.xml", "workbook", func(l sheetList) error { list = l; return nil }); err != nil {
		return err
	}
	parts := map[string]string{}
	err = each(ctx, a, "xl/_rels/workbook.xml.rels", "Relationship", func(r relationship) error {
		if parts[r.ID] = path.Join("xl", r.Target); path.IsAbs(r.Target) {
			parts[r.ID] = r.Target[1:]
		}
		return nil
	})
	if err != nil {
		return err
	}
	w := workbook{archive: a, from1904: list.Properties.From1904}
	if err := w.readTables(ctx); err != nil {
		return err
	}
	for _, sheet := range list.Sheets {
		if strings.HasSuffix(strings.ToLower(sheet.State), "hidden") {
			sheet.Name += " (hidden)"
		}
		out.line("--- Sheet: " + sheet.Name + " ---")
		if err := each(ctx, a, parts[sheet.ID], "row", func(r row) error { return w.writeRow(r, out) }); err != nil {
			return err
		}
	}
	return nil
}

// readTables loads the strings and styles that cells refer to. Both are optional.
func (w *workbook) readTables(ctx context.Context) error {
	err := each(ctx, w.archive, "xl/sharedStrings.xml", "si", func(t richText) error {
		w.shared = append(w.shared, t.String())
		return nil
	})
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = each(ctx, w.archive, "xl/styles.xml", "styleSheet", func(s styleSheet) error {
			w.formats = s.formats()
			return nil
		})
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (w *workbook) writeRow(r row, out *output) error {
	column, written := -1, -1
	for _, c := range r.Cells {
		column = max(column+1, columnOf(c.Ref)) // empty cells are left out of the file
		text, err := w.text(c)
		if err != nil {
			return err
		}
		if text != "" {
			out.add(strings.Repeat("\t", column-max(written, 0)), strings.Map(flatten, text))
			written = column
		}
	}
	if written >= 0 {
		out.add("\n")
	}
	return nil
}

func flatten(r rune) rune {
	if r == '\t' || r == '\n' || r == '\r' {
		return ' '
	}
	return r
}

// columnOf gives 0 for A7 and 27 for AB7. A sheet ends at three letters.
func columnOf(ref string) int {
	n := 0
	for i := 0; i < min(len(ref), 3) && 'A' <= ref[i] && ref[i] <= 'Z'; i++ {
		n = n*26 + int(ref[i]-'A') + 1
	}
	return n - 1
}

func (w *workbook) text(c cell) (string, error) {
	switch {
	case c.Type == "inlineStr":
		return c.Inline.String(), nil
	case c.Value == "" && c.Formula != "" && c.Type != "str": // saved by a program that does not calculate
		return "=" + c.Formula, nil
	case c.Value == "":
		return "", nil
	case c.Type == "s":
		if i, err := strconv.Atoi(c.Value); err == nil && 0 <= i && i < len(w.shared) {
			return w.shared[i], nil
		}
		return "", fmt.Errorf("cell %s refers to a string that does not exist", c.Ref)
	case c.Type == "b" && c.Value == "0":
		return "FALSE", nil
	case c.Type == "b":
		return "TRUE", nil
	}
	if number, err := strconv.ParseFloat(c.Value, 64); err == nil && (c.Type == "" || c.Type == "n") {
		format := plainNumber
		if c.Style < uint(len(w.formats)) {
			format = w.formats[c.Style]
		}
		return format.write(number, w.from1904), nil
	}
	return c.Value, nil
}
