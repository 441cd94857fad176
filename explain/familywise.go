package explain

import (
	"context"
	"errors"
	"math"
	"slices"
	"sort"
	"sync"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/gram"
	"example.org/sigspace/internal/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/learn"
	"example.org/sigspace/validate"
)

// FamilyWise returns a p-value for each weight of a linear model, corrected over
// all features and maps: the share of targets, the nulls and the true one, whose
// own fit has anywhere a statistic as large. Features that were left out get 1.
//
// The statistic is a weight's size over that feature's usual one, divided by the
// map's geometric mean of that ratio. The first step keeps features of high variance
// from owning the maximum, and the second fits that happened to choose a weak decay.
func FamilyWise(ctx context.Context, job validate.Job, result *validate.Result, nulls []learn.Target) (*data.Matrix, error) {
	if !isLinear(result.Model) {
		return nil, errors.New("p-values of features need a linear model; use --model ridge, logistic or pls")
	}
	measure := peaksTogether
	if job.Prep.Supervised() {
		measure = peaksApart
	}
	observed, maxima, err := measure(ctx, job, result, nulls)
	if err != nil {
		return nil, err
	}
	slices.Sort(maxima)
	p := result.Fold.Form.Prep.Expand(observed)
	for k := range p.Rows {
		for j, statistic := range p.Row(k) {
			// A null that repeats the target ties with it, whatever the rounding.
			below := sort.SearchFloat64s(maxima, statistic*(1-1e-6))
			p.Set(k, j, float64(1+len(maxima)-below)/float64(1+len(maxima)))
		}
	}
	return p, nil
}

// eachNull calls fit with the number of every null target.
func eachNull(ctx context.Context, workers, nulls int, fit func(ctx context.Context, b int) error) error {
	advance, quiet := progress.Start(ctx, "Permuting maps", nulls), progress.With(ctx, nil)
	return parallel.Limit(quiet, workers, nulls, func(_, b int) error {
		defer advance(1)
		return fit(quiet, b)
	})
}

// peaksTogether returns the observed statistics and each null's largest, where all
// targets share their features. A feature's usual size is its root mean square over
// the fits, the true one included so that they stay exchangeable.
func peaksTogether(ctx context.Context, job validate.Job, result *validate.Result, nulls []learn.Target) (*data.Matrix, []float64, error) {
	fold, maps := result.Fold, result.Model.Dual.Rows
	duals := make([]*data.Matrix, 1+len(nulls))
	duals[0] = result.Model.Dual
	err := eachNull(ctx, job.Workers(len(nulls)), len(nulls), func(ctx context.Context, b int) error {
		problem := fold.Problem
		problem.Target = nulls[b]
		model, err := job.Learner.Fit(ctx, problem)
		if err == nil {
			duals[1+b] = model.Dual
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	lifted, err := fold.Lift(toUnitLength(linalg.Stack(duals...), fold.Problem.Gram))
	if err != nil {
		return nil, nil, err
	}
	g := fold.Form.Grams[0]
	observed, peaks := linalg.New(maps, len(g.Mean)), make([]peak, lifted.Rows)
	err = gram.BackBlocks(ctx, fold.Form.Values[0], g, lifted, func(features data.Span, block *data.Matrix) {
		squares := make([]float64, block.Cols)
		addColumnSquares(squares, block)
		standardise(block, squares, peaks)
		for k := range maps {
			copy(observed.Row(k)[features.Lo:], block.Row(k))
		}
	})
	maxima := make([]float64, len(nulls))
	for b := range maxima {
		maxima[b] = highest(peaks[(1+b)*maps:][:maps])
	}
	return overTypical(observed, peaks), maxima, err
}

// peaksApart is peaksTogether where each target selects its own features. Most are
// then seldom weighted, so a feature's usual size is the spread of its ridge weight
// over targets of white noise.
func peaksApart(ctx context.Context, job validate.Job, result *validate.Result, nulls []learn.Target) (*data.Matrix, []float64, error) {
	maxima := make([]float64, len(nulls))
	err := eachNull(ctx, job.Workers(len(nulls)), len(nulls), func(ctx context.Context, b int) error {
		null := job
		null.Target = nulls[b]
		fold, model, err := null.Fit(ctx, job.Everyone())
		if err != nil {
			return err
		}
		_, peaks, err := overNoise(ctx, fold, model)
		maxima[b] = highest(peaks)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	observed, peaks, err := overNoise(ctx, result.Fold, result.Model)
	if err != nil {
		return nil, nil, err
	}
	return overTypical(observed, peaks), maxima, nil
}

func overNoise(ctx context.Context, fold *validate.Fold, model *learn.Model) (*data.Matrix, []peak, error) {
	// Each row's map is what one sample's target adds to the weights, at a middling decay.
	noise := fold.Problem.Gram.Clone()
	noise.AddDiagonal(gram.Scale(noise))
	if err := linalg.InvertPositive(noise); err != nil {
		return nil, nil, err
	}
	lifted, err := fold.Lift(linalg.Stack(model.Dual, noise))
	if err != nil {
		return nil, nil, err
	}
	g, maps := fold.Form.Grams[0], model.Dual.Rows
	sizes, peaks := linalg.New(maps, len(g.Mean)), make([]peak, maps)
	err = gram.BackBlocks(ctx, fold.Form.Values[0], g, lifted, func(features data.Span, block *data.Matrix) {
		squares := make([]float64, block.Cols)
		addColumnSquares(squares, block.RowRange(maps, block.Rows))
		standardise(block.RowRange(0, maps), squares, peaks)
		for k := range maps {
			copy(sizes.Row(k)[features.Lo:], block.Row(k))
		}
	})
	return sizes, peaks, err
}

// standardise replaces each weight by its size over the root of its feature's
// squares, and shows each row to its peak.
func standardise(block *data.Matrix, squares []float64, peaks []peak) {
	for j, square := range squares {
		if square > 0 {
			squares[j] = 1 / math.Sqrt(square)
		}
	}
	for k := range block.Rows {
		row := block.Row(k)
		for j, factor := range squares {
			row[j] = math.Abs(row[j]) * factor
		}
		peaks[k].add(row)
	}
}

// logUnit is the step in which logarithms are summed: as integers, so that the
// order of the blocks changes nothing.
const logUnit = 0x1p-24

// peak follows the largest and the geometric mean of a map's positive values.
type peak struct {
	mu          sync.Mutex
	largest     float64
	logs, count int64
}

func (p *peak) add(values []float64) {
	logs, product, count := 0.0, 1.0, int64(0)
	for _, v := range values {
		if v > 0 {
			count++
			if product *= v; product < 1e-100 || product > 1e100 {
				logs, product = logs+math.Log(product), 1
			}
		}
	}
	largest := floats.Max(values)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.largest, p.count = max(p.largest, largest), p.count+count
	p.logs += int64((logs + math.Log(product)) / logUnit)
}

func (p *peak) typical() float64 {
	return math.Exp(float64(p.logs) * logUnit / float64(max(p.count, 1)))
}

func highest(peaks []peak) (statistic float64) {
	for k := range peaks {
		statistic = max(statistic, peaks[k].largest/peaks[k].typical())
	}
	return statistic
}

func overTypical(sizes *data.Matrix, peaks []peak) *data.Matrix {
	for k := range sizes.Rows {
		divide(sizes.Row(k), peaks[k].typical())
	}
	return sizes
}
