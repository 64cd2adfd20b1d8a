//go:build linux

package window

import (
	"fmt"
	"net/http"
	"testing"
	"time"
)

// A click changes the square's colour. After a key, so does every frame, while the square moves.
const benchPage = `<!doctype html><body style="margin: 0; font: 15px sans-serif">
<div id=square style="position: fixed; left: 150px; top: 150px; width: 200px; height: 200px; background: rgb(0, 0, 255)"></div>
<script>
	let n = 0;
	const next = () => { square.style.background = "rgb(" + (++n %% 8) * 32 + ", 0, 255)" };
	onmousedown = next;
	onkeydown = function frame() { next(); square.style.translate = n %% 40 + "px"; requestAnimationFrame(frame) };
	document.write(%q.repeat(30));
</script>`

// BenchmarkPreview measures from the pointer to the screen's own pixels, by reading Xvfb's frame buffer.
func BenchmarkPreview(b *testing.B) {
	d := newDesk(b)
	d.preview(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, benchPage, "<p>Some ordinary paragraph text, for the encoder to work on.")
	})
	pixel := d.screen()
	// The step of red just above the pointer, or -1 if the square is not there.
	shade := func() int {
		if rgb := pixel(paneX, paneY-30); rgb&0xff >= 200 && rgb>>8&0xff <= 50 {
			return (rgb>>16 + 16) / 32
		}
		return -1
	}
	d.until("the square is on the screen", func() bool { return shade() == 0 })
	time.Sleep(5 * time.Second) // for the browser to finish starting

	clicker := d.command("xdotool", "-")
	clicks, err := clicker.StdinPipe()
	if err != nil {
		b.Fatal(err)
	}
	d.start(clicker)
	var waits []time.Duration
	for b.Loop() {
		time.Sleep(200 * time.Millisecond)
		before, start := shade(), time.Now()
		fmt.Fprintln(clicks, "click --delay 0 1")
		for ; shade() == before; time.Sleep(time.Millisecond) {
			if time.Since(start) > time.Minute {
				b.Fatal("a click changed nothing")
			}
		}
		waits = append(waits, time.Since(start))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(waits), "ms/click")

	d.press("a")
	const seconds = 5
	frames, last := 0, shade()
	for end := time.Now().Add(seconds * time.Second); time.Now().Before(end); time.Sleep(2 * time.Millisecond) {
		if now := shade(); now != last {
			frames, last = frames+1, now
		}
	}
	b.ReportMetric(float64(frames)/seconds, "frames/s")
}
