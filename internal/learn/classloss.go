package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// ClassLoss is the summed log loss of some labels, for a descent. It keeps the tiny
// losses of separable classes exact. It is not for concurrent use.
type ClassLoss struct {
	labels  []int
	scratch *data.Matrix
}

// NewClassLoss keeps labels.
func NewClassLoss(labels []int) ClassLoss { return ClassLoss{labels, linalg.New(2, len(labels))} }

// Of returns the loss of outputs, with a column per sample, and replaces them by its derivatives.
// They have a row for each class, or only one: the log odds of the second of two classes.
func (l ClassLoss) Of(outputs *data.Matrix) float64 {
	if outputs.Rows == 1 {
		return l.logistic(outputs.Row(0))
	}
	return l.softmax(outputs)
}

func (l ClassLoss) logistic(outputs []float64) (sum float64) {
	odds := l.scratch.Row(0) // of the less likely class
	for i, v := range outputs {
		odds[i] = -math.Abs(v)
	}
	linalg.Exp(odds)
	for i, label := range l.labels {
		wrong := float64(1 - 2*label) // the sign of an output that speaks for the wrong class
		against := wrong * outputs[i]
		sum += max(against, 0) + math.Log1p(odds[i])
		outputs[i] = wrong / (1 + odds[i])
		if against < 0 {
			outputs[i] *= odds[i]
		}
	}
	return sum
}

func (l ClassLoss) softmax(outputs *data.Matrix) (sum float64) {
	largest := l.scratch.Row(0)
	copy(largest, outputs.Row(0))
	for c := 1; c < outputs.Rows; c++ {
		for i, v := range outputs.Row(c) {
			largest[i] = max(largest[i], v)
		}
	}
	outputs.AddToRows(-1, largest)
	own, others := l.scratch.Row(0), l.scratch.Row(1)
	for i, label := range l.labels {
		own[i], others[i] = outputs.At(label, i), 0
		sum -= own[i]
		outputs.Set(label, i, math.Inf(-1))
	}
	linalg.Exp(own)
	for c := range outputs.Rows {
		linalg.Exp(outputs.Row(c))
		floats.Add(others, outputs.Row(c))
	}
	shares := own
	for i, label := range l.labels {
		sum += math.Log1p(own[i] - 1 + others[i])
		outputs.Set(label, i, -others[i])
		shares[i] = 1 / (own[i] + others[i])
	}
	for c := range outputs.Rows {
		floats.Mul(outputs.Row(c), shares)
	}
	return sum
}

// LogLoss sums, over the samples, the negative log probability that the softmax
// of each one's outputs gives its label.
func LogLoss(outputs *data.Matrix, labels []int) (sum float64) {
	for i, label := range labels {
		sum += floats.LogSumExp(outputs.Row(i)) - outputs.At(i, label)
	}
	return sum
}
