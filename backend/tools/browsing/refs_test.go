package browsing

import (
	"strings"
	"testing"
)

// The ways in which frameworks bring a list up to date. Each defines draw(), for the names in people.
var renderers = map[string]string{
	"rebuilding every node": `list.replaceChildren(...people.map((name, i) => fill(make(), name, i)))`,
	"reusing nodes by place": `while (list.children.length > people.length) list.lastChild.remove();
		people.forEach((name, i) => fill(list.children[i] ?? list.appendChild(make()), name, i))`,
	"moving nodes by key": `list.replaceChildren(...people.map((name, i) => fill(nodes[name] ??= make(), name, i)))`,
}

func peopleList(tag, draw string) string {
	return strings.NewReplacer("TAG", tag, "DRAW", draw).Replace(`<h1>Team</h1><div id=list></div><script>
		let people = ['Alice', 'Bob', 'Carol'], nodes = {};
		const make = () => Object.assign(document.createElement('TAG'), { innerHTML: '<i></i> <b></b> <button>Delete</button>' });
		function fill(row, name, i) {
			row.children[0].textContent = i + 1; row.children[1].textContent = name;
			row.children[2].onclick = () => { say('Deleted ' + name); show(people.filter(other => other != name)) };
			return row;
		}
		function show(names) { people = names; DRAW }
		show(people)</script>`)
}

func TestARefStaysWithItsItem(t *testing.T) {
	for name, draw := range renderers {
		for _, tag := range []string{"li", "div"} {
			t.Run(name+" in "+tag, func(t *testing.T) {
				r, list := open(t, peopleList(tag, draw))
				list.has("'btn-delete','role':'button','label':'Delete','near':'Alice'", "'btn-delete-2','role':'button','label':'Delete','near':'Carol'")
				r.script("show(['Carol', 'Alice', 'Bob'])")
				r.click("btn-delete").says("Deleted Alice").has("'removed':['btn-delete']").lacks("'added'")
				r.click("btn-delete").fails("no longer on the page")
				r.click("btn-delete-2").says("Deleted Carol").has("'removed':['btn-delete-2']").lacks("'added'")
				r.script("show(['Dave'])")
				r.click("btn-delete-1").fails("no longer on the page")
				r.script("show(['Erin', 'Dave'])")
				r.do("elements").has("'ref':'btn-delete-3','role':'button','label':'Delete','near':'Dave'", "'ref':'btn-delete-4'")
			})
		}
	}
}

func TestARefSurvivesTheArrivalOfATwin(t *testing.T) {
	const section = `<section><h2>NAME</h2><div><p>Options</p><button onclick="say('ran NAME')">Run</button></div></section>`
	r, _ := open(t, strings.ReplaceAll(section, "NAME", "Backup")+"<div id=more hidden>"+strings.ReplaceAll(section, "NAME", "Restore")+"</div>")
	r.script("more.hidden = false")
	r.click("btn-run").says("ran Backup").has("'added':[{'ref':'btn-run-1','role':'button','label':'Run','near':'Restore'}]")
	r.script("more.hidden = true; say('')")
	r.click("btn-run").says("ran Backup").has("'removed':['btn-run-1']").lacks("added")
}

func TestARebuiltNodeIsRebound(t *testing.T) {
	r, _ := open(t, `<div id=app></div><script>let n = 0;
		function draw() { app.innerHTML = '<p>Count ' + n + '</p><button onclick="n++; draw()">Add one</button>' } draw()</script>`)
	r.click("btn-add-one").says("Count 1").has("'rebound':['btn-add-one']")
	r.click("btn-add-one").says("Count 2")
}

func TestALabelMayChangeButAnItemMayNot(t *testing.T) {
	r, _ := open(t, `<button onclick="this.textContent='Pause'">Play</button>
		<section><div>Ann <button onclick="this.textContent='Unfollow'">Follow</button></div><div>Ben <button>Follow</button></div></section>
		<nav id=n><button>Apple</button><button>Pear</button><button>Plum</button></nav>`)
	r.click("btn-play").has("'changed':[{'ref':'btn-play','label':'Pause'}]")
	r.click("btn-follow").has("'changed':[{'ref':'btn-follow','label':'Unfollow'}]").lacks("removed")
	r.script("n.lastChild.textContent = 'Quince'")
	r.click("btn-plum").fails("no longer on the page")
}

func TestIdenticalItemsLoseTheirRefsWhenItIsUnclearWhichWent(t *testing.T) {
	r, _ := open(t, `<ul id=l>`+strings.Repeat(`<li><button onclick="l.lastChild.remove()">Remove</button></li>`, 3)+`</ul>`)
	r.click("btn-remove").has("'removed':['btn-remove','btn-remove-1','btn-remove-2']", "btn-remove-3", "btn-remove-4")
}

func TestARefComesBackWithItsMenu(t *testing.T) {
	r, _ := open(t, `<button onclick="m.hidden = !m.hidden">Menu</button><div id=m hidden><a href=#a>Profile</a></div>`)
	r.click("btn-menu").has("'added':[{'ref':'lnk-profile',").lacks("appeared'")
	r.click("btn-menu").has("'removed':['lnk-profile']")
	r.click("btn-menu").has("'added':[{'ref':'lnk-profile',")
}

func TestRefsEndWhenThePageIsLeft(t *testing.T) {
	r := newRig(t)
	r.serve("/two", `<title>Two</title><p>Second page<p><button onclick="say('wrong page')">Delete</button>`)
	r.show(`<a href=/two>Next</a><button>Delete</button>`)
	r.script("location = '/two'")
	r.do("wait", "text", "Second page").has("'excerpt':'Second page'", "btn-delete")
	r.do("back").has("'navigated':true", "lnk-next")
	if next := r.click("lnk-next").has("'navigated':true", "'title':'Two'", "btn-delete"); next.Details.Summary != "opened “Two”" {
		t.Errorf("the summary is %q", next.Details.Summary)
	}
	r.click("lnk-next").fails("no ref lnk-next")
	r.do("reload").has("'navigated':true", "btn-delete")
	r.call("open_preview", "url", r.url)
	r.click("btn-delete").fails("refs end when a page is left")
	r.do("forward").fails("no page to go forward to")
}

func TestAnAppsOwnRoutesKeepTheRefs(t *testing.T) {
	r, _ := open(t, `<button onclick="history.pushState(0, '', '/inbox'); say('Inbox')">Go</button><script>onpopstate = () => say('Home')</script>`)
	r.click("btn-go").says("Inbox").has("/inbox'").lacks("navigated")
	r.do("back").says("Home").lacks("/inbox", "navigated")
	r.click("btn-go").says("Inbox")
}

func TestARefDoesNotPassToANamesake(t *testing.T) {
	for name, rows := range map[string][2]string{
		"one that arrives":     {"#1001,Alice,$5 #1002,Bob,$6", "#1002,Bob,$6 #1004,Alice,$900"},
		"one without a number": {"Alice,$5 Bob,$6", "Bob,$6 Alice,$900"},
		"the next page":        {"1001,Paid 1002,Pending", "1003,Paid 1004,Pending"},
		"small numbers":        {"1,Paid 2,Pending", "3,Paid 4,Pending"},
		"a number at the end":  {"Paid,1001 Pending,1002", "Paid,1003 Pending,1004"},
		"the only row":         {"#1001,Alice", "#1004,Alice"},
	} {
		t.Run(name, func(t *testing.T) {
			r, _ := open(t, orders+`<script>draw('`+rows[0]+`')</script>`)
			r.script("draw('" + rows[1] + "')")
			r.click("btn-delete").fails("no longer on the page")
		})
	}
}

const orders = `<table id=tb></table><script>function draw(rows) { tb.innerHTML = rows.split(' ').map(row =>
	'<tr><td>' + row.replaceAll(',', '<td>') + '<td><button onclick="say(\'deleted ' + row + '\')">Delete</button>').join('') }</script>`

func TestARowMayChangeInItsPlace(t *testing.T) {
	r, _ := open(t, orders+`<script>draw('#1001,Alice,Open,$5 #1002,Bob,Open,$6')</script>`)
	r.script("draw('#1001,Alice,Paid,$10 #1002,Bob,Open,$6')")
	r.click("btn-delete").says("deleted #1001,Alice,Paid,$10")
}

func TestARefDoesNotPassToTheNextCardInItsNode(t *testing.T) {
	r, _ := open(t, `<div id=l>`+strings.Repeat(`<div class=card><h3></h3><button>x</button><button></button></div>`, 2)+`</div><script>
		function draw(...names) { names.forEach((name, i) => { const [title, remove, mail] = l.children[i].children;
			title.textContent = name; remove.ariaLabel = 'Delete ' + name; mail.textContent = name + '@home' }) }
		draw('Alice', 'Bob')</script>`)
	r.script("draw('Dan', 'Eve')")
	r.click("btn-delete-alice").fails("no longer on the page")
	r.click("btn-alice-home").fails("no longer on the page")
}

func TestRowsAreToldApartByValuesAndPictures(t *testing.T) {
	for name, content := range map[string]string{"value": `<input aria-label=Item value=NAME>`, "picture": `<img width=80 height=80 src=/none alt=NAME>`} {
		t.Run(name, func(t *testing.T) {
			r, list := open(t, `<h1>List</h1><div id=l></div><script>function draw(...names) { l.innerHTML = names.map(name =>
				'<div>`+content+`<button onclick="say(\'removed NAME\')">Remove</button></div>'.replaceAll('NAME', name)).join('') }
				draw('milk', 'eggs', 'tea')</script><button onclick="draw('tea', 'eggs', 'milk')">Sort</button>`)
			list.has("'label':'Remove','near':'List milk'")
			r.click("btn-sort").has("another order")
			r.click("btn-remove").says("removed milk")
			if name == "value" {
				r.fill("inp-item", "cream").has("'changed':[{'ref':'inp-item','value':'cream'}]").lacks("'removed':")
			}
		})
	}
}
