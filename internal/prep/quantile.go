package prep

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/parallel"
)

// quantiles returns the mean of the samples' sorted values, in the features that have a mean.
// A sample with gaps is stretched to the length of the others, as in limma's normalizeQuantiles.
func (w *work) quantiles(ctx context.Context, means []float64) ([]float64, error) {
	samples, _ := w.Source.Dims()
	readers := w.readers(samples)
	rankers, sorted := make([]ranker, len(readers)), make([][]float64, len(readers))
	sum, added := make([]float64, floats.Count(data.Finite, means)), 0
	for batch := range slices.Chunk(data.Indices(samples), len(readers)) { // so that the sum runs in one order
		err := parallel.For(ctx, len(batch), func(_, k int) error {
			row := readers[k].scratch()
			if err := readers[k].read(row, batch[k]); err != nil {
				return err
			}
			values, _ := rankers[k].sort(row, means)
			if sorted[k] = values; len(values) > 1 && len(values) < len(sum) {
				sorted[k] = row[:len(sum)]
				for rank := range sorted[k] {
					sorted[k][rank] = atRank(values, float64(rank), len(sum))
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		for _, values := range sorted[:len(batch)] {
			if len(values) > 1 {
				floats.Add(sum, values)
				added++
			}
		}
	}
	if added == 0 {
		return nil, folds.Unsuitedf("--prep quantile: no training sample has two values to rank; leave the step out")
	}
	floats.Scale(1/float64(added), sum)
	return sum, nil
}

// atRank interpolates sorted values at a rank, from 0, among so many others.
func atRank(sorted []float64, rank float64, among int) float64 {
	place := rank * float64(len(sorted)-1) / float64(among-1)
	below := int(place)
	above := min(below+1, len(sorted)-1)
	return sorted[below] + (place-float64(below))*(sorted[above]-sorted[below])
}

// quantile gives each value the training quantile of its rank. Ties take that of their mean rank.
func (s step) quantile(*work) (func() rowFunc, error) {
	return func() rowFunc {
		var r ranker
		return func(row []float64) error {
			values, features := r.sort(row, s.learnt.Mean)
			if len(values) < 2 {
				return errTooFew
			}
			floats.AddConst(math.NaN(), row)
			for lo, hi := 0, 0; lo < len(values); lo = hi {
				for hi < len(values) && values[hi] == values[lo] {
					hi++
				}
				quantile := atRank(s.learnt.Quantiles, float64(lo+hi-1)/2, len(values))
				for _, j := range features[lo:hi] {
					row[j] = quantile
				}
			}
			return nil
		}
	}, nil
}

// ranker sorts samples, which every fold does twice for each. It sorts by the leading bits of the
// values with a radix sort, which is several times as fast as comparing, and compares only where those tie.
type ranker struct {
	keys, spare []uint64 // a value's leading bits above its feature
	values      []float64
}

// sort returns in ascending order a row's finite values in the features that have a mean, and those
// features. Both are valid until the next call.
func (r *ranker) sort(row, means []float64) (values []float64, features []uint64) {
	const (
		digitBits, digits = 11, 3
		featureBits       = 64 - digits*digitBits
		featureMask       = 1<<featureBits - 1
		digitMask         = 1<<digitBits - 1
	)
	if r.keys == nil {
		r.keys, r.spare, r.values = make([]uint64, len(row)), make([]uint64, len(row)), make([]float64, len(row))
	}
	keys := r.keys[:0]
	var starts [digits][1 << digitBits]int32
	for j, v := range row {
		if !data.Finite(v + 0*means[j]) {
			continue
		}
		bits := math.Float64bits(v)
		key := bits ^ (uint64(int64(bits)>>63) | 1<<63) // in the order of the values
		keys = append(keys, key&^featureMask|uint64(j))
		for d := range digits {
			starts[d][key>>(featureBits+d*digitBits)&digitMask]++
		}
	}
	spare := r.spare[:len(keys)]
	for d := range digits {
		next, shift, total := &starts[d], featureBits+d*digitBits, int32(0)
		for digit, count := range next {
			next[digit], total = total, total+count
		}
		for _, key := range keys {
			digit := key >> shift & digitMask
			spare[next[digit]] = key
			next[digit]++
		}
		keys, spare = spare, keys
	}
	values = r.values[:len(keys)]
	for lo, hi := 0, 0; lo < len(keys); lo = hi {
		for leading := keys[lo] >> featureBits; hi < len(keys) && keys[hi]>>featureBits == leading; hi++ {
			keys[hi] &= featureMask
			values[hi] = row[keys[hi]]
		}
		if hi-lo > 1 && !slices.IsSorted(values[lo:hi]) {
			slices.Sort(values[lo:hi])
			slices.SortFunc(keys[lo:hi], func(a, b uint64) int { return cmp.Compare(row[a], row[b]) })
		}
	}
	return values, keys
}
