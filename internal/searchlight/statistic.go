package searchlight

import (
	"math"
	"slices"
	"sort"

	"example.org/sigspace/internal/validate"
)

// statistics are a correlation and its studentised form, each squared with its sign kept, which spares
// a root for every set and labeling. Unlike a score, a correlation varies about alike under the null in
// sets of every size, so none sets the threshold for all.
type statistics struct{ plain, studentised []float64 }

func newStatistics(count int) statistics {
	none := slices.Repeat([]float64{math.Inf(-1)}, count)
	return statistics{none, slices.Clone(none)}
}

// faint is the share of the residuals' squares below which those of the outputs are rounding.
const faint = 1e-14

// measure sets the statistics of each labeling in a set, given the sums of outputs that equal the residuals.
func (s statistics) measure(of *sums, set int, baseline *sums) {
	sum, outputs, before := of.of(set, products), of.of(set, squares), baseline.of(0, products)
	for b, product := range sum {
		s.plain[b] = product * math.Abs(product) / ((math.Abs(outputs[b])+faint*before[b])*before[b] + faint)
	}
	if of.kinds <= unitSquares {
		return
	}
	// The units' products spread about what each would have, were they in proportion to its squared residuals.
	own, mixed, theirs := of.of(set, unitSquares), of.of(set, unitProducts), baseline.of(0, unitSquares)
	for b, product := range sum {
		share := product / (before[b] + faint)
		spread := max(own[b]-2*share*mixed[b]+share*share*theirs[b], 1e-4*own[b]) + faint
		s.studentised[b] = product * math.Abs(product) / spread
	}
}

// include raises each statistic to another's, if that is larger.
func (s statistics) include(other statistics) {
	raise(s.plain, other.plain)
	if !math.IsInf(other.studentised[0], -1) {
		raise(s.studentised, other.studentised)
	}
}

func raise(values, to []float64) {
	for b, v := range to {
		if v > values[b] {
			values[b] = v
		}
	}
}

// findings is what the workers gather.
type findings struct {
	baseline    *sums
	scores      []float64  // of each set
	observed    statistics // of each set
	largest     statistics // of each labeling
	studentised bool       // whether they have that form
}

func (s *study) newFindings() *findings {
	t := newTally(s)
	t.reset(1)
	for _, p := range s.shared {
		t.add(0, p, p.residuals)
	}
	return &findings{t.total(), make([]float64, s.sets.Len()), newStatistics(s.sets.Len()), newStatistics(s.labelings.count), s.labelings.studentised}
}

// null is the largest statistic of each labeling but the true one, ascending, with that of each set.
type null struct {
	name              string
	largest, observed []float64
}

func newNull(name string, largest, observed []float64) null {
	n := null{name, signedRoots(largest[1:]), signedRoots(observed)}
	slices.Sort(n.largest)
	for set, v := range n.observed {
		n.observed[set] = v - 1e-5*max(1, math.Abs(v)) // so that ties count against, though float32 has parted them
	}
	return n
}

func (n null) p(set int) float64 {
	asGood := len(n.largest) - sort.SearchFloat64s(n.largest, n.observed[set])
	return float64(asGood+1) / float64(len(n.largest)+1)
}

func (n null) statistic(set int) validate.Statistic {
	return validate.Statistic{Name: n.name, Values: append([]float64{n.observed[set]}, n.largest...)}
}

func signedRoots(squares []float64) []float64 {
	roots := make([]float64, len(squares))
	for i, v := range squares {
		roots[i] = math.Copysign(math.Sqrt(math.Abs(v)), v)
	}
	return roots
}
