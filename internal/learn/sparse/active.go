package sparse

import (
	"math"
	"slices"

	"example.org/sigspace/internal/numeric/linalg"
)

// activeSet minimises a quadratic however its rows correlate (Osborne, Presnell and Turlach, 2000). It
// solves for the weights that have a sign, drops one that reaches 0, and adds the one that most wants to leave it.
type activeSet struct {
	quadratic
	members []int
	signs   []float64
	factor  [][]float64 // the rows of L, where LLᵀ has the products of the members' rows, plus l2 on its diagonal
}

func (q quadratic) solve(tolerance float64) {
	a := activeSet{quadratic: q}
	for j, weight := range q.weights {
		if weight != 0 {
			a.add(j, weight)
		}
	}
	for range 10 * len(q.weights) {
		if !a.step() {
			continue
		}
		worst, most, towards := -1, tolerance, 0.0
		for j, weight := range q.weights {
			if weight != 0 {
				continue
			}
			if slope := linalg.Dot(q.rows.Row(j), q.residual); q.violation(0, slope) > most {
				worst, most, towards = j, q.violation(0, slope), slope
			}
		}
		if worst < 0 {
			return
		}
		a.add(worst, towards)
	}
}

// add gives a row that depends on the others a tiny pivot. The next step then goes on until one of them drops.
func (a *activeSet) add(j int, sign float64) {
	own, row := a.rows.Row(j), make([]float64, len(a.members), len(a.members)+1)
	for n, member := range a.members {
		row[n] = linalg.Dot(a.rows.Row(member), own)
	}
	a.forward(row)
	square := linalg.Dot(own, own) + a.l2
	a.factor = append(a.factor, append(row, math.Sqrt(max(square-linalg.Dot(row, row), 1e-14*square))))
	a.members, a.signs = append(a.members, j), append(a.signs, math.Copysign(1, sign))
}

// drop takes out a member's row of the factor, and rotates the later ones back into a triangle.
func (a *activeSet) drop(n int) {
	a.members, a.signs, a.factor = slices.Delete(a.members, n, n+1), slices.Delete(a.signs, n, n+1), slices.Delete(a.factor, n, n+1)
	for k := n; k < len(a.factor); k++ {
		norm := math.Hypot(a.factor[k][k], a.factor[k][k+1])
		cos, sin := a.factor[k][k]/norm, a.factor[k][k+1]/norm
		for _, row := range a.factor[k:] {
			row[k], row[k+1] = cos*row[k]+sin*row[k+1], cos*row[k+1]-sin*row[k]
		}
		a.factor[k] = a.factor[k][:k+1]
	}
}

// forward replaces x by L⁻¹x.
func (a *activeSet) forward(x []float64) {
	for n, row := range a.factor {
		x[n] = (x[n] - linalg.Dot(row[:n], x)) / row[n]
	}
}

// step moves towards the optimum for the members' signs. It reports whether it got there, and no weight reached 0 first.
func (a *activeSet) step() bool {
	change := make([]float64, len(a.members))
	for n, j := range a.members {
		change[n] = linalg.Dot(a.rows.Row(j), a.residual) - a.l2*a.weights[j] - a.l1*a.signs[n]
	}
	a.forward(change)
	for n, row := range slices.Backward(a.factor) {
		change[n] /= row[n]
		linalg.SubtractMultiple(change[:n], change[n], row)
	}
	length, first := 1.0, -1
	for n, j := range a.members {
		if reach := -a.weights[j] / change[n]; change[n]*a.signs[n] < 0 && reach <= length {
			length, first = reach, n
		}
	}
	for n, j := range a.members {
		if n == first {
			a.move(j, 0)
		} else {
			a.move(j, a.weights[j]+length*change[n])
		}
	}
	if first >= 0 {
		a.drop(first)
	}
	return first < 0
}
