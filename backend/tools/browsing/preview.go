package browsing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"hermes/backend/approval"
	"hermes/backend/browser"
	"hermes/backend/browser/drive"
	"hermes/backend/browser/files"
	"hermes/backend/chat"
	"hermes/backend/preview"
	"hermes/backend/tool"
)

// PaneToolset has the tools that need the window.
const PaneToolset = "desktop_ui"

// maxRead is the most characters that read_preview returns.
const maxRead = 24_000

var paneAdvice = advice{
	open:   "open_preview",
	dialog: "answer with drive_preview's action accept or dismiss",
	upload: "use the action upload with files and no ref",
}

// PaneTools returns the tools of the preview pane.
func PaneTools(o Options) []tool.Tool {
	return []tool.Tool{
		tool.New(tool.Spec[openArgs]{
			Name: "open_preview", Aliases: []string{"desktop_preview"}, Toolset: PaneToolset,
			Description: "Show the user a web page, a local server or a file (HTML, Markdown, image, PDF, code) in the pane beside the chat. " +
				"A file reloads when it changes. An address that is open in another tab is brought to the front.",
			Action: func(a openArgs) approval.Action { return o.opening(a.URL) },
			Run:    o.open,
		}),
		tool.New(tool.Spec[closeArgs]{
			Name: "close_preview", Toolset: PaneToolset,
			Description: "Close the preview's tab with this address, or without one all its tabs.",
			Run:         o.close,
		}),
		tool.New(tool.Spec[readArgs]{
			Name: "read_preview", Toolset: PaneToolset,
			Description: "Read the visible text of the preview's page or file, up to 24,000 characters from start.",
			Run:         o.read,
		}),
		driveTool(o),
		annotateTool(o),
	}
}

type openArgs struct {
	URL   string `json:"url,omitempty" jsonschema:"URL or path; required"`
	Label string `json:"label,omitempty" jsonschema:"Name for the tab"`
	// The rest are those of desktop_preview, the later name of all three tools.
	Action string `json:"action,omitempty" schema:"hidden"`
	Start  int    `json:"start,omitempty" schema:"hidden"`
	Count  int    `json:"count,omitempty" schema:"hidden"`
}

type openResult struct {
	reportResult
	Label string `json:"label"`
}

func (o Options) open(ctx context.Context, call tool.Call, a openArgs) (tool.Result, error) {
	switch a.Action {
	case "close":
		return o.close(ctx, call, closeArgs{a.URL})
	case "read":
		return o.read(ctx, call, readArgs{a.Start, a.Count})
	}
	address, err := o.locate(a.URL)
	if err != nil {
		return tool.Result{}, err
	}
	if !address.Kind().InBrowser() { // the pane would show the same error, under a report of success
		if _, err := preview.ReadDocument(address.Path); err != nil {
			return tool.Result{}, err
		}
	}
	report, err := o.pilot(call).Show(ctx, address, a.Label)
	result, err := paneAdvice.result(report, err)
	if err == nil {
		result.Value = openResult{reportResult{true, report}, a.Label}
		result.Details.Summary = cmp.Or(result.Details.Summary, report.Title)
	}
	return result, err
}

type closeArgs struct {
	URL string `json:"url,omitempty"`
}

func (o Options) close(ctx context.Context, call tool.Call, a closeArgs) (tool.Result, error) {
	p := o.pilot(call)
	var tabs []*browser.Tab
	err := p.Window.Drive(ctx, p.Waiting, func(context.Context) error {
		if tabs = p.Window.Tabs(); a.URL != "" {
			address, err := browser.Locate(o.Dir(), a.URL)
			if err != nil { // the file may have been deleted since it was opened
				address = browser.Address{Path: o.paths([]string{a.URL})[0]}
			}
			if tabs = []*browser.Tab{drive.TabWith(p.Window, address)}; tabs[0] == nil {
				return fmt.Errorf("no tab shows %s; the tabs are: %s", a.URL, cmp.Or(strings.Join(p.Addresses(), ", "), "none"))
			}
		}
		for _, tab := range tabs {
			tab.Close()
		}
		return nil
	})
	if err != nil {
		return tool.Result{}, err
	}
	return tool.Result{Value: map[string]any{"success": true, "url": a.URL}, Details: chat.Details{Summary: count(len(tabs), "tab")}}, nil
}

type readArgs struct {
	Start int `json:"start,omitempty"`
	Count int `json:"count,omitempty"`
}

type readResult struct {
	Kind  files.Kind `json:"kind"`
	URL   string     `json:"url"`
	Title string     `json:"title"`
	Text  string     `json:"text"`
	Start int        `json:"start"`
	End   int        `json:"end"`
	Total int        `json:"total_chars"`
	// Tabs are the addresses of all tabs, if there are several.
	Tabs []string `json:"tabs,omitempty"`
	Note string   `json:"note,omitempty"`
}

func (o Options) read(ctx context.Context, call tool.Call, a readArgs) (tool.Result, error) {
	p := o.pilot(call)
	r, err := readTab(ctx, p)
	if err != nil {
		return tool.Result{}, paneAdvice.explain(err)
	}
	if tabs := p.Addresses(); len(tabs) > 1 {
		r.Tabs = tabs
	}
	text := []rune(o.Mask(r.Text)) // before it is cut, or a secret could be read in two halves
	r.Total, r.Start = len(text), min(max(a.Start, 0), len(text))
	r.End = min(r.Start+min(cmp.Or(max(a.Count, 0), maxRead), maxRead), r.Total)
	if r.Text = string(text[r.Start:r.End]); r.End < r.Total {
		r.Note = strings.TrimSpace(fmt.Sprintf("%s There is more, from start=%d.", r.Note, r.End))
	}
	return tool.Result{Value: r, Details: chat.Details{Subject: cmp.Or(r.Title, r.URL), Summary: count(r.End-r.Start, "character"), Output: r.Text}}, nil
}

func readTab(ctx context.Context, p drive.Pilot) (readResult, error) {
	tab := p.Window.Active()
	if tab == nil {
		return readResult{}, drive.ErrNoPage
	}
	kind := tab.Info().Kind
	if kind != files.Page {
		info := tab.Info()
		r := readResult{Kind: kind, URL: info.URL, Title: info.Label}
		if kind == files.Image || kind == files.PDF {
			r.Note = "This kind of file has no text here; use read_file."
			return r, nil
		}
		document, err := preview.ReadDocument(info.URL)
		r.Text = document.Text
		return r, err
	}
	text, report, err := p.Read(ctx)
	if errors.Is(err, browser.ErrNotAPage) {
		err = errors.New("the user changed the tab just then; read again")
	}
	return readResult{Kind: kind, URL: report.URL, Title: report.Title, Text: text, Note: report.Note}, err
}
