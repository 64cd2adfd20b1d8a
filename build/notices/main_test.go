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
