package provenance

import (
	"context"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

// probeFeatures is the number of features that rule out nearly every pair of samples, before whole ones are read.
const probeFeatures = 128

// Originals returns, for each sample of fresh, one of training with the same values, or −1. Either
// may have been rounded, to any decimals or significant digits. Features that either lacks do not count.
// Allowed, if not nil, says which pairs may be the same.
func Originals(ctx context.Context, fresh, training data.Source, allowed func(fresh, training int) bool) ([]int, error) {
	freshProbe, err := probe(fresh)
	if err != nil {
		return nil, err
	}
	trainingProbe, err := probe(training)
	if err != nil {
		return nil, err
	}
	originals, readers := slices.Repeat([]int{-1}, freshProbe.Rows), make([]pairReader, parallel.Workers(freshProbe.Rows))
	return originals, parallel.For(ctx, len(originals), func(worker, i int) error {
		for t := range trainingProbe.Rows {
			if !new(likeness).add(freshProbe.Row(i), trainingProbe.Row(t)) || allowed != nil && !allowed(i, t) {
				continue
			}
			same, err := readers[worker].same([2]data.Source{fresh, training}, [2]int{i, t})
			if same {
				originals[i] = t
			}
			if same || err != nil {
				return err
			}
		}
		return nil
	})
}

// Coarse reports whether samples have so few features, with so few values, that different ones are often the same.
func Coarse(ctx context.Context, src data.Source) (bool, error) {
	const mostFeatures, mostTried, often = 32, 200, 0.1
	samples, features := src.Dims()
	if features > mostFeatures {
		return false, nil
	}
	tried := data.SpreadOut(samples, mostTried)
	twins, err := Originals(ctx, data.Choose(src, tried), src, func(i, t int) bool { return tried[i] != t })
	twins = slices.DeleteFunc(twins, func(t int) bool { return t < 0 })
	return float64(len(twins)) > often*float64(len(tried)), err
}

// ExactOriginals is [Originals] from the checksums alone, which any rounding defeats. It knows only the Kept samples.
func (r Record) ExactOriginals(ctx context.Context, fresh data.Source) ([]int, error) {
	sums, err := Checksums(ctx, fresh)
	known, originals := map[string]int{}, slices.Repeat([]int{-1}, len(sums))
	for _, t := range r.Learned() {
		known[r.Checksums[t]] = t
	}
	for i, sum := range sums {
		if t, ok := known[sum]; ok {
			originals[i] = t
		}
	}
	return originals, err
}

// Learned lists the samples that the model learned from. Any others served only its preparation.
func (r Record) Learned() []int {
	if r.Kept == nil {
		return data.Indices(len(r.IDs))
	}
	return r.Kept
}

// probe reads a few features, evenly spread, of every sample.
func probe(src data.Source) (*data.Matrix, error) {
	samples, features := src.Dims()
	columns := data.SpreadOut(features, probeFeatures)
	values, narrow := linalg.New(samples, len(columns)), data.Columns(src, columns)
	var block data.Block
	for i := range samples {
		if err := narrow.Read(&block, data.Span{Lo: i, Hi: i + 1}, data.Span{Hi: len(columns)}); err != nil {
			return nil, err
		}
		block.Row(values.Row(i), 0)
	}
	return values, nil
}

// pairReader holds a stretch of each of two samples.
type pairReader struct {
	block  data.Block
	values [2][1024]float64
}

func (r *pairReader) same(sources [2]data.Source, samples [2]int) (bool, error) {
	var l likeness
	_, features := sources[0].Dims()
	for lo := 0; lo < features; lo += len(r.values[0]) {
		stretch := data.Span{Lo: lo, Hi: min(lo+len(r.values[0]), features)}
		for k, src := range sources {
			if err := src.Read(&r.block, data.Span{Lo: samples[k], Hi: samples[k] + 1}, stretch); err != nil {
				return false, err
			}
			r.block.Row(r.values[k][:stretch.Len()], 0)
		}
		if !l.add(r.values[0][:stretch.Len()], r.values[1][:stretch.Len()]) {
			return false, nil
		}
	}
	// Any small value rounds to 0, so a copy must also have kept the leading digit of its large ones.
	return l.compared > 0 && l.differences <= 0.01*l.squares, nil
}

// likeness sums up two samples, as far as they have been compared.
type likeness struct {
	compared             int
	squares, differences float64
}

// add reports whether some more of their values are all the same but for rounding.
func (l *likeness) add(a, b []float64) bool {
	for j, x := range a {
		if y := b[j]; data.Finite(x) && data.Finite(y) {
			if !sameButForRounding(x, y) {
				return false
			}
			l.compared, l.squares, l.differences = l.compared+1, l.squares+x*x, l.differences+(x-y)*(x-y)
		}
	}
	return true
}

// sameButForRounding reports whether one number is the other, rounded. Tens and hundreds
// count as rounded only if three digits are left, or the count 20 would be the same as 23.
func sameButForRounding(x, y float64) bool {
	size := max(math.Abs(x), math.Abs(y))
	slack := size * 0x1p-22 // of storage as float32
	gap := math.Abs(x-y) - slack
	if gap <= 0 || gap > max(0.5, size/200) {
		return gap <= 0
	}
	unit := math.Pow10(int(math.Ceil(math.Log10(2 * gap)))) // of the last digit that could explain the gap
	rounded := func(v float64) bool { return math.Abs(v-math.Round(v/unit)*unit) <= slack }
	return (unit <= 1 || unit <= size/100) && (rounded(x) || rounded(y))
}
