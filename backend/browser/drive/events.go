package drive

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/browser"
)

// reportEvents adds what the browser saw happen, none of which needs an answer from the page.
func (r *run) reportEvents() {
	for _, d := range r.newDownloads() {
		r.report.Downloads = append(r.report.Downloads, cmp.Or(d.Path, d.Name+" ("+map[string]string{"inProgress": "not finished", "canceled": "failed"}[d.State]+")"))
	}
	tab := r.Window.Active()
	if tab == nil {
		r.note("The page closed its tab, and no other is open.")
		return
	}
	info := tab.Info()
	r.report.URL, r.report.Title = cmp.Or(info.URL, "about:blank"), info.Title
	if r.report.Acted != "" && r.start.Active != 0 && r.start.Active != tab.ID {
		if slices.ContainsFunc(r.start.Tabs, func(t browser.TabInfo) bool { return t.ID == tab.ID }) {
			r.note("That tab closed, and this is the one behind it.")
		} else {
			r.note("This is a new tab that the page opened. Going back from here closes it.")
		}
	}
	for _, q := range info.Prompts {
		r.report.Pending = append(r.report.Pending, r.dialog(q))
	}
	if r.page == nil {
		return
	}
	r.reportLog()
	requests, _ := r.watch.open(r.page)
	for _, request := range requests {
		r.report.OpenRequests = append(r.report.OpenRequests, request.Method+" "+r.shorten(request.URL))
	}
	slices.Sort(r.report.OpenRequests)
	r.report.OpenRequests = r.fit(r.report.OpenRequests, 160, 400)
}

// reportLog adds the errors that the model has not been told of.
func (r *run) reportLog() {
	var entries []browser.Entry
	entries, r.logged = r.page.Log(r.logged)
	var errs, failed []string
	for _, e := range entries {
		switch {
		case e.Kind == "request":
			failed = append(failed, r.shorten(e.Text))
		case e.IsError():
			// The message and where it was thrown; the console has the rest of the stack.
			lines := strings.SplitN(e.Text, "\n", 3)
			errs = append(errs, r.shorten(strings.Join(strings.Fields(strings.Join(lines[:min(2, len(lines))], " ")), " ")))
		}
	}
	r.report.ConsoleErrors = append(r.report.ConsoleErrors, r.fit(counted(errs), 300, 900)...)
	r.report.FailedRequests = append(r.report.FailedRequests, r.fit(counted(failed), 160, 500)...)
}

// shorten leaves the page's own origin out of the addresses in a text.
func (r *run) shorten(text string) string {
	return strings.ReplaceAll(text, origin(r.page.Main().URL)+"/", "/")
}

// counted folds repeats into one line.
func counted(lines []string) (distinct []string) {
	counts := map[string]int{}
	for _, l := range lines {
		if counts[l]++; counts[l] == 1 {
			distinct = append(distinct, l)
		}
	}
	for i, l := range distinct {
		if counts[l] > 1 {
			distinct[i] = fmt.Sprintf("%s (%d times)", l, counts[l])
		}
	}
	return distinct
}

// fit masks lines, cuts each to a length and all to a budget, and says how many were left out.
func (r *run) fit(lines []string, each, budget int) (kept []string) {
	for i, l := range lines {
		if budget <= 0 {
			return append(kept, andMore(len(lines)-i))
		}
		kept = append(kept, r.short(l, each))
		budget -= len(kept[i]) + len(`"",`)
	}
	return kept
}

func andMore(n int) string { return fmt.Sprintf("… and %d more", n) }

// short makes a page's text fit for the model. Masking comes first, or a password could be cut in two and missed.
func (r *run) short(text string, most int) string { return clip(r.passwords.mask(text), most) }

func (r *run) newDownloads() []browser.Download {
	return slices.DeleteFunc(r.Window.State().Downloads, func(d browser.Download) bool {
		return slices.ContainsFunc(r.start.Downloads, func(old browser.Download) bool { return old.ID == d.ID })
	})
}
