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
	widths, sharing := s.widths(found), append([][]int{data.Indices(len(found))}, s.sharingOffsets(found)...)
	least := negligibleError * stat.PopStdDev(s.HeldOut.Outputs.Col(found[0].Column), nil)
	asFound := lessMedians(residuals, sharing)

	// A model that has learned a wrong value mispredicts the samples like it. That would
	// both accuse those, and hide the wrong value among their errors.
	var suspects []int
	centred := asFound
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
	limit := limitOf(standardised, s.weights(found), anyTails, level/2/float64(len(found)*s.Target.Columns()))
	for row, z := range standardised {
		// That correction is an estimate, so it may only excuse a sample.
		plain := asFound[row] / widths[row] / scale
		z = min(max(z, min(plain, 0)), max(plain, 0))
		found[row].Standardised, found[row].doubt, found[row].Doubtful = z, math.Abs(z)/limit, math.Abs(z) > limit
	}
	return nil
}

// largestBut returns the place of the value of largest size, as if some were 0.
func largestBut(values []float64, places []int) int {
	sizes := sizesOf(values)
	for _, i := range places {
		sizes[i] = 0
	}
	return floats.MaxIdx(sizes)
}
