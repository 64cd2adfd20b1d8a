package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"hermes/backend/document"
	"hermes/backend/fsutil"
)

// Page is what there is to read at an address.
type Page struct {
	Title    string
	Markdown string
	// Note says why the text may not be all there is.
	Note string
}

// acceptText prefers Markdown, which many documentation sites have.
const acceptText = "text/markdown, text/html;q=0.9, */*;q=0.5"

// Read returns the text of a web page, a document or a text file.
func (c Client) Read(ctx context.Context, address string) (page Page, err error) {
	r, err := c.Fetch(ctx, address, acceptText)
	if err != nil {
		return page, err
	}
	name := path.Base(r.URL.Path)
	switch kind := r.mediaType(); {
	case bytes.HasPrefix(r.Data, []byte("%PDF-")):
		page.Markdown, err = document.Text(ctx, name+".pdf", bytes.NewReader(r.Data), int64(len(r.Data)))
	case kind == "text/html" || kind == "application/xhtml+xml":
		page, err = c.readHTML(ctx, r)
	case document.Supported(name):
		page.Markdown, err = document.Text(ctx, name, bytes.NewReader(r.Data), int64(len(r.Data)))
	case strings.HasPrefix(kind, "text/") || utf8.Valid(r.Data) && !bytes.Contains(r.Data, []byte{0}):
		page.Markdown, err = r.text()
	case strings.HasPrefix(kind, "image/"):
		err = errors.New("that is an image, which vision_analyze can look at")
	default:
		err = fmt.Errorf("that is %s, which has no text to read", kind)
	}
	if page.Markdown = strings.TrimSpace(page.Markdown); err == nil && page.Markdown == "" {
		err = errors.New(strings.TrimSpace("there is no text on it. " + page.Note))
	}
	return page, err
}

// text decodes the data. A page that names no encoding is UTF-8 if it can be.
func (r Resource) text() (string, error) {
	encoding, name, certain := charset.DetermineEncoding(r.Data, r.ContentType)
	if !certain && name == "windows-1252" && utf8.Valid(r.Data) {
		return fsutil.Decode(r.Data)
	}
	data, err := encoding.NewDecoder().Bytes(r.Data)
	return strings.TrimPrefix(string(data), "\uFEFF"), err
}

// thin is the length under which a page with scripts is taken for a frame that they fill.
const thin = 500

func (c Client) readHTML(ctx context.Context, r Resource) (Page, error) {
	source, err := r.text()
	if err != nil {
		return Page{}, err
	}
	sent, err := convert(source, r.URL)
	if err != nil || !sent.scripted || sent.length >= thin {
		return sent.Page, err
	}
	built, err := c.render(ctx, r.URL)
	switch {
	case ctx.Err() != nil:
		return Page{}, context.Cause(ctx)
	case err != nil:
		sent.Note = "Its scripts may add more, but could not be run: " + err.Error()
	case built.Markdown != "":
		return built, nil
	}
	return sent.Page, nil
}
