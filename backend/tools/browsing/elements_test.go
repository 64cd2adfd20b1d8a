package browsing

import (
	"fmt"
	"strings"
	"testing"
)

func TestSignUp(t *testing.T) {
	r, list := open(t, `<title>Join</title><h1>Join us</h1>
		<form onsubmit="event.preventDefault(); this.remove(); say('Check your inbox, ' + email.value)">
		<label>Email <input id=email type=email required></label> <button>Create account</button></form>
		<script>const email = document.querySelector('input')</script>`)
	list.has("{'ref':'inp-email','role':'textbox','label':'Email'}", "{'ref':'btn-create-account','role':'button','label':'Create account'}", "'excerpt':'Join us")
	r.click("btn-create-account").has("'changed':[{'ref':'inp-email','invalid':'Please fill out this field.'}]")
	r.fill("@inp-email", "ada@example.com").has("'invalid':false,'value':'ada@example.com'")
	done := r.click("btn-create-account").says("Check your inbox, ada@example.com").has("'removed':['inp-email','btn-create-account']")
	if d := done.Details; d.Subject != "Create account" || d.Summary != "“Check your inbox, ada@example.com” appeared" || !strings.Contains(d.Output, "Appeared\n  Check") {
		t.Errorf("people are told %+v", d)
	}
}

func TestNamesAndStates(t *testing.T) {
	_, list := open(t, `<span id=l>Quantity</span><input aria-labelledby=l type=number value=2>
		<button aria-label="Close dialog">×</button><a href=/x><img alt="Home page" width=20 height=20></a>
		<input placeholder="Search…" type=search><input type=submit><button title=Print style="padding:9px"></button>
		<button style="padding:9px"><i class="fa-solid fa-trash"></i></button><button disabled>Pay</button>
		<div role=switch aria-checked=true>Dark mode</div><details><summary>More</summary><a href=/y>Folded</a></details>
		<p>Nickname <input></p><button>Größe ändern</button><button>保存</button>
		<label>Size <select><option>S<option selected>M<option disabled>L</select></label>`)
	list.has("'ref':'inp-quantity','role':'spinbutton','label':'Quantity','value':'2'", "btn-close-dialog", "lnk-home-page", "inp-search",
		"btn-submit", "btn-print", "btn-trash-icon", "'label':'Pay','disabled':true", "'label':'Dark mode','checked':true", "'label':'More','expanded':false",
		"{'ref':'inp-nickname','role':'textbox','near':'Nickname'}", "btn-größe-ändern", "btn-保存", "'label':'Size','options':'S | M','value':'M'").
		lacks("Folded")
}

func TestWhatCannotBeSeenIsNotListed(t *testing.T) {
	r, list := open(t, `<button>Shown</button><button hidden>A1</button><div style="visibility:hidden"><button>A2</button></div>
		<div style="height:0;overflow:hidden"><button>A3</button></div><div inert><button>Inert</button></div>
		<nav style="position:fixed;left:-300px;width:200px"><a href=/>A4</a></nav><input type=hidden value=A5>
		<p style="opacity:0">A6</p><iframe hidden srcdoc="<button>A7</button>"></iframe><a href=/ style="position:absolute;left:-9999px">A8</a>`)
	list.has("'element_count':1")
	r.call("read_preview").has(`'text':'Shown\nInert'`)
}

func TestShadowRootsAndFrames(t *testing.T) {
	r := newRig(t)
	r.serve("/other", `<body style="margin:30px"><label>Card <input></label><iframe src="/deep" style="display:block;padding:7px"></iframe>`)
	r.serve("/deep", `<button onclick="say('deep ' + event.isTrusted)">Deep</button>`)
	r.show(`<x-card><template shadowrootmode=open><button onclick="say('shadow')"><slot></slot></button></template>Slotted</x-card>
		<iframe srcdoc="<button onclick='this.textContent=&quot;Done&quot;'>Same</button>"></iframe><div style="height:2000px"></div>
		<iframe src="$OTHER/other" width=500 height=300 style="transform:scale(.7);border:9px solid"></iframe>`).
		has("btn-slotted", "btn-same", "inp-card", "btn-deep")
	r.click("btn-slotted").says("shadow")
	r.click("btn-deep").says("deep true")
	r.fill("inp-card", "4242").has("{'ref':'inp-card','value':'4242'}")
	r.click("btn-same").has("{'ref':'btn-same','label':'Done'}")
	r.call("read_preview").has(`Slotted\nDone\nCard\nDeep\ndeep true\nshadow`)
}

func TestElementsThatOnlyBehaveLikeControls(t *testing.T) {
	r, list := open(t, `<div id=app><span id=a>Listener</span> <b style="cursor:pointer" data-x><i>Hand</i></b> <u>Plain</u>
		<div onclick="say('card')" style="cursor:pointer;width:200px;text-align:center">Card<br><button onclick="event.stopPropagation(); say('removed')">Remove</button><br>.</div></div>
		<script>a.addEventListener('click', () => say('heard')); app.addEventListener('click', e => e.target.closest('[data-x]') && say('delegated'))</script>`)
	list.has("'element_count':4")
	r.click("el-listener").says("heard")
	r.click("el-hand").says("delegated")
	r.click("el-card-remove").says("card") // though the button is in its middle
}

func TestCustomCheckboxes(t *testing.T) {
	r, list := open(t, `<label><input type=checkbox hidden> Gone</label>
		<input id=b type=checkbox style="position:absolute;width:1px;height:1px;clip:rect(0 0 0 0)"><label for=b>Clipped</label>
		<label style="position:relative"><input type=radio style="opacity:0;position:absolute;z-index:-1"><span style="background:#fff">Beneath the label</span></label>`)
	list.has("'element_count':3")
	for _, ref := range []string{"chk-gone", "chk-clipped", "rad-beneath-the-label"} {
		r.click(ref).has("'changed':[{'ref':'" + ref + "','checked':true}]")
	}
}

// table has rows whose button changes one cell and the status line.
func table(rows int) string {
	var b strings.Builder
	for i := 1; i <= rows; i++ {
		fmt.Fprintf(&b, `<tr><td>%d<td>Order %d<td>open<td><button onclick="this.parentNode.previousSibling.textContent='shipped'; say('Shipped %[1]d')">Ship</button>`, i, i)
	}
	return "<h1>Orders</h1><table>" + b.String() + "</table>"
}

func TestALargePageIsCappedFilteredAndPaged(t *testing.T) {
	r, list := open(t, table(200))
	list.has("'element_count':200", "elements 1 to 120 of 200", "offset=120", "'near':'Order 120'").lacks("Order 121")
	r.do("elements", "text", "order 177").has("'elements':[{'ref':'btn-ship-176','role':'button','label':'Ship','near':'Order 177'}]")
	r.do("elements", "offset", 198).has("Order 199", "Order 200").lacks("Order 198", "offset")
	r.do("elements", "max", 1).has("elements 1 to 1 of 200")
	shipped := r.click("btn-ship-176").says("177 | Order 177 | shipped | Ship").says("Shipped 177").has("'gone':['177 | Order 177 | open | Ship']")
	if len(shipped.Text) > 1000 || shipped.Details.Subject != "Ship · Order 177" {
		t.Errorf("the reply has %d bytes and is about %q", len(shipped.Text), shipped.Details.Subject)
	}
	r.do("scroll", "to", "bottom").has("'near':'Order 198'") // left out before, and now in view
	r.do("elements").has("'delta':{'same':200}")
}

func TestADialogsElementsComeFirst(t *testing.T) {
	r, _ := open(t, table(130)+`<dialog id=d><button>Confirm</button></dialog><script>d.showModal()</script>`)
	r.do("elements", "max", 1).has("'elements':[{'ref':'btn-confirm'")
}

func TestSelectors(t *testing.T) {
	r, _ := open(t, `<button class=b onclick="say('one')">One</button><button class=b>Two</button><button class=b hidden>Three</button>
		<x-a><template shadowrootmode=open><span id=in onmouseover="say('over')">Inside</span></template></x-a>`)
	r.do("click", "selector", "button:first-child").says("one").has("clicked btn-one")
	r.do("hover", "selector", "text=inside").says("over")
	r.do("hover", "selector", "x-a >>> #in").has("'success':true")
	r.do("click", "selector", ".b").fails("several elements", "btn-one (One), btn-two (Two)")
	r.do("click", "selector", "#none").fails("nothing matches #none")
	r.do("click", "selector", "[[").fails("not a valid selector")
	r.do("click", "selector", "text=Three").fails("is not visible")
	r.do("click").fails("give the element's ref")
	r.click("lnk-one").fails("no ref lnk-one", "similar ones are btn-one")
}

func TestWhatIsPlacedOutsideItsParentIsListed(t *testing.T) {
	r, list := open(t, `<div style="height:0;overflow:hidden"><button>Folded</button>
		<div id=m hidden style="position:fixed;inset:0;background:#fff">Are you sure? <button>Yes</button></div></div>
		<div style="height:0;overflow:hidden;position:relative"><button style="position:absolute">Held</button></div>
		<button onclick="m.hidden = false">Ask</button>
		<div style="margin-top:2000px;height:100px;transform:translateZ(0)"><button style="position:fixed" onclick="say('hit')">Contained</button></div>`)
	list.lacks("Folded", "Held")
	r.click("btn-contained").says("hit")
	r.click("btn-ask").says("Are you sure? Yes").has("btn-yes")
}

func TestTheLinksOfAnImageMap(t *testing.T) {
	r, _ := open(t, `<img usemap=#m style="margin-top:2000px" width=100 height=100 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
		<map name=m onclick="say(event.target.alt + ' it is')"><area coords=0,0,20,20 href=#n alt=North><area shape=circle coords=70,70,5 href=#s alt=South></map>`)
	r.click("lnk-north").says("North it is")
	r.click("lnk-south").says("South it is")
}

func TestAQuietChangeIsNotDenied(t *testing.T) {
	r, _ := open(t, `<style>.e::after { content: 'Card declined' }</style><p id=m>Pay</p><button onclick="m.className = 'e'">Style</button>
		<img id=im alt=cat width=50 height=50><button onclick="im.alt = 'dog'">Picture</button>
		<button onclick="pr.value = 80">Progress</button><div><progress id=pr max=100 value=1></progress></div>
		<button onclick="lg.textContent = lg.textContent.replace('false', 'true')">Long</button><button onclick="end.scrollIntoView()">Jump</button>
		<pre id=lg>`+strings.Repeat("line of log\n", 80)+`saved: false</pre><button id=end style="margin-top:3000px">End</button>`)
	r.click("btn-style").has("The page changed")
	r.click("btn-picture").has("The page changed")
	r.click("btn-progress").says("80%")
	r.click("btn-long").has("saved: true", "saved: false")
	r.click("btn-end").lacks("scrolled")
	r.click("btn-jump").has("'note':'The page scrolled.'")
}
