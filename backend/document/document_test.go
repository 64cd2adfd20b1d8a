package document

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func textOf(ctx context.Context, name, data string) (string, error) {
	return Text(ctx, name, strings.NewReader(data), int64(len(data)))
}

// zipped packs pairs of name and content. Writing to memory cannot fail.
func zipped(parts ...string) string {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for i := 0; i < len(parts); i += 2 {
		w, _ := z.Create(parts[i])
		_, _ = w.Write([]byte(parts[i+1]))
	}
	_ = z.Close()
	return out.String()
}

func docx(body string) string {
	return zipped("word/document.xml", `<w:document xmlns:w="w"><w:body>`+body+`</w:body></w:document>`)
}

func xlsx(properties, rows string) string {
	return zipped(
		"xl/workbook.xml", `<workbook xmlns:r="r">`+properties+`<sheets><sheet name="Costs" r:id="x"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="x" Target="worksheets/s.xml"/></Relationships>`,
		"xl/sharedStrings.xml", `<sst><si><t>Tea</t><rPh><t>ti</t></rPh></si><si><r><t>a&#10;</t></r><r><t>b</t></r></si></sst>`,
		"xl/styles.xml", `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-409]d/m/yy h:mm"/>
			<numFmt numFmtId="165" formatCode="[Red]0 &quot;days&quot;"/></numFmts><cellXfs><xf/><xf numFmtId="14"/>
			<xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="9"/><xf numFmtId="46"/></cellXfs></styleSheet>`,
		"xl/worksheets/s.xml", `<worksheet><sheetData>`+rows+`</sheetData></worksheet>`)
}

func pdfOf(kids, content string) string {
	var packed, out, xref bytes.Buffer
	z := zlib.NewWriter(&packed)
	_, _ = z.Write([]byte(content))
	_ = z.Close()
	out.WriteString("%PDF-1.4\n")
	for i, object := range []string{
		"<</Type/Catalog/Pages 2 0 R>>",
		"<</Type/Pages/Kids[" + kids + "]/Resources<</Font<</F<</Encoding/WinAnsiEncoding/FirstChar 97/Widths[500 500]>>>>>>>>",
		"<</Type/Page/Contents 4 0 R>>",
		fmt.Sprintf("<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream", packed.Len(), &packed),
	} {
		fmt.Fprintf(&xref, "%010d 00000 n \n", out.Len())
		fmt.Fprintf(&out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 5\n0000000000 65535 f \n%strailer\n<</Size 5/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", &out, &xref, out.Len())
}

func TestText(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"a.ipynb", "\ufeff" + `{"cells":[{"cell_type":"markdown","source":"# Hi"},{"cell_type":"code","source":["a\n","b"],"outputs":[
			{"text":["1\n"]},{"data":{"text/plain":"2"}},{"data":{"image/png":"AAAA"}},{"ename":"KeyError","evalue":"k"}]}]}`,
			"--- Cell 1 (markdown) ---\n# Hi\n--- Cell 2 (code) ---\na\nb\n" +
				"--- Output ---\n1\n--- Output ---\n2\n--- Output ---\n[image/png]\n--- Output ---\nKeyError: k\n"},
		{"a.DOCX", docx(`<w:p><w:pPr><w:pStyle w:val="Heading2"/><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Plan</w:t></w:r></w:p>
			<w:p><w:pPr><w:numPr/></w:pPr><w:r><w:t>R&amp;</w:t><w:t>D</w:t><w:tab/><w:t>x</w:t></w:r><w:del><w:t>old</w:t></w:del></w:p>
			<w:tbl><w:tr><w:tc><w:p><w:t>a</w:t></w:p><w:p><w:t>b</w:t></w:p></w:tc><w:tc><w:p><w:t>c</w:t></w:p></w:tc></w:tr></w:tbl>`),
			"## Plan\n- R&D\tx\n| a b | c |\n"},
		{"values.xlsx", xlsx("", `<row><c r="B1" t="s"><v>0</v></c><c r="D1" t="s"><v>1</v></c></row><row/>
			<row><c t="inlineStr"><is><t>i</t></is></c><c t="b"><v>1</v></c><c><f>A1</f><v>0.30000000000000004</v></c><c><f>A1</f></c></row>`),
			"--- Sheet: Costs ---\n\tTea\t\ta b\ni\tTRUE\t0.3\t=A1\n"},
		{"formats.xlsx", xlsx("", `<row><c s="1"><v>45351</v></c><c s="2"><v>45351.75</v></c><c s="3"><v>3</v></c><c s="4"><v>0.07</v></c><c s="5"><v>1.5</v></c></row>`),
			"--- Sheet: Costs ---\n2024-02-29\t2024-02-29 18:00:00\t3\t7%\t36:00:00\n"},
		{"mac.xlsx", xlsx(`<workbookPr date1904="1"/>`, `<row><c s="1"><v>1</v></c></row>`), "--- Sheet: Costs ---\n1904-01-02\n"},
		{"a.pdf", pdfOf("3 0 R 3 0 R", "BT /F 10 Tf 9 99 Td (ab) Tj 10 0 Td [(a) -20 (b) -300 (a)] TJ 0 -12 Td (caf\\351) Tj ET"),
			"--- Page 1 ---\nabab a\ncafé\n--- Page 2 ---\nabab a\ncafé\n"},
	} {
		if got, err := textOf(t.Context(), c.name, c.data); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestBadFiles(t *testing.T) {
	var liar bytes.Buffer
	z := zip.NewWriter(&liar)
	_, _ = z.CreateRaw(&zip.FileHeader{Name: "word/document.xml", UncompressedSize64: 1 << 40})
	_ = z.Close()
	huge, page := strings.Repeat(" ", maxText+1), pdfOf("3 0 R", "")
	for _, c := range []struct{ name, data, want string }{
		{"cut.ipynb", `{"cells":[`, "not a valid notebook"},
		{"other.ipynb", `{}`, "no list of cells"},
		{"huge.pdf", strings.Repeat(" ", maxFile+1), "limit of 50 MiB"},
		{"cut.docx", docx("")[:40], "damaged"},
		{"other.docx", zipped("a", ""), "damaged"},
		{"unclosed.docx", docx("<w:p>"), "damaged"},
		{"deep.docx", docx("<w:del>" + strings.Repeat("<a>", 2000)), "nest too deeply"},
		{"huge.docx", liar.String(), "limit of 128 MiB"},
		{"bomb.docx", docx(huge), "zip bomb"},
		{"string.xlsx", xlsx("", `<row><c r="A1" t="s"><v>9</v></c></row>`), "cell A1"},
		{"wide.xlsx", xlsx("", strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 1100)), "limit of 16 MiB"},
		{"empty.pdf", "", "damaged"},
		{"cut.pdf", page[:200], "damaged"},
		{"scan.pdf", page, "no text layer"},
		{"loop.pdf", pdfOf("2 0 R", ""), "loop"},
		{"table.pdf", strings.Replace(page, "xref\n0 5", "xref\n90000000000 5", 1), "claims a table"},
		{"bomb.pdf", pdfOf("3 0 R", huge), "limit of 16 MiB"},
	} {
		if _, err := textOf(t.Context(), c.name, c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want an error with %q", c.name, err, c.want)
		}
	}
}

func TestTextCanBeStopped(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := textOf(ctx, "a.docx", docx("")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
