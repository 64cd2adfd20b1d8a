package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestOnlyTheLicencesOfLinkedFoldersAreTakenEachOnce(t *testing.T) {
	root := tree(t, map[string]string{
		"LICENSE": "outside", "m/LICENSE.md": "own\r\n", "m/license.go": "code", "m/a/b/COPYING": "borrowed", "m/unused/LICENSE": "unused",
	})
	n, module := notices{}, filepath.Join(root, "m")
	err := errors.Join(n.addFolders("m", filepath.Join(module, "a", "b"), module), n.addFolders("m", module, module))
	if got := strings.Join(n["m"], " "); err != nil || got != "borrowed own" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAWorkWithNoLicenceStopsTheRelease(t *testing.T) {
	root := tree(t, map[string]string{
		"dist/packages.txt":  "named\nbare",
		"named/package.json": `{"name": "named", "version": "1", "license": "ISC"}`,
		"bare/package.json":  `{"name": "bare", "version": "2"}`,
	})
	n := notices{}
	if err := n.addFrontEnd(root); !errors.Is(err, errNoLicence) || !strings.Contains(err.Error(), "bare 2") {
		t.Error("got", err)
	}
	if text := n.String(); !strings.Contains(text, "npm package named 1") || !strings.Contains(text, "ISC") {
		t.Error("got", text)
	}
}

func TestShikisGrammarsAndEngineHaveTheirOwnLicences(t *testing.T) {
	const modules, shiki = "node_modules/", "node_modules/@shikijs/engine-oniguruma"
	root := tree(t, map[string]string{
		"dist/packages.txt":                      "grammar:c\ngrammar:go\ngrammar:toml\ngrammar:new\n" + shiki,
		shiki + "/package.json":                  `{"name": "engine", "license": "MIT"}`,
		modules + "vscode-oniguruma/LICENSE.txt": "the binding's", modules + "vscode-oniguruma/NOTICES.txt": "the library's",
		modules + "tm-grammars/README.md": "| `c` |  | [a/editor](url) |\n| `go` | `golang` | [a/editor](url) |\n| `toml` |  | [b/toml](url) |",
		modules + "tm-grammars/NOTICE":    "Head\n====\nFiles:   c.json, go.json\nthe editor's\n====\nmore of it\n====\nFiles:   objective-c.json\nunused",
	})
	n := notices{}
	if err := n.addFrontEnd(root); !errors.Is(err, errNoLicence) || !strings.Contains(err.Error(), "grammar new") {
		t.Error("got", err)
	}
	for text, want := range map[string]int{
		"from a/editor": 1, "the editor's\n====\nmore of it": 1, "unused": 0, "from b/toml": 1, "has no licence for": 1, "the binding's": 1, "the library's": 1,
	} {
		if got := strings.Count(n.String(), text); got != want {
			t.Errorf("%q stands %d times in %s", text, got, n)
		}
	}
}
