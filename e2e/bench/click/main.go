// Command click measures what it costs an agent to click a button in a long
// table and learn what that did, in Hermes and in Playwright MCP. It fails if
// Hermes misses a target.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"time"

	"hermes/backend/browser/chrome"
)

const (
	rows   = 200
	clicks = 15
	// The targets.
	maxReply = 1000
	maxShare = 0.7
)

// lab is what both programs are given.
type lab struct {
	dir, browser string
	// page is the table's address, and proxy that of a server which refuses every other.
	page, proxy string
}

// sample is one click, up to where the agent knows its result.
type sample struct {
	took  time.Duration
	bytes int
}

func main() {
	if err := bench(); err != nil {
		fmt.Fprintln(os.Stderr, "click:", err)
		os.Exit(1)
	}
}

func bench() (err error) {
	hermes := flag.String("hermes", "build/bin/headless/hermes", "`path` of the headless Hermes")
	peer := flag.String("playwright", "e2e/pages/node_modules/@playwright/mcp/cli.js", "`path` of Playwright MCP")
	rounds := flag.Int("rounds", 3, "runs of each program")
	flag.Parse()
	if *rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, time.Duration(*rounds)*3*time.Minute)
	defer cancel()

	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, table()) }))
	defer site.Close()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	defer proxy.Close()
	l := lab{page: site.URL, proxy: proxy.URL}
	if l.browser, err = chrome.Find(os.Getenv("CHROME_BIN")); err != nil {
		return err
	}
	if l.dir, err = os.MkdirTemp("", "click"); err != nil {
		return err
	}
	defer os.RemoveAll(l.dir)

	// The two take turns, so that a busy spell on the machine hits both.
	var ours, theirs []sample
	for range *rounds {
		a, errA := l.runHermes(ctx, *hermes)
		b, errB := l.runPlaywright(ctx, *peer)
		if err := errors.Join(errA, errB); err != nil {
			return err
		}
		ours, theirs = append(ours, a...), append(theirs, b...)
	}
	return report(os.Stdout, ours, theirs)
}

// table has a small form, a status line, and rows whose button changes one cell and that line.
func table() string {
	var b strings.Builder
	b.WriteString(`<!doctype html><title>Orders</title><form><label>Customer <input></label> <label>Email <input type=email></label>
		<label>Region <select><option>North<option>South</select></label> <label><input type=checkbox> Urgent</label> <button>Search</button></form>
		<p id=line role=status>Ready</p><table>`)
	for row := 1; row <= rows; row++ {
		fmt.Fprintf(&b, `<tr><td>Order %d<td>Customer %[1]d<td>open<td><button onclick="ship(this, %[1]d)">Ship</button>`, row)
	}
	b.WriteString(`</table><script>function ship(button, row) {
		button.parentNode.previousSibling.textContent = "shipped"; line.textContent = "Shipped order " + row + "."; }</script>`)
	return b.String()
}

// rowOf spreads the clicks over the table, so that some have to scroll.
func rowOf(click int) int { return 2 + click*(rows/clicks) }

// checkReply fails unless the click landed and its reply says so: a miss would be fast.
func checkReply(click int, reply string) error {
	if want := fmt.Sprintf("Shipped order %d.", rowOf(click)); !strings.Contains(reply, want) {
		return fmt.Errorf("the reply to click %d lacks %q: %.500s", click, want, reply)
	}
	return nil
}

// env leaves out the user's keys and settings.
func (l lab) env() []string {
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + l.dir, "TMPDIR=" + l.dir, "HTTP_PROXY=" + l.proxy, "HTTPS_PROXY=" + l.proxy, "NO_PROXY=127.0.0.1"}
}

func figures(samples []sample) (median, slow float64, largest int) {
	var times []float64
	for _, s := range samples {
		times, largest = append(times, float64(s.took)/float64(time.Millisecond)), max(largest, s.bytes)
	}
	slices.Sort(times)
	return times[len(times)/2], times[len(times)*95/100], largest
}

func report(out io.Writer, ours, theirs []sample) (err error) {
	median, slow, largest := figures(ours)
	peerMedian, peerSlow, peerLargest := figures(theirs)
	fmt.Fprintf(out, "%s/%s, %d cores. %d clicks each on a table of %d rows.\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), len(ours), rows)
	fmt.Fprintf(out, "%-32s%10s%18s\n", "", "Hermes", "Playwright MCP")
	fmt.Fprintf(out, "%-32s%10.1f%18.1f\n", "Click and result, ms", median, peerMedian)
	fmt.Fprintf(out, "%-32s%10.1f%18.1f\n", "The same, 95th percentile, ms", slow, peerSlow)
	fmt.Fprintf(out, "%-32s%10d%18d\n\n", "Largest reply, bytes", largest, peerLargest)
	verdict := func(met bool) string {
		if met {
			return "met"
		}
		err = errors.New("a target was missed")
		return "MISSED"
	}
	fmt.Fprintf(out, "Reply under %d bytes: %s.\n", maxReply, verdict(largest < maxReply))
	fmt.Fprintf(out, "Time at most %.1f of Playwright MCP's: %s, with %.2f.\n", maxShare, verdict(median <= maxShare*peerMedian), median/peerMedian)
	return err
}
