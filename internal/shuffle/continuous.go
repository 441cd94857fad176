package shuffle

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
)

// setResiduals has the slots of a continuous target trade, and returns, the part that the
// confounds and the blocks do not explain (Freedman and Lane). A target that belongs to
// whole groups can only follow their mean confounds.
func (e *Exchange) setResiduals() ([]float64, error) {
	confounds := e.design.Confounds
	if confounds != nil && !e.mixed() {
		confounds = confounds.Clone()
		for _, members := range e.groups {
			mean := confounds.PickRows(members).ColMeans()
			for _, i := range members {
				copy(confounds.Row(i), mean)
			}
		}
	}
	nuisance, err := NewNuisance(e.target.Values.Rows, confounds, e.design.Nesting.Blocks)
	if err != nil {
		return nil, err
	}
	residuals := nuisance.Residual(e.target.Values.Transposed()).Row(0)
	e.setParts(residuals)
	return residuals, nil
}

// setParts parts each residual into its group's mean and the rest. The mean of a
// small group varies more, so means are traded in units of their standard deviation.
func (e *Exchange) setParts(residuals []float64) {
	groups, within := len(e.groups), 0.0
	e.values, e.scales = make([]float64, groups, len(e.slots)), slices.Repeat([]float64{1}, len(e.slots))
	for g, members := range e.groups {
		if e.values[g] = residuals[members[0]]; !e.mixed() {
			continue
		}
		e.values[g] = stat.Mean(data.Pick(residuals, members), nil)
		for _, i := range members {
			rest := residuals[i] - e.values[g]
			e.values, within = append(e.values, rest), within+rest*rest/float64(len(residuals)-groups)
		}
	}
	centre, between := stat.MeanVariance(e.values[:groups], nil)
	for _, members := range e.groups {
		between -= within / float64(len(members)*groups)
	}
	for g, members := range e.groups {
		e.scales[g] = cmp.Or(math.Sqrt(max(between, 0)+within/float64(len(members))), 1)
		// Means that differ only by rounding must be equal.
		e.values[g] = math.Round((e.values[g]-centre)/e.scales[g]*0x1p40) / 0x1p40
	}
}

// tradeParts turns a column of the true values into a labeling.
func (e *Exchange) tradeParts(values *data.Matrix, column int, sources []int) {
	for s, source := range sources {
		for _, i := range e.slots[s] {
			values.Row(i)[column] += (e.values[source] - e.values[s]) * e.scales[s]
		}
	}
}
