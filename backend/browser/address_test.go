package browser_test

import (
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/browser"
)

func TestLocate(t *testing.T) {
	dir := folder(t, map[string]string{"a.html": "", "my page#1.html": "", "docs/é.md": "", "example.org": ""})
	fileURL := func(name string) string {
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir+name), "/")}).String()
	}
	for text, want := range map[string]string{
		"example.com":            "https://example.com",
		" www.example.com/a?b ":  "https://www.example.com/a?b",
		"docs.rs":                "https://docs.rs",
		"bücher.example":         "https://bücher.example",
		"example.com/report.pdf": "https://example.com/report.pdf",
		"example.com:443":        "https://example.com:443",
		"example.com:8080":       "http://example.com:8080",
		"HTTP://Example.com":     "http://Example.com",
		"localhost":              "http://localhost",
		"LocalHost:3000/a":       "http://LocalHost:3000/a",
		":3000":                  "http://localhost:3000",
		"app.localhost":          "http://app.localhost",
		"nas.local":              "http://nas.local",
		"box:8080":               "http://box:8080",
		"192.168.1.5":            "http://192.168.1.5",
		"[::1]:8000":             "http://[::1]:8000",
		"About:Blank":            "about:blank",

		"a.html":                         dir + "a.html",
		"./docs/../a.html?x=1#y":         dir + "a.html?x=1#y",
		"my page#1.html":                 dir + "my page#1.html",
		"my page#1.html#top":             dir + "my page#1.html#top",
		"example.org":                    dir + "example.org",
		dir + "docs/é.md":                filepath.Join(dir, "docs", "é.md"),
		fileURL("my page#1.html") + "#t": dir + "my page#1.html#t",
	} {
		if got, err := browser.Locate(dir, text); err != nil || got.String() != want {
			t.Errorf("%q gave %q, %v; want %q", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		" ": "empty", "docs": "is a folder", "http://": "names no host", "two words": "not a web address",
		"report.pdf": "no file", "main.go": "no file", "gone.html#top": "no file", "src/gone.html": "no file", fileURL("gone"): "no file",
		"javascript:alert(1)": "cannot be opened", "chrome://settings": "cannot be opened", "data:text/html,a": "cannot be opened",
		"view-source:http://localhost": "cannot be opened", "file://server/share/a.html": "another machine",
	} {
		_, err := browser.Locate(dir, text)
		fails(t, err, want)
	}
}
