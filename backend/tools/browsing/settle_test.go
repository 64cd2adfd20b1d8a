package browsing

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"hermes/backend/browser/browsertest"
	"hermes/backend/browser/drive"
)

func (r *rig) serveSlowly(path, text string) {
	r.site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(400 * time.Millisecond)
		fmt.Fprint(w, text)
	})
}

func TestALateResultIsInTheReport(t *testing.T) {
	const sleep = "const sleep = ms => new Promise(done => setTimeout(done, ms)); "
	for name, script := range map[string]string{
		"timer":                      `setTimeout(say, 700, 'done')`,
		"fetch":                      `say(await (await fetch('/slow')).text())`,
		"timer, fetch, timer":        sleep + `await sleep(400); const text = await (await fetch('/slow')).text(); await sleep(450); say(text)`,
		"XMLHttpRequest":             `const x = new XMLHttpRequest; x.onload = () => say(x.response); x.open('GET', '/slow'); x.send()`,
		"frames":                     `let n = 3; const step = () => --n ? requestAnimationFrame(step) : say('done'); step()`,
		"animation":                  `await said.animate({ opacity: [0, 1] }, 600).finished; say('done')`,
		"script that is loaded late": `document.head.append(Object.assign(document.createElement('script'), { src: '/late.js' }))`,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.serveSlowly("/slow", "done")
			r.serveSlowly("/late.js", "say('done')")
			r.show(`<button onclick="say('working'); (async () => { ` + script + ` })()">Go</button>`)
			r.click("btn-go").says("done")
		})
	}
}

func TestAnAnswerOverASocketIsInTheReport(t *testing.T) {
	r := newRig(t)
	r.site.HandleFunc("/socket", func(w http.ResponseWriter, req *http.Request) {
		conn, err := websocket.Accept(w, req, nil)
		if err != nil {
			return
		}
		defer conn.CloseNow() //nolint:errcheck // the page may have closed it first
		if kind, _, err := conn.Read(t.Context()); err == nil {
			time.Sleep(100 * time.Millisecond)
			_ = conn.Write(t.Context(), kind, []byte("Delivered"))
		}
	})
	r.show(`<button onclick="say('Sending'); socket.send('hi')">Send</button>
		<script>const socket = new WebSocket('/socket'); socket.onopen = () => say('Online'); socket.onmessage = e => say(e.data)</script>`)
	r.do("wait", "text", "Online")
	r.click("btn-send").says("Delivered")
}

func TestAPageThatNeverRestsStillSettles(t *testing.T) {
	for name, html := range map[string]string{
		"CSS animation": `<style>@keyframes s { to { rotate: 1turn } }</style><div style="animation: s 1s infinite;width:9px">*</div>`,
		"drawing loop":  `<div id=d>*</div><script>(function draw(t) { d.style.marginLeft = t % 99 + 'px'; requestAnimationFrame(draw) })(0)</script>`,
		"clock":         `<p id=c></p><script>setInterval(() => c.textContent = Date.now(), 20)</script>`,
		"timer chain":   `<p id=c></p><script>(async () => { for (;;) { await new Promise(done => setTimeout(done, 30)); c.textContent = Date.now() } })()</script>`,
		"polling":       `<script>(async () => { for (;;) await fetch('/poll?t=' + Date.now()) })()</script>`,
		"event stream":  `<script>new EventSource('/never')</script>`,
		"pulsing":       `<style>@keyframes p { to { scale: 1.2 } } button { animation: p .4s infinite alternate }</style>`,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.serveSlowly("/poll", "")
			r.hold("/never", "")
			// Running out of patience leaves a note or lists the requests, so their absence shows that it settled.
			r.show(`<button onclick="setTimeout(say, 400, 'done')">Go</button>` + html).lacks("note")
			r.click("btn-go").says("done").lacks("note", "unfinished")
		})
	}
}

func TestAClickThatStartsAClockSettles(t *testing.T) {
	r, _ := open(t, `<button onclick="setInterval(() => say('at ' + Date.now()), 20)">Start</button><button>Other</button>`)
	r.click("btn-start").has("'at 1").lacks("note")
	r.do("wait", "text", "at 1")
	r.click("btn-other").has("changing_by_itself").lacks("'appeared'")
}

func TestAResultInPlaceOfAClockIsTheClicksDoing(t *testing.T) {
	for name, c := range map[string]struct{ tick, stop string }{
		"at once": {"'x'.repeat(n)", "say('Upload cancelled')"},
		"later":   {"n", "setTimeout(say, 50, 'Upload cancelled')"},
	} {
		t.Run(name, func(t *testing.T) {
			r, _ := open(t, `<button onclick="clearInterval(i); `+c.stop+`">Cancel</button><p id=up></p>`)
			r.script("let n = 0; i = setInterval(() => { say('Uploading ' + " + c.tick + "); if (++n == 30) up.append('Under way') }, 40)")
			r.do("wait", "text", "Under way")
			r.click("btn-cancel").says("Upload cancelled")
		})
	}
}

func TestALinkToAStalledServerIsAnsweredFor(t *testing.T) {
	r := newRig(t)
	release := r.hold("/slow", "Arrived")
	r.show(`<a href=/slow>Slow</a>`)
	r.impatient()
	r.click("lnk-slow").has("'acted':'clicked lnk-slow'", "GET /slow", "reload").lacks("command_timeout")
	r.call("read_preview").fails("GET /slow", "reload")
	r.do("reload").has("lnk-slow")
	r.click("lnk-slow").has("GET /slow")
	release()
	r.do("wait", "text", "Arrived").has("'success':true", "/slow")
}

func TestAMessageThatComesAndGoesIsReported(t *testing.T) {
	r, _ := open(t, `<button onclick="say('Copied'); setTimeout(say, 1900, '')">Copy</button>`)
	r.click("btn-copy").has("'shown_briefly':['Copied']").lacks("note")
}

func TestWhatHappenedBeforeIsNotTheClicksDoing(t *testing.T) {
	r, _ := open(t, `<button>Dead</button><button onclick="l.append(l.firstChild)">Sort</button><ul id=l><li>Pear</li><li>Apple</li></ul>`)
	r.script("say('New mail')")
	r.click("btn-dead").has("'text':{'appeared_before_action':['New mail']}", "No text or element changed")
	r.click("btn-sort").has("'reordered':['Apple','Pear']")
}

func TestARequestThatDoesNotEndIsNamedAndCanBeWaitedFor(t *testing.T) {
	r := newRig(t)
	release := r.hold("/report", "Report ready")
	r.show(`<button onclick="fetch('/report', { method: 'POST' }).then(r => r.text()).then(say)">Build</button>`)
	r.impatient()
	r.click("btn-build").has("'unfinished_requests':['POST /report']")
	release()
	r.call("browser_snapshot", "wait_for", "report READY").says("Report ready")
}

func TestErrorsAreReportedOnce(t *testing.T) {
	r, _ := open(t, `<button onclick="fetch('/missing'); console.error('bad'); console.error('bad'); console.log('chatter'); null.x">Break</button><button>Fine</button>`)
	r.click("btn-break").has("'console_errors':['bad (2 times)','TypeError: Cannot read properties of null", "'failed_requests':['GET /missing: 404']").lacks("chatter")
	r.click("btn-fine").lacks("console_errors", "failed_requests")
	r.call("browser_console", "clear", true).has("{'type':'log','text':'chatter'}", "'js_errors':['TypeError")
	r.call("browser_console").has("'console_messages':[],'js_errors':[]")
}

func TestOurOwnErrorsAreNotThePages(t *testing.T) {
	r, _ := open(t, `<button>Fine</button>`)
	r.window.Active().Current().Main().Send("() => addEventListener('click', () => { throw new Error('ours') })")
	r.click("btn-fine").lacks("console_errors")
}

func TestASlowPageAndItsRedirectsAreFollowed(t *testing.T) {
	r := newRig(t)
	r.serveSlowly("/slow", `<!doctype html><script>setTimeout(() => location = '/end', 200)</script>`)
	r.serveSlowly("/data", "Loaded late")
	r.serve("/end", `<title>End</title><script>fetch('/data').then(r => r.text()).then(say)</script>`)
	r.show(`<form action=/slow><button>Send</button></form>`)
	r.click("btn-send").has("'title':'End'", "'navigated':true", "Loaded late")
	r.call("browser_navigate", "url", r.url+"/slow").has("'title':'End'", "Loaded late")
	r.call("browser_navigate", "url", r.url+"/missing").has("GET /missing: 404")
}

func TestDialogs(t *testing.T) {
	r, _ := open(t, `<button onclick="say(confirm('Sure?') ? 'deleted' : 'kept')">Delete</button>
		<button onclick="setTimeout(() => say('Hi ' + prompt('Name?', 'Ada')), 100)">Greet</button>`)
	r.click("btn-delete").has("'acted':'clicked btn-delete'", "'type':'confirm','message':'Sure?'", "action accept or dismiss")
	r.click("btn-greet").fails("waiting on its confirm dialog")
	r.call("browser_snapshot").has("pending_dialogs", "browser_dialog")
	r.call("browser_dialog", "action", "dismiss").says("kept")
	r.click("btn-greet").has("'type':'prompt'", "'default':'Ada'")
	r.do("accept", "text", "Grace").says("Hi Grace")
	r.do("accept").fails("no such dialog")

	r.settings.DialogPolicy = drive.AutoAccept
	r.click("btn-greet").says("Hi Ada").has("'answer':'accepted'")
	r.click("btn-delete").says("deleted")
	r.settings.DialogPolicy = drive.AutoDismiss
	r.click("btn-delete").says("kept").has("'answer':'dismissed'")
}

func TestDialogsOnLeavingAndOnArriving(t *testing.T) {
	r := newRig(t)
	r.serve("/two", `<script>alert('Welcome')</script><button>Second</button>`)
	r.show(`<a href=/two>Leave</a><script>onbeforeunload = e => e.preventDefault()</script>`)
	r.click("lnk-leave").has("'type':'beforeunload'")
	r.do("dismiss").lacks("/two")
	r.click("lnk-leave")
	r.do("accept").has("'message':'Welcome'")
	r.do("accept").has("btn-second")
}

func TestAHungPageSaysSoAndCanBeReloaded(t *testing.T) {
	r, _ := open(t, `<button onclick="setTimeout(() => { for (;;); })">Hang</button>`)
	r.impatient()
	r.click("btn-hang").fails("clicked btn-hang, and then: the page is not responding")
	r.settings.CommandTimeout = time.Minute
	r.do("reload").has("btn-hang")
}

func TestAHungFrameIsLeftOut(t *testing.T) {
	r := newRig(t)
	// A site of its own, or it would share its process with the frames of other tests.
	r.serve("/ad", `<button>Win</button><script>onmessage = () => { for (;;); }</script>`)
	r.show(`<button onclick="frames[0].postMessage(0, '*'); setTimeout(say, 300, 'done')">Go</button>
		<iframe src="` + strings.Replace(r.url, "127.0.0.1", "hung.localhost", 1) + `/ad"></iframe>`).has("btn-win")
	r.impatient()
	r.click("btn-go").says("done").has("A part of the page is left out")
}

func TestOnlyTheUserAnswersASignIn(t *testing.T) {
	r := newRig(t)
	r.site.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
		http.Error(w, "Who are you?", http.StatusUnauthorized)
	})
	r.call("browser_navigate", "url", r.url).has("'type':'signin'", "Only the user can sign in")
	r.call("browser_dialog", "action", "accept").fails("only the user")
	r.call("browser_dialog", "action", "dismiss").has("Who are you?")
}

func TestPopUpsAreFollowed(t *testing.T) {
	r := newRig(t)
	r.serveSlowly("/help", `<!doctype html><title>Help</title><button onclick="opener.say('thanks'); window.close()">Done</button>`)
	r.show(`<a href=/help target=_blank>Help</a><button onclick="window.open('/help')">Pop</button>`)
	r.click("lnk-help").has("'title':'Help'", "a new tab", "btn-done").lacks("console_errors")
	r.call("browser_back").has("That tab closed").lacks("'title':'Help'")
	r.click("btn-pop").has("btn-done")
	r.click("btn-done").has("That tab closed", "thanks")
	if tabs := r.window.Tabs(); len(tabs) != 1 {
		t.Errorf("%d tabs are left", len(tabs))
	}
}

func TestADownloadIsReported(t *testing.T) {
	r := newRig(t)
	r.site.HandleFunc("/export", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=orders.csv")
		fmt.Fprint(w, "a,b")
	})
	r.show(`<a href=/export>Export</a>`)
	r.click("lnk-export").has("orders.csv']").lacks("note", "navigated")
}

func TestAnOpenPageSurvivesItsCrash(t *testing.T) {
	r, _ := open(t, `<button onclick="say('alive')">Go</button>`)
	r.call("browser_cdp", "method", "Page.crash").fails()
	browsertest.Until(t, r.window, "the page is gone", func() bool { return r.window.Active().Current() == nil })
	r.do("elements").has("loaded anew", "btn-go")
	r.click("btn-go").says("alive")
}
