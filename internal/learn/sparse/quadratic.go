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
func (p penalty) violation(weight, slope float64) float64 {
	if weight == 0 {
		return max(0, math.Abs(slope)-p.l1)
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

// minimise descends one coordinate at a time, which finds the signs but crawls among correlated
// rows. Whenever it has spent what solving for the weights outright would, it does that.
func (q quadratic) minimise(tolerance float64) {
	const mostSolves = 20
	squares := make([]float64, q.rows.Rows)
	for j := range squares {
		squares[j] = linalg.Dot(q.rows.Row(j), q.rows.Row(j))
	}
	for range mostSolves {
		for range 3 + min(q.rows.Rows, q.rows.Cols)/8 {
			if q.sweep(squares) <= tolerance {
				return
			}
		}
		q.solveAtSigns()
	}
}

// sweep returns the largest violation that it met.
func (q quadratic) sweep(squares []float64) (worst float64) {
	for j, weight := range q.weights {
		slope := linalg.Dot(q.rows.Row(j), q.residual)
		violation := q.violation(weight, slope)
		if violation == 0 || squares[j] == 0 {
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

// solveAtSigns steps towards the optimum for the weights' present signs. A weight that would cross 0
// ends the step and stays there, and the others go on without it.
func (q quadratic) solveAtSigns() {
	const mostSteps = 16
	for range mostSteps {
		var active []int
		var slopes []float64
		for j, weight := range q.weights {
			if weight != 0 {
				active, slopes = append(active, j), append(slopes, linalg.Dot(q.rows.Row(j), q.residual)-q.l2*weight-math.Copysign(q.l1, weight))
			}
		}
		step := newtonStep(q.rows.PickRows(active), q.l2, slopes)
		length, crossing := 1.0, -1
		for n, change := range step {
			if reach := -q.weights[active[n]] / change; reach > 0 && reach < length {
				length, crossing = reach, n
			}
		}
		for n, change := range step {
			if j := active[n]; n == crossing {
				q.move(j, 0)
			} else {
				q.move(j, q.weights[j]+length*change)
			}
		}
		if crossing < 0 {
			return
		}
	}
}

// newtonStep returns (AAᵀ + l2)⁻¹·slopes, which it overwrites, or nil if rounding forbids. With more
// rows than columns it factors AᵀA instead. A trace of damping serves rows that depend on others.
func newtonStep(a *data.Matrix, l2 float64, slopes []float64) []float64 {
	step, wide := linalg.Wrap(len(slopes), 1, slopes), a.Rows > a.Cols && l2 > 0
	side, right := a, step
	if wide {
		side, right = a.Transposed(), linalg.TMul(a, step)
	}
	factor := linalg.Gram(side)
	l2 = max(l2, 1e-14*factor.Trace())
	if factor.AddDiagonal(l2); linalg.Cholesky(factor) != nil {
		return nil
	}
	if linalg.CholeskySolve(factor, right); wide {
		linalg.AddProduct(step, -1, a, linalg.AsIs, right, linalg.AsIs)
		floats.Scale(1/l2, slopes)
	}
	return slopes
}
