package files

import (
	"path/filepath"
	"strings"
)

// Kind says how a file is shown.
type Kind string

// The kinds. Code is any other file that holds text.
const (
	Page     Kind = "page"
	PDF      Kind = "pdf"
	Markdown Kind = "markdown"
	Image    Kind = "image"
	Code     Kind = "code"
)

// InBrowser reports whether it takes the browser to show such a file.
func (k Kind) InBrowser() bool { return k == Page || k == PDF }

// KindOf goes by a file's name.
func KindOf(path string) Kind {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".html", ".htm", ".xhtml":
		return Page
	case ".pdf":
		return PDF
	case ".md", ".markdown":
		return Markdown
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".bmp", ".ico", ".avif":
		return Image
	}
	return Code
}
