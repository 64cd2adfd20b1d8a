package main

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// uncache has a program read from the disk again, as after a restart. Linux caches a file
// that has just been written in large pieces, and counts each whole piece that a process touches as its memory.
func uncache(program string) error {
	f, err := os.Open(program)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), unix.Fadvise(int(f.Fd()), 0, 0, unix.FADV_DONTNEED), f.Close())
}
