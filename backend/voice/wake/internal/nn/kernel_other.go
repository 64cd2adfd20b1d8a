//go:build !amd64 && !arm64

package nn

func mulAdd(dst []float32, x Matrix, w []float32, n int) { mulAddPortable(dst, x, w, n) }

func rectify(v []float32, slope, floor float32) { rectifyPortable(v, slope, floor) }

func maximum(dst, v []float32) { maximumPortable(dst, v) }
