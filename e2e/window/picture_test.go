//go:build linux

package window

import (
	"os"
	"strings"
	"testing"
	"time"

	"hermes/e2e/modelserver"
)

const billPage = `<!doctype html><meta charset=utf-8><title>Split the bill</title>
<style>
  body { margin: 0; padding: 48px 40px; font: 16px sans-serif; color: #1f2933; background: #eef4f2 }
  main { max-width: 300px; margin: auto; padding: 8px 28px 28px; border-radius: 12px; background: white }
  label, input, button { display: block; box-sizing: border-box; width: 100%; font: inherit }
  input { margin: 6px 0 16px; padding: 9px; border: 1px solid #b8c4c0; border-radius: 6px }
  button { padding: 11px; border: 0; border-radius: 6px; color: white; background: #176b5b }
  p { margin: 40px 0 0; font-size: 26px; font-weight: bold; text-align: center }
</style>
<main>
  <h2>Split the bill</h2>
  <label>Bill <input id=bill></label>
  <label>Tip <input id=tip value=12></label>
  <label>People <input id=people value=4></label>
  <button onclick="split()">Split</button>
  <p id=share></p>
</main>
<script>
function split() {
  const sum = bill.value + tip.value;
  share.textContent = "$" + (sum / people.value).toFixed(2) + " each";
}
</script>
`

// TestPicture takes the README's screenshot, for `make screenshot`. It needs ImageMagick.
func TestPicture(t *testing.T) {
	file := os.Getenv("HERMES_PICTURE")
	if file == "" {
		t.Skip("HERMES_PICTURE is not set; run make screenshot")
	}
	d := newDesk(t)
	d.write("bill.html", billPage)
	d.run("git", "init", "--quiet", "--initial-branch", "main")
	d.run("git", "add", ".")
	d.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message", "Start")
	saying := func(text string, step modelserver.Step) modelserver.Step {
		step.Text = text
		return step
	}
	d.model.Script(
		call("read_file", map[string]any{"path": "bill.html"}),
		saying("The fields hold text, so `+` joins 80 and 12 into 8012.", call("patch", map[string]any{
			"path": "bill.html", "old_string": "bill.value + tip.value", "new_string": "+bill.value + +tip.value",
		})),
		saying("Now to try it in the browser.", call("open_preview", map[string]any{"url": "bill.html"})),
		call("drive_preview", map[string]any{"action": "elements"}),
		call("drive_preview", map[string]any{"action": "type", "ref": "inp-bill", "text": "80"}),
		call("drive_preview", map[string]any{"action": "click", "ref": "btn-split"}),
		call("annotate_preview", map[string]any{"selector": "#share", "label": "Was $2003.00"}),
		modelserver.Step{Text: "Fixed. A bill of $80 with a tip of $12 now comes to **$23.00 each** for four."},
	)
	_, settings := d.serve(nil)
	d.launch(settings)
	d.send("Splitting $80 four ways gives $2003 each. Fix it, and check it in the browser.")
	d.until("the turn ends", func() bool { return len(d.turnRequests()) == 8 })
	if clicked := d.turnRequests()[6].Last().Text; !strings.Contains(clicked, "$23.00 each") {
		t.Fatal("the click gave", clicked)
	}
	d.untilTitle("Scripted title")
	d.send("/title Fix the bill splitter")
	d.untilTitle("Fix the bill splitter")
	d.press("Escape")
	time.Sleep(3 * time.Second) // for the animations; a person judges the picture
	d.run("sh", "-c", `import -window "$(xdotool getactivewindow)" -strip "$0"`, file)
}
