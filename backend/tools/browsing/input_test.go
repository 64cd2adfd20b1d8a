package browsing

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"

	"hermes/backend/browser"
	"hermes/backend/browser/browsertest"
	"hermes/backend/chat"
)

func TestInputIsReal(t *testing.T) {
	r, _ := open(t, `<input aria-label=Name><button>Go</button><script>let seen = [];
		for (const type of ['mousedown', 'click', 'dblclick', 'contextmenu', 'keydown', 'input'])
			addEventListener(type, e => { seen.push(e.isTrusted ? e.code ?? type : 'fake'); say(seen.join(' ')) });
		onmousemove = () => seen = []</script>`)
	r.click("btn-go").says("mousedown click")
	r.do("double_click", "ref", "btn-go").says("mousedown click mousedown click dblclick")
	r.fill("inp-name", "A.").says("mousedown click KeyA input Period input")
	r.do("right_click", "ref", "btn-go").says("mousedown contextmenu")
}

func TestAnActionScrollsToItsTarget(t *testing.T) {
	r, _ := open(t, `<style>html { scroll-behavior: smooth }</style><div style="position:fixed;top:0;left:0;right:0;height:60%;background:#eee">Header</div>
		<div style="height:3000px"></div><div style="height:100px;overflow:auto"><div style="height:900px"></div><button onclick="say('hit')">Far</button></div><div style="height:3000px"></div>`)
	r.click("btn-far").says("hit")
}

func TestZoomedAndNarrowPagesAreHit(t *testing.T) {
	r := newRig(t)
	r.window.Resize(browser.Viewport{Width: 390, Height: 700, Mobile: true})
	r.show(`<body style="zoom:.9"><button style="margin:1900px 0 0 850px" onclick="say('hit')">Corner</button>`)
	r.click("btn-corner").says("hit")
}

func TestAnActionWaitsForItsTarget(t *testing.T) {
	r, _ := open(t, `<button id=b disabled onclick="say('enabled')">Pay</button>
		<p><button id=m onclick="say(this.getAnimations().length ? 'in motion' : 'at rest')">Slide</button></p>
		<p><button onclick="say('uncovered')">Save</button></p><div id=c style="position:fixed;inset:0" hidden></div>`)
	r.script("setTimeout(() => b.disabled = false, 300)")
	r.click("btn-pay").says("enabled")
	r.script("m.animate({ translate: ['0', '40px'] }, { duration: 300, fill: 'forwards' }).onfinish = e => e.target.cancel()")
	r.click("btn-slide").says("at rest")
	r.script("c.hidden = false; setTimeout(() => c.hidden = true, 300)")
	r.click("btn-save").says("uncovered")
}

func TestAnActionThatCannotLandSaysWhy(t *testing.T) {
	r, _ := open(t, `<button onclick="say('clicked')">Buy</button><button disabled>Pay</button>
		<div id=consent style="position:fixed;inset:0;background:#fff"><p onclick="say('clicked')">We use cookies</p><button onclick="consent.remove()">Accept</button></div>`)
	r.impatient()
	if d := r.click("btn-buy").fails("btn-buy is covered by <div#consent> “We use cookies Accept”", "btn-accept (Accept)", "nothing was done").Details; d.Subject != "Buy" {
		t.Errorf("the subject is %q", d.Subject)
	}
	r.click("btn-accept")
	r.click("btn-pay").fails("btn-pay is disabled")
	r.call("read_preview").lacks("clicked")
}

func TestWhatCoversATargetAsThePointerArrivesIsNotClicked(t *testing.T) {
	r, _ := open(t, `<button id=b onclick="say('right')">Keep</button><button id=trap hidden onclick="say('wrong')" style="position:fixed;inset:0;width:100%;height:100%">Destroy</button>`)
	r.impatient()
	r.script("b.onpointermove = () => trap.hidden = false")
	r.click("btn-keep").fails("btn-keep is covered by <button#trap>")
	r.call("read_preview").lacks("wrong", "right")
}

func TestAPressThatMissesAtTheLastMomentIsSwallowed(t *testing.T) {
	r, _ := open(t, `<button id=b onclick="say('right')">Keep</button><div id=trap hidden onpointerdown="say('wrong')" onclick="say('wrong')" style="position:fixed;inset:0">Destroy</div>`)
	// The cover comes while the driver makes its last check, in a way that the check cannot see, and goes after the press.
	const spring = `() => {
		const real = arm;
		globalThis.arm = async (press) => {
			globalThis.arm = real;
			const seen = await real(press), trap = document.getElementById("trap"), release = disarm;
			trap.hidden = false;
			globalThis.disarm = () => { globalThis.disarm = release; trap.hidden = true; return release() };
			return seen;
		};
	}`
	if err := r.window.Active().Current().Main().Call(t.Context(), nil, spring); err != nil {
		t.Fatal(err)
	}
	r.click("btn-keep").says("right").lacks("wrong")
}

func TestAClickWithoutEffectSaysSo(t *testing.T) {
	r, _ := open(t, `<button>Dead</button><button onclick="this.style.color='red'">Tint</button><button onclick="setTimeout(() => {}, 60000)">Slow</button>
		<button onmousedown="this.remove()">Shy</button>`)
	if d := r.click("btn-dead").has("'note':'No text or element changed.'").Details; d.Summary != "nothing changed" {
		t.Errorf("the summary is %q", d.Summary)
	}
	r.click("btn-tint").has("such as a style")
	r.click("btn-slow").has("a timer for later")
	r.click("btn-shy").has("got the press but no click event")
}

func TestHoverOpensAMenu(t *testing.T) {
	r, _ := open(t, `<style>li ul { display: none } li:hover ul { display: block }</style><li><a href=#>Products</a><ul><a href=# onclick="say('shoes')">Shoes</a></ul></li>`)
	r.do("hover", "ref", "lnk-products").has("'added':[{'ref':'lnk-shoes'")
	r.click("lnk-shoes").says("shoes")
}

func TestTyping(t *testing.T) {
	r, _ := open(t, `<form onsubmit="event.preventDefault(); say('sent ' + q.value)"><input id=q aria-label=Query value=old></form>
		<textarea aria-label=Body></textarea><div contenteditable aria-label=Editor><p>Old <b>text</b></p></div>
		<input aria-label=Zip maxlength=3><input aria-label=Age type=number><input aria-label=Id readonly><button>Go</button>`)
	r.do("type", "ref", "inp-query", "text", "Ünï çödé 你好", "submit", true).says("sent Ünï çödé 你好")
	r.fill("inp-query", "").has("{'ref':'inp-query','value':''}")
	r.fill("inp-body", "one\ntwo 🙂").has(`'value':'one\ntwo 🙂'`).lacks("note")
	r.fill("inp-editor", "New words").has("{'ref':'inp-editor','value':'New words'}").lacks("note")
	r.fill("inp-zip", "12345").has("The field holds '123'")
	r.fill("inp-age", "old").fails("did not take the text")
	r.fill("inp-id", "7").fails("read-only")
	r.fill("btn-go", "x").fails("takes no text")
	r.do("type", "ref", "inp-zip").fails("type needs text")
}

func TestSuggestionsThatFollowTyping(t *testing.T) {
	r := newRig(t)
	r.serveSlowly("/find", "Paris")
	r.show(`<input role=combobox aria-label=City><ul id=l></ul><script>let timer;
		onkeyup = () => { clearTimeout(timer); timer = setTimeout(async () => l.innerHTML = '<li role=option>' + await (await fetch('/find')).text(), 300) }</script>`)
	r.fill("sel-city", "Par").has("'added':[{'ref':'opt-paris'")
}

func TestKeys(t *testing.T) {
	r, _ := open(t, `<input aria-label=One value=abc><input aria-label=Two><p>Text</p>
		<script>onkeydown = e => { if (e.altKey) say([e.key, e.code, e.shiftKey].join(' ')) }</script>`)
	r.do("press", "ref", "inp-one", "key", "Control+A")
	r.do("press", "key", "backspace").has("{'ref':'inp-one','value':''}")
	r.call("browser_press", "key", "Tab").has("'focus':'inp-two'")
	r.do("press", "key", "alt+shift+k").says("K KeyK true")
	r.do("press", "key", "Alt+F2").says("F2 F2 false")
	r.do("press", "key", "Alt++").says("+ Equal true")
	r.do("press", "key", "Launch").fails("is not a key")
	r.do("press", "selector", "text=Text", "key", "a").fails("does not take the keyboard's focus")
}

func TestChoosing(t *testing.T) {
	r, _ := open(t, `<select aria-label=Country><option>Chad<option>Chile<option value=cn>China<option>Österreich<option>Peru</select>
		<select aria-label=Tags multiple><option>Red<option>Green<option>Blue</select><input type=date aria-label=Day><input type=range aria-label=Volume>
		<select aria-label=Stubborn onkeydown="return false"><option>A<option>B<option>C</select>
		<script>let changes = 0; onchange = e => say([++changes, e.target.value, e.isTrusted].join(' '))</script>`)
	r.fill("sel-country", "china").says("1 cn true").has("'value':'China'")
	r.fill("sel-country", "Peru").says("2 Peru true")
	r.fill("sel-country", "Chad").says("3 Chad true")
	r.fill("sel-country", "Öster").says("4 Österreich false")
	r.fill("sel-country", "Chi").fails("several options match: Chile | China")
	r.fill("sel-country", "Mars").fails("no such option, only: Chad | Chile")
	r.click("sel-country").fails("type the option")
	r.fill("sel-tags", "Blue, Red").has("'value':'Red, Blue'")
	r.fill("sel-stubborn", "C").has("'value':'C'")
	r.fill("inp-day", "2031-02-03").has("'value':'2031-02-03'")
	r.fill("inp-day", "3 Feb").fails("a value like 2025-12-31")
	r.fill("inp-volume", "80").has("'value':'80'")
}

func TestScrolling(t *testing.T) {
	r, list := open(t, `<div aria-label=Feed style="height:200px;overflow:auto" onwheel="say('wheel ' + event.isTrusted)"
		onscroll="if (this.scrollTop > 700 && !this.loaded) { this.loaded = true; this.append('More posts') }"><div style="height:1000px">Post</div></div>
		<div style="height:3000px"></div>`)
	list.has("'ref':'area-feed','role':'scrollarea'")
	r.do("scroll", "ref", "area-feed", "amount", 100).says("wheel true").has("'scroll':'100 of 800 px'")
	r.do("scroll", "ref", "area-feed", "to", "bottom").says("More posts")
	r.do("scroll").has("scrolled the page by 720 px")
	r.call("browser_scroll", "direction", "up").has("at the start")
	r.do("scroll", "amount", -50).has("cannot scroll any further").lacks("acted")
}

func TestAnAppThatFillsTheWindowScrollsItsMainArea(t *testing.T) {
	r, _ := open(t, `<body style="margin:0;height:100vh;display:flex;overflow:hidden"><nav style="width:100px;overflow:auto"><p style="height:2000px">Nav</nav>
		<main style="flex:1;overflow:auto" onscroll="say('main')"><p style="height:3000px">Main</main>`)
	r.do("scroll").says("main")
}

func TestDragging(t *testing.T) {
	r, _ := open(t, `<div draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
		<div id=bin style="margin:80px;height:80px" ondragover="return false" ondrop="say('dropped ' + event.dataTransfer.getData('text'))">Bin</div>
		<span onpointerdown="held = true">Knob</span><div style="height:1500px"></div><button onpointerup="held && say('released')">End</button>`)
	r.do("drag", "ref", "el-card", "to", "#bin").says("dropped card")
	r.call("browser_click", "ref", "el-knob", "action", "drag", "to", "btn-end").says("released")
	r.do("drag", "ref", "el-card").fails("what to drag it onto")
}

func TestUploading(t *testing.T) {
	r, _ := open(t, `<input type=file aria-label=Photo><label>Papers <input type=file multiple hidden></label>
		<input type=file id=f hidden><button onclick="f.click()">Attach</button>
		<script>onchange = async e => say((await Promise.all([...e.target.files].map(f => f.text()))).join('+'))</script>`)
	r.write("a.txt", "alpha")
	r.write("b.txt", "beta")
	r.do("upload", "ref", "file-photo", "files", "a.txt").says("alpha").has("'value':'a.txt'")
	r.do("upload", "ref", "file-papers", "files", []string{"a.txt", "b.txt"}).says("alpha+beta")
	r.call("browser_click", "ref", "btn-attach", "files", "b.txt").says("beta").lacks("pending")
	r.click("btn-attach").has("'type':'file'", "A file chooser is open")
	r.do("upload", "files", "a.txt").says("alpha")
	r.do("upload", "files", "a.txt").fails("no file chooser is open")
	r.do("upload", "ref", "file-photo", "files", []string{"a.txt", "b.txt"}).fails("only one file")
	r.do("upload", "ref", "file-photo", "files", "c.txt").fails("there is no file")
}

func TestUploadingThroughAChooserInAConnectedBrowser(t *testing.T) {
	r := newRig(t)
	address, _ := browsertest.Running(t)
	connected := browser.New(browser.Options{Remote: address, Extensions: []browser.Extension{driver.Extension()}})
	t.Cleanup(connected.Close)
	r.window = connected.NewWindow()
	t.Cleanup(r.window.Hold())
	r.show(`<input type=file id=f hidden onchange="files[0].text().then(say)"><button onclick="f.click()">Attach</button>`)
	r.write("a.txt", "alpha")
	r.call("browser_click", "ref", "btn-attach", "files", "a.txt").says("alpha")
}

func TestTheUserSeesThePointer(t *testing.T) {
	r, _ := open(t, `<body style="margin:0"><button style="position:absolute;left:100px;top:50px;width:80px;height:40px">Go</button><input>`)
	var mu sync.Mutex
	var cues []browser.Cue
	defer r.window.Listen(func(s browser.Signal) {
		mu.Lock()
		defer mu.Unlock()
		var cue browser.Cue
		if s.Kind == "cue" && json.Unmarshal(s.Data, &cue) == nil {
			cues = append(cues, cue)
		}
	})()
	r.click("btn-go")
	r.do("strobe").has("flashed the 2 elements")
	mu.Lock()
	defer mu.Unlock()
	first, last := cues[0], cues[len(cues)-1]
	if first.Action != "click" || first.X != 140 || first.Y != 70 || !slices.Equal(first.Boxes, []browser.Box{{X: 100, Y: 50, Width: 80, Height: 40}}) ||
		last.Action != "strobe" || len(last.Boxes) != 2 {
		t.Errorf("the cues are %+v", cues)
	}
}

func TestTheAgentWaitsWhileTheUserHasThePage(t *testing.T) {
	r, _ := open(t, `<button onclick="say('clicked')">Go</button>`)
	r.window.TakeOver()
	var shown string
	m := r.runner.Run(t.Context(), chat.ToolCall{Name: "drive_preview", Args: `{"action":"click","ref":"btn-go"}`}, func(text string) {
		shown += text
		r.window.HandBack()
	})
	if !strings.Contains(shown, "Waiting for you") || m.Details.Error != browser.ErrTakenOver.Error() {
		t.Errorf("showed %q and returned %s", shown, m.Text)
	}
	r.call("read_preview").lacks("clicked")
}

func TestTextGoesToNoOtherField(t *testing.T) {
	r, _ := open(t, `<input aria-label=Name id=n value=Ada><input aria-label=City onfocus="n.focus()"><input aria-label=Street onkeydown="n.focus()">`)
	r.fill("inp-city", "Paris").fails("moved the focus to inp-name")
	r.fill("inp-street", "High").fails("moved the focus")
	r.do("elements", "full", true).has("'value':'Ada'")
	r.fill("inp-name", "Grace").has("'value':'Grace'")
}

func TestAChoiceThatThePageTakesBack(t *testing.T) {
	r, _ := open(t, `<select aria-label=Plan onchange="setTimeout(() => this.value = 'Free', 50)"><option>Free<option>Pro</select>
		<select aria-label=Do onchange="say(this.value + 'd'); this.selectedIndex = 0"><option>Pick<option>Archive</select>`)
	r.fill("sel-plan", "Pro").fails("set the list to 'Free'").lacks("chose")
	r.fill("sel-do", "Archive").says("Archived").has("set the list to 'Pick'")
}
