package sparse

import (
	"cmp"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/numeric/linalg"
)

// activeSet minimises a quadratic however its rows correlate (Osborne, Presnell and Turlach, 2000). It
// solves for the weights that have a sign, drops one that reaches 0, and adds those that most want to leave it.
type activeSet struct {
	quadratic
	members []member
	factor  [][]float64 // the rows of L, where LLᵀ has the products of the members' rows, plus l2 on its diagonal
}

// member is a row whose weight has a sign. The quadratic learns of a new weight only when that has settled.
type member struct {
	row                 int
	sign, weight, slope float64 // the last is downward, with the penalty
}

func (q quadratic) solve(tolerance float64) {
	a, slopes := activeSet{quadratic: q}, make([]float64, len(q.weights))
	for j, weight := range q.weights {
		if weight != 0 {
			a.add(j, weight)
		}
	}
	for round := range 2 + 4*len(q.weights) {
		kernel.DotRows(slopes, q.rows.Data, q.rows.Stride, q.residual)
		if round > 0 && !a.addWanting(slopes, tolerance) {
			return
		}
		for n, m := range a.members {
			a.members[n].slope = slopes[m.row] - q.l2*m.weight - q.l1*m.sign
		}
		for settled := false; !settled; {
			settled = a.step()
		}
		for _, m := range a.members {
			q.move(m.row, m.weight)
		}
	}
}

// addWanting adds some of the rows that want a weight, the steepest first. It reports whether there are any.
func (a *activeSet) addWanting(slopes []float64, tolerance float64) bool {
	wanting := slices.DeleteFunc(data.Indices(len(slopes)), func(j int) bool { return a.weights[j] != 0 || a.violation(0, slopes[j]) <= tolerance })
	slices.SortFunc(wanting, func(i, j int) int { return cmp.Or(cmp.Compare(math.Abs(slopes[j]), math.Abs(slopes[i])), i-j) })
	for _, j := range wanting[:min(len(wanting), 1+len(a.members)/16)] {
		a.add(j, slopes[j])
	}
	return len(wanting) > 0
}

// add damps the factor a little, for rows that depend on others. A step then goes on until one of them drops.
func (a *activeSet) add(j int, sign float64) {
	const damping = 1e-11
	own, row := a.rows.Row(j), make([]float64, len(a.members), len(a.members)+1)
	for n, m := range a.members {
		row[n] = linalg.Dot(a.rows.Row(m.row), own)
	}
	a.forward(row)
	square := linalg.Dot(own, own) + a.l2
	a.factor = append(a.factor, append(row, math.Sqrt(max(square-linalg.Dot(row, row), 0)+damping*square)))
	a.members = append(a.members, member{row: j, sign: math.Copysign(1, sign), weight: a.weights[j]})
}

// drop takes out a member's row of the factor, and rotates the later ones back into a triangle.
func (a *activeSet) drop(n int) {
	a.move(a.members[n].row, 0)
	a.members, a.factor = slices.Delete(a.members, n, n+1), slices.Delete(a.factor, n, n+1)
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
	for n, m := range a.members {
		change[n] = m.slope
	}
	a.forward(change)
	for n, row := range slices.Backward(a.factor) {
		change[n] /= row[n]
		linalg.SubtractMultiple(change[:n], change[n], row)
	}
	length, first := 1.0, -1
	for n, m := range a.members {
		if reach := -m.weight / change[n]; change[n]*m.sign < 0 && reach <= length {
			length, first = reach, n
		}
	}
	for n := range a.members {
		a.members[n].weight += length * change[n]
		a.members[n].slope *= 1 - length
	}
	if first >= 0 {
		a.drop(first)
	}
	return first < 0
}
