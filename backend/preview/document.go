package preview

import (
	"errors"
	"fmt"
	"io"
	"mime"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"hermes/backend/browser/files"
	"hermes/backend/chat"
	"hermes/backend/fsutil"
)

const (
	maxText  = 2 << 20
	maxImage = 25 << 20
)

// Document is a file that the pane shows without the browser.
type Document struct {
	Text  string      `json:"text"`
	Image *chat.Image `json:"image,omitempty"`
}

// ReadDocument reads a tab's file.
func ReadDocument(path string) (Document, error) {
	return read(filepath.Dir(path), filepath.Base(path))
}

// ReadIllustration reads an image that a Markdown file refers to, in that file's folder or below.
func ReadIllustration(markdown, link string) (Document, error) {
	u, err := url.Parse(link)
	if err != nil {
		return Document{}, err
	}
	name := u.Path
	if files.KindOf(name) != files.Image {
		return Document{}, fmt.Errorf("%s is not an image", name)
	}
	return read(filepath.Dir(markdown), filepath.FromSlash(name))
}

func read(dir, name string) (Document, error) {
	isImage, limit := files.KindOf(name) == files.Image, int64(maxText)
	if isImage {
		limit = maxImage
	}
	info, err := os.Stat(filepath.Join(dir, name))
	switch {
	case err != nil || !info.Mode().IsRegular():
		return Document{}, fmt.Errorf("there is no file %s", filepath.Join(dir, name))
	case info.Size() > limit:
		return Document{}, fmt.Errorf("the file is over the preview's limit of %d MiB", limit>>20)
	}
	f, err := os.OpenInRoot(dir, name)
	if err != nil {
		return Document{}, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, limit))
	if err != nil || isImage {
		return Document{Image: &chat.Image{MediaType: mime.TypeByExtension(filepath.Ext(name)), Data: data}}, err
	}
	text, err := fsutil.Decode(data)
	if strings.ContainsRune(text, 0) {
		return Document{}, errors.New("the file is not text, so it cannot be previewed")
	}
	return Document{Text: text}, err
}
