//go:build unix

package file_test

import (
	"context"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestPipesNeverBlock(t *testing.T) {
	p := newProject(t, files{"a": "x\n"})
	for _, name := range []string{"pipe", ".gitignore"} {
		p.must(syscall.Mkfifo(p.path(name), 0o644))
	}
	p.fails("read_file", args{"path": "pipe"}, "not a regular file")
	p.fails("read_file", args{"path": "pipe/below"}, "not a directory")
	p.fails("write_file", args{"path": "pipe", "content": "x"}, "not a regular file")
	p.fails("patch", replace("pipe", "a", "b"), "not a regular file")
	p.fails("search_files", args{"pattern": "x", "path": "pipe"}, "pipe, socket or device")
	p.ok("search_files", args{"pattern": "x"}, `"total_count":1`)
}

func TestLinksAndModesSurvive(t *testing.T) {
	p := newProject(t, files{"script": "a\n"})
	p.must(os.Chmod(p.path("script"), 0o750))
	p.must(os.Symlink("script", p.path("link")))
	p.ok("write_file", args{"path": "link", "content": "b\nc\n"})
	p.ok("patch", v4a("*** Update File: link\n-b\n+B\n*** Update File: script\n-c\n+C"))
	p.holds(files{"script": "B\nC\n"})

	p.ok("patch", v4a("*** Delete File: link"), `"files_deleted":["link"]`)
	p.ok("patch", v4a("*** Move File: script -> moved"))
	p.holds(files{"moved": "B\nC\n"})
	info, err := os.Stat(p.path("moved"))
	p.must(err)
	p.equal(info.Mode(), fs.FileMode(0o750))
}

func TestLinksDoNotGetRoundSkip(t *testing.T) {
	p := newProject(t, files{"private.txt": "x\n"})
	p.must(os.Symlink("private.txt", p.path("link")))
	p.must(os.Symlink(".", p.path("loop")))
	p.ok("search_files", args{"pattern": "x"}, `"total_count":0`)
	p.fails("search_files", args{"pattern": "x", "path": "link"}, "protected")
}

// withRipgrep puts a script in the place of rg.
func (p *project) withRipgrep(script string) {
	p.must(os.Mkdir(p.path(".bin"), 0o755))
	p.must(os.WriteFile(p.path(".bin/rg"), []byte("#!/bin/sh\n"+script), 0o755))
	p.env = []string{"PATH=" + p.path(".bin")}
}

func TestRipgrepSeesNoSkippedPathAndMayFail(t *testing.T) {
	p := newProject(t, files{"open.txt": "x\n", "private.txt": "x\n"})
	p.withRipgrep(`echo "$@" > "$0.args"; exit 2`)
	p.ok("search_files", args{"pattern": "x"}, `"total_count":1`)
	given, err := os.ReadFile(p.path(".bin/rg.args"))
	p.must(err)
	p.contains(string(given), "open.txt")
	p.equal(strings.Contains(string(given), "private.txt"), false)
}

func TestSearchCanBeStopped(t *testing.T) {
	p := newProject(t, files{"a": "x\n"})
	p.withRipgrep(`: > "$0.started"; read never < "$0.started"`)
	p.must(syscall.Mkfifo(p.path(".bin/rg.started"), 0o644))
	ctx, cancel := context.WithCancel(p.ctx)
	p.ctx = ctx
	go func() {
		_, _ = os.ReadFile(p.path(".bin/rg.started"))
		cancel()
	}()
	p.fails("search_files", args{"pattern": "x"}, "canceled")
}
