package fsutil

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// MaxFile limits the files that are read whole and have no lower limit of their own.
const MaxFile = 64 << 20

// TooLarge is the limit that an input has passed, in bytes.
type TooLarge int64

func (limit TooLarge) Error() string {
	if limit < 1<<20 {
		return fmt.Sprintf("it is larger than the limit of %d KiB", limit>>10)
	}
	return fmt.Sprintf("it is larger than the limit of %d MiB", limit>>20)
}

// ReadAll is io.ReadAll that fails with TooLarge, rather than return a part as if it were the whole.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, TooLarge(limit)
	}
	return data, err
}

// ReadFile is os.ReadFile with a limit, which also holds for a pipe or a device that tells no size.
func ReadFile(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	tooLarge := &fs.PathError{Op: "read", Path: path, Err: TooLarge(limit)}
	if info, err := f.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	data, err := ReadAll(f, limit)
	if errors.Is(err, tooLarge.Err) {
		return nil, tooLarge
	}
	return data, err
}
