package linalg

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func gaussian(rows, cols int) *Matrix {
	m, random := New(rows, cols), rand.New(rand.NewPCG(uint64(rows), uint64(cols)))
	for i := range m.Data {
		m.Data[i] = random.NormFloat64()
	}
	return m
}

// symmetricFrom fills a matrix from element(i, j), where j ≤ i.
func symmetricFrom(n int, element func(i, j int) float64) *Matrix {
	a := New(n, n)
	for i := range n {
		for j := range i + 1 {
			a.Set(i, j, element(i, j))
			a.Set(j, i, a.At(i, j))
		}
	}
	return a
}

func tridiagonalFrom(n int, diagonal, off func(i int) float64) *Matrix {
	return symmetricFrom(n, func(i, j int) float64 {
		switch i - j {
		case 0:
			return diagonal(i)
		case 1:
			return off(i)
		}
		return 0
	})
}

// withSpectrum returns a dense matrix with the given eigenvalues.
func withSpectrum(n int, value func(i int) float64) *Matrix {
	var (
		qr mat.QR
		q  mat.Dense
	)
	qr.Factorize(mat.NewDense(n, n, gaussian(n, n).Data))
	qr.QTo(&q)
	basis := Wrap(n, n, q.RawMatrix().Data)
	scaled := basis.Clone()
	for i := range n {
		floats.Scale(value(i), scaled.Row(i))
	}
	return symmetricFrom(n, TMul(basis, scaled).At)
}

func gluedWilkinson(glue float64) func(n int) *Matrix {
	return func(n int) *Matrix {
		return tridiagonalFrom(n, func(i int) float64 { return math.Abs(float64(i%21 - 10)) }, func(i int) float64 {
			if i%21 == 0 {
				return glue
			}
			return 1
		})
	}
}

func always(v float64) func(int) float64 { return func(int) float64 { return v } }

var symmetricFamilies = map[string]func(n int) *Matrix{
	"random":   func(n int) *Matrix { return symmetricFrom(n, gaussian(n, n).At) },
	"zero":     func(n int) *Matrix { return New(n, n) },
	"identity": Identity,
	"ones":     func(n int) *Matrix { return symmetricFrom(n, func(_, _ int) float64 { return 1 }) },
	"diagonal": func(n int) *Matrix {
		return tridiagonalFrom(n, func(i int) float64 { return float64(i*7%11 - 5) }, always(0))
	},
	"second difference": func(n int) *Matrix { return tridiagonalFrom(n, always(2), always(-1)) },
	"weakly joined":     func(n int) *Matrix { return tridiagonalFrom(n, always(1), always(1e-14)) },
	"Wilkinson": func(n int) *Matrix {
		return tridiagonalFrom(n, func(i int) float64 { return math.Abs(float64(i - n/2)) }, always(1))
	},
	"glued":        gluedWilkinson(1e-8),
	"barely glued": gluedWilkinson(1e-13),
	"clustered": func(n int) *Matrix {
		return withSpectrum(n, func(i int) float64 { return float64(i%3) + 1e-13*float64(i) })
	},
	"graded spectrum": func(n int) *Matrix {
		return withSpectrum(n, func(i int) float64 { return math.Pow(1e-20, float64(i)/float64(n)) })
	},
	"graded elements": func(n int) *Matrix {
		g := gaussian(n, n)
		return symmetricFrom(n, func(i, j int) float64 { return g.At(i, j) * math.Pow(1e-160, float64(i+j)/float64(n)) })
	},
	"low rank": func(n int) *Matrix { return Gram(gaussian(n, 3)) },
	"duplicates": func(n int) *Matrix {
		g := Gram(gaussian(n, 2*n))
		return symmetricFrom(n, func(i, j int) float64 { return g.At(i/3, j/3) })
	},
	"large mean": func(n int) *Matrix {
		x := gaussian(n, 2*n)
		floats.AddConst(1e4, x.Data)
		return Gram(x)
	},
}

func largestMagnitude(values []float64) float64 { return floats.Norm(values, math.Inf(1)) }

// requireClose fails unless the values agree to within limit. NaN never does.
func requireClose(t *testing.T, what string, got, want []float64, limit float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= limit) {
			t.Fatalf("%s: element %d is %g, want %g ± %g", what, i, got[i], want[i], limit)
		}
	}
}

// roundingAt is the relative error allowed at order n.
func roundingAt(n int) float64 { return float64(n+16) * epsilon }

// checkedEigen decomposes a and checks the defining identities.
func checkedEigen(t *testing.T, a *Matrix) []float64 {
	t.Helper()
	n := a.Rows
	values, vectors, err := EigenSym(a.Clone())
	if err != nil {
		t.Fatal(err)
	}
	if len(values) != n || !slices.IsSortedFunc(values, func(x, y float64) int { return cmp.Compare(y, x) }) {
		t.Fatalf("want %d values, largest first, got %v", n, values)
	}
	requireClose(t, "VVᵀ", Gram(vectors).Data, Identity(n).Data, roundingAt(n))
	image := Mul(vectors, a)
	for i, value := range values {
		floats.Scale(value, vectors.Row(i))
	}
	requireClose(t, "VA", image.Data, vectors.Data, roundingAt(n)*largestMagnitude(values))
	return values
}

func TestEigenSymOnHardFamilies(t *testing.T) {
	for name, family := range symmetricFamilies {
		for _, n := range []int{1, 2, 3, 8, 9, 16, 17, 31, 64, 65, 130, 211} {
			t.Run(fmt.Sprint(name, "/", n), func(t *testing.T) {
				a := family(n)
				values := checkedEigen(t, a)
				for i, v := range a.Data {
					if math.Abs(v) < 1e-40 { // gonum mis-scales blocks of tiny elements
						a.Data[i] = 0
					}
				}
				var reference mat.EigenSym
				if !reference.Factorize(mat.NewSymDense(n, a.Data), true) {
					t.Fatal("gonum did not converge")
				}
				slices.Reverse(values)
				requireClose(t, "values", values, reference.Values(nil), 2*roundingAt(n)*largestMagnitude(values))
			})
		}
	}
}

// Elements of wildly different sizes put roots very close to their poles.
func TestEigenSymOnRandomTridiagonals(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		decades, shift := 20*random.Float64(), float64(random.IntN(2))
		element := func(int) float64 { return random.NormFloat64() * math.Pow(10, -decades*random.Float64()) }
		a := tridiagonalFrom(9+random.IntN(50), element, element)
		a.AddDiagonal(shift)
		checkedEigen(t, a)
	}
}

func TestEigenSymAtExtremeScales(t *testing.T) {
	a := symmetricFamilies["random"](50)
	want := checkedEigen(t, a)
	for _, scale := range []float64{1e-300, 1e-150, 1e150, 1e300} {
		scaled := a.Clone()
		floats.Scale(scale, scaled.Data)
		values := checkedEigen(t, scaled)
		floats.Scale(1/scale, values)
		requireClose(t, fmt.Sprint("values at ", scale), values, want, roundingAt(50)*want[0])
	}
}

func TestEigenSymOfOrderZero(t *testing.T) { checkedEigen(t, New(0, 0)) }

func TestEigenSymRefusesNonFiniteValues(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		a := Identity(40)
		a.Set(30, 7, bad)
		if _, _, err := EigenSym(a); err == nil {
			t.Errorf("no error for %v", bad)
		}
	}
}

func TestEigenTopOfAViewGivesTheLeadingVectors(t *testing.T) {
	const n = 90
	outer := symmetricFamilies["random"](n + 2)
	wantValues, want, _ := EigenSym(outer.View(1, n+1, 1, n+1).Clone())
	for _, k := range []int{0, 1, 7, n, n + 1} {
		frame := outer.Clone()
		values, vectors, err := EigenTop(frame.View(1, n+1, 1, n+1), k)
		if err != nil || vectors.Rows != min(k, n) || !slices.Equal(values, wantValues) {
			t.Fatalf("k = %d: error %v, values %v", k, err, values)
		}
		requireClose(t, "vectors", want.Data, vectors.Data, roundingAt(n))
		requireClose(t, "column before the view", frame.Col(0), outer.Col(0), 0)
		requireClose(t, "column after the view", frame.Col(n+1), outer.Col(n+1), 0)
	}
}

func TestEigenSymIsTheSameOnAnyNumberOfThreads(t *testing.T) {
	a := symmetricFamilies["random"](sharedOrder + 43)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	wantValues, want, _ := EigenSym(a.Clone())
	runtime.GOMAXPROCS(5)
	checkedEigen(t, a)
	values, vectors, _ := EigenSym(a)
	requireClose(t, "values", values, wantValues, 0)
	requireClose(t, "vectors", vectors.Data, want.Data, 0)
}

func BenchmarkEigenSym(b *testing.B) {
	for _, n := range []int{20, 50, 100, 200, 300, 500, 1000, 2000, 4000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			a, work := Gram(gaussian(n, 2*n)), New(n, n)
			for b.Loop() {
				copy(work.Data, a.Data)
				if _, _, err := EigenSym(work); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
