package checkpoint

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"hermes/backend/store"
)

// Why a content has no copy. Each follows "it" in a sentence.
const (
	ignored    = "is ignored by git"
	oversized  = "is larger than checkpoints.max_file_size_mb"
	protected  = "holds credentials or Hermes's own data"
	unreadable = "could not be read"
	special    = "is a pipe, socket or device"
	crowded    = "came with more than a checkpoint can hold"
	repository = "is a repository's own data"
)

var errGone = errors.New("its copy is missing or damaged")

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// put keeps a content under its hash.
func (k *Keeper) put(hash string, data []byte) error {
	path := k.path("objects", hash)
	if info, err := os.Stat(path); err == nil && info.Size() == int64(len(data)) {
		return nil
	}
	return replace(path, data)
}

// get returns the content of a version, which is empty if it has none.
func (k *Keeper) get(v store.Version) ([]byte, error) {
	if v.Hash == "" {
		return nil, nil
	}
	data, err := os.ReadFile(k.path("objects", v.Hash))
	if err != nil || hashOf(data) != v.Hash {
		return nil, errGone
	}
	return data, nil
}

// replace writes one of our own files. It does not flush, which would make the
// first scan of a folder a hundred times slower; readers check what they get.
func replace(path string, data []byte) error {
	tmp, err := os.CreateTemp(filepath.Dir(path), "tmp-")
	if err != nil {
		return err
	}
	_, err = tmp.Write(data)
	if err = errors.Join(err, tmp.Close()); err == nil {
		err = os.Rename(tmp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(tmp.Name())
	}
	return err
}

// A reader turns what is on disk into versions.
type reader struct {
	maxSize   int64
	protected func(path string) bool
}

func (k *Keeper) reader() reader {
	return reader{megabytes(k.Limits().MaxFileSizeMB), k.Protected()}
}

const keptModes = fs.ModeType | fs.ModePerm

// classify returns a version without its hash.
func (r reader) classify(mode fs.FileMode, size int64) store.Version {
	v := store.Version{Mode: mode & keptModes}
	switch {
	case mode.IsDir():
	case mode&fs.ModeSymlink != 0:
		v.Mode = fs.ModeSymlink
	case !mode.IsRegular():
		v.Unkept = special
	case size > r.maxSize:
		v.Unkept = oversized
	}
	return v
}

func needsContent(v store.Version) bool { return v.Hash == "" && v.Unkept == "" && !v.Mode.IsDir() }

// read completes a version that classify returned.
func (r reader) read(path string, v store.Version) (store.Version, []byte) {
	var (
		data []byte
		err  error
	)
	switch {
	case !needsContent(v):
		return v, nil
	case v.Mode == fs.ModeSymlink:
		var target string
		target, err = os.Readlink(path)
		data = []byte(target)
	case r.protected(path):
		v.Unkept = protected
		return v, nil
	default:
		data, err = os.ReadFile(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return store.Version{}, nil
	} else if err != nil {
		v.Unkept = unreadable
		return v, nil
	}
	v.Hash = hashOf(data)
	return v, data
}
