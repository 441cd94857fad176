// Package diagnose finds the samples whose label or reference value is doubtful, from
// their held-out predictions. It fits no model.
package diagnose

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

const (
	// level is the share of studies without a wrong record in which a sample may be called doubtful.
	level = 0.05
	// From this many samples on, a group's median residual is taken for its own offset.
	fewestForOffset = 8
)

// Study is what the samples are judged by.
type Study struct {
	Target    targets.Target
	HeldOut   targets.Predictions
	Nesting   folds.Nesting
	Positions []data.Position // of all samples, each with its group left out
	Gram      *data.Matrix    // of all samples
}

// Finding is what is known of one held-out sample in one column of the target.
type Finding struct {
	Sample, Column int
	// Diagnostic lacks the sample's ID.
	data.Diagnostic

	doubt float64 // the standardised residual over its limit
}

// Samples judges each held-out sample in each column of the target. The most doubtful come first.
func Samples(s Study) (all []Finding, err error) {
	for column := range s.Target.Columns() {
		found := s.describe(column)
		if s.Target.IsClass() {
			s.judgeLabels(found)
		} else if err := s.judgeValues(found); err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	rank := map[bool]int{true: -1}
	slices.SortStableFunc(all, func(a, b Finding) int {
		return cmp.Or(rank[a.Doubtful]-rank[b.Doubtful], cmp.Compare(b.doubt, a.doubt))
	})
	return all, nil
}

// describe starts a finding for each row of the predictions.
func (s Study) describe(column int) []Finding {
	found, kind := make([]Finding, len(s.HeldOut.Samples)), s.Target.Kind()
	for row, i := range s.HeldOut.Samples {
		found[row] = Finding{Sample: i, Column: column, Diagnostic: data.Diagnostic{
			Target: s.Target.Names[column], Observed: kind.Observed(i, column), Predicted: kind.Decide(s.HeldOut.Outputs.Row(row), column),
			Leverage: s.Positions[i].Leverage, Distance: s.Positions[i].Distance,
		}}
	}
	return found
}

// widths says for each sample how many times wider than usual its error may be, since it lies
// far out. Half of the usual variance is taken to grow: noise in the training values with 1 + leverage,
// or what the training samples cannot teach with the squared distance, whichever is more.
func (s Study) widths(found []Finding) []float64 {
	least := novelty.Regularisation * gram.Scale(s.Gram) // within the span a distance only repeats the leverage
	noise, untaught := make([]float64, len(found)), make([]float64, len(found))
	for row, f := range found {
		noise[row], untaught[row] = 1+f.Leverage, least+f.Distance*f.Distance
	}
	usualNoise, usualUntaught := linalg.Median(slices.Clone(noise)), linalg.Median(slices.Clone(untaught))
	widths := make([]float64, len(found))
	for row := range widths {
		widths[row] = math.Sqrt((1 + max(noise[row]/usualNoise, untaught[row]/usualUntaught)) / 2)
	}
	return widths
}

// members lists the rows of each of some groups of all samples.
func (s Study) members(groups []int) [][]int {
	return folds.Members(len(s.HeldOut.Samples), data.Pick(groups, s.HeldOut.Samples))
}

// byValue parts some rows by their observed values.
func byValue(found []Finding, rows []int) (parts [][]int) {
	place := map[data.Value]int{}
	for _, row := range rows {
		k, known := place[found[row].Observed]
		if !known {
			k, parts = len(parts), append(parts, nil)
			place[found[row].Observed] = k
		}
		parts[k] = append(parts[k], row)
	}
	return parts
}

// sharingOffsets lists the rows of each site or group whose residuals may share an offset that
// is no record's fault. Where a group has one value, its offset is the very error of that record.
func (s Study) sharingOffsets(found []Finding) (all [][]int) {
	for _, groups := range [][]int{s.Nesting.Blocks, s.Nesting.Groups} { // the smaller last, which overrule
		for _, rows := range s.members(groups) {
			if len(rows) >= fewestForOffset && len(byValue(found, rows)) > 1 {
				all = append(all, rows)
			}
		}
	}
	return all
}

// weights counts the samples of a group that have the same value as one piece of evidence.
func (s Study) weights(found []Finding) []float64 {
	weights := make([]float64, len(found))
	for _, group := range s.members(s.Nesting.Groups) {
		for _, rows := range byValue(found, group) {
			for _, row := range rows {
				weights[row] = 1 / float64(len(rows))
			}
		}
	}
	return weights
}

// lessMedians takes from each residual the median of the last of some lists of rows that has it.
func lessMedians(residuals []float64, lists [][]int) []float64 {
	centred := slices.Clone(residuals)
	for _, rows := range lists {
		median := linalg.Median(data.Pick(residuals, rows))
		for _, row := range rows {
			centred[row] = residuals[row] - median
		}
	}
	return centred
}

// standardise divides centred residuals by their widths, and then by a scale: the standard
// deviation that their median size implies, or else least.
func standardise(centred, widths []float64, least float64) (standardised []float64, scale float64) {
	standardised = floats.DivTo(make([]float64, len(centred)), centred, widths)
	scale = max(linalg.Median(sizesOf(standardised))/distuv.UnitNormal.Quantile(0.75), least, 1e-150)
	floats.Scale(1/scale, standardised)
	return standardised, scale
}

func sizesOf(values []float64) []float64 {
	sizes := make([]float64, len(values))
	for i, v := range values {
		sizes[i] = math.Abs(v)
	}
	return sizes
}
