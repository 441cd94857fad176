package linalg

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// krylovBlock is the number of vectors that are multiplied at a time. Fewer would wait for
// memory, and more would need a larger space for the same accuracy.
const krylovBlock = 8

// ExactAngle is how near its eigenvector an iteration brings a vector that is to count as exact.
const ExactAngle = 1e-8

// Ritz holds approximate eigenpairs, largest first. The vectors are orthonormal, and so are
// the directions that they give in the space of a Gram matrix's features.
type Ritz struct {
	Values  []float64
	Vectors *Matrix // one per row
	// Angles estimates by how much each vector misses the like-numbered eigenvector. It
	// is 0 where rounding allows no better.
	Angles []float64
}

// Within returns the number of leading vectors that are all within an angle of their eigenvectors.
func (r Ritz) Within(angle float64) int {
	if first := slices.IndexFunc(r.Angles, func(a float64) bool { return a > angle }); first >= 0 {
		return first
	}
	return len(r.Angles)
}

// EigenLeading returns the k largest eigenvalues of the positive semidefinite a, and their
// eigenvectors, one per row. It leaves a unchanged. Where they are few it takes the block Lanczos
// method, at 2n² operations for each of some hundreds of vectors, and else [EigenTop].
func EigenLeading(a *Matrix, k int) (values []float64, vectors *Matrix, err error) {
	const growth = 1.3
	n := a.Rows
	if most := n / 2; flatDimension(n, k) <= most {
		space := newKrylov(a, nil)
		for dimension := 2*k + 6*krylovBlock; space.basis.Rows < most; dimension = int(growth * float64(dimension)) {
			space.grow(min(dimension, most))
			ritz, err := space.ritz(k)
			if err != nil {
				return nil, nil, err
			}
			if ritz.Within(ExactAngle) == k {
				return ritz.Values, Mul(ritz.Vectors, space.basis), nil
			}
		}
	}
	values, vectors, err = EigenTop(a.Clone(), k)
	if err != nil {
		return nil, nil, err
	}
	return values[:vectors.Rows], vectors, nil
}

// flatDimension is about the dimension in which the first k of n eigenvectors of white noise
// converge. Their values lie close together, so they are the slowest.
func flatDimension(n, k int) int {
	return int(math.Cbrt(float64(n)) * (30 + 1.5*math.Cbrt(float64(k*k))))
}

// EigenSketch returns the first k Ritz pairs of the positive semidefinite a in a Krylov space of
// about the given dimension, which must be well below a's order. Eigenvalues that stand out
// are exact. Where they crowd, one vector stands for several. The space holds start, unless that is nil.
func EigenSketch(a *Matrix, k, dimension int, start []float64) (Ritz, error) {
	space := newKrylov(a, start)
	space.grow(dimension)
	ritz, err := space.ritz(k)
	if err == nil {
		ritz.Vectors = Mul(ritz.Vectors, space.basis)
	}
	return ritz, err
}

// krylov is the span of a block of vectors and of their products with the powers of a matrix.
type krylov struct {
	a         *Matrix
	unit      float64              // divides a, to keep squares clear of overflow and underflow
	basis     *Matrix              // orthonormal rows
	projected *Matrix              // the lower triangle of basis·a·basisᵀ
	remainder *Matrix              // what the last block's products have outside the basis
	squares   [krylovBlock]float64 // its rows' squared lengths before they were last freed of the basis
	random    *rand.Rand
}

func newKrylov(a *Matrix, start []float64) *krylov {
	s := &krylov{a: a, basis: New(0, a.Rows), projected: New(0, 0), remainder: New(krylovBlock, a.Rows), random: rand.New(rand.NewPCG(1, 2))}
	s.unit = max(slices.Max(a.Diagonal()), 0x1p-1000)
	s.randomise(s.remainder.Data)
	copy(s.remainder.Row(0), start)
	for j := range s.squares {
		s.squares[j] = math.Inf(1)
	}
	return s
}

func (s *krylov) randomise(x []float64) {
	for i := range x {
		x[i] = s.random.Float64() - 0.5
	}
}

// grow extends the basis by whole blocks, to at least so many vectors.
func (s *krylov) grow(dimension int) {
	n, had := s.a.Rows, s.basis.Rows
	dimension = max(had, ceilDiv(dimension, krylovBlock)*krylovBlock)
	basis, projected := New(dimension, n), New(dimension, dimension)
	copy(basis.Data, s.basis.Data)
	for i := range had {
		copy(projected.Row(i), s.projected.Row(i))
	}
	s.basis, s.projected = basis, projected
	for first := had; first < dimension; first += krylovBlock {
		end := first + krylovBlock
		s.appendRemainder(first)
		products := New(n, krylovBlock) // with a on the left, it is read in place
		AddProduct(products, 1/s.unit, s.a, AsIs, basis.RowRange(first, end), Transpose)
		s.remainder = products.Transposed()
		// Only the last two blocks have a part in the products, but for rounding, which the second pass removes.
		for _, from := range []int{max(0, first-krylovBlock), 0} {
			some := basis.RowRange(from, end)
			parts := MulT(some, s.remainder)
			for j := range krylovBlock {
				s.squares[j] = Dot(s.remainder.Row(j), s.remainder.Row(j))
				floats.Add(projected.Row(first + j)[from:end], parts.Col(j))
			}
			AddProduct(s.remainder, -1, parts, Transpose, some, AsIs)
		}
	}
}

// appendRemainder makes the remainder orthonormal, as the basis's rows from first on.
func (s *krylov) appendRemainder(first int) {
	for j := range krylovBlock {
		row := s.basis.Row(first + j)
		copy(row, s.remainder.Row(j))
		// A row that loses most of its length has its rounding magnified, along all earlier ones.
		// One that vanishes shows the space to be invariant, and a random one opens it again.
		for from, before := first, s.squares[j]; ; from, before = 0, Dot(row, row) {
			for i := from; i < first+j; i++ {
				SubtractMultiple(row, Dot(row, s.basis.Row(i)), s.basis.Row(i))
			}
			after := Dot(row, row)
			if after < epsilon*epsilon*epsilon {
				s.randomise(row)
				continue
			}
			scaleVector(row, 1/math.Sqrt(after))
			if !(after < before/4) {
				break
			}
		}
	}
}

// ritz returns the first k Ritz pairs, with the vectors in terms of the basis.
func (s *krylov) ritz(k int) (Ritz, error) {
	m, projected := s.basis.Rows, s.projected.Clone()
	projected.MirrorLower()
	values, vectors, err := EigenTop(projected, k)
	if err != nil {
		return Ritz{}, err
	}
	k = vectors.Rows
	last := vectors.View(0, k, m-krylovBlock, m)
	weighted, rounding := Mul(last, Gram(s.remainder)), 16*epsilon*values[0]
	ritz := Ritz{make([]float64, k), vectors, make([]float64, k)}
	for i, value := range values[:k] {
		ritz.Values[i] = value * s.unit
		gap := value
		for _, j := range []int{i - 1, i + 1} {
			if j >= 0 && j < m {
				gap = min(gap, math.Abs(value-values[j]))
			}
		}
		if residual := math.Sqrt(Dot(weighted.Row(i), last.Row(i))); residual > rounding {
			ritz.Angles[i] = residual / gap
		}
		// The space may hold no more of an eigenvalue's vectors than a block has, so after
		// as many ties the count is in doubt. That includes a start that is no random vector.
		const ties = krylovBlock - 1
		if i >= ties && values[i-1] > 4*rounding && values[i-ties]-values[i-1] <= 1e-9*values[i-1]+rounding && values[i-1]-value > rounding {
			ritz.Angles[i] = math.Inf(1)
		}
	}
	return ritz, nil
}
