//go:build !windows

package child

import "syscall"

func windowless() *syscall.SysProcAttr { return nil }
