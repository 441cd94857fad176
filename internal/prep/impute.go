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

// lowest returns the least finite value of each column in some samples, or NaN for one without a mean.
func lowest(block *data.Block, samples []int, means []float64) []float64 {
	least := make([]float64, len(means))
	for j, mean := range means {
		least[j] = math.Inf(1) + 0*mean
	}
	for _, i := range samples {
		if len(block.F32) > 0 {
			lower(least, block.F32[i])
		} else {
			lower(least, block.F64[i])
		}
	}
	return least
}

func lower[T data.Float](least []float64, row []T) {
	for j, v := range row[:len(least)] {
		if float64(v) < least[j] && data.Finite(float64(v)) {
			least[j] = float64(v)
		}
	}
}
