package browsing

import (
	"context"
	"fmt"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/tool"
)

type visionArgs struct {
	Question string `json:"question"`
	Annotate bool   `json:"annotate,omitempty" jsonschema:"Number the elements"`
}

type visionResult struct {
	Success  bool   `json:"success"`
	Analysis string `json:"analysis,omitempty"`
	Path     string `json:"screenshot_path"`
	// Labels says which element has which number.
	Labels string `json:"labels,omitempty"`
}

func visionTool(o Options) tool.Tool {
	return tool.New(tool.Spec[visionArgs]{
		Name: "browser_vision", Toolset: toolset, Check: o.HasBrowser,
		Description: "Look at a screenshot of the viewport, for what text cannot tell: layout, colours, charts.",
		Run:         o.see,
	})
}

func (o Options) see(ctx context.Context, call tool.Call, a visionArgs) (tool.Result, error) {
	data, report, err := o.pilot(call).Screenshot(ctx, a.Annotate)
	if err != nil {
		return tool.Result{}, browserAdvice.explain(err)
	}
	image, err := chat.NewImage(data)
	if err != nil {
		return tool.Result{}, err
	}
	var labels []string
	for i, e := range report.Elements {
		labels = append(labels, fmt.Sprint(i+1, " ", e))
	}
	r := visionResult{Success: true, Labels: strings.Join(labels, "\n")}
	if r.Path, err = tool.Cache(o.Cache).Keep("screenshot-*.jpg", data); err != nil {
		return tool.Result{}, err
	}
	if r.Analysis, err = o.Describe(ctx, image, a.Question); err != nil {
		return tool.Result{}, fmt.Errorf("the screenshot is in %s, but the vision model failed: %w", r.Path, err)
	}
	result := tool.Result{Value: r, Details: chat.Details{Summary: report.Title, Output: strings.TrimSpace(r.Analysis + "\n\n" + r.Path)}}
	if r.Analysis == "" {
		result.Images = []chat.Image{image}
	}
	return result, nil
}
