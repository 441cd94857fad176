package prep

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/targets"
)

// contrasts returns centred rows of unit length over the listed samples. A
// centred feature's squared products with them are the squares that each continuous
// target explains or, summed, those between the classes, by whose share F is ranked.
func contrasts(t targets.Target, samples []int) *data.Matrix {
	if t.Values != nil {
		rows := t.Values.PickRows(samples).Transposed()
		for k := range rows.Rows {
			row := rows.Row(k)
			mean, _ := meanOf(row)
			factor := 0.0
			if squares := squaresAbout(row, mean); squares > 0 {
				factor = 1 / math.Sqrt(squares)
			}
			rescale(row, mean, factor)
		}
		return rows
	}
	// Each class is set against all those before it.
	labels := data.Pick(t.Labels, samples)
	classes := slices.Compact(slices.Sorted(slices.Values(labels)))
	rows := linalg.New(max(1, len(classes)-1), len(samples))
	for k, class := range classes[1:] {
		var sizes [3]float64 // before, of and after the class
		for _, label := range labels {
			sizes[1+cmp.Compare(label, class)]++
		}
		row, weights := rows.Row(k), [3]float64{-sizes[1], sizes[0], 0}
		for i, label := range labels {
			row[i] = weights[1+cmp.Compare(label, class)]
		}
		floats.Scale(1/floats.Norm(row, 2), row)
	}
	return rows
}

// best returns for each target the count features that explain most of it, in
// ascending order. The samples of w are those listed in train.
func (w *work) best(ctx context.Context, count int, train []int, all []targets.Target) ([][]int32, error) {
	parts := make([]*data.Matrix, len(all))
	for t, target := range all {
		parts[t] = contrasts(target, train)
	}
	contrasts, cut := linalg.Stack(parts...), stripsOf(w.Source)
	lists, products := make([][]shortlist, len(all)), linalg.New(parallel.Workers(cut.count()), contrasts.Rows*cut.width)
	for t := range lists {
		lists[t] = slices.Repeat([]shortlist{newShortlist(min(count, cut.features))}, products.Rows)
	}
	err := w.eachStrip(ctx, func(worker int, s *strip) {
		product, weights, first := s.times(contrasts, products.Row(worker)), s.shareWeights(), 0
		for t, part := range parts {
			lists[t][worker].offer(s.features.Lo, explained(product.RowRange(first, first+part.Rows), all[t].Values == nil), weights)
			first += part.Rows
		}
	})
	if err != nil {
		return nil, err
	}
	picked := make([][]int32, len(all))
	parallel.Each(len(all), func(_, t int) { picked[t] = bestOf(lists[t]) })
	if len(picked[0]) == 0 {
		return nil, errNothingToPick
	}
	return picked, nil
}

var errNothingToPick = folds.Unsuitedf("--prep top: every feature is missing in most of the training samples; leave out the samples with most gaps")

// resolution is the number of grades between explaining nothing and all. Scores
// are whole grades, so that features which tie but for rounding do tie.
const resolution = 1 << 40

// shareWeights turn explained squares into grades. They are 0 for a constant feature and NaN for
// an unusable one.
func (m *moments) shareWeights() []float64 {
	weights := make([]float64, len(m.mean))
	for j, mean := range m.mean {
		if weights[j] = 0 * mean; varies(mean, m.squares[j], m.count[j]) {
			weights[j] = resolution / m.squares[j]
		}
	}
	return weights
}

// explained overwrites the first row with each column's sum of squares, or else its largest square.
func explained(products *data.Matrix, sum bool) []float64 {
	out := products.Row(0)
	floats.Mul(out, out)
	for k := 1; k < products.Rows; k++ {
		for j, v := range products.Row(k) {
			if sum {
				out[j] += v * v
			} else {
				out[j] = max(out[j], v*v)
			}
		}
	}
	return out
}

// gather keeps the picked features, for a cost that the others do not add to.
func (w *work) gather(ctx context.Context, picked []int32) error {
	features := make([]int, len(picked))
	for k, j := range picked {
		features[k] = int(j)
	}
	samples, _ := w.Source.Dims()
	out, err := w.newRows(ctx, samples, len(picked))
	if err != nil {
		return err
	}
	const together = 32 // samples, which share the search for runs of features
	src, jobs := data.Columns(w.Source, features), (samples+together-1)/together
	blocks := make([]data.Block, parallel.Workers(jobs))
	err = parallel.Limit(ctx, len(blocks), jobs, func(worker, job int) error {
		some := data.Share(job, samples, jobs)
		for lo := 0; lo < len(features); lo += widestStrip {
			if err := src.Read(&blocks[worker], some, data.Span{Lo: lo, Hi: min(lo+widestStrip, len(features))}); err != nil {
				return err
			}
			for i, row := range blocks[worker].F64 {
				markGaps(out[some.Lo+i][lo:][:len(row)], row)
			}
		}
		return nil
	})
	w.narrow(features)
	w.adopt(out)
	return err
}
