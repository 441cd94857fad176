package validate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// Cross-decoding claims that two conditions share a pattern. That is false if the tested one has none, if each has
// a pattern of its own, or if they share only what is particular to each subject. Each of these needs other labels
// shuffled, and the claim must pass all three tests. One refit for each labeling serves them all.
var crossings = []struct {
	learned, tested bool // whether that condition's labels are shuffled
	words           string
}{
	{true, true, ", in both conditions"},
	{true, false, ", in the condition that is learned from"},
	{false, true, ", in the condition that is tested"},
}

// correlationStatistic ignores the offset and the scale of the outputs, in which conditions often differ.
const correlationStatistic = "correlation of predicted and observed"

// crossed is one labeling's rows, each centred on the samples of a condition and 0 for the others.
type crossed struct {
	learned           *data.Matrix // the coded target that is learned from
	target, predicted *data.Matrix // of the tested samples, less the baseline
	tested            [][]int      // those by unit
}

func (t *trial) crossed(b *batch, labeling int) crossed {
	centred := func(samples []int, all, less *data.Matrix) *data.Matrix {
		m := linalg.New(t.width, t.Len())
		for k := range t.width {
			rest := data.Pick(t.rowsOf(all, labeling).Row(k), samples)
			floats.Sub(rest, data.Pick(t.rowsOf(less, labeling).Row(k), samples))
			mean := stat.Mean(rest, nil)
			for n, i := range samples {
				m.Row(k)[i] = rest[n] - mean
			}
		}
		return m
	}
	learned, tested := t.Whole.Across(t.Trains).Train, slices.Concat(b.tested[labeling]...)
	// The baseline is 0 where nothing is tested.
	return crossed{centred(learned, b.coded, b.baseline), centred(tested, b.coded, b.baseline), centred(tested, b.predicted, b.baseline), b.tested[labeling]}
}

// crossGains returns a labeling's gain for each crossing, and within that for each target.
func (t *trial) crossGains(b *batch, labeling int) (gains []gain) {
	either, each := map[bool]crossed{false: t.truth, true: t.crossed(b, labeling)}, t.width/len(t.exchanges)
	for _, shuffled := range crossings {
		learned, tested := either[shuffled.learned], either[shuffled.tested]
		for lo := 0; lo < t.width; lo += each {
			rows := func(m *data.Matrix) *data.Matrix { return m.RowRange(lo, lo+each) }
			g := correlation(rows(tested.target), rows(learned.predicted), tested.tested)
			if !shuffled.tested {
				truth := correlation(rows(tested.target), rows(t.truth.predicted), tested.tested)
				g = g.apartFrom(truth, stat.Correlation(rows(learned.learned).Data, rows(t.truth.learned).Data, nil))
			}
			gains = append(gains, g)
		}
	}
	return gains
}

// apartFrom takes out what a labeling owes to its correlation r with the true one. Without that, any labeling
// that leans towards the truth would learn a strong pattern as well as the truth does, and so hide it.
// Under the null, gains are about normal with that same correlation, so the rest varies as a whole gain does.
func (g gain) apartFrom(truth gain, r float64) gain {
	rest := math.Sqrt(1 - r*r)
	if !(rest > math.Sqrt(tie)) {
		return g
	}
	// A correlation levels off towards 1, and the slope that it stands for does not.
	slope := func(correlation float64) float64 { return correlation / math.Sqrt(max(1-correlation*correlation, tie)) }
	apart := (slope(g.share) - r*slope(truth.share)) / rest
	return gain{apart / math.Hypot(1, apart), (g.studentised - r*truth.studentised) / rest}
}
