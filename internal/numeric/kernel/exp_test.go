package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestExpAndTanhAgreeWithPackageMath(t *testing.T) { checkExpAndTanh(t) }

func checkExpAndTanh(t *testing.T) {
	inputs := []float64{
		0, math.Copysign(0, -1), 5e-324, 1e-300, -1e-17, 19, -25, 709.4, 709.79, 710, 1e300, math.MaxFloat64,
		-708.4, -720, -744, -745.1, -745.2, -746, -1e5, -1e300, math.Inf(1), math.Inf(-1), math.NaN(),
	}
	random := rand.New(rand.NewPCG(5, 6))
	for range 5000 {
		inputs = append(inputs, 1450*random.Float64()-750, random.NormFloat64()*math.Pow(10, 1-4*random.Float64()))
	}
	// Package math is itself an ulp or two off.
	checkEachValue(t, "Exp", Exp, math.Exp, inputs, 2)
	checkEachValue(t, "Tanh", Tanh, math.Tanh, inputs, 4)
}

func TestLogAgreesWithPackageMath(t *testing.T) { checkLog(t) }

func checkLog(t *testing.T) {
	inputs := []float64{0x1p-1022, math.MaxFloat64, math.NaN(), math.Copysign(math.NaN(), -1)}
	for _, edge := range []float64{0.5, math.Sqrt2 / 2, 1, math.Sqrt2, 2} {
		inputs = append(inputs, math.Nextafter(edge, 0), edge, math.Nextafter(edge, 3))
	}
	random := rand.New(rand.NewPCG(7, 8))
	for range 5000 {
		inputs = append(inputs, math.Exp(1400*random.Float64()-700), math.Exp(random.NormFloat64()*math.Pow(10, -8*random.Float64())))
	}
	checkEachValue(t, "Log", Log, math.Log, inputs, 2)

	extremes := []float64{0x1p-1074, math.Inf(1)} // package math is far off on the first, on amd64
	if Log(extremes); !math.IsNaN(0*extremes[1]) || math.Abs(extremes[0]+1074*math.Ln2) > 1e-12 {
		t.Errorf("the logarithms of the least value and of infinity are %v", extremes)
	}
}

func checkEachValue(t *testing.T, name string, apply func([]float64), reference func(float64) float64, inputs []float64, ulps int64) {
	all := slices.Clone(inputs)
	apply(all)
	for i, got := range all {
		want := reference(inputs[i])
		apart := int64(math.Float64bits(got) - math.Float64bits(want))
		if math.IsNaN(got) != math.IsNaN(want) || !math.IsNaN(want) && (apart > ulps || apart < -ulps) {
			t.Fatalf("%s(%g) = %g, want %g", name, inputs[i], got, want)
		}
	}
	const first = 101
	for n := range 20 {
		got := slices.Clone(inputs[first-1 : first+n+Band])
		want := slices.Clone(got)
		apply(got[1 : 1+n])
		copy(want[1:], all[first:first+n])
		requireNear(t, fmt.Sprint(name, " of ", n, " values among others"), got, want, 0)
	}
}

func BenchmarkExp(b *testing.B) {
	for name, apply := range map[string]func([]float64){"Exp": Exp, "Tanh": Tanh, "math.Exp": expGo} {
		b.Run(name, func(b *testing.B) {
			x, inputs := make([]float64, 1000), slices.Repeat([]float64{-3, -0.1, 0.7, 2}, 250)
			for b.Loop() {
				copy(x, inputs)
				apply(x)
			}
		})
	}
}
