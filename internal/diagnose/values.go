package diagnose

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
)

const (
	// Errors below this share of the predictions' deviation are rounding, however unequal they are.
	negligibleError = 1e-4
	// Up to so many samples beyond this standardised residual may have spoiled the others' predictions.
	mostSuspects, suspicious = 5, 3
)

// judgeValues finds the reference values that are further from their predictions than the others' errors explain.
func (s Study) judgeValues(found []Finding) error {
	residuals := make([]float64, len(found))
	for row, f := range found {
		found[row].Residual = f.Observed.Number - f.Predicted.Number
		residuals[row] = found[row].Residual
	}
	widths, groups := s.widths(found), s.sharingOffsets(found)
	sharing := append([][]int{data.Indices(len(found))}, groups...)
	least := negligibleError * stat.PopStdDev(s.HeldOut.Outputs.Col(found[0].Column), nil)
	asFound := lessMedians(residuals, groups) // the median of all may be a gross error's doing

	// A model that has learned a wrong value mispredicts the samples like it. That would
	// both accuse those, and hide the wrong value among their errors.
	var suspects []int
	centred := lessMedians(residuals, sharing)
	standardised, scale := standardise(centred, widths, least)
	for len(suspects) < mostSuspects {
		next := largestBut(standardised, suspects)
		if math.Abs(standardised[next]) < suspicious || slices.Contains(suspects, next) {
			break
		}
		suspects = append(suspects, next)
		spoiled, err := s.spoiledBy(suspects, centred, widths)
		if err != nil {
			return err
		}
		floats.Sub(residuals, spoiled)
		centred = lessMedians(residuals, sharing)
		standardised, scale = standardise(centred, widths, least)
	}
	below, above := s.limitsOfValues(found, standardised)
	for row, z := range standardised {
		// That correction is an estimate, so it may only excuse a sample.
		plain := asFound[row] / widths[row] / scale
		z = min(max(z, min(plain, 0)), max(plain, 0))
		doubt := max(-z/below, z/above)
		found[row].Standardised, found[row].doubt, found[row].Doubtful = z, doubt, doubt > 1
	}
	return nil
}

// limitsOfValues returns how far below 0 and above it a standardised residual may lie. Where the
// values themselves have a long tail, as concentrations and symptom scores do, so have the errors on that side.
func (s Study) limitsOfValues(found []Finding, standardised []float64) (below, above float64) {
	weights, chance := s.weights(found), level/2/float64(len(found)*s.Target.Columns())
	usual := limitOf(standardised, weights, anyTails, chance)
	onSide := func(sign float64) float64 {
		var values []float64
		var rows []int
		for row, f := range found {
			if values = append(values, sign*f.Observed.Number); sign*standardised[row] > 0 {
				rows = append(rows, row)
			}
		}
		if !longAbove(values) {
			return usual
		}
		return max(usual, limitOf(data.Pick(standardised, rows), data.Pick(weights, rows), longTails, chance))
	}
	return onSide(-1), onSide(1)
}

// longAbove sorts values, and reports whether they have a long upper tail even without the two largest.
func longAbove(values []float64) bool {
	const quartileRanges = 1.7 // from the median to the 95th percentile: 1.2 if they are normal, and 2.9 if lognormal
	slices.Sort(values)
	n := len(values)
	return values[max(0, n-1-max(2, n/20))]-values[n/2] > quartileRanges*(values[3*n/4]-values[n/4])
}

// largestBut returns the place of the value of largest size, as if some were 0.
func largestBut(values []float64, places []int) int {
	sizes := sizesOf(values)
	for _, i := range places {
		sizes[i] = 0
	}
	return floats.MaxIdx(sizes)
}
