package browsing

import (
	"bytes"
	"encoding/json"
	"image/color"
	"image/jpeg"
	"net"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestFilesAreShownReadAndClosed(t *testing.T) {
	r := newRig(t)
	r.call("read_preview").fails("call open_preview first")
	notes := r.write("notes.md", "# Größe\nis size")
	r.call("open_preview", "url", "notes.md", "label", "Notes").has("'label':'Notes'")
	r.call("read_preview", "start", 2, "count", 5).has("'kind':'markdown'", "'text':'Größe','start':2,'end':7,'total_chars':15", "start=7")
	r.do("elements").fails("shows a file")
	r.write("logo.png", "\x89PNG\r\n\x1a\n")
	r.call("desktop_preview", "action", "open", "url", "logo.png").has("'success':true")
	r.call("desktop_preview", "action", "read").has("'kind':'image'", "'tabs':[")
	r.call("open_preview", "url", notes)
	if tabs := r.window.Tabs(); len(tabs) != 2 || r.window.Active() != tabs[0] || tabs[0].Current() != nil {
		t.Errorf("the window is %+v", r.window.State())
	}
	r.call("open_preview", "url", ".").fails("is a folder")
	r.call("open_preview", "url", "gone.md").fails("there is no file")
	r.call("browser_navigate", "url", "notes.md").fails("not a web page")
	r.call("close_preview", "url", "other.md").fails("no tab shows other.md", "logo.png")
	r.call("close_preview", "url", "notes.md").has("'success':true")
	r.call("close_preview").has("'success':true")
	if tabs := r.window.Tabs(); len(tabs) != 0 {
		t.Errorf("%d tabs are left", len(tabs))
	}
}

func TestOpeningReportsWhatIsWrongWithAPage(t *testing.T) {
	r := newRig(t)
	r.write("site/index.html", `<title>Mine</title><script src=app.js></script><script src=gone.js></script>`)
	r.write("site/app.js", `undefinedFunction()`)
	r.call("open_preview", "url", "site/index.html").has("'title':'Mine'", "undefinedFunction is not defined", "gone.js: 404").lacks("elements")
	// Nothing listens at the near end of a connection, and no other test can be given its port.
	held, err := net.Dial("tcp", strings.TrimPrefix(r.url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	r.call("open_preview", "url", "http://"+held.LocalAddr().String()).fails("ERR_CONNECTION_REFUSED")
}

func TestSnapshots(t *testing.T) {
	r := newRig(t)
	r.call("browser_click", "ref", "@e5").fails("call browser_navigate first")
	r.serve("/small", `<h2>Sign in</h2><p>Welcome back</p><input aria-label=Email value=a@b.c><label><input type=checkbox> Remember</label>`)
	r.serve("/large", table(300))
	r.call("browser_navigate", "url", r.url+"/small").has("'element_count':2",
		`'snapshot':'## Sign in\nWelcome back\n[inp-email] textbox 'Email' value='a@b.c'\n[chk-remember] checkbox 'Remember' not-checked'`)
	r.call("browser_type", "ref", "@inp-email", "text", "x").has("'value':'x'").lacks("snapshot")

	r.settings.SnapshotThreshold = 2000
	large := r.call("browser_navigate", "url", r.url+"/large").has("'element_count':300", "# Orders", "of 301").lacks("open", "Order 300")
	var result struct{ Snapshot, Note string }
	_ = json.Unmarshal([]byte(large.Text), &result)
	whole, err := os.ReadFile(regexp.MustCompile(`in (\S+)\.$`).FindStringSubmatch(result.Note)[1])
	if len(result.Snapshot) > 2000 || err != nil || !strings.HasSuffix(string(whole), "[btn-ship-299] button \"Ship\" near \"Order 300\"\n") {
		t.Errorf("the snapshot has %d bytes, and its file %d (%v)", len(result.Snapshot), len(whole), err)
	}
	r.call("browser_snapshot", "filter", "Order 300").has(`'snapshot':'[btn-ship-299] button 'Ship' near 'Order 300'\n300 | Order 300 | open | Ship'`)
	r.call("browser_snapshot", "full", true).has("1 | Order 1 | open | Ship")
	r.call("browser_click", "ref", "btn-ship-299").says("Shipped 300")
}

func TestExpressions(t *testing.T) {
	r, _ := open(t, `<title>Sums</title><script>var total = 42</script>`)
	for expression, want := range map[string]string{
		"total":                                `{"success":true,"result":42}`,
		"({ a: [1, 'x'], t: document.title })": `{"success":true,"result":{"a":[1,"x"],"t":"Sums"}}`,
		"await Promise.resolve('late')":        `{"success":true,"result":"late"}`,
		"Promise.resolve([1])":                 `{"success":true,"result":[1]}`,
		"document.body":                        `{"success":true,"result":"body"}`,
		"undefined":                            `{"success":true,"result":"undefined"}`,
	} {
		if got := r.call("browser_console", "expression", expression).Text; got != want {
			t.Errorf("%s gave %s", expression, got)
		}
	}
	r.call("browser_console", "expression", "say('by script')").says("by script")
	r.call("browser_console", "expression", "missing()").fails("ReferenceError: missing is not defined")
	r.impatient()
	r.call("browser_console", "expression", "for (;;);").fails("was stopped after")
	r.call("browser_console", "expression", "total").has("42")
}

func TestImages(t *testing.T) {
	r, _ := open(t, `<img src=/a.png alt=Chart width=50 height=50><img src=/a.png alt=Chart width=50 height=50><img src=/b.png hidden>`)
	r.call("browser_get_images").has("'count':1", "'src':'"+r.url+"/a.png','alt':'Chart'")
}

// marked reports whether a screenshot has the colour of an outline at a height.
func (r *rig) marked(y int) bool {
	r.Helper()
	shot := r.call("browser_vision", "question", "?")
	if len(shot.Images) != 1 {
		r.Fatal("there is no screenshot")
	}
	picture, err := jpeg.Decode(bytes.NewReader(shot.Images[0].Data))
	if err != nil {
		r.Fatal(err)
	}
	return color.GrayModel.Convert(picture.At(250, y)).(color.Gray).Y < 215
}

func TestMarksFollowTheirElements(t *testing.T) {
	const link = `<a id=a href=# onclick="say(1)" style="position:absolute;left:100px;top:100px;width:200px;height:50px">Save</a>`
	r, _ := open(t, `<div id=app>`+link+`</div><div style="height:3000px"></div>`)
	r.call("annotate_preview", "ref", "lnk-save", "label", "Here").has("marked lnk-save", "'delta':{'same':1}").lacks("Here")
	if !r.marked(98) {
		t.Error("there is no outline")
	}
	r.call("read_preview").lacks("Here")
	r.click("lnk-save").says("1")
	r.script("a.style.top = '300px'")
	r.do("scroll", "amount", 100)
	if r.marked(98) || !r.marked(198) {
		t.Error("the outline did not move")
	}
	r.script("app.innerHTML = app.innerHTML")
	if !r.marked(198) {
		t.Error("the outline did not pass to the rebuilt node")
	}
	r.call("annotate_preview", "action", "remove", "ref", "lnk-save").has("removed the mark")
	if r.marked(198) {
		t.Error("the outline stayed")
	}
	r.call("annotate_preview", "action", "remove", "ref", "lnk-save").fails("has no mark")
	r.call("annotate_preview", "action", "hold").has("marked the 1 element")
	r.call("annotate_preview", "action", "clear").has("removed 1 mark")
}

func TestVision(t *testing.T) {
	r := newRig(t)
	r.serve("/", `<button>One</button><button onclick="say('two')">Two</button>`)
	r.call("open_preview", "url", r.url)
	shot := r.call("browser_vision", "question", "What is there?", "annotate", true).has(`2 [btn-two] button 'Two'`, "screenshot_path")
	if len(shot.Images) != 1 || shot.Images[0].MediaType != "image/jpeg" {
		t.Errorf("the result has %d images", len(shot.Images))
	}
	r.call("browser_click", "ref", "@e2").says("two")
	r.call("annotate_preview", "action", "clear").has("removed 0 marks")
	r.analysis = "Two buttons."
	if described := r.call("browser_vision", "question", "?").has("'analysis':'Two buttons.'"); len(described.Images) > 0 {
		t.Error("a model that cannot see got the image")
	}
}
