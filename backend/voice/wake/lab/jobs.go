package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// cached returns what create returned for this key, now or in an earlier run.
func cached[T any](l *lab, kind string, key any, create func() (T, error)) (T, error) {
	path := filepath.Join(l.dir, kind, fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, key))))
	var value T
	if data, err := os.ReadFile(path); err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(&value) == nil {
		return value, nil
	}
	value, err := create()
	if err != nil {
		return value, err
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		return value, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return value, err
	}
	return value, os.WriteFile(path, data.Bytes(), 0o644)
}

// gather runs a job for each item, on all cores, and joins the results in order.
func gather[T, R any](items []T, job func(T) ([]R, error)) ([]R, error) {
	results := make([][]R, len(items))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, item := range items {
		group.Go(func() (err error) {
			results[i], err = job(item)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(results...), err
}

// output runs cmd, and puts its complaints in the error.
func output(cmd *exec.Cmd) ([]byte, error) {
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %.500s", cmd, err, &complaints)
	}
	return out, nil
}

func decodePCM(data []byte) []int16 {
	samples := make([]int16, len(data)/2)
	for i := range samples {
		samples[i] = int16(binary.LittleEndian.Uint16(data[2*i:]))
	}
	return samples
}
