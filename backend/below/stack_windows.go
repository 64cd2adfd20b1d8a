package below

import (
	"context"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// user32 calls what x/sys has no wrapper for.
type user32 struct{ *windows.LazyDLL }

func (u user32) call(name string, args ...uintptr) uintptr {
	result, _, _ := u.NewProc(name).Call(args...)
	return result
}

func stack(context.Context) (found []Window, err error) {
	const next, most = 2, 10_000 // GW_HWNDNEXT; the order can change under the walk, which could then go round for ever
	u := user32{windows.NewLazySystemDLL("user32.dll")}
	handle := u.call("GetTopWindow", 0)
	for i := 0; handle != 0 && i < most; handle, i = u.call("GetWindow", handle, next), i+1 {
		if w, ok := u.describe(windows.HWND(handle)); ok {
			found = append(found, w)
		}
	}
	return found, nil
}

func (u user32) describe(handle windows.HWND) (w Window, ok bool) {
	var (
		cloaked, pid uint32
		r            windows.Rect
		title        [512]uint16
	)
	// A cloaked window is on another virtual desktop, or belongs to a suspended app.
	_ = windows.DwmGetWindowAttribute(handle, windows.DWMWA_CLOAKED, unsafe.Pointer(&cloaked), uint32(unsafe.Sizeof(cloaked)))
	if !windows.IsWindowVisible(handle) || cloaked != 0 || u.call("IsIconic", uintptr(handle)) != 0 || handle == windows.GetShellWindow() {
		return w, false
	}
	if windows.DwmGetWindowAttribute(handle, windows.DWMWA_EXTENDED_FRAME_BOUNDS, unsafe.Pointer(&r), uint32(unsafe.Sizeof(r))) != nil {
		return w, false
	}
	_, _, _ = u.NewProc("GetWindowTextW").Call(uintptr(handle), uintptr(unsafe.Pointer(&title[0])), uintptr(len(title)))
	_, _ = windows.GetWindowThreadProcessId(handle, &pid)
	w = Window{
		ID: uint64(handle), App: programName(pid), Title: windows.UTF16ToString(title[:]), process: int(pid),
		Bounds: Bounds{int(r.Left), int(r.Top), int(r.Right - r.Left), int(r.Bottom - r.Top)},
	}
	return w, w.Title != "" // the taskbar and overlays have none
}

func programName(pid uint32) string {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return ""
	}
	defer func() { _ = windows.CloseHandle(process) }()
	var path [windows.MAX_LONG_PATH]uint16
	size := uint32(len(path))
	if windows.QueryFullProcessImageName(process, 0, &path[0], &size) != nil {
		return ""
	}
	name := filepath.Base(windows.UTF16ToString(path[:size]))
	return strings.TrimSuffix(name, filepath.Ext(name))
}
