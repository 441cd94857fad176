package sparse

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// penalty is l1·|w|₁ + l2·|w|²/2.
type penalty struct{ l1, l2 float64 }

func (p penalty) of(weights []float64) float64 {
	return p.l1*floats.Norm(weights, 1) + p.l2*floats.Dot(weights, weights)/2
}

// violation is how far a weight is from its optimality condition, given the loss's downward slope along it.
// It is negative for a weight that stays at 0 with room to spare.
func (p penalty) violation(weight, slope float64) float64 {
	if weight == 0 {
		return math.Abs(slope) - p.l1
	}
	return math.Abs(slope - p.l2*weight - math.Copysign(p.l1, weight))
}

// quadratic is penalised least squares: half the squared length of a residual, from which
// each weight takes a multiple of its row.
type quadratic struct {
	penalty
	rows              *data.Matrix
	weights, residual []float64
}

// descend moves one weight at a time, for about the work of an [activeSet]. It reports whether that
// has met the tolerance, as among strongly correlated rows it does not.
func (q quadratic) descend(tolerance float64) bool {
	squares := make([]float64, q.rows.Rows)
	for j := range squares {
		squares[j] = linalg.Dot(q.rows.Row(j), q.rows.Row(j))
	}
	for range 20 + q.rows.Rows/3 {
		if q.sweep(squares) <= tolerance {
			return true
		}
	}
	return false
}

// sweep returns the largest violation that it met.
func (q quadratic) sweep(squares []float64) (worst float64) {
	for j, weight := range q.weights {
		slope := linalg.Dot(q.rows.Row(j), q.residual)
		violation := q.violation(weight, slope)
		if violation <= 0 || squares[j] == 0 {
			continue
		}
		pull := slope + squares[j]*weight
		q.move(j, math.Copysign(max(0, math.Abs(pull)-q.l1), pull)/(squares[j]+q.l2))
		worst = max(worst, violation)
	}
	return worst
}

func (q quadratic) move(j int, to float64) {
	linalg.SubtractMultiple(q.residual, to-q.weights[j], q.rows.Row(j))
	q.weights[j] = to
}
