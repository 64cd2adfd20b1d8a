package file_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/redact"
)

func TestWriteNewFile(t *testing.T) {
	p := newProject(t, nil)
	r := p.ok("write_file", args{"path": "a/b/c.txt", "content": "é\n"})
	p.equal(r.Text, `{"bytes_written":3,"dirs_created":true,"verified":true}`)
	p.equal(r.Details.Diffs[0], chat.FileDiff{Path: "a/b/c.txt", File: p.path("a/b/c.txt"), Added: 1, Unified: "--- /dev/null\n+++ b/a/b/c.txt\n@@ -0,0 +1 @@\n+é\n"})
	p.equal(p.action.Writes[0], p.path("a/b/c.txt"))
	p.ok("write_file", args{"path": "a/empty", "content": ""}, `"dirs_created":false`)
	p.holds(files{"a/b/c.txt": "é\n", "a/empty": ""})
}

func TestWriteKeepsStyle(t *testing.T) {
	for _, c := range []struct{ before, content, after string }{
		{"x\r\n", "a\nb\r\n", "a\r\nb\r\n"},
		{"x\ny\nz\r\n", "a\n", "a\n"},
		{"\ufeffx\n", "a\n", "\ufeffa\n"},
		{"\ufeffx\n", "\ufeffa\n", "\ufeffa\n"},
		{"\xff\xfex\x00\r\x00\n\x00", "a\n", "\xff\xfea\x00\r\x00\n\x00"},
	} {
		p := newProject(t, files{"f": c.before})
		p.ok("write_file", args{"path": "f", "content": c.content}, `"verified":true`)
		p.holds(files{"f": c.after})
	}
}

func TestAnOlderEncodingIsNeverMixedWithUTF8(t *testing.T) {
	p := newProject(t, files{"latin": "caf\xe9\ntea\n", "stray": "één \xff\ntea\n"})
	p.fails("write_file", args{"path": "latin", "content": "café\n"}, "not UTF-8")
	p.fails("patch", replace("latin", "tea", "thé"), "not UTF-8")
	p.fails("patch", v4a("*** Update File: latin\n-tea\n+thé"), "not UTF-8")
	p.ok("patch", replace("latin", "tea", "milk"))
	p.ok("patch", replace("stray", "tea", "thé"))
	p.holds(files{"latin": "caf\xe9\nmilk\n", "stray": "één \xff\nthé\n"})
}

func TestRefusedChanges(t *testing.T) {
	content := files{"locked": "a\n", "dir/f": "", "conf": "key=" + secret + "\nport=1\n", "latin": "caf\xe9\n", "bin": "a\x00"}
	p := newProject(t, content)
	p.must(os.Chmod(p.path("locked"), 0o444))
	p.fails("write_file", args{"path": "locked", "content": "b"}, "read-only")
	p.fails("patch", replace("locked", "a", "b"), "read-only")
	p.fails("patch", v4a("*** Delete File: locked"), "read-only")
	p.fails("write_file", args{"path": "dir", "content": "b"}, "is a directory")
	p.fails("write_file", args{"path": "new/", "content": "b"}, "must name a file")
	p.fails("patch", args{"old_string": "a", "new_string": "b"}, "needs path")
	p.equal(len(p.action.Writes), 0)
	p.fails("write_file", args{"path": "new.docx", "content": "b"}, "not a valid .docx")
	p.fails("write_file", args{"path": "latin", "content": "caf\ufffd!\n"}, "not UTF-8")
	p.fails("patch", replace("bin", "a", "b"), "not a text file")
	p.fails("patch", args{"path": "conf", "old_string": "port=1"}, "new_string")

	masked := "key=" + redact.Mark + "\n"
	p.ok("read_file", args{"path": "conf"}, redact.Mark)
	p.fails("write_file", args{"path": "conf", "content": masked + "port=2\n"}, "hides a secret")
	p.fails("patch", replace("conf", "port=1", masked), "hides a secret")
	p.fails("patch", replace("conf", masked+"port=1", "port=2"), "hides a secret")
	p.fails("patch", v4a("*** Add File: copy\n+"+masked), "hides a secret")
	p.holds(content)
}

func TestAFilePastTheLimitIsNotEdited(t *testing.T) {
	p := newProject(t, files{"huge": "a\n"})
	p.must(os.Truncate(p.path("huge"), 32<<20+1))
	p.fails("write_file", args{"path": "huge", "content": "b"}, "32 MiB")
	p.fails("patch", replace("huge", "a", "b"), "32 MiB")
}

func TestEditsBesideSecrets(t *testing.T) {
	p := newProject(t, files{"conf": "key=" + secret + "\nport=1\n", "doc": "We print " + redact.Mark + " here.\n"})
	r := p.ok("patch", replace("conf", "port=1", "port=2"))
	p.contains(r.Details.Diffs[0].Unified, " key="+redact.Mark)
	p.ok("patch", replace("doc", redact.Mark+" here", redact.Mark+" there"))
	p.holds(files{"conf": "key=" + secret + "\nport=2\n", "doc": "We print " + redact.Mark + " there.\n"})
}

func TestOnlyNewSyntaxErrorsAreReported(t *testing.T) {
	for _, c := range []struct{ name, needs, good, bad string }{
		{"a.go", "", "package a\n", "package a\nvar = 1\n"},
		{"a.json", "", "[1]\n", "[1,\n]\n"},
		{"a.yaml", "", "a: 1\n---\na: !Ref b\n", "a: 1\na: 2\n"},
		{"a.toml", "", "a = 1\n", "a = 1\nb = = 2\n"},
		{"a.sh", "", "a=(1 2)\n", "true\nif true; then\n"},
		{"a.py", "python3", "raise SystemExit(1)\n", "a = 1\nb = (\n"},
		{"a.js", "node", "import a from 'missing'\nprocess.exit(1)\n", "import a from 'a'\nlet = = 1\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if _, err := exec.LookPath(c.needs); c.needs != "" && err != nil {
				t.Skip(err)
			}
			p := newProject(t, nil)
			p.ok("write_file", args{"path": c.name, "content": c.good}, `"lint":{"status":"ok"}`)
			r := p.ok("patch", replace(c.name, c.good, c.bad), `"status":"error"`, c.name+":2: ")
			p.contains(r.Details.Summary, "syntax error")
			p.ok("write_file", args{"path": c.name, "content": "\n\n" + c.bad}, `"status":"unchanged"`)
			p.ok("patch", v4a("*** Move File: "+c.name+" -> b"+c.name), `"status":"unchanged"`)
		})
	}
}

func TestSecondGoErrorIsNew(t *testing.T) {
	p := newProject(t, files{"a.go": "package a\nfunc f() { x := }\nfunc g() {}\n"})
	r := p.ok("patch", replace("a.go", "package a\n", "package a\nimport 1\n"), "a.go:2: ")
	if strings.Contains(r.Details.Output, "operand") {
		t.Errorf("the old error was reported: %s", r.Details.Output)
	}
}

func TestUncheckableFilesGetNoVerdict(t *testing.T) {
	p := newProject(t, nil)
	unchecked := func(name, content string) {
		t.Helper()
		p.equal(p.ok("write_file", args{"path": name, "content": content}).value["lint"], nil)
	}
	unchecked("tsconfig.json", "{ // a comment\n}")
	unchecked("view.js", "const a = <b/>\n")
	p.env = []string{"PATH="}
	unchecked("a.py", "(")
}
