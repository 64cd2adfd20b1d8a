//go:build linux

package window

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes/e2e/modelserver"
)

func call(name string, args map[string]any) modelserver.Step {
	return modelserver.Step{Calls: []modelserver.Call{{Name: name, Args: args}}}
}

func TestFixesAFailingTestAfterAnApproval(t *testing.T) {
	d := newDesk(t)
	d.run("git", "init", "--quiet")
	d.write("sum.sh", "echo $(($1 - $2))\n")
	d.write("test.sh", `got=$(sh sum.sh 2 3); [ "$got" = 5 ] && echo PASS || { echo "FAIL: got $got"; exit 1; }`)
	d.model.Script(
		call("terminal", map[string]any{"command": "sh test.sh"}),
		call("read_file", map[string]any{"path": "sum.sh"}),
		call("patch", map[string]any{"path": "sum.sh", "old_string": "$1 - $2", "new_string": "$1 + $2"}),
		call("terminal", map[string]any{"command": "sh test.sh | tee report"}),
		modelserver.Step{Text: "The sum subtracted. It adds now, and the test passes."},
	)
	d.launch("approvals: {ask: ['tee *']}\n")

	d.send("Fix the failing test")
	d.untilTitle("● Fix the failing test")
	if _, err := os.Stat(filepath.Join(d.dir, "report")); !errors.Is(err, os.ErrNotExist) {
		t.Fatal("the command ran before it was approved:", err)
	}
	d.until("the approval is taken", func() bool {
		d.press("ctrl+Return") // the card may be drawn a moment after the title
		return len(d.turnRequests()) == 5
	})
	d.untilTitle("Scripted title")

	for i, want := range []string{"Fix the failing test", "FAIL: got -1", "$1 - $2", "$1 + $2", "PASS"} {
		if got := d.turnRequests()[i].Last().Text; !strings.Contains(got, want) {
			t.Errorf("request %d ends in %q, which lacks %q", i+1, got, want)
		}
	}
	d.run("sh", "test.sh")
	if rejected := d.model.Rejections(); len(rejected) > 0 {
		t.Error("the model server rejected:", rejected)
	}
}

// WebKit hands a pasted picture to the page differently from Chromium.
func TestPastesAnImage(t *testing.T) {
	d := newDesk(t)
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 40, 40))); err != nil {
		t.Fatal(err)
	}
	d.write("picture.png", picture.String())
	d.start(d.command("xclip", "-quiet", "-selection", "clipboard", "-target", "image/png", "picture.png"))
	d.model.Script(modelserver.Step{Text: "It is black."})
	d.launch("")

	d.press("ctrl+v")
	d.until("the image is sent", func() bool {
		d.press("Return") // does nothing while the composer is empty
		return len(d.turnRequests()) > 0
	})
	if got := d.turnRequests()[0].Last().Images; got != 1 {
		t.Errorf("the message has %d images, want 1", got)
	}
}

func TestClickOnTheCanvasReachesAPageThatRefusesFraming(t *testing.T) {
	d := newDesk(t)
	reports := make(chan string, 100)
	d.preview(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.String() {
		case "/":
			w.Header().Set("X-Frame-Options", "DENY")
			w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
			fmt.Fprint(w, `<!doctype html><body style="margin: 0"><input style="width: 99vw; height: 95vh"
				onclick="fetch('/report', {method: 'POST', body: 'click ' + event.isTrusted})"
				onchange="fetch('/report', {method: 'POST', body: value})">`)
		case "/report":
			body, _ := io.ReadAll(r.Body)
			reports <- string(body)
		}
	})
	reported := func(want string) bool {
		for len(reports) > 0 {
			if <-reports == want {
				return true
			}
		}
		return false
	}

	d.until("the page gets a real click", func() bool {
		d.run("xdotool", "click", "1")
		return reported("click true")
	})
	d.until("the page gets the keys", func() bool {
		d.press("ctrl+a") // a click that was still on its way may have selected a part of the last try
		d.send("Hello, page")
		return reported("Hello, page")
	})
}
