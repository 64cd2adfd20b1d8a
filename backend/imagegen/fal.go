package imagegen

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"hermes/backend/rest"
)

// falJob is a request in FAL's queue.
type falJob struct {
	Status string `json:"status_url"`
	Result string `json:"response_url"`
	Cancel string `json:"cancel_url"`
}

func fal(ctx context.Context, p Painter, r Request) (string, error) {
	path, body := "/"+p.Model, map[string]any{"prompt": r.Prompt}
	if r.Shape != "" { // a model takes one of the two, and passes over the other
		body["image_size"] = map[string]string{"landscape": "landscape_16_9", "square": "square_hd", "portrait": "portrait_16_9"}[r.Shape]
		body["aspect_ratio"] = map[string]string{"landscape": "16:9", "square": "1:1", "portrait": "9:16"}[r.Shape]
	}
	var sources []string
	for _, image := range r.Sources {
		sources = append(sources, dataURL(image))
	}
	if sources != nil {
		path, body["image_urls"] = strings.TrimSuffix(path, "/edit")+"/edit", sources
	}
	var job falJob
	if err := p.Call(ctx, http.MethodPost, path, body, &job); err != nil {
		return "", err
	}
	if err := job.wait(ctx, p); err != nil {
		// What is still in the queue would be paid for.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		_ = p.follow(ctx, http.MethodPut, job.Cancel, nil)
		return "", err
	}
	var reply struct {
		Images  []struct{ URL string }
		Flagged []bool `json:"has_nsfw_concepts"`
	}
	if err := p.follow(ctx, http.MethodGet, job.Result, &reply); err != nil || len(reply.Images) == 0 {
		return "", err
	}
	if slices.Contains(reply.Flagged, true) { // it comes back black
		return "", errors.New("the safety checker of FAL withheld the image")
	}
	return reply.Images[0].URL, nil
}

// wait returns once the job has ended, even if badly: its result then says why.
func (job falJob) wait(ctx context.Context, p Painter) error {
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		var now struct{ Status string }
		if err := p.follow(ctx, http.MethodGet, job.Status, &now); err != nil || now.Status == "COMPLETED" {
			return err
		}
		if err := rest.Pause(ctx, pause); err != nil {
			return err
		}
	}
}

// follow calls an address that the service gave, provided that the key stays with it.
func (p Painter) follow(ctx context.Context, method, address string, result any) error {
	path, ok := strings.CutPrefix(address, strings.TrimRight(p.URL, "/")+"/")
	if !ok {
		return errors.New("the reply of " + p.Name + " names no place in its own queue")
	}
	return p.Call(ctx, method, "/"+path, nil, result)
}
