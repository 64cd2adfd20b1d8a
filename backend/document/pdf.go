package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ledongthuc/pdf"
)

// maxStream limits a page's drawing instructions, and a font's character map.
const maxStream = 16 << 20

func readPDF(ctx context.Context, file *io.SectionReader, out *output) (err error) {
	defer func() {
		if p := recover(); p != nil { // how the library reports bad input
			err = fmt.Errorf("it is damaged or uses an unsupported feature: %v", p)
		}
	}()
	if err := checkCounts(file); err != nil {
		return err
	}
	r, err := pdf.NewReader(file, file.Size())
	if errors.Is(err, pdf.ErrInvalidPassword) {
		return errors.New("it is protected by a password")
	} else if err != nil {
		return fmt.Errorf("it is damaged or uses an unsupported feature: %w", err)
	}
	p := pdfReader{ctx: ctx, out: out}
	if err := p.tree(r.Trailer().Key("Root").Key("Pages"), pdf.Value{}, 0); err != nil {
		return err
	}
	if !p.hasText {
		return errors.New("it has no text layer; a scan needs OCR")
	}
	return nil
}

// checkCounts looks at the numbers by which the library sizes its tables. It
// takes them on trust, and running out of memory cannot be recovered from.
func checkCounts(file *io.SectionReader) error {
	const maxDigits = 7
	data := make([]byte, file.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return err
	}
	for _, key := range []string{"/Size", "/Index", "/W", "/Columns", "\nxref"} {
		_, rest, found := bytes.Cut(data, []byte(key))
		for ; found; _, rest, found = bytes.Cut(rest, []byte(key)) {
			numbers := rest[:len(rest)-len(bytes.TrimLeft(rest, "0123456789[ \r\nfn"))]
			for n := range bytes.FieldsSeq(numbers) {
				if n = bytes.TrimLeft(n, "["); len(n) > maxDigits && n[0] != '0' { // offsets are padded with zeros
					return fmt.Errorf("it is damaged: it claims a table of %.20s entries", n)
				}
			}
		}
	}
	return nil
}

type pdfReader struct {
	ctx     context.Context
	out     *output
	pages   int
	hasText bool
}

// maxNesting ends page trees and forms that contain themselves.
const maxNesting = 32

// tree reads the pages below a node, which inherit its resources.
func (p *pdfReader) tree(node, resources pdf.Value, depth int) error {
	if depth > maxNesting {
		return errors.New("it is damaged: its pages form a loop")
	}
	if own := node.Key("Resources"); !own.IsNull() {
		resources = own
	}
	kids := node.Key("Kids")
	if kids.IsNull() {
		p.pages++
		p.out.line(fmt.Sprintf("--- Page %d ---", p.pages))
		page := pdfPage{pdfReader: p, state: pdfState{space: identity()}}
		err := page.draw(node.Key("Contents"), resources, 0)
		p.out.add("\n")
		return err
	}
	for i := range kids.Len() {
		if err := p.tree(kids.Index(i), resources, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// checkSize unpacks a stream, or a list of them, before the library holds any of it.
func checkSize(v pdf.Value) error {
	streams := []pdf.Value{v}
	for i := range v.Len() {
		streams = append(streams, v.Index(i))
	}
	room := int64(maxStream)
	for _, s := range streams {
		if s.Kind() != pdf.Stream {
			continue
		}
		n, _ := io.CopyN(io.Discard, s.Reader(), room) // damage shows when it is read in earnest
		if room -= n; room == 0 {
			return fmt.Errorf("a page unpacks to more than the limit of %d MiB", maxStream>>20)
		}
	}
	return nil
}
