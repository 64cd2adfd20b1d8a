package e2e

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func skillText(name, body string) string {
	return "---\nname: " + name + "\ndescription: About " + name + ".\n---\n" + body + "\n"
}

func TestInstallingAndUsingASkill(t *testing.T) {
	u := newUser(t)
	u.write("pack/tea/SKILL.md", skillText("tea", "Boil \x1b[2Jwater."))
	u.write("pack/tea/scripts/boil.sh", "#!/bin/sh\n")
	u.write("~/private", "mine")
	u.write("~/.hermes/skills/odd/SKILL.md", "---\nname: [\n---\nText.")
	linked := os.Symlink(u.path("~/private"), u.path("pack/tea/key")) == nil

	shown := u.run(2, "skills", "install", "pack").stderr
	u.has(shown, "scripts/boil.sh", "water.", "--yes")
	u.lacks(shown, "\x1b")
	u.lacks(u.run(0, "skills").stdout, "tea")
	u.has(u.run(0, "skills", "install", "pack", "-y").stdout, "Installed tea")
	if _, err := os.Lstat(u.path("~/.hermes/skills/tea/key")); linked && err == nil {
		t.Error("a link was installed")
	}
	u.has(u.run(0, "skills", "list").stdout, "odd", "Broken: line 2", "About tea.")
	u.has(u.run(1, "skills", "install", "pack", "-y").stderr, "--force")

	u.ask("Make some", "-s", "tea,plan")
	u.has(u.lastRequest().System, "water.", "# Plan before doing")
	u.has(u.run(2, "-s", "coffee", "-z", "Make some").stderr, `no skill named "coffee"`)

	u.write("pack/tea/SKILL.md", skillText("tea", "Second."))
	u.run(0, "skills", "install", "pack/tea/SKILL.md", "-y", "--force")
	u.has(u.run(0, "skills", "inspect", "tea").stdout, "boil.sh", "Second.")
	u.has(u.run(0, "skills", "remove", "tea").stdout, "hermes curator restore")
	u.run(0, "curator", "restore", "tea")
	u.has(u.read("~/.hermes/skills/tea/SKILL.md"), "Second.")
	var lessons []struct{ Act string }
	if err := json.Unmarshal([]byte(u.run(0, "journey", "list", "--json").stdout), &lessons); err != nil {
		t.Fatal(err)
	}
	u.equal(fmt.Sprint(lessons), "[{restored} {removed} {installed} {removed} {installed}]")
}

func TestSkillsFromARepository(t *testing.T) {
	u := newUser(t)
	u.write("repo/skills/tea/SKILL.md", skillText("tea", "Boil."))
	u.write("repo/skills/cake/SKILL.md", skillText("cake", "Bake."))
	for _, words := range [][]string{{"init"}, {"add", "."}, {"-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", "Skills"}} {
		if out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", u.path("repo")}, words...)...).CombinedOutput(); err != nil {
			t.Fatal(err, string(out))
		}
	}
	repo := "file://" + filepath.ToSlash(u.path("repo"))
	u.has(u.run(0, "skills", "install", repo+"#skills/tea", "-y").stdout, "Installed tea.")
	u.has(u.run(1, "skills", "install", repo+"#../..", "-y").stderr, "no folder")
	u.run(1, "skills", "tap", "add", repo+"-missing")

	u.has(u.run(0, "skills", "tap", "add", repo).stdout, "2 skills")
	u.has(u.run(0, "skills", "search", "CAKE").stdout, "About cake.", repo)
	u.has(u.run(0, "skills", "inspect", "cake").stdout, "Bake.")
	u.run(0, "skills", "install", "cake", "-y")
	u.run(0, "skills", "tap", "remove", repo)
	u.has(u.run(0, "skills", "search", "cake").stdout, "(installed)")
}

func TestSkillsFromAURL(t *testing.T) {
	u := newUser(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/tea/SKILL.md":
			_, _ = io.WriteString(w, "Boil water.")
		case "/page.md":
			_, _ = io.WriteString(w, "<!DOCTYPE html><p>Sign in")
		case "/huge.zip":
			w.Header().Set("Content-Length", "60000000")
		case "/pack.zip":
			archive := zip.NewWriter(w)
			for _, name := range []string{"cake/SKILL.md", "cake/../../escaped", "cake/assets/tin"} {
				file, _ := archive.Create(name)
				_, _ = io.WriteString(file, "Bake.")
			}
			_ = archive.Close()
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	install := func(code int, path string) result { return u.run(code, "skills", "install", "-y", server.URL+path) }

	u.has(install(0, "/tea/SKILL.md").stdout, "Installed tea.")
	install(0, "/pack.zip")
	u.equal(u.read("~/.hermes/skills/cake/assets/tin"), "Bake.")
	if found, _ := filepath.Glob(u.path("~/.hermes/*/escaped")); found != nil {
		t.Error("the archive wrote", found)
	}
	u.has(install(1, "/page.md").stderr, "web page")
	u.has(install(1, "/huge.zip").stderr, "50 MiB")
	failed := install(1, "/gone.md?token=hush").stderr
	u.has(failed, "404")
	u.lacks(failed, "hush")
}
