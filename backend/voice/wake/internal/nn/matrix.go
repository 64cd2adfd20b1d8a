// Package nn is the arithmetic of the wake word: a fast matrix product, and a
// small classifier with its training.
package nn

// Lanes is how many columns the product works on at once. Every layer of the
// speech network is a multiple of it wide.
const Lanes = 24

// Matrix is a view of numbers, whose rows may overlap.
type Matrix struct {
	Data             []float32
	Rows, Cols       int
	RowStep, ColStep int
}

// Dense views data as whole rows of cols numbers.
func Dense(data []float32, cols int) Matrix {
	return Matrix{data, len(data) / cols, cols, cols, 1}
}

// T is the transpose.
func (m Matrix) T() Matrix { return Matrix{m.Data, m.Cols, m.Rows, m.ColStep, m.RowStep} }

// MulAdd adds the product of x and w to dst. Both dst and w are dense, and n
// wide, which must be a multiple of Lanes.
func MulAdd(dst []float32, x Matrix, w []float32, n int) {
	if x.Rows == 0 {
		return
	}
	// The assembly checks no bounds.
	_, _, _ = dst[x.Rows*n-1], w[x.Cols*n-1], x.Data[(x.Rows-1)*x.RowStep+(x.Cols-1)*x.ColStep]
	if n%Lanes != 0 {
		panic("nn: width is not a multiple of Lanes")
	}
	mulAdd(dst, x, w, n)
}

func mulAddPortable(dst []float32, x Matrix, w []float32, n int) {
	for r := range x.Rows {
		for c := 0; c < n; c += 8 {
			d := (*[8]float32)(dst[r*n+c:])
			s0, s1, s2, s3, s4, s5, s6, s7 := d[0], d[1], d[2], d[3], d[4], d[5], d[6], d[7]
			for k := range x.Cols {
				v, u := x.Data[r*x.RowStep+k*x.ColStep], (*[8]float32)(w[k*n+c:])
				s0, s1, s2, s3 = s0+v*u[0], s1+v*u[1], s2+v*u[2], s3+v*u[3]
				s4, s5, s6, s7 = s4+v*u[4], s5+v*u[5], s6+v*u[6], s7+v*u[7]
			}
			*d = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}

// Rectify replaces each v, of a multiple of Lanes, by max(v, slope*v, floor).
func Rectify(v []float32, slope, floor float32) { rectify(v, slope, floor) }

func rectifyPortable(v []float32, slope, floor float32) {
	for i, x := range v {
		v[i] = max(x, slope*x, floor)
	}
}

// Max raises each of dst, of a multiple of Lanes, to its match in v.
func Max(dst, v []float32) { maximum(dst, v[:len(dst)]) }

func maximumPortable(dst, v []float32) {
	for i, x := range v {
		dst[i] = max(dst[i], x)
	}
}

// Fill repeats row over the whole of dst.
func Fill(dst, row []float32) {
	for n := copy(dst, row); n < len(dst); n *= 2 {
		copy(dst[n:], dst[:n])
	}
}
