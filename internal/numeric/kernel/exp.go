package kernel

import "math"

// Exp replaces each value by its exponential, to about an ulp.
func Exp(x []float64) { exp(x) }

// Tanh replaces each value by its hyperbolic tangent, to a few ulps.
func Tanh(x []float64) { tanh(x) }

// Log replaces each value, which may not be 0 or less, by its natural logarithm, to about an ulp.
// That is not finite if the value is not.
func Log(x []float64) { log(x) }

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

func logGo(x []float64) {
	for i, v := range x {
		if v < 0x1p-1022 { // on amd64, math.Log takes subnormal values for larger ones
			x[i] = math.Log(v*0x1p64) - 64*math.Ln2
		} else {
			x[i] = math.Log(v)
		}
	}
}
