package shuffle

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/targets"
)

// nearlyEqual is the ratio up to which a unit's classes count as equally common.
const nearlyEqual = 1.5

// flips change the labels of each unit as a whole: they rename its classes, or mirror
// a continuous target about its mean. That keeps a unit's own effect and the course of
// its noise, which shuffling its samples would destroy, and undoes only what units share.
type flips struct {
	units [][]int
	rest  []float64 // of each residual, from its unit's mean; nil for classes
}

// newFlips returns nil where flips are too few to reach 0.05, or would change what has
// to stay: a unit's mix of classes, or its labels' relation to a confound.
func newFlips(d Design, target targets.Target, residuals []float64) *flips {
	f, labels := &flips{rest: slices.Clone(residuals)}, target.Kind().Numbers()
	for _, unit := range folds.Members(len(labels), d.Nesting.Units()) {
		if target.IsClass() && !evenlyMixed(target.Pick(unit)) || !sameRows(d.Confounds.PickRows(unit)) {
			return nil
		}
		if !folds.Uniform(unit, labels) {
			f.units = append(f.units, unit)
		}
	}
	if len(f.units) < folds.FewestUnits {
		return nil
	}
	for u := 0; f.rest != nil && u < len(f.units); u++ {
		mean := stat.Mean(data.Pick(residuals, f.units[u]), nil)
		for _, i := range f.units[u] {
			f.rest[i] -= mean
		}
	}
	return f
}

func evenlyMixed(target targets.Target) bool {
	counts := targets.ClassCounts(target.Labels, target.Classes)
	return slices.Max(counts) <= nearlyEqual*slices.Min(counts)
}

func sameRows(m *data.Matrix) bool {
	for i := 1; m != nil && i < m.Rows; i++ {
		if !slices.Equal(m.Row(i), m.Row(0)) {
			return false
		}
	}
	return true
}

// labelings counts them where each unit has two, and is otherwise infinite.
func (f *flips) labelings(target targets.Target) float64 {
	if target.Classes > 2 {
		return math.Inf(1)
	}
	return math.Exp2(float64(len(f.units)))
}

// apply flips a target, or one of its columns, at random or, if random is nil, by the
// bits of a labeling's number.
func (f *flips) apply(target targets.Target, column, labeling int, random *rand.Rand) {
	for u, unit := range f.units {
		var names []int
		if random != nil {
			names = random.Perm(max(2, target.Classes))
		} else {
			names = []int{labeling >> u & 1, 1 - labeling>>u&1}
		}
		for _, i := range unit {
			if target.IsClass() {
				target.Labels[i] = names[target.Labels[i]]
			} else if names[0] == 1 {
				target.Values.Row(i)[column] -= 2 * f.rest[i]
			}
		}
	}
}
