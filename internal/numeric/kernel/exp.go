package kernel

import "math"

// Exp replaces each value by its exponential, to about an ulp.
func Exp(x []float64) { exp(x) }

// Tanh replaces each value by its hyperbolic tangent, to a few ulps.
func Tanh(x []float64) { tanh(x) }

func expGo(x []float64) {
	for i, v := range x {
		x[i] = math.Exp(v)
	}
}

func tanhGo(x []float64) {
	for i, v := range x {
		x[i] = math.Tanh(v)
	}
}
