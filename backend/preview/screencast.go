package preview

import (
	"context"
	"encoding/binary"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"hermes/backend/browser"
	"hermes/backend/browser/devtools"
)

// maxUndrawn is how many frames may be on their way to the pane. Any that come
// meanwhile replace each other, so a slow pane shows fewer frames and never older ones.
const maxUndrawn = 2

// screencast carries one page's frames. The browser sends one only when something has changed.
type screencast struct {
	latest  chan []byte
	undrawn chan struct{}

	// These belong to the caller of show.
	page    *browser.Page
	started bool
	stop    func()
}

func newScreencast() *screencast {
	return &screencast{latest: make(chan []byte, 1), undrawn: make(chan struct{}, maxUndrawn)}
}

// show switches to a page, or to none. The browser refuses to start while a
// page is between documents, so it is called again after every change.
func (s *screencast) show(ctx context.Context, p *browser.Page) {
	if p != s.page && s.page != nil {
		s.stop()
		devtools.Send(s.page.Session, page.StopScreencast, cdp.Empty{})
	}
	if p != s.page {
		if s.page, s.started = p, false; p != nil {
			s.stop = devtools.On(p.Session, page.ScreencastFrame, func(e page.EventScreencastFrame) { s.receive(p, e) })
		}
	}
	if p == nil || s.started {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	devtools.Send(p.Session, page.StopScreencast, cdp.Empty{}) // another pane's, which would give this one no first frame
	s.started = devtools.Do(ctx, p.Session, page.StartScreencast, page.StartScreencastParams{
		Format: page.StartScreencastFormatJpeg, Quality: new(int64(85)), SendLastFrame: new(true),
	}) == nil
}

func (s *screencast) receive(p *browser.Page, e page.EventScreencastFrame) {
	devtools.Send(p.Session, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: e.SessionID})
	select {
	case <-s.latest:
	default:
	}
	offer(s.latest, encodeFrame(p.Tab().ID, e))
}

// encodeFrame gives three big-endian float32s and then a JPEG. They are the
// tab's id, the picture's width in points, and the points in a CSS pixel.
func encodeFrame(tab int, e page.EventScreencastFrame) []byte {
	header := []float32{float32(tab), float32(e.Metadata.DeviceWidth), float32(e.Metadata.PageScaleFactor)}
	frame, _ := binary.Append(make([]byte, 0, 12+len(e.Data)), binary.BigEndian, header)
	return append(frame, e.Data...)
}

func (s *screencast) deliver(ctx context.Context, send func([]byte)) {
	for {
		select {
		case s.undrawn <- struct{}{}:
		case <-ctx.Done():
			return
		}
		select {
		case frame := <-s.latest:
			send(frame)
		case <-ctx.Done():
			return
		}
	}
}

func (s *screencast) drawn() {
	select {
	case <-s.undrawn:
	default:
	}
}
