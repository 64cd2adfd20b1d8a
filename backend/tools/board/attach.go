package board

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"path"

	"hermes/backend/approval"
	"hermes/backend/kanban"
	"hermes/backend/tool"
)

type attachArgs struct {
	Filename    string `json:"filename"`
	Content     string `json:"content_base64"`
	ContentType string `json:"content_type,omitempty"`
	onTask
}

func (o Options) attach() tool.Tool {
	return tool.New(tool.Spec[attachArgs]{
		Name: "kanban_attach", Toolset: Toolset,
		Description: "Keep some bytes with a task as a file, of up to 25 MiB. For a file on disk, give artifacts when you hand over.",
		Action:      func(a attachArgs) approval.Action { return o.touching(a.TaskID) },
		Run: func(_ context.Context, _ tool.Call, a attachArgs) (tool.Result, error) {
			return o.keep(a.TaskID, func() (kanban.Upload, error) {
				data, err := base64.StdEncoding.DecodeString(a.Content)
				if err != nil {
					err = fmt.Errorf("content_base64: %w", err)
				}
				return kanban.Upload{Name: a.Filename, ContentType: a.ContentType, Data: data}, err
			})
		},
	})
}

type urlArgs struct {
	URL         string `json:"url"`
	Filename    string `json:"filename,omitempty"`
	ContentType string `json:"content_type,omitempty"`
	onTask
}

func (o Options) attachURL() tool.Tool {
	return tool.New(tool.Spec[urlArgs]{
		Name: "kanban_attach_url", Toolset: Toolset,
		Description: "Download a file of up to 25 MiB, and keep it with a task.",
		Action:      func(a urlArgs) approval.Action { return o.touching(a.TaskID) },
		Run: func(ctx context.Context, _ tool.Call, a urlArgs) (tool.Result, error) {
			return o.keep(a.TaskID, func() (kanban.Upload, error) {
				got, err := o.Client().Fetch(ctx, a.URL, "*/*")
				if err != nil {
					return kanban.Upload{}, err
				}
				return kanban.Upload{Name: cmp.Or(a.Filename, path.Base(got.URL.Path)), ContentType: cmp.Or(a.ContentType, got.ContentType), Data: got.Data}, nil
			})
		},
	})
}

func (o Options) keep(id string, get func() (kanban.Upload, error)) (tool.Result, error) {
	t, err := o.task(id)
	if err != nil {
		return tool.Result{}, err
	}
	file, err := get()
	if err != nil {
		return tool.Result{}, err
	}
	kept, err := o.Boards.Attach(o.By, t.ID, file)
	r := about(t, map[string]any{"attachment": kept})
	r.Details.Summary = kept.Filename
	return r, err
}
