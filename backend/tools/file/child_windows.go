package file

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// windowless keeps a console from flashing up over the desktop window.
func windowless() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
