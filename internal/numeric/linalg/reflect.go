package linalg

// reflectBlock is the number of reflections that are applied to eigenvectors of order n together.
// Larger blocks make faster products, but take longer to prepare. All are whole tiles.
func reflectBlock(n int) int { return 24 * min(1+n/256, 4) }

// reflectBack turns the rows of z from eigenvectors of the tridiagonal matrix
// into those of the original, given the reflectors that tridiagonalize left.
// It overwrites scratch, a matrix of the same order.
//
// Applying the reflectors in the rows of V one after another subtracts zUᵀV from
// z, where LU = V and L is the lower triangle of VVᵀ with a unit diagonal.
func reflectBack(z, reflectors, scratch *Matrix) {
	n := z.Cols
	size := reflectBlock(n)
	block := func(m *Matrix, first int) *Matrix {
		end := min(first+size, n)
		return m.View(first, end, 0, end)
	}
	eachRange(ceilDiv(n, size), size*n, func(lo, hi int) {
		for first := lo * size; first < hi*size; first += size {
			v, u := block(reflectors, first), block(scratch, first)
			l := New(v.Rows, v.Rows)
			AddLowerProduct(l, 1, v, AsIs, v, Transpose)
			for i := range l.Rows {
				l.Set(i, i, 1)
				copy(u.Row(i), v.Row(i))
			}
			SolveLower(l, u)
		}
	})
	coefficients := New(z.Rows, min(n, size))
	for first := 0; first < n; first += size {
		v, u := block(reflectors, first), block(scratch, first)
		active, c := z.View(0, z.Rows, 0, v.Cols), coefficients.View(0, z.Rows, 0, v.Rows)
		clear(coefficients.Data)
		AddProduct(c, 1, active, AsIs, u, Transpose)
		AddProduct(active, -1, c, AsIs, v, AsIs)
	}
}
