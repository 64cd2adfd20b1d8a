package nn

func mulAdd(dst []float32, x Matrix, w []float32, n int) { mulAddTiles(dst, x, w, n) }

// Here max is one instruction, so these need no assembly.

func rectify(v []float32, slope, floor float32) { rectifyPortable(v, slope, floor) }

func maximum(dst, v []float32) { maximumPortable(dst, v) }
