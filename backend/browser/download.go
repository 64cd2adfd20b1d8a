package browser

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	protocol "github.com/chromedp/cdproto/browser"

	"hermes/backend/browser/devtools"
)

const (
	maxDownloads = 20
	// keepDownloads is how long one that nobody moved stays on disk.
	keepDownloads = 7 * 24 * time.Hour
)

// Download is a file that a page sent. It stays in Hermes's own folder until someone moves it.
type Download struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	State string `json:"state" ts_type:"'inProgress' | 'completed' | 'canceled'"`
	Bytes int64  `json:"bytes"`
	// Total is 0 if the server did not say.
	Total int64 `json:"total,omitempty"`
	// Path is set once it is complete.
	Path string `json:"path,omitempty"`
}

func (d *Download) running() bool { return d.State == "inProgress" }

// abandonDownloads records that the browser has gone.
func (w *Window) abandonDownloads() {
	for _, d := range w.downloads {
		if d.running() {
			d.State = "canceled"
			w.changed()
		}
	}
}

func sweepDownloads(root string) {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepDownloads {
			_ = os.RemoveAll(filepath.Join(root, entry.Name()))
		}
	}
}

func (b *Browser) receiveDownloads(p *process) {
	sweepDownloads(b.options.Downloads)
	_ = os.MkdirAll(b.options.Downloads, 0o700) // if that fails, so does each download
	devtools.On(p.Root, protocol.DownloadWillBegin, func(e protocol.EventDownloadWillBegin) {
		b.mu.Lock()
		defer b.mu.Unlock()
		pages := b.pages()
		i := slices.IndexFunc(pages, func(page *Page) bool { return page.frame(e.FrameID) != nil })
		if i < 0 {
			devtools.Send(p.Root, protocol.CancelDownload, protocol.CancelDownloadParams{GUID: e.GUID})
			return
		}
		w := pages[i].tab.window
		d := &Download{ID: e.GUID, Name: filepath.Base(e.SuggestedFilename), State: "inProgress"}
		w.downloads = append(w.downloads[max(0, len(w.downloads)-maxDownloads+1):], d)
		w.arrange()
	})
	devtools.On(p.Root, protocol.DownloadProgress, func(e protocol.EventDownloadProgress) {
		b.mu.Lock()
		defer b.mu.Unlock()
		for _, w := range b.windows {
			if i := w.download(e.GUID); i >= 0 {
				w.downloads[i].progress(e, b.options.Downloads)
				w.arrange()
			}
		}
	})
	devtools.Send(p.Root, protocol.SetDownloadBehavior, protocol.SetDownloadBehaviorParams{
		Behavior: "allowAndName", DownloadPath: b.options.Downloads, EventsEnabled: new(true),
	})
}

func (w *Window) download(id string) int {
	return slices.IndexFunc(w.downloads, func(d *Download) bool { return d.ID == id })
}

func (d *Download) progress(e protocol.EventDownloadProgress, root string) {
	d.State, d.Bytes, d.Total = string(e.State), int64(e.ReceivedBytes), int64(e.TotalBytes)
	if d.State != "completed" || d.Path != "" {
		return
	}
	// The browser names the file by its id. A folder of its own lets it have its real name.
	d.Path = filepath.Join(root, d.ID)
	if dir, err := os.MkdirTemp(root, ""); err == nil && os.Rename(d.Path, filepath.Join(dir, d.Name)) == nil {
		d.Path = filepath.Join(dir, d.Name)
	}
}

// TakeDownload removes a download from the window, stopping it if need be. Its file is then the caller's.
func (w *Window) TakeDownload(id string) (Download, bool) {
	defer w.lock()()
	i := w.download(id)
	if i < 0 {
		return Download{}, false
	}
	d := *w.downloads[i]
	if p := w.browser.process; p != nil && d.Path == "" {
		devtools.Send(p.Root, protocol.CancelDownload, protocol.CancelDownloadParams{GUID: id})
	}
	w.downloads = slices.Delete(w.downloads, i, i+1)
	w.arrange()
	return d, true
}
