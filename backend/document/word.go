package document

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"strings"
)

// readWord gives a paragraph or a table row to a line, and then the notes.
func readWord(ctx context.Context, file *io.SectionReader, out *output) error {
	a, err := openArchive(file)
	if err != nil {
		return err
	}
	w := wordWriter{out: out}
	if err := a.walk(ctx, "word/document.xml", w.token); err != nil {
		return err
	}
	for _, part := range []string{"word/footnotes.xml", "word/endnotes.xml"} {
		if err := a.walk(ctx, part, w.token); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

type wordWriter struct {
	out    *output
	inText bool
	cells  int    // how many table cells are open
	gap    string // what parts the next text from the last, within a table row
}

func (w *wordWriter) token(d *xml.Decoder, token xml.Token) error {
	switch t := token.(type) {
	case xml.StartElement:
		return w.start(d, t)
	case xml.EndElement:
		w.end(t.Name.Local)
	case xml.CharData:
		if w.inText {
			w.out.add(w.gap, string(t))
			w.gap = ""
		}
	}
	return nil
}

func (w *wordWriter) start(d *xml.Decoder, e xml.StartElement) error {
	switch e.Name.Local {
	case "t":
		w.inText = true
	case "tab":
		w.out.add("\t")
	case "br", "cr":
		w.end("p")
	case "noBreakHyphen":
		w.out.add("-")
	case "tc":
		w.cells++
		w.out.add("| ")
	case "pPr":
		var p paragraphStyle
		err := d.DecodeElement(&p, &e)
		if w.cells == 0 {
			w.out.add(p.prefix())
		}
		return err
	case "Fallback", "moveFrom", "del": // a second copy of a text box; tracked removals
		return d.Skip()
	}
	return nil
}

func (w *wordWriter) end(name string) {
	switch {
	case name == "t":
		w.inText = false
	case name == "tc":
		w.cells, w.gap = w.cells-1, ""
		w.out.add(" ")
	case (name == "p" || name == "tr") && w.cells > 0:
		w.gap = " "
	case name == "tr":
		w.out.add("|\n")
	case name == "p":
		w.out.add("\n")
	}
}

type paragraphStyle struct {
	Style struct {
		Name string `xml:"val,attr"`
	} `xml:"pStyle"`
	List *struct{} `xml:"numPr"`
}

// prefix marks headings and list items as Markdown does.
func (p paragraphStyle) prefix() string {
	if level, ok := strings.CutPrefix(p.Style.Name, "Heading"); ok && len(level) == 1 && "1" <= level && level <= "9" {
		return strings.Repeat("#", int(level[0]-'0')) + " "
	}
	if p.List != nil {
		return "- "
	}
	return ""
}
