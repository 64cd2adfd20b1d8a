package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"hermes/backend/browser/browsertest"
	"hermes/backend/chat"
)

func browserSection(t *testing.T) string {
	settings := browsertest.Settings(t)
	return fmt.Sprintf("browser:\n  executable: %q\n  args: [%q]\n  command_timeout: 120\n", settings.Executable, settings.Args[0])
}

// offered returns the available tools whose names have a part.
func (u *user) offered(part string) string {
	var names []string
	for _, t := range u.engine.Tools() {
		if t.Available && strings.Contains(t.Name, part) {
			names = append(names, t.Name)
		}
	}
	return strings.Join(names, " ")
}

func TestThePanesToolsNeedOnlyThePane(t *testing.T) {
	u := newUser(t, browserSection(t)+"platform_toolsets:\n  cli: [file]")
	u.equal(u.offered("preview"), "open_preview close_preview read_preview drive_preview annotate_preview")
	u.equal(u.offered("browser"), "")
	u.configure("platform_toolsets:\n  desktop: [file]")
	u.open(Window())
	u.equal(u.offered("preview"), "")
	u.configure("")
	u.open(Pipe())
	u.equal(u.offered("preview"), "")
}

func TestWithoutABrowserFilesAreStillPreviewed(t *testing.T) {
	u := newUser(t, "browser:\n  executable: no-such-browser")
	u.equal(u.offered("preview")+u.offered("browser"), "open_preview close_preview read_preview")
	tools := u.engine.Tools()
	u.has(tools[slices.IndexFunc(tools, func(t ToolStatus) bool { return t.Name == "browser_click" })].Reason, "no-such-browser")
	u.turn("show it", call("open_preview", args{"url": "notes.txt"}), call("read_preview", nil), say("done"))
	u.has(u.lastRequest().Last().Text, "colour: red")
	u.write("page.html", "<p>Hello")
	u.turn("and this", call("open_preview", args{"url": "page.html"}), say("done"))
	u.has(u.lastRequest().Last().Text, "no-such-browser", `"success":false`)
}

func TestAContainerBackendKeepsThisMachinesFilesFromPages(t *testing.T) {
	u := newUser(t, browserSection(t)+"terminal:\n  backend: docker")
	for _, c := range []step{call("open_preview", args{"url": "notes.txt"}), call("browser_click", args{"ref": "", "files": "notes.txt"})} {
		u.turn("go", c, say("done"))
		u.has(u.lastRequest().Last().Text, "terminal.backend", `"success":false`)
	}
}

func TestARawCommandIsAskedAboutEvenWithApprovalsOff(t *testing.T) {
	u := newUser(t, browserSection(t)+"approvals:\n  mode: off")
	u.write("page.html", "<title>Hello</title>")
	raw := call("browser_cdp", args{"method": "Runtime.evaluate", "params": args{"expression": "document.title"}})
	u.start("go", call("open_preview", args{"url": "page.html"}), raw, say("done"))
	q := u.question()
	u.equal(fmt.Sprint(q.Approval.Reasons, q.Approval.OnceOnly), "[raw browser command Runtime.evaluate] true")
	u.must(u.chat.Answer(q.ID, chat.Answer{Choice: chat.Once}))
	u.idle()
	u.has(u.lastRequest().Last().Text, "Hello") // so both families work in the same tab
}

func TestAModelThatCannotSeeGetsTheVisionModelsAnswer(t *testing.T) {
	u := newUser(t, browserSection(t)+"auxiliary:\n  vision:\n    model: seeing-model")
	u.write("page.html", "<p>Hello")
	u.turn("go", call("browser_navigate", args{"url": "page.html"}), call("browser_vision", args{"question": "Which colour?"}),
		step{When: "Which colour?", Text: "White."}, say("done"))
	u.has(u.lastRequest().Last().Text, `"analysis":"White."`)
	u.lacks(string(u.lastRequest().Body), "image/jpeg")
	u.has(string(u.requests(false)[0].Body), "seeing-model", "image/jpeg")
}
