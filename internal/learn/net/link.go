package net

import (
	"math"

	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
)

// link is a kind of output layer, with its loss.
type link interface {
	// loss returns the summed loss, and replaces the outputs by its derivatives.
	loss(outputs, targets *linalg.Matrix) float64
	// freedom is the rank of one sample's Hessian with respect to its outputs.
	freedom(outputs int) int
	// root fills the zeroed freedom × outputs matrix l so that lᵀl is that Hessian.
	// It may overwrite outputs.
	root(l *linalg.Matrix, outputs []float64)
}

type linear struct{}

func (linear) loss(outputs, targets *linalg.Matrix) (sum float64) {
	for o := range outputs.Rows {
		row := outputs.Row(o)
		for i, y := range targets.Row(o) {
			residual := row[i] - y
			sum += residual * residual
			row[i] = 2 * residual
		}
	}
	return sum
}

func (linear) freedom(outputs int) int { return outputs }

func (linear) root(l *linalg.Matrix, _ []float64) { l.AddDiagonal(math.Sqrt2) }

// classLoss is the loss of the links for classes, which know their own labels.
type classLoss struct{ learn.ClassLoss }

func (l classLoss) loss(outputs, _ *linalg.Matrix) float64 { return l.Of(outputs) }

type logistic struct{ classLoss }

func (logistic) freedom(int) int { return 1 }

func (logistic) root(l *linalg.Matrix, outputs []float64) {
	l.Set(0, 0, 0.5/math.Cosh(outputs[0]/2)) // √(p(1 − p))
}

type softmax struct{ classLoss }

func (softmax) freedom(outputs int) int { return outputs - 1 }

// root is the Cholesky factor of diag(p) − ppᵀ in closed form: row a sets class
// a against all later ones.
func (softmax) root(l *linalg.Matrix, p []float64) {
	linalg.Softmax(p)
	later := 0.0
	for a := len(p) - 2; a >= 0; a-- {
		if later += p[a+1]; later == 0 {
			continue
		}
		row, size := l.Row(a), math.Sqrt(p[a]*later/(p[a]+later))
		row[a] = size
		for b := a + 1; b < len(p); b++ {
			row[b] = -size * (p[b] / later)
		}
	}
}
