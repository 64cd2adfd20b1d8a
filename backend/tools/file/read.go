package file

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/document"
	"hermes/backend/textfile"
	"hermes/backend/tool"
)

const (
	maxPageLines = 2000
	maxLineChars = 2000
	maxPageChars = 100_000
	// maxPageBytes keeps a page of wide or escaped characters under the size at
	// which the runner would clip the middle out of its JSON.
	maxPageBytes = 160_000
)

type readArgs struct {
	Path   string `json:"path" jsonschema:"The file: absolute, or relative to the working directory"`
	Offset int    `json:"offset,omitempty" jsonschema:"First line to return, counting from 1"`
	Limit  int    `json:"limit,omitempty" jsonschema:"Lines to return; default and maximum 2000"`
}

type readResult struct {
	Content    string `json:"content"`
	TotalLines int    `json:"total_lines"`
	FileSize   int64  `json:"file_size"`
	Truncated  bool   `json:"truncated"`
	IsBinary   bool   `json:"is_binary"`
	IsImage    bool   `json:"is_image"`
	Hint       string `json:"hint,omitempty"`
	NextOffset int    `json:"next_offset,omitempty"`
}

func (w workspace) readTool() tool.Tool {
	return tool.New(tool.Spec[readArgs]{
		Name: "read_file", Toolset: toolset, ReadOnly: true,
		Description: "Read a file. Each line comes back as N|text, where N| is its number and no part of the file. " +
			"A long file comes in pages: pass next_offset as offset to go on. " +
			"Also gives the text of .ipynb, .docx, .xlsx and .pdf files. Prefer this to cat, head and tail.",
		Action: func(a readArgs) approval.Action { return approval.Action{Reads: w.reached(a.Path)} },
		Run:    w.read,
	})
}

func (w workspace) read(ctx context.Context, _ tool.Call, a readArgs) (tool.Result, error) {
	if a.Path == "" {
		return tool.Result{}, errNoPath
	}
	w = w.reading(ctx, a.Path)
	path := w.abs(a.Path)
	f, info, err := w.open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return w.notFound(path), nil
	} else if err != nil {
		return tool.Result{}, err
	}
	defer f.Close()
	// Some files of /proc pass for regular and still block until they are closed.
	defer context.AfterFunc(ctx, func() { _ = f.Close() })()

	if isImage(path) {
		return unreadable("image", readResult{FileSize: info.Size(), IsImage: true, Hint: "This is an image, so it has no text to return. vision_analyze can look at it."}), nil
	}
	var text io.Reader = f
	if document.Supported(path) {
		extracted, err := document.Text(ctx, path, f, info.Size())
		if err != nil {
			return tool.Result{}, fmt.Errorf("cannot read %s: %w", w.show(path), err)
		}
		text = strings.NewReader(extracted)
	}
	r, shown, err := readPage(ctx, text, a.Offset, a.Limit)
	r.FileSize = info.Size()
	if errors.Is(err, textfile.ErrBinary) {
		r.Hint = "This is a binary file. Inspect it in the terminal with a program that knows its format."
		return unreadable("binary file", r), nil
	} else if err != nil {
		return tool.Result{}, err
	}
	summary := count(r.TotalLines, "line", "lines")
	if shown < r.TotalLines {
		summary = fmt.Sprintf("%d of %s", shown, summary)
	}
	return tool.Result{Value: r, Details: chat.Details{Summary: summary}}, nil
}

// readPage numbers the lines of one page, and counts all the others.
func readPage(ctx context.Context, text io.Reader, offset, limit int) (r readResult, shown int, err error) {
	offset = max(offset, 1)
	if limit < 1 || limit > maxPageLines {
		limit = maxPageLines
	}
	var page strings.Builder
	var chars, size int
	scanner := textfile.Scanner{MaxLine: (maxLineChars + 1) * utf8.UTFMax}
	err = scanner.Scan(ctx, text, func(n int, line []byte) bool {
		r.TotalLines = n
		if n < offset || r.Truncated {
			return true
		}
		row := fmt.Sprintf("%d|%s\n", n, textfile.Cut(line, maxLineChars))
		chars += utf8.RuneCountInString(row)
		size += len(strconv.Quote(row))
		if shown == limit || chars > maxPageChars || size > maxPageBytes {
			r.Truncated, r.NextOffset = true, n
			return true
		}
		page.WriteString(row)
		shown++
		return true
	})
	r.Content = strings.TrimSuffix(page.String(), "\n")
	switch {
	case r.Truncated:
		r.Hint = fmt.Sprintf("Lines %d-%d of %d. Go on with offset=%d.", offset, r.NextOffset-1, r.TotalLines, r.NextOffset)
	case r.TotalLines == 0:
		r.Hint = "The file has no text."
	case shown == 0:
		r.Hint = fmt.Sprintf("The file ends at line %d, before offset %d.", r.TotalLines, offset)
	}
	return r, shown, err
}

func unreadable(summary string, r readResult) tool.Result {
	r.IsBinary = true
	return tool.Result{Value: r, Details: chat.Details{Summary: summary}}
}

func (w workspace) notFound(path string) tool.Result {
	reason := w.missing(path).Error()
	value := map[string]any{"success": false, "error": reason}
	if similar := w.similar(path); len(similar) > 0 {
		value["similar_files"] = similar
	}
	return tool.Result{Value: value, Failed: true, Details: chat.Details{Error: reason}}
}

func isImage(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".ico", ".tif", ".tiff", ".heic", ".avif":
		return true
	}
	return false
}
