// Package pictures has the tools that look at an image and that make one.
package pictures

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"hermes/backend/approval"
	"hermes/backend/browser"
	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/tool"
	"hermes/backend/web"
)

// Options is what the tools need.
type Options struct {
	Settings func() *config.Config
	Client   func() web.Client
	// Dir returns the folder from which relative paths start.
	Dir func() string
	// HasFiles says why the agent may not have this machine's files.
	HasFiles func() error
	// Describe answers a question about an image, or returns "" if the chat's model can look for itself.
	Describe func(context.Context, chat.Image, string) (string, error)
	Cache    tool.Cache
	// Gallery is the folder for the images that are made.
	Gallery string
}

// Tools returns vision_analyze and image_generate.
func Tools(o Options) []tool.Tool { return []tool.Tool{o.visionTool(), o.generateTool()} }

// path returns the file that a source names, or "" if it is an address.
func (o Options) path(source string) string {
	switch scheme, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(source)), ":"); scheme {
	case "http", "https", "data":
		return ""
	case "file":
		if address, err := browser.Locate(o.Dir(), source); err == nil {
			return address.Path
		}
	}
	return fsutil.Resolve(fsutil.Abs(o.Dir(), source))
}

// reading is what the gate has to know of some sources.
func (o Options) reading(sources ...string) (a approval.Action) {
	for _, source := range sources {
		if path := o.path(source); path != "" {
			a.Reads = append(a.Reads, path)
		}
	}
	return a
}

// load reads a file, a web address or a data URL.
func (o Options) load(ctx context.Context, source string) ([]byte, error) {
	path := o.path(source)
	if path == "" {
		return download(ctx, o.Client(), source)
	}
	if err := o.HasFiles(); err != nil {
		return nil, err
	}
	switch info, err := os.Stat(path); {
	case err != nil || !info.Mode().IsRegular():
		return nil, fmt.Errorf("there is no file %.300s", path)
	case info.Size() > web.MaxSize:
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", web.MaxSize>>20)
	}
	return os.ReadFile(path)
}

func download(ctx context.Context, client web.Client, address string) ([]byte, error) {
	if scheme, rest, _ := strings.Cut(strings.TrimSpace(address), ":"); strings.EqualFold(scheme, "data") {
		_, encoded, ok := strings.Cut(rest, ";base64,")
		encoded, _ = url.PathUnescape(encoded)
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
		if !ok || err != nil {
			return nil, errors.New("the data URL is not valid base64")
		}
		return data, nil
	}
	r, err := client.Fetch(ctx, address, "image/png, image/jpeg, image/webp, image/gif, */*;q=0.1")
	return r.Data, err
}

func extension(mediaType string) string {
	return "." + strings.Replace(strings.TrimPrefix(mediaType, "image/"), "jpeg", "jpg", 1)
}
