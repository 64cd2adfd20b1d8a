package pictures

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"image"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/fsutil"
	"hermes/backend/imagegen"
	"hermes/backend/picture"
	"hermes/backend/tool"
)

// maxSources is the most that any service takes.
const maxSources = 16

type generateArgs struct {
	Prompt     string   `json:"prompt"`
	Shape      string   `json:"aspect_ratio,omitempty" enum:"landscape,square,portrait"`
	Source     string   `json:"image_url,omitempty" jsonschema:"URL or path of an image to edit"`
	References []string `json:"reference_image_urls,omitempty" jsonschema:"Images to take a style or subject from"`
}

func (a generateArgs) sources() []string {
	return slices.DeleteFunc(append([]string{a.Source}, a.References...), func(source string) bool { return strings.TrimSpace(source) == "" })
}

func (o Options) generateTool() tool.Tool {
	return tool.New(tool.Spec[generateArgs]{
		Name: "image_generate", Toolset: "image_gen", Run: o.generate,
		Description: "Make or edit an image from a detailed description. It is saved, and you get its path.",
		Action:      func(a generateArgs) approval.Action { return o.reading(a.sources()...) },
		Check: func() error {
			_, err := imagegen.For(o.Settings())
			return err
		},
	})
}

func (o Options) generate(ctx context.Context, _ tool.Call, a generateArgs) (tool.Result, error) {
	painter, err := imagegen.For(o.Settings())
	if err != nil {
		return tool.Result{}, err
	}
	request, err := o.request(ctx, a)
	if err != nil {
		return tool.Result{}, err
	}
	if err := os.MkdirAll(o.Gallery, 0o700); err != nil { // before anything is paid for
		return tool.Result{}, err
	}
	address, err := painter.Paint(ctx, request)
	if err != nil {
		return tool.Result{}, err
	}
	data, err := download(ctx, o.Client(), address)
	if err != nil {
		return tool.Result{}, fmt.Errorf("the image was made, but could not be fetched from %.300s: %w", address, err)
	}
	kind := http.DetectContentType(data)
	if !strings.HasPrefix(kind, "image/") {
		return tool.Result{}, fmt.Errorf("%s returned %s, which is no image", painter.Name, kind)
	}
	path := filepath.Join(o.Gallery, time.Now().Format("2006-01-02-150405-")+strings.ToLower(rand.Text()[:4])+extension(kind))
	return tool.Result{
		Value:   map[string]any{"success": true, "image": path},
		Details: chat.Details{Summary: painter.Model, Output: a.Prompt + "\n\n" + path, Picture: path},
	}, fsutil.WriteAtomic(path, data, 0o644)
}

func (o Options) request(ctx context.Context, a generateArgs) (imagegen.Request, error) {
	r := imagegen.Request{Prompt: strings.TrimSpace(a.Prompt), Shape: a.Shape}
	if r.Prompt == "" {
		return r, errors.New("the prompt is empty")
	} else if len(a.sources()) > maxSources {
		return r, fmt.Errorf("at most %d images can be given", maxSources)
	}
	for _, source := range a.sources() {
		var fitted picture.Fitted
		data, err := o.load(ctx, source)
		if err == nil {
			fitted, err = picture.Fit(data, image.Rectangle{})
		}
		if err != nil {
			return r, fmt.Errorf("%.100s: %w", source, err)
		}
		r.Sources = append(r.Sources, fitted.Image)
	}
	return r, nil
}
