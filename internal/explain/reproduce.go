package explain

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/validate"
)

const (
	halvings       = 8
	costlyHalvings = 4 // where a half costs nearly as much as the whole
)

// agreement adds up, over halvings, the sum and the squared difference of the halves' maps.
type agreement struct {
	halvings      int
	lengths       []float64
	sums, squares []gram.Projection // by view, with zeros for the maps of other views
}

// reproduce fits each half of several halvings of the groups. With many samples it does not tune them.
//
// There is a map for each linear score: its weights or mean gradient. Hidden units do not
// match across halves, so a network has one for each output, and for two classes
// only the second.
func reproduce(ctx context.Context, f *validate.Folds, learner learn.Learner, whole validate.Trained) (agreement, error) {
	splits, views := halve(f, whole.Fit), mapViews(whole)
	count := len(distinct(views))
	a := agreement{lengths: make([]float64, len(views)), sums: make([]gram.Projection, count), squares: make([]gram.Projection, count)}
	var like *learn.Fit
	if f.Len() >= manySamples && whole.Fit.PerTarget()[0].Tuning != nil {
		like = whole.Fit.ForShare(0.5) // at the full decay, halves would shrink more and so agree better
	}
	advance := progress.Start(ctx, "Fitting halves", 2*len(splits))
	var trains []folds.Split
	for _, split := range splits {
		trains = append(trains, folds.Split{Train: split.Train}, folds.Split{Train: split.Test})
	}
	queue, workers := f.Queue(trains), f.Workers(len(splits))
	together := workers // halvings, so that few maps are held, and they are added in order
	if f.Learns() {
		together = max(workers, f.Room(2*count*len(views)*f.Set.Space.Features))
	}
	for some := range slices.Chunk(data.Indices(len(trains)), 2*together) {
		halves := make([]*half, len(some))
		err := parallel.Limit(ctx, workers, len(some), func(_, h int) error {
			defer advance(1)
			fold, err := queue.Fold(ctx, some[h])
			if err == nil {
				halves[h], err = fitHalf(progress.With(ctx, nil), fold, learner, views, like, whole.Fit.Terms)
			}
			return unlessUnsuited(err)
		})
		if err == nil {
			err = a.addPairs(ctx, f, halves)
		}
		if err != nil {
			return a, err
		}
	}
	return a, nil
}

// unlessUnsuited drops the error of samples that cannot be fitted, and no other.
func unlessUnsuited(err error) error {
	if errors.As(err, &folds.Unsuited{}) {
		return nil
	}
	return err
}

// addPairs adds the halvings of which both halves could be fitted. It overwrites their maps.
func (a *agreement) addPairs(ctx context.Context, f *validate.Folds, halves []*half) error {
	var maps []gram.Projection
	for pair := range slices.Chunk(halves, 2) {
		if u, v := pair[0], pair[1]; u != nil && v != nil {
			a.halvings++
			floats.Add(a.lengths, u.lengths)
			floats.Add(a.lengths, v.lengths)
			maps = slices.Concat(maps, u.maps, v.maps)
		}
	}
	maps, err := f.Summable(ctx, maps)
	for pair := range slices.Chunk(maps, 2*len(a.sums)) {
		for k := range a.sums {
			u, v := pair[k], pair[len(a.sums)+k]
			a.sums[k].Add(1, u)
			a.sums[k].Add(1, v)
			u.Add(-1, v)
			a.squares[k].AddSquares(u)
		}
	}
	return err
}

// zScores overwrites sums. With u and v the halves' maps at unit length, z is the mean of u + v
// over the root mean square of u − v: that of all features of the block or, if larger, the feature's own, so
// that a feature gains nothing by varying more. Correlation is the mean u·v.
func (e Explanation) zScores(sums, squares *data.Matrix) (z *data.Matrix, correlation []float64) {
	count := float64(e.Halvings)
	for k, lengths := range e.Lengths {
		// 2 u·v = |u|² + |v|² − |u − v|²
		correlation = append(correlation, (lengths-floats.Sum(squares.Row(k)))/(2*count))
		for _, block := range e.Blocks {
			overNoise(sums.Row(k)[block.Lo:block.Hi], squares.Row(k)[block.Lo:block.Hi], count)
		}
	}
	return sums, correlation
}

func overNoise(sums, squares []float64, count float64) {
	noise, used := floats.Sum(squares), floats.Count(func(v float64) bool { return v > 0 }, squares)
	if used == 0 { // maps that never differ leave no noise to judge them by
		clear(sums)
		return
	}
	for j, own := range squares {
		sums[j] /= math.Sqrt(count * max(own, noise/float64(used)))
	}
}

func distinct(views []int) []int { return slices.Compact(slices.Sorted(slices.Values(views))) }
