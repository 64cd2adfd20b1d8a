//go:build !linux && !darwin

package checkpoint

import "io/fs"

func changeTime(fs.FileInfo) int64 { return 0 }
