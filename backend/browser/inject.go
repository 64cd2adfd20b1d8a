package browser

import (
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/page"

	"hermes/backend/browser/devtools"
)

// inject runs a script in our world of every document, and only once: a pop-up's first document is given it twice.
// The guard makes a block of the script, so its top-level functions are made global by name.
func inject(s *devtools.Session, name, script string) {
	var functions []string
	for line := range strings.Lines(script) {
		if rest, ok := strings.CutPrefix(strings.TrimPrefix(line, "async "), "function "); ok {
			function, _, _ := strings.Cut(rest, "(")
			functions = append(functions, function)
		}
	}
	// The flag is compared with true, since an element with its name as an id would stand in for it.
	const guarded = "if (globalThis.%[1]sRan !== true) { globalThis.%[1]sRan = true; Object.assign(globalThis, { %[2]s }); %[3]s\n}"
	source := fmt.Sprintf(guarded, name, strings.Join(functions, ", "), script)
	devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source, WorldName: World, RunImmediately: new(true)})
}
