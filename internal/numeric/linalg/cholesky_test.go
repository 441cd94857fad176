package linalg

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

var choleskyOrders = []int{1, 2, 3, 7, 12, 13, 30, 33, 64, 65, 129, 200}

// wellConditioned returns a positive definite matrix with elements up to about 1.
func wellConditioned(n int) *Matrix {
	a := Gram(gaussian(n, 4*n+8))
	floats.Scale(1/float64(4*n+8), a.Data)
	return a
}

func factored(t testing.TB, a *Matrix) *Matrix {
	t.Helper()
	l := a.Clone()
	if err := Cholesky(l); err != nil {
		t.Fatal(err)
	}
	return l
}

func TestCholeskyAgreesWithGonumAndIgnoresTheUpperTriangle(t *testing.T) {
	for _, n := range choleskyOrders {
		var (
			reference mat.Cholesky
			want      mat.TriDense
		)
		reference.Factorize(mat.NewSymDense(n, wellConditioned(n).Data))
		reference.LTo(&want)
		for _, scale := range []float64{1, 1e-150, 1e150} {
			a := wellConditioned(n)
			floats.Scale(scale*scale, a.Data)
			for i := range n {
				floats.AddConst(math.NaN(), a.Row(i)[i+1:])
			}
			l := factored(t, a)
			for i := range n {
				floats.Scale(1/scale, l.Row(i))
				requireClose(t, fmt.Sprint("order ", n), l.Row(i), mat.Row(nil, i, &want)[:i+1], roundingAt(n))
				if floats.Count(math.IsNaN, l.Row(i)) != n-1-i {
					t.Fatalf("order %d: row %d changed above the diagonal", n, i)
				}
			}
		}
	}
}

func TestCholeskySolveSolves(t *testing.T) {
	for _, n := range append(choleskyOrders, 0) {
		a := wellConditioned(n)
		l := factored(t, a)
		for _, cols := range []int{0, 1, 2, 9, 64, 203} {
			want := gaussian(n, cols)
			b := Mul(a, want)
			CholeskySolve(l, b)
			requireClose(t, fmt.Sprint(n, " by ", cols), b.Data, want.Data, 8*roundingAt(n))
		}
	}
}

func TestTriangularSolvesOfManyColumns(t *testing.T) {
	const n, cols = 150, 2*solvedCols + 5
	l, want := factored(t, wellConditioned(n)), gaussian(n, cols)
	for i := range n {
		clear(l.Row(i)[i+1:])
	}
	forward, backward := Mul(l, want), TMul(l, want)
	SolveLower(l, forward)
	solveLowerTransposed(l, backward)
	requireClose(t, "l⁻¹b", forward.Data, want.Data, 1e-11)
	requireClose(t, "l⁻ᵀb", backward.Data, want.Data, 1e-11)
}

func TestFactorAndInverseAreTheSameOnAnyNumberOfThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	const n = 500
	a := wellConditioned(n)
	wantFactor, want, inverse := factored(t, a), a.Clone(), a.Clone()
	_ = InvertPositive(want) // a failure shows below
	runtime.GOMAXPROCS(5)
	_ = InvertPositive(inverse)
	requireClose(t, "factor", factored(t, a).Data, wantFactor.Data, 0)
	requireClose(t, "inverse", inverse.Data, want.Data, 0)
	requireClose(t, "a·a⁻¹", Mul(a, inverse).Data, Identity(n).Data, 1e-11)
}

func TestCholeskySolveStaysInsideAView(t *testing.T) {
	for _, n := range choleskyOrders {
		a, want := wellConditioned(n), gaussian(n, 3)
		b := Mul(a, want)
		before := b.Clone()
		CholeskySolve(factored(t, a), b.View(0, n, 1, 2))
		requireClose(t, "the view", b.Col(1), want.Col(1), 8*roundingAt(n))
		requireClose(t, "before it", b.Col(0), before.Col(0), 0)
		requireClose(t, "after it", b.Col(2), before.Col(2), 0)
	}
}

func TestInvertPositiveInverts(t *testing.T) {
	for _, n := range append(choleskyOrders, 0) {
		a := wellConditioned(n)
		inverse := a.Clone()
		if err := InvertPositive(inverse); err != nil {
			t.Fatal(err)
		}
		requireClose(t, fmt.Sprint("order ", n), Mul(a, inverse).Data, Identity(n).Data, roundingAt(n))
		requireClose(t, "transpose", inverse.Transposed().Data, inverse.Data, 0)
	}
}

func TestCholeskyRefusesWhatIsNotPositive(t *testing.T) {
	for _, n := range choleskyOrders {
		for _, bad := range []float64{-100, math.NaN(), math.Inf(1)} {
			for _, col := range []int{0, n - 1} {
				a := wellConditioned(n)
				a.Set(n-1, col, bad)
				if !errors.Is(InvertPositive(a), ErrNotPositive) || !errors.Is(Cholesky(a), ErrNotPositive) {
					t.Errorf("order %d: accepted %v in column %d", n, bad, col)
				}
			}
		}
		if !errors.Is(Cholesky(New(n, n)), ErrNotPositive) {
			t.Errorf("order %d: accepted zeros", n)
		}
	}
}

func TestSmallCholeskyDoesNotAllocate(t *testing.T) {
	for _, n := range []int{2, 30} {
		a, l, one, many := wellConditioned(n), New(n, n), New(n, 1), New(n, 1000)
		allocations := testing.AllocsPerRun(5, func() {
			copy(l.Data, a.Data)
			_ = Cholesky(l.RowRange(0, n))
			CholeskySolve(l, one)
			CholeskySolve(l.RowRange(0, n), many.RowRange(0, n))
		})
		if allocations > 0 {
			t.Errorf("order %d: %v allocations", n, allocations)
		}
	}
}

func benchmarkInPlace(b *testing.B, name string, input *Matrix, run func(*Matrix)) {
	b.Run(name, func(b *testing.B) {
		work := input.Clone()
		for b.Loop() {
			copy(work.Data, input.Data)
			run(work)
		}
	})
}

func BenchmarkCholesky(b *testing.B) {
	for _, n := range []int{2, 7, 16, 30, 100, 300, 1000} {
		a := wellConditioned(n)
		l := factored(b, a)
		benchmarkInPlace(b, fmt.Sprint("factor/", n), a, func(m *Matrix) { _ = Cholesky(m) })
		benchmarkInPlace(b, fmt.Sprint("invert/", n), a, func(m *Matrix) { _ = InvertPositive(m) })
		for _, cols := range []int{1, 1000} {
			benchmarkInPlace(b, fmt.Sprint("solve/", n, "x", cols), gaussian(n, cols), func(m *Matrix) { CholeskySolve(l, m) })
		}
	}
}
