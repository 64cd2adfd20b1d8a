package pictures

import (
	"context"
	"errors"
	"fmt"
	"image"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/picture"
	"hermes/backend/tool"
)

type visionArgs struct {
	Source   string `json:"image_url" jsonschema:"URL or path"`
	Question string `json:"question"`
	Region   []int  `json:"region,omitempty" jsonschema:"Crop to x1,y1,x2,y2"`
}

type visionResult struct {
	Success  bool   `json:"success"`
	Analysis string `json:"analysis,omitempty"`
	Size     string `json:"size"`
	Note     string `json:"note,omitempty"`
}

func (o Options) visionTool() tool.Tool {
	return tool.New(tool.Spec[visionArgs]{
		Name: "vision_analyze", Toolset: "vision", ReadOnly: true, Run: o.see,
		Description: "Look at an image that is not yet in the chat.",
		Action:      func(a visionArgs) approval.Action { return o.reading(a.Source) },
	})
}

func (o Options) see(ctx context.Context, _ tool.Call, a visionArgs) (result tool.Result, err error) {
	var region image.Rectangle
	if r := a.Region; len(r) == 4 && r[0] < r[2] && r[1] < r[3] {
		region = image.Rect(r[0], r[1], r[2], r[3])
	} else if len(r) > 0 {
		return result, errors.New("region must be four numbers of pixels: left, top, right and bottom")
	}
	data, err := o.load(ctx, a.Source)
	if err != nil {
		return result, err
	}
	seen, err := picture.Fit(data, region)
	if err != nil {
		return result, err
	}
	r := visionResult{Success: true, Size: fmt.Sprint(seen.Whole.X, "x", seen.Whole.Y)}
	if region.Empty() && seen.Shown != seen.Whole {
		r.Note = fmt.Sprintf("It was shrunk to %dx%d. For detail, give a region in pixels of the full size.", seen.Shown.X, seen.Shown.Y)
	}
	if r.Analysis, err = o.Describe(ctx, seen.Image, a.Question); err != nil {
		return result, err
	}
	if r.Analysis == "" {
		result.Images = []chat.Image{seen.Image}
	}
	result.Value, result.Details = r, chat.Details{Summary: r.Size, Output: r.Analysis, Picture: o.path(a.Source)}
	if result.Details.Picture == "" || seen.Changed {
		result.Details.Picture, _ = o.Cache.Keep("seen-*"+extension(seen.MediaType), seen.Data) // the model does without
	}
	return result, nil
}
