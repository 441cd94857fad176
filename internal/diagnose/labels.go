package diagnose

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
)

const (
	// negligibleOdds is a spread of log odds that tells nothing.
	negligibleOdds = 1e-6
	// A classifier is no witness against a sample if it gets more than this share of the
	// others wrong, in the sample's class or in the one that it predicts.
	mostMisclassified = 0.15
	// leastOdds against a label make it doubtful. At shorter ones the classifier itself is unsure.
	leastOdds = 4
)

// judgeLabels finds the misclassified samples that lie too far from the rest of their class.
func (s Study) judgeLabels(found []Finding) {
	residuals := make([]float64, len(found))
	for row, f := range found {
		outputs, label := slices.Clone(s.HeldOut.Outputs.Row(row)), s.Target.Labels[f.Sample]
		own := outputs[label]
		outputs[label] = math.Inf(-1)
		residuals[row] = floats.Max(outputs) - own
	}
	sharing := byValue(found, data.Indices(len(found)))
	for _, group := range s.sharingOffsets(found) {
		sharing = append(sharing, slices.DeleteFunc(byValue(found, group), func(rows []int) bool { return len(rows) < fewestForOffset })...)
	}
	standardised, _ := standardise(lessMedians(residuals, sharing), s.widths(found), negligibleOdds)
	limit := limitOf(standardised, s.weights(found), normalTails, level/float64(len(found)))
	counts, misses := map[data.Value]float64{}, map[data.Value]float64{}
	for _, f := range found {
		if counts[f.Observed]++; f.Predicted != f.Observed {
			misses[f.Observed]++
		}
	}
	for row, z := range standardised {
		f := &found[row]
		witness := misses[f.Observed]-1 <= mostMisclassified*counts[f.Observed] && misses[f.Predicted] <= mostMisclassified*counts[f.Predicted]
		f.Residual, f.Standardised, f.doubt, f.Doubtful = residuals[row], z, z/limit, witness && residuals[row] > math.Log(leastOdds) && z > limit
	}
}
