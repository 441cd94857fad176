package linalg

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// knownSpectra have an order at which EigenLeading takes the Lanczos method for knownLeading pairs.
const knownOrder, knownLeading = 800, 22

var knownSpectra = map[string]func(i float64) float64{
	"flat":       func(i float64) float64 { return 2 - math.Pow((i+1)/knownOrder, 2.0/3) },
	"crowded":    func(i float64) float64 { return 2 - i*i/knownOrder/knownOrder },
	"spiked":     func(i float64) float64 { return 2 - i/knownOrder + 1e5*max(0, 5-i) },
	"steep":      func(i float64) float64 { return math.Pow(0.4, i) },
	"low rank":   func(i float64) float64 { return max(0, 11-i) },
	"zero":       func(float64) float64 { return 0 },
	"tied":       func(i float64) float64 { return math.Pow(0.8, max(0, i-19)) },
	"two values": func(i float64) float64 { return 2 - min(1, math.Floor(i/20)) },
	"huge":       func(i float64) float64 { return 1e200 / (1 + i) },
	"tiny":       func(i float64) float64 { return 1e-200 / (1 + i) },
}

// reflected returns a dense matrix with the given eigenvalues, in quadratic time.
func reflected(value func(i float64) float64) *Matrix {
	v := gaussian(1, knownOrder).Orthonormalise().Data
	values, inner := make([]float64, knownOrder), 0.0
	for i, u := range v {
		values[i] = value(float64(i))
		inner += u * u * values[i]
	}
	return symmetricFrom(knownOrder, func(i, j int) float64 {
		element := v[i] * v[j] * (4*inner - 2*values[i] - 2*values[j])
		if i == j {
			element += values[i]
		}
		return element
	})
}

func TestEigenLeadingFindsKnownSpectra(t *testing.T) {
	if flatDimension(knownOrder, knownLeading) > knownOrder/2 {
		t.Fatal("the order is too low to test the Lanczos method")
	}
	for name, value := range knownSpectra {
		a := reflected(value)
		before := a.Clone()
		values, vectors, err := EigenLeading(a, knownLeading)
		if err != nil || !slices.Equal(a.Data, before.Data) {
			t.Fatalf("%s: error %v, or the matrix was changed", name, err)
		}
		products := Mul(vectors, a)
		for k, got := range values {
			floats.AddScaled(products.Row(k), -got, vectors.Row(k))
			want, residual := value(float64(k)), floats.Norm(products.Row(k), 2)
			if math.Abs(got-want) > 1e-13*value(0) || residual > 1e-8*want+1e-13*value(0) {
				t.Errorf("%s: value %d is %g, want %g; residual %g", name, k, got, want, residual)
			}
		}
		if !floats.EqualApprox(Gram(vectors).Data, Identity(knownLeading).Data, 1e-12) {
			t.Errorf("%s: the vectors are not orthonormal", name)
		}
	}
}

func TestSketchKnowsWhatItHasFound(t *testing.T) {
	for name, value := range knownSpectra {
		ritz, err := EigenSketch(reflected(value), 60, 96, gaussian(2, knownOrder).Row(0))
		if err != nil {
			t.Fatal(err)
		}
		exact := ritz.Within(ExactAngle)
		for k, got := range ritz.Values {
			if excess := got - value(float64(k)); excess > 1e-13*value(0) || k < exact && excess < -1e-13*value(0) {
				t.Errorf("%s: value %d of %d exact ones is off by %g", name, k, exact, excess)
			}
		}
		if name == "spiked" && exact != 5 || name == "low rank" && exact < 11 {
			t.Errorf("%s: %d are exact", name, exact)
		}
	}
}

func TestSketchIgnoresThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	a := reflected(knownSpectra["flat"])
	one, _ := EigenSketch(a, 20, 64, nil)
	runtime.GOMAXPROCS(3)
	if three, _ := EigenSketch(a, 20, 64, nil); !slices.Equal(one.Vectors.Data, three.Vectors.Data) {
		t.Error("the thread count changes the vectors")
	}
}

func TestEigenLeadingRefusesNaN(t *testing.T) {
	a := reflected(knownSpectra["flat"])
	a.Set(3, 5, math.NaN())
	if _, _, err := EigenLeading(a, 2); err == nil {
		t.Error("no error")
	}
}
