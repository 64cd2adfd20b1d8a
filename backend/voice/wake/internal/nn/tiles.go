//go:build amd64 || arm64

package nn

// tile adds to four rows of Lanes numbers in dst the product of four rows of x,
// k long, with w. The steps are in numbers.
//
//go:noescape
func tile(dst, x, w *float32, k, dstRow, xRow, xCol, wRow int)

func mulAddTiles(dst []float32, x Matrix, w []float32, n int) {
	for c := 0; c < n; c += Lanes {
		r := 0
		for ; r+4 <= x.Rows; r += 4 {
			tile(&dst[r*n+c], &x.Data[r*x.RowStep], &w[c], x.Cols, n, x.RowStep, x.ColStep, n)
		}
		for ; r < x.Rows; r++ { // with steps of 0, the four rows are one
			tile(&dst[r*n+c], &x.Data[r*x.RowStep], &w[c], x.Cols, 0, 0, x.ColStep, n)
		}
	}
}
