package prep

import (
	"errors"
	"math"
	"slices"
	"strings"

	"example.org/sigspace/data"
)

// ErrNoFeatureLeft reports that gaps leave nothing to learn from.
var ErrNoFeatureLeft = errors.New("every feature is missing in more than a quarter of the samples; `sigspace inspect` names the samples that lack most, which --where can drop, and --prep impute=min fills values below detection")

// parseImpute reports whether gaps take the least training value, and not the mean.
func parseImpute(argument string) (lowest bool, err error) {
	if lowest = strings.EqualFold(argument, "min"); !lowest && !strings.EqualFold(argument, "mean") {
		err = errors.New("gaps take the mean or the least of the training values")
	}
	return lowest, err
}

// Imputes reports whether any step fills gaps.
func (c Chain) Imputes() bool {
	return slices.ContainsFunc(c.steps, func(s step) bool { return s.name == "impute" })
}

// LeastPresent is how many of so many training samples must have a feature for it to
// be learned from. Under impute=min a gap is a measurement too, so one is enough.
func (c Chain) LeastPresent(samples int) int {
	if slices.ContainsFunc(c.steps, func(s step) bool { return s.lowest }) {
		return 1
	}
	return data.Enough(samples)
}

// Unusable lists the features that the fixed steps ignore, given how many of the
// samples have each. Those that few samples have would make the samples differ
// under a step that mixes features. Without such a step, each fold decides on them.
func (c Chain) Unusable(present []int, samples int) (features []int32) {
	least := 1
	if fixed, _ := before(c.steps, step.learned); slices.ContainsFunc(fixed, step.mixesFeatures) {
		least = c.LeastPresent(samples)
	}
	for j, count := range present {
		if count < least {
			features = append(features, int32(j))
		}
	}
	return features
}

// UsableBut flags all features but the listed ones.
func UsableBut(unusable []int32, features int) []bool {
	usable := slices.Repeat([]bool{true}, features)
	for _, j := range unusable {
		usable[j] = false
	}
	return usable
}

// lowest returns the least finite value of each column, or NaN for one without a mean.
func (s *strip) lowest() []float64 {
	lowest, row := make([]float64, len(s.mean)), make([]float64, len(s.mean))
	for j, mean := range s.mean {
		lowest[j] = math.Inf(1) + 0*mean
	}
	for i := range s.values.Rows {
		s.block.Row(row, i)
		for j, v := range row {
			if data.Finite(v) {
				lowest[j] = min(lowest[j], v)
			}
		}
	}
	return lowest
}
