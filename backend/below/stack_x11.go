//go:build !windows && !darwin

package below

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

func stack(context.Context) ([]Window, error) {
	// XWayland would answer, but only about the few windows that use it.
	if os.Getenv("WAYLAND_DISPLAY") != "" {
		return nil, errors.New("on Wayland no program can see the windows of another; ask the user what they are looking at")
	}
	conn, err := xgb.NewConn()
	if err != nil {
		return nil, fmt.Errorf("the X server cannot be reached: %w", err)
	}
	defer conn.Close()
	x := display{conn, xproto.Setup(conn).DefaultScreen(conn).Root}
	ids := x.numbers(x.root, "_NET_CLIENT_LIST_STACKING")
	if len(ids) == 0 {
		return nil, errors.New("the window manager does not tell the order of its windows")
	}
	var windows []Window
	for _, id := range slices.Backward(ids) {
		if w, ok := x.describe(xproto.Window(id)); ok {
			windows = append(windows, w)
		}
	}
	return windows, nil
}

// display treats every failure as an absence, since a window can close at any moment.
type display struct {
	conn *xgb.Conn
	root xproto.Window
}

func (x display) describe(id xproto.Window) (w Window, ok bool) {
	attributes, err1 := xproto.GetWindowAttributes(x.conn, id).Reply()
	size, err2 := xproto.GetGeometry(x.conn, xproto.Drawable(id)).Reply()
	at, err3 := xproto.TranslateCoordinates(x.conn, id, x.root, 0, 0).Reply()
	if errors.Join(err1, err2, err3) != nil || attributes.MapState != xproto.MapStateViewable ||
		x.has(id, "_NET_WM_STATE", "_NET_WM_STATE_HIDDEN") ||
		x.has(id, "_NET_WM_WINDOW_TYPE", "_NET_WM_WINDOW_TYPE_DESKTOP") || x.has(id, "_NET_WM_WINDOW_TYPE", "_NET_WM_WINDOW_TYPE_DOCK") {
		return w, false
	}
	w = Window{ID: uint64(id), Bounds: Bounds{int(at.DstX), int(at.DstY), int(size.Width), int(size.Height)}}
	_, w.App, _ = strings.Cut(strings.TrimRight(string(x.property(id, "WM_CLASS")), "\x00"), "\x00")
	if w.Title = string(x.property(id, "_NET_WM_NAME")); w.Title == "" {
		w.Title = string(x.property(id, "WM_NAME"))
	}
	if pid := x.numbers(id, "_NET_WM_PID"); len(pid) > 0 {
		w.process = int(pid[0])
	}
	return w, true
}

func (x display) atom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(x.conn, true, uint16(len(name)), name).Reply()
	if err != nil {
		return xproto.AtomNone
	}
	return reply.Atom
}

func (x display) property(id xproto.Window, name string) []byte {
	const maxWords = 4096
	reply, err := xproto.GetProperty(x.conn, false, id, x.atom(name), xproto.GetPropertyTypeAny, 0, maxWords).Reply()
	if err != nil {
		return nil
	}
	return reply.Value
}

func (x display) numbers(id xproto.Window, name string) (numbers []uint32) {
	for data := x.property(id, name); len(data) >= 4; data = data[4:] {
		numbers = append(numbers, xgb.Get32(data))
	}
	return numbers
}

func (x display) has(id xproto.Window, property, atom string) bool {
	return slices.Contains(x.numbers(id, property), uint32(x.atom(atom)))
}
