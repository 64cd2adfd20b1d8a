package edit

import (
	"maps"
	"slices"
	"strings"
)

// An indenter translates the model's indentation into the file's, going by
// how each quoted line is really indented. A nil indenter changes nothing.
type indenter struct {
	quoted, actual []string
	// known maps the model's indents to the file's.
	known map[string]string
	// A level is modelStep characters for the model, and fileStep times blank in the file.
	modelStep, fileStep int
	blank               string
}

// indenter returns nil if the lines of a hit are indented as they were quoted.
func (s splicer) indenter(have []string) *indenter {
	in := &indenter{quoted: s.oldLines, actual: have, known: map[string]string{}, modelStep: 1, fileStep: 1, blank: " "}
	var differ, agree bool
	for i, line := range slices.Backward(have) {
		if from, to := indentOf(in.quoted[i]), indentOf(line); !isBlank(line) {
			in.known[from] = to
			differ = differ || from != to
			agree = agree || from == to && from != ""
		}
	}
	if !differ {
		return nil
	}
	actual := strings.Join(slices.Collect(maps.Values(in.known)), "")
	if strings.Contains(actual, "\t") || actual == "" && s.tabs {
		in.blank = "\t"
	}
	modelTabs := strings.Contains("\n"+s.old+"\n"+s.repl, "\n\t")
	switch from, to := step(in.quoted), step(have); {
	case agree: // the model knows the style, and slipped on some line
	case from > 0 && to > 0:
		in.modelStep, in.fileStep = from, to
	case in.blank == "\t" && !modelTabs:
		in.modelStep = max(1, step(slices.Concat(s.oldLines, s.newLines)))
	case in.blank == " " && modelTabs:
		in.fileStep = 4
	}
	return in
}

// step returns the smallest difference between the indents of lines, or 0.
func step(lines []string) int {
	var widths []int
	for _, line := range lines {
		if !isBlank(line) {
			widths = append(widths, len(indentOf(line)))
		}
	}
	slices.Sort(widths)
	least := 0
	for i := 1; i < len(widths); i++ {
		if d := widths[i] - widths[i-1]; d > 0 && (least == 0 || d < least) {
			least = d
		}
	}
	return least
}

// learn gives the last word to quoted line i, the nearest to what comes next.
func (in *indenter) learn(i int) {
	if in != nil && !isBlank(in.actual[i]) {
		in.known[indentOf(in.quoted[i])] = indentOf(in.actual[i])
	}
}

// fit re-indents a new line. One that continues a line of the file only loses
// the indent that the quotation had in error.
func (in *indenter) fit(line string, continues bool) string {
	if in == nil || isBlank(line) {
		return line
	}
	indent := indentOf(line)
	if continues && indent != indentOf(in.quoted[0]) {
		return line
	}
	if to, ok := in.known[indent]; ok {
		return to + line[len(indent):]
	}
	// Count levels from the deepest known indent above this one, else from the shallowest.
	bases := slices.SortedFunc(maps.Keys(in.known), func(a, b string) int { return len(a) - len(b) })
	base := bases[0]
	for _, b := range bases {
		if len(b) <= len(indent) {
			base = b
		}
	}
	to, extra := in.known[base], len(indent)-len(base)
	width := extra / in.modelStep * in.fileStep
	if extra < 0 {
		return to[:max(0, len(to)+width)] + line[len(indent):]
	}
	return to + strings.Repeat(in.blank, width) + strings.Repeat(" ", extra%in.modelStep) + line[len(indent):]
}
