package explain

import (
	"context"
	"math"
	"slices"
	"sort"
	"sync"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/gram"
	"example.org/sigspace/internal/linalg"
	"example.org/sigspace/learn"
	"example.org/sigspace/prep"
	"example.org/sigspace/validate"
)

// FamilyWise returns a p-value for each feature's correlation with each coded target,
// corrected over all of them: the share of targets, the nulls and the true one, that
// have a statistic as large anywhere. Features that were left out get 1.
//
// It tests correlations, which the pattern reflects, and not weights: a weight
// depends on all other features and on the tuning, so a feature that follows the
// target closely can have an ordinary one.
func FamilyWise(ctx context.Context, job validate.Job, result *validate.Result, nulls []learn.Target) (p *data.Matrix, err error) {
	fold := result.Fold
	if job.Prep.Supervised() { // all features are tested, not those that the target chose
		samples := *job.Samples
		samples.Prep = prep.Chain{}
		if fold, err = samples.Fold(ctx, job.Everyone(), job.Target); err != nil {
			return nil, err
		}
	}
	var coded []*data.Matrix
	for _, target := range slices.Concat([]learn.Target{job.Target}, nulls) {
		coded = append(coded, learn.Code(target).Transposed())
	}
	lifted, err := fold.Lift(linalg.Stack(append(coded, linalg.Identity(job.Len()))...))
	if err != nil {
		return nil, err
	}
	for k := range lifted.Rows - job.Len() {
		if norm := floats.Norm(lifted.Row(k), 2); norm > 0 {
			floats.Scale(1/norm, lifted.Row(k))
		}
	}
	p, maxima, err := standardised(ctx, fold.Form, lifted, coded[0].Rows)
	if err != nil {
		return nil, err
	}
	slices.Sort(maxima)
	for i, statistic := range p.Data {
		// A null that repeats the target ties with it, whatever the rounding.
		p.Data[i] = float64(len(maxima)-sort.SearchFloat64s(maxima, statistic*(1-1e-9))) / float64(len(maxima))
	}
	return p, nil
}

// standardised draws the size of each feature's correlation with targets of so many
// rows each. After them, dual has a row for each sample, whose maps give the
// features' lengths. It returns the first target's maps, and every target's largest value.
func standardised(ctx context.Context, form *validate.Form, dual *data.Matrix, rows int) (first *data.Matrix, maxima []float64, err error) {
	targets := dual.Rows - dual.Cols
	first, maxima = linalg.New(rows, len(form.Grams[0].Mean)), make([]float64, targets/rows)
	var mu sync.Mutex
	return first, maxima, gram.BackBlocks(ctx, form.Values[0], form.Grams[0], dual, func(features data.Span, block *data.Matrix) {
		units, largest := make([]float64, block.Cols), make([]float64, len(maxima))
		addColumnSquares(units, block.RowRange(targets, block.Rows))
		for j, square := range units {
			if square > 0 {
				units[j] = 1 / math.Sqrt(square)
			}
		}
		for k := range targets {
			row, peak := block.Row(k), largest[k/rows]
			for j, unit := range units {
				if row[j] = math.Abs(row[j]) * unit; row[j] > peak {
					peak = row[j]
				}
			}
			if largest[k/rows] = peak; k < rows {
				copy(first.Row(k)[features.Lo:], row)
			}
		}
		mu.Lock()
		defer mu.Unlock()
		for t, peak := range largest {
			maxima[t] = max(maxima[t], peak)
		}
	})
}
