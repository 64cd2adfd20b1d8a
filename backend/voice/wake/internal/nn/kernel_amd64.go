package nn

import "golang.org/x/sys/cpu"

func mulAdd(dst []float32, x Matrix, w []float32, n int) {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		mulAddTiles(dst, x, w, n)
	} else {
		mulAddPortable(dst, x, w, n)
	}
}

func rectify(v []float32, slope, floor float32) {
	if cpu.X86.HasAVX2 {
		rectifyAVX(v, slope, floor)
	} else {
		rectifyPortable(v, slope, floor)
	}
}

func maximum(dst, v []float32) {
	if cpu.X86.HasAVX2 {
		maximumAVX(dst, v)
	} else {
		maximumPortable(dst, v)
	}
}

//go:noescape
func maximumAVX(dst, v []float32)

//go:noescape
func rectifyAVX(v []float32, slope, floor float32)
