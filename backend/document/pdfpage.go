package document

import (
	"errors"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/ledongthuc/pdf"
)

// A pdfPage follows the pen across a page to find its words and lines, which
// a PDF does not mark. The library's own plain text runs them together.
type pdfPage struct {
	*pdfReader
	state pdfState
	saved []pdfState
	// line is where the current line of text starts; the pen is advance further on.
	line    matrix
	advance float64
	// last is where the previous text ended, on the page.
	last    matrix
	started bool
	spaced  bool
}

type pdfState struct {
	space         matrix
	font          pdfFont
	size, leading float64
}

type pdfFont struct {
	encoding pdf.TextEncoding
	first    int
	widths   []float64 // in thousandths of the size
}

// A matrix is an affine transformation, in PDF's order: a b c d x y.
type matrix [6]float64

func identity() matrix { return matrix{0: 1, 3: 1} }

func (m matrix) then(n matrix) matrix {
	return matrix{
		m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3],
		m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		m[4]*n[0] + m[5]*n[2] + n[4], m[4]*n[1] + m[5]*n[3] + n[5],
	}
}

func (m matrix) moved(x, y float64) matrix { return matrix{1, 0, 0, 1, x, y}.then(m) }

func (p *pdfPage) draw(content, resources pdf.Value, depth int) error {
	if depth > maxNesting {
		return errors.New("it is damaged: its forms contain each other")
	}
	err := checkSize(content)
	if err != nil || content.IsNull() {
		return err
	}
	fonts := map[string]pdfFont{}
	pdf.Interpret(content, func(stack *pdf.Stack, op string) {
		var args [6]pdf.Value // those not given read as zero
		for i := stack.Len() - 1; i >= 0; i-- {
			args[min(i, len(args)-1)] = stack.Pop()
		}
		if err != nil || p.ctx.Err() != nil {
			return
		}
		switch name := args[0].Name(); op {
		case "Tf":
			if _, ok := fonts[name]; !ok {
				fonts[name], err = loadFont(resources.Key("Font").Key(name))
			}
			p.state.font, p.state.size = fonts[name], args[1].Float64()
		case "Do":
			if form := resources.Key("XObject").Key(name); form.Key("Subtype").Name() == "Form" {
				inner, state := form.Key("Resources"), p.state
				if inner.IsNull() {
					inner = resources
				}
				err = p.draw(form, inner, depth+1)
				p.state = state
			}
		default:
			p.operate(op, args)
		}
	})
	return err
}

func loadFont(v pdf.Value) (pdfFont, error) {
	if err := checkSize(v.Key("ToUnicode")); err != nil {
		return pdfFont{}, err
	}
	font := pdf.Font{V: v}
	return pdfFont{encoding: font.Encoder(), first: font.FirstChar(), widths: font.Widths()}, nil
}

func (p *pdfPage) operate(op string, args [6]pdf.Value) {
	var n matrix
	for i, arg := range args {
		n[i] = arg.Float64()
	}
	switch op {
	case "q":
		p.saved = append(p.saved[max(0, len(p.saved)-maxNesting):], p.state)
	case "Q":
		if last := len(p.saved) - 1; last >= 0 {
			p.state, p.saved = p.saved[last], p.saved[:last]
		}
	case "cm":
		p.state.space = n.then(p.state.space)
	case "BT":
		p.line, p.advance = identity(), 0
	case "Tm":
		p.line, p.advance = n, 0
	case "TL":
		p.state.leading = n[0]
	case "TD":
		p.state.leading = -n[1]
		fallthrough
	case "Td":
		p.line, p.advance = p.line.moved(n[0], n[1]), 0
	case "T*", "'", `"`:
		p.line, p.advance = p.line.moved(0, -p.state.leading), 0
		fallthrough
	case "Tj":
		if i := slices.IndexFunc(args[:], func(v pdf.Value) bool { return v.Kind() == pdf.String }); i >= 0 {
			p.show(args[i].RawString())
		}
	case "TJ":
		for i := range args[0].Len() {
			item := args[0].Index(i)
			p.advance -= item.Float64() / 1000 * p.state.size
			p.show(item.RawString())
		}
	}
}

// show writes text, after a line break or space if the pen has jumped.
func (p *pdfPage) show(raw string) {
	if raw == "" || p.state.font.encoding == nil {
		return
	}
	text := p.state.font.encoding.Decode(raw)
	pen := p.line.moved(p.advance, 0).then(p.state.space)
	// Measure the jump along and across the text, which may be rotated, in font sizes.
	dx, dy, unit := pen[4]-p.last[4], pen[5]-p.last[5], (pen[0]*pen[0]+pen[1]*pen[1])*p.state.size
	along, across := (dx*pen[0]+dy*pen[1])/unit, (dy*pen[0]-dx*pen[1])/unit
	switch {
	case !p.started:
	case math.Abs(across) > 0.6:
		p.out.add("\n")
	case along > 0.15 && !p.spaced:
		p.out.add(" ")
	}
	p.out.add(text)
	p.advance += p.state.font.width(raw, text) * p.state.size
	p.last = p.line.moved(p.advance, 0).then(p.state.space)
	p.started, p.hasText, p.spaced = true, true, text != "" && text[len(text)-1] == ' '
}

// width is in font sizes. Without a table it errs on the wide side, so that
// no word is split.
func (f pdfFont) width(raw, text string) float64 {
	if len(f.widths) == 0 {
		return float64(utf8.RuneCountInString(text))
	}
	sum := 0.0
	for _, code := range []byte(raw) {
		if i := int(code) - f.first; 0 <= i && i < len(f.widths) {
			sum += f.widths[i]
		}
	}
	return sum / 1000
}
