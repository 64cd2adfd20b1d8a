//go:build !windows

package file

import "syscall"

func windowless() *syscall.SysProcAttr { return nil }
