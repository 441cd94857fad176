package linalg

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Softmax replaces one sample's class outputs by probabilities. It returns the
// log of the normalising sum, so that log pₖ = outputₖ − logSum exactly.
func Softmax(outputs []float64) (logSum float64) {
	largest, sum := floats.Max(outputs), 0.0
	for k, v := range outputs {
		outputs[k] = math.Exp(v - largest)
		sum += outputs[k]
	}
	floats.Scale(1/sum, outputs)
	return largest + math.Log(sum)
}
