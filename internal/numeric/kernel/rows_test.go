package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

type rowKernels struct {
	dot      func(dots, rows []float64, stride int, x []float64)
	subtract func(y []float64, count int, weights []float64, step int, rows []float64, stride int, scale float64)
	band     func(y, rows []float64, stride int, x []float64)
	poles    func(terms, weights, poles []float64, origin, offset float64) (sum, slope float64)
}

// results runs every row kernel on many shapes, and returns all that they
// wrote along with the values around it.
func (k rowKernels) results() (results []float64) {
	random := rand.New(rand.NewPCG(3, 4))
	draw := func(n int) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = random.NormFloat64()
		}
		return values
	}
	record := func(n int, run func(out []float64)) {
		guarded := draw(n + 2*Band)
		run(guarded[Band : Band+n])
		results = append(results, guarded...)
	}
	for n := range 140 {
		stride, x := n+3, draw(n)
		for count := range 10 {
			rows := draw(count * stride)
			record(count, func(dots []float64) { k.dot(dots, rows, stride, x) })
			record(n, func(y []float64) { k.subtract(y, count, draw(2*count), 2, rows, stride, 0.5) })
		}
		if n == 0 {
			continue
		}
		// The root is 0, as are the lanes past the last pole.
		record(n, func(terms []float64) {
			sum, slope := k.poles(terms, draw(n), x, 1, -1)
			results = append(results, sum, slope)
		})
		if n%Band == 0 {
			rows := draw(Band * stride)
			for i := range Band * Band {
				r, c := i/Band, i%Band
				rows[r*stride+n-Band+c] = rows[c*stride+n-Band+r]
			}
			record(n, func(y []float64) { k.band(y, rows, stride, x) })
		}
	}
	return results
}

func checkRowKernels(t *testing.T) {
	got := rowKernels{DotRows, SubtractRows, AddSymmetricBand, SumPoles}.results()
	want := rowKernels{dotRowsGo, subtractRowsGo, symmetricBandGo, sumPolesGo}.results()
	if slices.ContainsFunc(got, math.IsNaN) || !floats.EqualApprox(got, want, 1e-12) {
		t.Error("the kernels differ from plain Go")
	}
}

func TestRowKernelsAgreeWithPlainGo(t *testing.T) { checkRowKernels(t) }

func TestDotEqualsThePlainSum(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for n := range 70 {
		x, y, want := make([]float64, n), make([]float64, n+3), 0.0
		for i := range y {
			if y[i] = float64(random.IntN(99)); i < n {
				x[i] = float64(random.IntN(99))
				want += x[i] * y[i]
			}
		}
		if got := Dot(x, y); got != want {
			t.Errorf("%d values: got %g, want %g", n, got, want)
		}
	}
}
