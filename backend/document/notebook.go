package document

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"hermes/backend/fsutil"
)

type notebook struct {
	Cells []struct {
		Type    string    `json:"cell_type"`
		Source  multiline `json:"source"`
		Outputs []cellOutput
	}
}

type cellOutput struct {
	Text  multiline
	Data  map[string]json.RawMessage
	Error string `json:"ename"`
	Value string `json:"evalue"`
}

// multiline is text that a notebook stores as a string or as a list of lines.
type multiline string

func (m *multiline) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		return json.Unmarshal(data, (*string)(m))
	}
	*m = multiline(strings.Join(lines, ""))
	return nil
}

func readNotebook(_ context.Context, file *io.SectionReader, out *output) error {
	data, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	text, err := fsutil.Decode(data)
	if err != nil {
		return err
	}
	var nb notebook
	if err := json.Unmarshal([]byte(text), &nb); err != nil {
		return fmt.Errorf("it is not a valid notebook: %w", err)
	}
	if nb.Cells == nil {
		return errors.New("it has no list of cells, so it is not a notebook of format 4")
	}
	for i, cell := range nb.Cells {
		out.line(fmt.Sprintf("--- Cell %d (%s) ---", i+1, cell.Type))
		out.line(string(cell.Source))
		for _, o := range cell.Outputs {
			out.line("--- Output ---")
			out.line(o.String())
		}
	}
	return nil
}

// String gives an output's plain text, and only names its pictures and widgets.
func (o cellOutput) String() string {
	var plain multiline
	switch {
	case o.Error != "":
		return o.Error + ": " + o.Value
	case len(o.Data) == 0:
		return string(o.Text)
	case json.Unmarshal(o.Data["text/plain"], &plain) == nil:
		return string(plain)
	}
	return "[" + strings.Join(slices.Sorted(maps.Keys(o.Data)), ", ") + "]"
}
