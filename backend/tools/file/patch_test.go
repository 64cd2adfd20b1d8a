package file_test

import (
	"slices"
	"testing"
)

func TestReplace(t *testing.T) {
	p := newProject(t, files{"f": "\ufeffone\r\n\tcount = 1\r\n\xff"})
	edit := replace("f", "one\n    count = 1\n", "one\n    count = 2\n    more\n")
	r := p.ok("patch", edit, `"success":true`, `"files_modified":["f"]`, `"strategy":"line_trimmed"`, `+\tmore`)
	p.equal(r.Details.Summary, "+2 -1")
	p.holds(files{"f": "\ufeffone\r\n\tcount = 2\r\n\tmore\r\n\xff"})

	r = p.ok("patch", replace("f", "count = 1", "count = 2"), `"no_change":true`, "1 edit was not made")
	p.equal(len(r.Details.Diffs), 0)
	p.fails("patch", replace("f", "total_count = 77", "x"), "closest lines", "2|\tcount = 2")
}

func TestReplaceInUTF16(t *testing.T) {
	p := newProject(t, files{"f": "\xfe\xff\x00a\x00b", "torn": "\xfe\xff\x00a\xd8\x00"})
	p.ok("patch", replace("f", "b", "é"), `"strategy":"exact"`)
	p.fails("patch", replace("torn", "a", "b"), "not a text file")
	p.holds(files{"f": "\xfe\xff\x00a\x00\xe9", "torn": "\xfe\xff\x00a\xd8\x00"})
}

func TestPatchOfManyFiles(t *testing.T) {
	p := newProject(t, files{"keep": "a\nb\n", "old": "x\r\ny\r\n", "gone": "z\n"})
	r := p.ok("patch", v4a(`*** Update File: keep
-a
+A
*** Update File: old
*** Move to: sub/new
 x
-y
+Y
*** Delete File: gone
*** Add File: made
+1
*** Update File: ./keep
-b
+B`), `"files_modified":["keep"]`, `"files_created":["sub/new","made"]`, `"files_deleted":["old","gone"]`)
	p.holds(files{"keep": "A\nB\n", "sub/new": "x\r\nY\r\n", "made": "1\n"})
	p.equal(len(r.Details.Diffs), 5)
	for _, name := range []string{"keep", "old", "sub/new", "gone", "made"} {
		p.equal(slices.Contains(p.action.Writes, p.path(name)), true)
	}
}

func TestPatchIsAllOrNothing(t *testing.T) {
	const start = "*** Update File: a\n-1\n+2\n*** Delete File: b\n*** Add File: new/c\n+3\n"
	for ending, reason := range map[string]string{
		"*** Update File: c\n-absent\n+x":    "c: hunk 1 is not in the file",
		"*** Update File: b\n-2\n+x":         "b does not exist",
		"*** Add File: c\n+x":                "c already exists",
		"*** Update File: c\n*** Move to: a": "which exists",
		"*** Rename File: c":                 "not a directive",
		// This one only fails on disk, once new/c is there as a file.
		"*** Add File: new/c/d\n+x": "nothing was changed",
	} {
		content := files{"a": "1\n", "b": "2\n", "c": "3\n"}
		p := newProject(t, content)
		p.fails("patch", v4a(start+ending), reason)
		p.holds(content)
		p.fails("read_file", args{"path": "new"}, "does not exist")
	}
}
