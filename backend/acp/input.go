package acp

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"net/url"
	"path"
	"strconv"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"hermes/backend/chat"
	"hermes/backend/fsutil"
	"hermes/backend/picture"
)

// input makes one message of a prompt's blocks. What they embed follows the user's own words.
func (t *thread) input(blocks []sdk.ContentBlock) (in chat.Input, err error) {
	var words, embedded strings.Builder
	for _, b := range blocks {
		switch {
		case b.Text != nil:
			words.WriteString(b.Text.Text)
		case b.Image != nil:
			err = addImage(&in, b.Image.Data)
		case b.ResourceLink != nil:
			words.WriteString(mention(b.ResourceLink.Uri))
		case b.Resource != nil && b.Resource.Resource.TextResourceContents != nil:
			r := b.Resource.Resource.TextResourceContents
			words.WriteString(" " + nameOf(r.Uri) + " ")
			fmt.Fprintf(&embedded, "\n\n%s, as the editor has it:\n%s", nameOf(r.Uri), fenced("", r.Text))
		case b.Resource != nil && b.Resource.Resource.BlobResourceContents != nil:
			var saved string
			saved, err = t.addBlob(&in, b.Resource.Resource.BlobResourceContents)
			words.WriteString(saved)
		default:
			err = errors.New("a prompt may have text, images and files, but no audio")
		}
		if err != nil {
			return in, err
		}
	}
	in.Text = strings.TrimSpace(words.String()) + embedded.String()
	return in, nil
}

func addImage(in *chat.Input, encoded string) error {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return errors.New("an image is not valid base64")
	}
	fitted, err := picture.Fit(data, image.Rectangle{})
	in.Images = append(in.Images, fitted.Image)
	return err
}

// addBlob saves what is not an image, and returns its path for the message.
func (t *thread) addBlob(in *chat.Input, r *sdk.BlobResourceContents) (string, error) {
	if kind := *cmp.Or(r.MimeType, new("")); strings.HasPrefix(kind, "image/") && kind != "image/svg+xml" {
		return "", addImage(in, r.Blob)
	}
	data, err := base64.StdEncoding.DecodeString(r.Blob)
	if err != nil {
		return "", fmt.Errorf("%s is not valid base64", r.Uri)
	}
	saved, err := t.engine.Attach(path.Base(r.Uri), data)
	return " " + saved + " ", err
}

// locate returns the file that a URI names, if it does, and any lines in it in the form :3-9.
func locate(uri string) (file, lines string) {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" {
		return "", ""
	}
	if numbers := strings.FieldsFunc(u.Fragment, func(r rune) bool { return r < '0' || r > '9' }); strings.HasPrefix(u.Fragment, "L") && len(numbers) > 0 {
		lines = ":" + strings.Join(numbers[:min(2, len(numbers))], "-")
	}
	return fsutil.FromURL(u), lines
}

func nameOf(uri string) string {
	file, lines := locate(uri)
	return cmp.Or(file+lines, uri)
}

// mention writes a link to a file as a person would with @, so that the turn attaches it.
func mention(uri string) string {
	if file, lines := locate(uri); file != "" {
		return " @" + strconv.Quote(file) + lines + " "
	}
	return " " + uri + " "
}
