//go:build unix

package fsutil

import (
	"io/fs"
	"os"
	"syscall"
)

// takeOwner gives f the owner and group of another file, as far as this user may.
func takeOwner(f *os.File, of fs.FileInfo) {
	if stat, ok := of.Sys().(*syscall.Stat_t); ok && f.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = f.Chown(-1, int(stat.Gid))
	}
}
