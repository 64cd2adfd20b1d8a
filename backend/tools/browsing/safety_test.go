package browsing

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

const signIn = `<form action=/in><input id=pw name=pw type=password aria-label=Password oninput="console.error('typed', this.value)">
	<button type=button onclick="pw.type='text'; say('It is ' + pw.value)">Show</button><button>Sign in</button></form>`

func TestAPasswordNeverReachesTheModel(t *testing.T) {
	const password = "tr0ub<d>or (&3)"
	r := newRig(t)
	r.serve("/in", `<script>document.title = new URLSearchParams(location.search).get('pw'); alert(document.title)</script>`)
	r.serve("/{$}", signIn)
	r.call("open_preview", "url", r.url)
	// The user types it before the agent has ever looked.
	r.script("pw.focus(); document.execCommand('insertText', false, '" + password + "')")
	for _, got := range []reply{
		r.do("elements").has("'role':'password','label':'Password','value':'(hidden)'"),
		r.click("btn-show").says("It is (hidden)"),
		r.do("elements", "text", "tr0ub").has("'element_count':0"),
		r.call("read_preview"),
		r.call("browser_snapshot", "full", true),
		r.call("browser_console").has("typed (hidden)"),
		r.call("browser_console", "expression", "[...document.querySelector('#pw').value].join(' ')").has("( h i d d e n )"),
		r.call("browser_console", "expression", "({ text: document.querySelector('#said').textContent })").has("It is (hidden)"),
		r.call("browser_console", "expression", "setTimeout(() => say(btoa(pw.value + 1)))").fails("only expressions that change nothing"),
		r.call("browser_cdp", "method", "Runtime.evaluate", "params", map[string]any{"expression": "pw.value"}).has("'value':'(hidden)'"),
		r.click("btn-sign-in").has("?pw=(hidden)", "'message':'(hidden)'"),
		r.do("accept").has("'title':'(hidden)'"),
	} {
		got.lacks("tr0ub")
		if got.Text = got.Details.Output; got.contains("tr0ub") {
			t.Errorf("the password is shown in %s", got.Details.Output)
		}
	}
}

func TestAPasswordIsKnownWhereverItGoes(t *testing.T) {
	r := newRig(t)
	r.serve("/in", "Welcome")
	r.serve("/{$}", `<form action=/in target=_blank><input id=pw name=pw type=password aria-label=Password
		oninput="this.setAttribute('value', this.value); say(this.value)"><button>Go</button></form>`)
	r.call("open_preview", "url", r.url)
	r.script(`pw.type = 'text'; pw.focus(); document.execCommand('insertText', false, 'Tr0ub&"d<r')`)
	r.do("elements").has("'value':'(hidden)'").lacks("Tr0ub")
	r.call("browser_console", "expression", "document.body.innerHTML").has("(hidden)").lacks("Tr0ub")
	r.click("btn-go").has("a new tab", "?pw=(hidden)").lacks("Tr0ub")
}

func TestATypedPasswordIsNotRepeated(t *testing.T) {
	r, _ := open(t, `<input type=password aria-label=Password><input type=password aria-label=PIN>`)
	r.fill("inp-password", "correct horse").has("{'ref':'inp-password','value':'(hidden)'}").lacks("horse")
	r.fill("inp-pin", "zq").has("{'ref':'inp-pin','value':'(hidden)'}").lacks("zq")
}

func TestAnAddressWithASecretIsRefused(t *testing.T) {
	r := newRig(t)
	r.call("browser_navigate", "url", r.url+"/?k="+apiKey).fails("secret")
	r.call("open_preview", "url", r.url+"/?k=%6b"+url.QueryEscape(apiKey[1:])).fails("secret")
	r.call("open_preview", "url", r.url+"/?a=%zz&k=%6b"+apiKey[1:]).fails("secret")
	if len(r.window.Tabs()) > 0 {
		t.Error("a tab was opened")
	}
}

func TestASecretOnAPageIsMasked(t *testing.T) {
	r, list := open(t, `<button onclick="say(this.textContent)">`+apiKey+`</button>`)
	list.lacks(apiKey)
	r.do("click", "selector", "button").says("[redacted secret]").lacks(apiKey)
	r.call("read_preview", "count", 10).lacks(apiKey[:10])
}

func TestRawCommandsGiveNoMoreRights(t *testing.T) {
	for _, a := range []cdpArgs{
		{Method: "Page.navigate"}, {Method: "DOM.setFileInputFiles"}, {Method: "Input.dispatchDragEvent"}, {Method: "Page.setDownloadBehavior"},
		{Method: "Browser.setDownloadBehavior"}, {Method: "Target.createTarget"}, {Method: "Target.sendMessageToTarget"}, {Method: "Fetch.disable"},
		{Method: "Network.loadNetworkResource"}, {Method: "IO.read"}, {Method: "Page.createIsolatedWorld"}, {Method: "Extensions.loadUnpacked"},
		{Method: "Runtime.evaluate", Params: map[string]any{"contextId": 2}}, {Method: ""},
	} {
		if a.check() == nil {
			t.Errorf("%+v is allowed", a)
		}
	}
	r, _ := open(t, `<title>Raw</title>`)
	r.call("browser_cdp", "method", "Page.getLayoutMetrics").has("'clientWidth':1280")
	r.call("browser_cdp", "method", "Page.setDownloadBehavior").fails("is refused")
	r.call("browser_cdp", "method", "DOM.getDocument", "frame_id", "none").fails("no tab or frame")
}

func TestTheGateIsToldOfFiles(t *testing.T) {
	project, outside := t.TempDir(), filepath.Join(t.TempDir(), "tax.pdf")
	o := Options{Dir: func() string { return project }, Project: func() string { return project }}
	if err := os.WriteFile(outside, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	files, want := []string{"inside.txt", outside}, o.paths([]string{outside})
	if os.Symlink(outside, filepath.Join(project, "link")) == nil {
		files, want = append(files, "link"), append(want, want[0])
	}
	if a := o.uploading(files); len(a.Reads) != len(files) || !slices.Equal(a.Exposes, want) {
		t.Errorf("an upload is %+v", a)
	}
	if a := o.opening(outside); !slices.Equal(a.Reads, want[:1]) {
		t.Errorf("opening a file is %+v", a)
	}
}

func TestAPageCannotBlindTheDriver(t *testing.T) {
	r, list := open(t, `<button onclick="say('hit')">Go</button><form><input name=children aria-label=Children><input name=matches aria-label=Matches>
		<input name=localName hidden><input name=parentNode hidden><input name=firstChild hidden><button type=button onclick="say('in')">Inside</button></form><script>
		document.elementFromPoint = Element.prototype.getBoundingClientRect = JSON.stringify = window.look = () => { throw 1 };
		for (const type of ['pointermove', 'pointerdown']) addEventListener(type, e => e.stopImmediatePropagation(), true)</script>`)
	list.has("btn-go", "inp-children")
	r.click("btn-go").says("hit")
	r.click("btn-inside").says("in")
}
