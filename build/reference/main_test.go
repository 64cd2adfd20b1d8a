package main

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"hermes/backend/fsutil"
)

func TestTheReferenceIsUpToDate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the tools describe another shell there")
	}
	all, err := pages()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range all {
		got, err := fsutil.ReadText(filepath.Join("..", "..", "docs", "reference", name))
		if err != nil || strings.ReplaceAll(got, "\r\n", "\n") != want {
			t.Errorf("docs/reference/%s is out of date; run make reference (%v)", name, err)
		}
	}
}
