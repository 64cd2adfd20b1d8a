package file_test

import (
	"os/exec"
	"strings"
	"testing"
)

func searchProject(t *testing.T) *project {
	return newProject(t, files{
		".git/info/exclude": "excluded.txt\n",
		".gitignore":        "\ufeff*.log\r\n!keep.log\r\nbuild/\r\n/top.txt\r\n",
		".hidden/ci.yml":    "needle\n",
		"-dash.txt":         "--force\n",
		"a.go":              "one\nneedle 1\nthree\nneedle 2\nfive\nsix\n",
		"a/.ignore":         "local.txt\n!again.log\n",
		"a/again.log":       "needle\n",
		"a/local.txt":       "needle\n",
		"a/other.log":       "needle\n",
		"a/top.txt":         "needle\n",
		"binary":            "needle\n\x00",
		"build/out.txt":     "needle\n",
		"crlf.txt":          "\ufeffneedle\r\n",
		"excluded.txt":      "needle\n",
		"keep.log":          "needle",
		"late-nul.txt":      strings.Repeat("\n", 100_000) + "\x00\nafterwards\n",
		"latin.txt":         "caf\xe9 noir\n",
		"long.txt":          strings.Repeat("é", 5000) + "hay" + strings.Repeat("é", 5000),
		"private.txt":       "needle\n",
		"top.txt":           "needle\n",
		"unicode.txt":       "éword ٣ ÉCOLE a{b}\n",
		"wide.txt":          "\xff\xfew\x00i\x00d\x00e\x00\r\x00\n\x00",
	})
}

// TestSearchContract holds with ripgrep and without.
func TestSearchContract(t *testing.T) {
	only := func(pattern string, more ...string) args {
		a := args{"pattern": pattern, "output_mode": "files_only"}
		for i := 0; i < len(more); i += 2 {
			a[more[i]] = more[i+1]
		}
		return a
	}
	names := func(glob string) args { return args{"pattern": glob, "target": "files"} }
	cases := []struct {
		name string
		args args
		want string
	}{
		{"ignored, hidden and binary", only("needle"), `{"total_count":5,"files":["a/again.log","a/top.txt","a.go","crlf.txt","keep.log"]}`},
		{"rules from above", only("needle", "path", "a"), `["a/again.log","a/top.txt"]`},
		{"ignored root", only("needle", "path", "build"), `["build/out.txt"]`},
		{"hidden root", only("needle", "path", ".hidden"), `[".hidden/ci.yml"]`},
		{"file root", only("needle", "path", "top.txt"), `["top.txt"]`},
		{"glob", only("needle", "file_glob", "*.{go,log}"), `["a/again.log","a.go","keep.log"]`},
		{"negated glob", only("needle", "file_glob", "!*.{txt,log}"), `["a.go"]`},
		{"hidden glob", only("needle", "file_glob", ".hidden/**"), `[".hidden/ci.yml"]`},
		{"dash", only("--force"), `["-dash.txt"]`},
		{"CRLF and BOM", only("^needle$", "file_glob", "c*"), `["crlf.txt"]`},
		{"UTF-16", only("^wide$"), `["wide.txt"]`},
		{"invalid UTF-8", only("caf. noir"), `["latin.txt"]`},
		{"late NUL", only("afterwards"), `["late-nul.txt"]`},
		{"ASCII boundary", only(`\bword \D `), `["unicode.txt"]`},
		{"ASCII digit", only(`word \d`), `"files":[]`},
		{"case", only("(?i)école"), `["unicode.txt"]`},
		{"literal brace", only(`a{b}|\Q(\E`), `["unicode.txt"]`},
		{"repeat", only(`ne{1,2}(dle|x)\s+[[:digit:]]`), `["a.go"]`},
		{"one line at a time", only(`one\nneedle`), `"total_count":0`},
		{"long line", args{"pattern": "hay"}, `"...` + strings.Repeat("é", 50) + "hay"},
		{"list", args{"pattern": "needle 1"}, `{"total_count":1,"matches":[{"path":"a.go","line":2,"content":"needle 1"}]}`},
		{"text", args{"pattern": "needle", "context": 1}, `a.go\n  1- one\n  2: needle 1\n  3- three\n  4: needle 2\n  5- five\ncrlf.txt\n  1: needle\n`},
		{"page", args{"pattern": "needle", "offset": 3, "limit": 1, "context": 1}, `{"total_count":6,"truncated":true,"matches":[` +
			`{"path":"a.go","line":3,"content":"three","context":true},{"path":"a.go","line":4,"content":"needle 2"},` +
			`{"path":"a.go","line":5,"content":"five","context":true}],"hint":"There are more results. Go on with offset=4`},
		{"last page", args{"pattern": "needle", "offset": 5}, `{"total_count":6,"matches":[{"path":"keep.log"`},
		{"count", args{"pattern": `needle \d`, "output_mode": "count"}, `{"total_count":2,"counts":{"a.go":2}}`},
		{"page of files", only("needle", "offset", "1", "limit", "1"), `"truncated":true,"files":["a/top.txt"]`},
		{"names", names("*.log"), `{"total_count":2,"files":["a/again.log","keep.log"]}`},
		{"names by path", names("a/*.txt"), `["a/top.txt"]`},
		{"part of a name", names("inar"), `["binary"]`},
		{"hidden name", names(".git*"), `[".gitignore"]`},
		{"skipped name", names("private*"), `"files":[]`},
	}
	for _, engine := range []string{"ripgrep", "built in"} {
		t.Run(engine, func(t *testing.T) {
			p := searchProject(t)
			if engine == "built in" {
				p.env = []string{"PATH="}
			} else if _, err := exec.LookPath("rg"); err != nil {
				t.Skip(err)
			}
			for _, c := range cases {
				if got := p.ok("search_files", c.args).Text; !strings.Contains(got, c.want) {
					t.Errorf("%s: got %s, want %s", c.name, got, c.want)
				}
			}
			r := p.ok("search_files", args{"pattern": "needle"})
			p.equal(r.Details.Summary, "6 matches in 5 files")
			p.equal(r.Details.Output, r.value["matches_text"])
			p.fails("search_files", args{"pattern": "a(?=b)"}, "look-around")
			p.fails("search_files", names("[a"), "not a valid glob")
			p.fails("search_files", only("needle", "path", "private.txt"), "protected")
		})
	}
}

func TestSearchOutputIsBounded(t *testing.T) {
	p := newProject(t, files{"a": strings.Repeat(strings.Repeat("x", 400)+"\n", 1000)})
	r := p.ok("search_files", args{"pattern": "x", "limit": 5000}, `"total_count":1000`, `"truncated":true`, "offset=")
	if len(r.Text) > 110_000 {
		t.Errorf("the result has %d bytes", len(r.Text))
	}
}
