package below

import "testing"

func TestChoosesTheNearestWindowThatOursCovers(t *testing.T) {
	const pid = 7
	at := func(title string, x int) Window { return Window{Title: title, Bounds: Bounds{x, 0, 100, 100}} }
	ours := Window{Title: "Hermes", Bounds: Bounds{0, 0, 100, 100}, process: pid}

	var r Report
	if err := r.choose([]Window{at("above", 50), ours, ours, at("beside", 100), at("behind", 99), at("deeper", 0)}, pid); err != nil {
		t.Fatal(err)
	}
	if r.Window.Title != "behind" || r.Frontmost.Title != "above" {
		t.Errorf("chose %+v under %+v", r.Window, r.Frontmost)
	}

	r = Report{}
	if err := r.choose([]Window{ours, at("beside", 100)}, pid); err != nil || r.Window != nil || r.Note == "" {
		t.Errorf("with nothing behind: %+v, %v", r, err)
	}
	if r.choose([]Window{at("other", 0)}, pid) == nil {
		t.Error("no error without a window of ours")
	}
}
