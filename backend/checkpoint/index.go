package checkpoint

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// folder is what this process remembers of a folder that it scans.
type folder struct {
	mu sync.Mutex
	// listing is what the index holds while its stamp is indexed. Only an index
	// keeps objects from being pruned, so the listing is worth nothing without it.
	listing listing
	indexed stamp
	// refusal stands until retry, so that a huge folder is not measured at every step.
	refusal error
	retry   time.Time
}

func (k *Keeper) folder(root string) *folder {
	k.mu.Lock()
	defer k.mu.Unlock()
	const remembered = 8
	if k.folders[root] == nil {
		if len(k.folders) == remembered {
			clear(k.folders) // their indexes remain
		}
		k.folders[root] = &folder{}
	}
	return k.folders[root]
}

// list scans a folder. If before is not nil, the result is to be compared with it.
func (k *Keeper) list(ctx context.Context, root string, before listing) (listing, error) {
	if root == filepath.Dir(root) || slices.Contains(k.Avoid, root) {
		return nil, &TooLargeError{"is a home or root folder"}
	}
	f, index := k.folder(root), k.path("indexes", hashOf([]byte(root)))
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Now().Before(f.retry) {
		return nil, f.refusal
	}
	if now := stampAt(index); now != f.indexed {
		f.listing, f.indexed = readIndex(index), now
	}
	known := before
	if known == nil {
		known = f.listing
	}
	found, err := k.scan(ctx, root, known, before != nil)
	if _, huge := errors.AsType[*TooLargeError](err); huge {
		f.refusal, f.retry = err, time.Now().Add(5*time.Minute)
	}
	if err != nil || maps.Equal(found, f.listing) {
		return found, err
	}
	var data bytes.Buffer
	if err := errors.Join(gob.NewEncoder(&data).Encode(found), replace(index, data.Bytes())); err != nil {
		return nil, err
	}
	f.listing, f.indexed = found, stampAt(index)
	return found, nil
}

func stampAt(path string) stamp {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}
	}
	return stampOf(info)
}

// readIndex returns nil for an index that is missing or damaged, which costs a slower scan.
func readIndex(path string) (l listing) {
	data, err := os.ReadFile(path)
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&l) != nil {
		return nil
	}
	return l
}
