package linalg

import (
	"math"

	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/parallel"
)

const (
	panelSteps  = 24   // reflections whose updates are applied together
	sharedOrder = 1024 // from this order on, a matrix–vector product repays waking threads
	sharedParts = 8    // its parts: a constant, so that the order of the sums is one too
)

// tridiagonalize reduces the symmetric matrix of order n in a to tridiagonal
// form; off[i] joins diagonal[i-1] and diagonal[i]. The matrix comes as whole
// bands of kernel.Band rows, each filled up to the end of its diagonal block.
//
// From the last row up, the reflection I − vvᵀ clears row i left of off[i], and
// v, zero from column i on, takes the row's place. Reflecting the rest of the
// matrix subtracts vwᵀ + wvᵀ from it. These updates are put off until a panel
// of them can be applied as a matrix product (Dongarra, Sorensen and
// Hammarling, 1989).
func tridiagonalize(a *Matrix, n int) (diagonal, off []float64) {
	diagonal, off = make([]float64, n), make([]float64, n)
	r := reduction{a: a, pairs: newPadded(2*min(n, panelSteps), n)}
	if n > panelSteps {
		r.swapped = newPadded(2*panelSteps, n)
	}
	if n > sharedOrder {
		r.partial = newPadded(sharedParts, n)
	}
	for i := n - 1; i >= 0; i-- {
		row := a.Row(i)
		r.updateRow(row[:i+1])
		diagonal[i], off[i] = row[i], makeReflector(row[:i])
		clear(row[i:min(i+reflectBlock(n), len(row))]) // as far as reflectBack reads
		r.postpone(row[:i])
		if r.pending == 2*panelSteps {
			r.updateTriangle(i)
		}
	}
	return diagonal, off
}

// reduction is the matrix being reduced, with the updates that it still lacks.
type reduction struct {
	a       *Matrix
	pairs   *Matrix // v and w of each postponed update, in rows 2j and 2j+1
	pending int     // rows of pairs in use
	swapped *Matrix // scratch: pairs with w before v
	partial *Matrix // scratch: the parts of a matrix–vector product
}

// makeReflector replaces x by v, such that I − vvᵀ maps x to a multiple of the
// last unit vector, and returns that multiple.
func makeReflector(x []float64) float64 {
	if len(x) == 0 {
		return 0
	}
	rest, last := x[:len(x)-1], x[len(x)-1]
	squares := Dot(rest, rest)
	if squares < epsilon*epsilon*epsilon { // far below the rounding of a matrix of size 1
		clear(x)
		return last
	}
	norm := math.Copysign(math.Sqrt(squares+last*last), last)
	x[len(x)-1] += norm
	scaleVector(x, 1/math.Sqrt(norm*(norm+last)))
	return -norm
}

// updateRow applies the postponed updates to a row that ends on the diagonal.
func (r *reduction) updateRow(row []float64) {
	var weights [2 * panelSteps]float64
	for j := range r.pending {
		weights[j] = r.pairs.At(j^1, len(row)-1)
	}
	kernel.SubtractRows(row, r.pending, weights[:], 1, r.pairs.Data, r.pairs.Stride, 1)
}

// postpone records the update for the reflector v: w = Av − (vᵀAv/2)·v, where A
// includes the earlier updates.
func (r *reduction) postpone(v []float64) {
	m, padded := len(v), wholeBands(len(v))
	w := r.pairs.Row(r.pending + 1)[:padded]
	r.multiply(w, v[:padded], m%2 == 0)

	var weights [2 * panelSteps]float64
	kernel.DotRows(weights[:r.pending], r.pairs.Data, r.pairs.Stride, v)
	for j := 0; j < r.pending; j += 2 {
		weights[j], weights[j+1] = weights[j+1], weights[j]
	}
	kernel.SubtractRows(w[:m], r.pending, weights[:], 1, r.pairs.Data, r.pairs.Stride, 1)
	SubtractMultiple(w[:m], Dot(w[:m], v)/2, v)
	copy(r.pairs.Row(r.pending), v)
	r.pending += 2
}

// multiply sets y to the leading block of the stored matrix times x. Successive
// calls sweep in opposite directions, to start with what is still in the cache.
func (r *reduction) multiply(y, x []float64, upward bool) {
	bands := len(x) / kernel.Band
	clear(y)
	if len(x) <= sharedOrder {
		r.addBands(y, x, 0, bands, upward)
		return
	}
	// Parts of a triangle have equal areas when their ends grow as a square root.
	end := func(part int) int { return int(float64(bands) * math.Sqrt(float64(part)/sharedParts)) }
	parallel.Each(sharedParts, func(_, part int) {
		if upward {
			part = sharedParts - 1 - part
		}
		sum := r.partial.Row(part)[:len(x)]
		clear(sum)
		r.addBands(sum, x, end(part), end(part+1), upward)
	})
	kernel.SubtractRows(y, sharedParts, []float64{-1}, 0, r.partial.Data, r.partial.Stride, 1)
}

// addBands adds to y what bands [first, last) contribute to the product with x.
func (r *reduction) addBands(y, x []float64, first, last int, upward bool) {
	for step := range last - first {
		band := first + step
		if upward {
			band = last - 1 - step
		}
		top := band * kernel.Band
		kernel.AddSymmetricBand(y, r.a.Data[top*r.a.Stride:], r.a.Stride, x[:top+kernel.Band])
	}
}

// updateTriangle applies the postponed updates to the leading block of order m.
func (r *reduction) updateTriangle(m int) {
	pending := r.pending
	r.pending = 0
	if m == 0 {
		return
	}
	for j := range pending {
		copy(r.swapped.Row(j^1), r.pairs.Row(j)[:m])
	}
	AddLowerProduct(r.a.View(0, m, 0, m), -1, r.swapped.View(0, pending, 0, m), Transpose, r.pairs.View(0, pending, 0, m), AsIs)
	for top := 0; top < m; top += kernel.Band { // bands hold their diagonal blocks whole
		end := min(top+kernel.Band, m)
		r.a.View(top, end, top, end).MirrorLower()
	}
}
