package checkpoint

import (
	"io/fs"
	"time"
)

// A stamp is what tells, without reading a file, that it has not changed.
type stamp struct {
	Size     int64
	Modified int64
	// Changed is the inode's own time, which cp -p and touch cannot set back. It is 0 where there is none.
	Changed int64
}

func stampOf(info fs.FileInfo) stamp {
	if info.IsDir() {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), changeTime(info)}
}

// settled reports whether any write after the given time must give a different
// stamp. One that falls in the same tick of the file system's clock would not.
func (s stamp) settled(at time.Time) bool {
	last, tick := s.Changed, 50*time.Millisecond
	if last == 0 {
		last = s.Modified
	}
	if last%int64(10*time.Millisecond) == 0 { // as on FAT, and some network drives
		tick = 2 * time.Second
	}
	return last < at.Add(-tick).UnixNano()
}
