package file_test

import (
	"strings"
	"testing"
)

func TestReadEncodings(t *testing.T) {
	for name, data := range (files{
		"LF":               "één\ntwo\n",
		"no final newline": "één\ntwo",
		"CRLF":             "één\r\ntwo\r\n",
		"BOM":              "\ufefféén\ntwo\n",
		"UTF-16LE":         "\xff\xfe\xe9\x00\xe9\x00n\x00\r\x00\n\x00t\x00w\x00o\x00",
		"UTF-16BE":         "\xfe\xff\x00\xe9\x00\xe9\x00n\x00\n\x00t\x00w\x00o",
	}) {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, files{"a.txt": data})
			r := p.ok("read_file", args{"path": "a.txt"}, `"total_lines":2`, `"truncated":false`, `"is_binary":false`)
			p.equal(r.value["content"], "1|één\n2|two")
			p.equal(r.value["file_size"], float64(len(data)))
			p.equal(r.Details.Summary, "2 lines")
			p.equal(p.action.Reads[0], p.path("a.txt"))
		})
	}
}

func TestReadPages(t *testing.T) {
	p := newProject(t, files{"a": strings.Repeat("x\n", 2500), "empty": ""})
	r := p.ok("read_file", args{"path": "a", "limit": 9999}, `"next_offset":2001`, `"total_lines":2500`, `"truncated":true`)
	p.equal(r.Details.Summary, "2000 of 2500 lines")
	p.ok("read_file", args{"path": "a", "offset": 7, "limit": 2}, `"content":"7|x\n8|x"`, `"next_offset":9`)
	p.ok("read_file", args{"path": "a", "offset": 2500}, `"content":"2500|x"`, `"truncated":false`)
	p.ok("read_file", args{"path": "a", "offset": 2501}, "ends at line 2500")
	p.ok("read_file", args{"path": "empty"}, "has no text", `"total_lines":0`)
}

func TestPagesOfLongLinesLoseNone(t *testing.T) {
	for _, char := range []string{"x", "語", "\x1b", "\xff"} {
		p := newProject(t, files{"a": strings.Repeat(strings.Repeat(char, 2500)+"\n", 70)})
		lines := 0
		for offset := any(1); offset != nil; {
			r := p.ok("read_file", args{"path": "a", "offset": offset})
			content := r.value["content"].(string)
			if n := len([]rune(content)); n > 100_000 {
				t.Fatalf("a page has %d characters", n)
			}
			lines += strings.Count(content, "[line cut]")
			offset = r.value["next_offset"]
		}
		p.equal(lines, 70)
	}
}

func TestReadWhatIsNotText(t *testing.T) {
	p := newProject(t, files{"a.bin": "ab\x00cd", "a.PNG": "\x89PNG", "a.svg": "<svg/>", "sub/private.db-wal": "x", "bad.docx": "text"})
	p.ok("read_file", args{"path": "a.bin"}, `"is_binary":true`, `"is_image":false`, `"content":""`)
	p.ok("read_file", args{"path": "a.PNG"}, `"is_image":true`)
	p.ok("read_file", args{"path": "a.svg"}, "1|<svg/>")
	p.fails("read_file", args{"path": "sub"}, "is a directory", "search_files")
	p.fails("read_file", args{"path": "sub/private.db-wal"}, "database")
	p.fails("read_file", args{"path": "bad.docx"}, "cannot read bad.docx", "damaged")
}

func TestReadPagesDocuments(t *testing.T) {
	p := newProject(t, files{"n.ipynb": `{"cells":[{"cell_type":"code","source":["a = 1\n","b = 2"]}]}`})
	p.ok("read_file", args{"path": "n.ipynb", "offset": 3}, `"content":"3|b = 2"`)
}

func TestMissingFileSuggestsNames(t *testing.T) {
	p := newProject(t, files{"source/config.yaml": "", "source/config_test.go": "", "source/main.go": ""})
	r := p.fails("read_file", args{"path": "source/config.yml"}, "does not exist")
	p.contains(r.Text, `"similar_files":["source/config.yaml","source/config_test.go"]`)
	p.fails("read_file", args{"path": "sorce/main.go"}, "similar names: source")
	p.fails("patch", replace("source/mian.go", "a", "b"), "source/main.go")
	p.fails("search_files", args{"pattern": "a", "path": "Source2"}, "similar names: source")
}
