package imagegen

import (
	"context"
	"net/http"
	"strings"
)

func openAI(ctx context.Context, p Painter, r Request) (string, error) {
	path, body := "/images/generations", map[string]any{"model": p.Model, "prompt": r.Prompt}
	for _, quality := range []string{"low", "medium", "high"} { // Python Hermes writes it as part of the name
		if model, ok := strings.CutSuffix(p.Model, "-"+quality); ok {
			body["model"], body["quality"] = model, quality
		}
	}
	if r.Shape != "" {
		body["size"] = map[string]string{"landscape": "1536x1024", "square": "1024x1024", "portrait": "1024x1536"}[r.Shape]
	}
	var sources []map[string]string
	for _, image := range r.Sources {
		sources = append(sources, map[string]string{"image_url": dataURL(image)})
	}
	if sources != nil {
		path, body["images"] = "/images/edits", sources
	}
	var reply struct {
		Data []struct {
			URL    string
			Base64 string `json:"b64_json"`
		}
	}
	if err := p.Call(ctx, http.MethodPost, path, body, &reply); err != nil || len(reply.Data) == 0 {
		return "", err
	}
	if image := reply.Data[0]; image.Base64 != "" {
		return "data:;base64," + image.Base64, nil
	}
	return reply.Data[0].URL, nil
}
