package linalg

import (
	"math"

	"example.org/sigspace/internal/numeric/kernel"
)

// mergeRows is the number of eigenvectors that a merge forms at a time.
const mergeRows = 384

// support says in which half of the columns an eigenvector can be other than
// zero. Products that skip the other half take half the time.
type support int

const (
	leftHalf support = iota
	bothHalves
	rightHalf
	supports
)

// oldPair is an eigenpair of one of the two halves.
type oldPair struct {
	value   float64
	weight  float64 // its element of z
	row     int     // where its vector is
	support support
}

// merge turns the eigenpairs of the blocks before and after half into those of
// the whole. In the basis of the old eigenvectors the matrix is D + ρzzᵀ, with
// the old eigenvalues in the diagonal D.
func (p subproblem) merge(half int) {
	rho := math.Abs(p.off[half])
	coupled, settled := p.deflate(p.oldPairs(half), rho)
	k := len(coupled)
	for i, pair := range settled {
		p.values[k+i] = pair.value
		copy(p.scratch.Row(k+i), p.vectors.Row(pair.row))
	}
	if k > 0 {
		p.mergeCoupled(coupled, rho, half)
	}
	for i := k; i < len(p.values); i++ {
		copy(p.vectors.Row(i), p.scratch.Row(i))
	}
}

// oldPairs lists the eigenpairs of both halves, by ascending value.
func (p subproblem) oldPairs(half int) []oldPair {
	sign := math.Copysign(1, p.off[half])
	pairs := make([]oldPair, len(p.values))
	for i, row := range ascending(p.values) {
		if row < half {
			pairs[i] = oldPair{p.values[row], p.vectors.At(row, half-1), row, leftHalf}
		} else {
			pairs[i] = oldPair{p.values[row], sign * p.vectors.At(row, half), row, rightHalf}
		}
	}
	return pairs
}

// deflate sets aside the pairs that are already eigenpairs of the whole, up to
// rounding. The coupled ones that remain have strictly ascending values and
// weights clear of zero, as the secular equation needs.
func (p subproblem) deflate(pairs []oldPair, rho float64) (coupled, settled []oldPair) {
	coupled = pairs[:0]
	for _, pair := range pairs {
		last := len(coupled) - 1
		switch {
		case rho*math.Abs(pair.weight) <= p.negligible:
			settled = append(settled, pair)
		case last >= 0 && p.rotateAway(&coupled[last], &pair):
			settled = append(settled, coupled[last])
			coupled[last] = pair
		default:
			coupled = append(coupled, pair)
		}
	}
	return coupled, settled
}

// rotateAway rotates the vectors of a and b so that b takes all their weight,
// if their values are so close that D stays diagonal. It reports whether it did.
func (p subproblem) rotateAway(a, b *oldPair) bool {
	squares, gap := a.weight*a.weight+b.weight*b.weight, b.value-a.value
	if math.Abs(gap*a.weight*b.weight) > p.negligible*squares {
		return false
	}
	norm := math.Sqrt(squares)
	cos, sin := b.weight/norm, -a.weight/norm
	rotate(p.vectors.Row(a.row), p.vectors.Row(b.row), cos, sin)
	a.value += gap * sin * sin
	b.value -= gap * sin * sin
	b.weight = norm
	if a.support != b.support {
		b.support = bothHalves
	}
	return true
}

// mergeCoupled puts the eigenpairs that arise from the coupled pairs in the
// first rows. Each new vector combines the old ones with the coefficients
// z/(D − λ), normalised.
func (p subproblem) mergeCoupled(coupled []oldPair, rho float64, half int) {
	k, n := len(coupled), len(p.values)
	poles, weights := make([]float64, k), make([]float64, k)
	for i, pair := range coupled {
		poles[i], weights[i] = pair.value, pair.weight
	}
	roots, exact := secular{poles, weights, rho}.solve()

	place, starts := groupBySupport(coupled)
	for i, pair := range coupled {
		poles[place[i]], weights[place[i]] = pair.value, exact[i]
	}
	eachRange(k, n, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(p.scratch.Row(place[i]), p.vectors.Row(coupled[i].row))
		}
	})
	leftEnd, rightStart := starts[rightHalf], starts[bothHalves]
	left, right := p.scratch.View(0, leftEnd, 0, half), p.scratch.View(rightStart, k, half, n)

	mix := New(min(k, mergeRows), k)
	for top := 0; top < k; top += mergeRows {
		end := min(top+mergeRows, k)
		eachRange(end-top, 2*n, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				root := roots[top+i]
				_, squares := kernel.SumPoles(mix.Row(i), weights, poles, root.origin, root.offset)
				scaleVector(mix.Row(i), 1/math.Sqrt(squares))
				p.values[top+i] = root.origin + root.offset
				clear(p.vectors.Row(top + i))
			}
		})
		AddProduct(p.vectors.View(top, end, 0, half), 1, mix.View(0, end-top, 0, leftEnd), AsIs, left, AsIs)
		AddProduct(p.vectors.View(top, end, half, n), 1, mix.View(0, end-top, rightStart, k), AsIs, right, AsIs)
	}
}

// groupBySupport returns each pair's place when they are ordered by support,
// and the place where each support starts.
func groupBySupport(pairs []oldPair) (place []int, starts [supports]int) {
	place = make([]int, len(pairs))
	next := 0
	for s := range supports {
		starts[s] = next
		for i, pair := range pairs {
			if pair.support == s {
				place[i] = next
				next++
			}
		}
	}
	return place, starts
}
