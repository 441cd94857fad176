package provenance

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

// probeFeatures is the number of features that rule out nearly every pair of samples, before whole ones are read.
const probeFeatures = 128

// Recognise returns, for each sample of fresh, the one of training that it is a copy of, or −1. Values that two
// samples could share by chance make a copy only if the ids bear that out. The samples for which they do not are doubtful.
func Recognise(ctx context.Context, fresh, training data.Source, freshIDs, trainingIDs []string) (originals, doubtful []int, err error) {
	if originals, err = sameValues(ctx, fresh, training, nil); err != nil {
		return nil, nil, err
	}
	common := slices.DeleteFunc(data.Indices(len(originals)), func(i int) bool { return originals[i] < 0 })
	if len(common) == 0 {
		return originals, nil, nil
	}
	all, err := coarse(ctx, training)
	if err == nil && !all {
		common, err = commonplace(ctx, fresh, training, common)
	}
	if err != nil || len(common) == 0 {
		return originals, nil, err
	}
	named, err := sameValues(ctx, fresh, training, func(i, t int) bool { return freshIDs[i] == trainingIDs[t] })
	if err != nil {
		return nil, nil, err
	}
	trusted := idsIdentify(freshIDs, trainingIDs, named)
	for _, i := range common {
		if originals[i] = named[i]; named[i] < 0 || !trusted {
			originals[i], doubtful = -1, append(doubtful, i)
		}
	}
	return originals, doubtful, nil
}

// idsIdentify reports whether nearly every id that training has too came with the
// same values. Ids that only number the rows of each table do not.
func idsIdentify(freshIDs, trainingIDs []string, originals []int) bool {
	const nearlyAll = 0.9
	known, shared, same := slices.Sorted(slices.Values(trainingIDs)), 0.0, 0.0
	for i, id := range freshIDs {
		if _, found := slices.BinarySearch(known, id); found {
			shared++
		}
		if originals[i] >= 0 {
			same++
		}
	}
	return same >= nearlyAll*shared
}

// commonplace returns those of some samples, each equal to one of training, whose values are so
// common there that independent features would often give such a twin. Most are ruled out by a few features.
func commonplace(ctx context.Context, fresh, training data.Source, samples []int) ([]int, error) {
	const often, unseen, stride = 0.01, 0.001, 32
	n, features := training.Dims()
	twins := map[int]float64{} // how many to expect
	for _, i := range samples {
		twins[i] = float64(n)
	}
	for lo := 0; lo < features && len(samples) > 0; lo += stride {
		columns := data.Indices(min(stride, features-lo))
		for k := range columns {
			columns[k] += lo
		}
		own, freshErr := probe(data.Columns(data.Choose(fresh, samples), columns))
		known, err := probe(data.Columns(training, columns))
		if err := cmp.Or(freshErr, err, ctx.Err()); err != nil {
			return nil, err
		}
		for k, i := range samples {
			for j := 0; j < len(columns) && twins[i] >= often; j++ {
				x, equal := own.At(k, j), 0.0
				for t := range n {
					if y := known.At(t, j); !data.Finite(x) || !data.Finite(y) || sameButForRounding(x, y) {
						equal++
					}
				}
				if data.Finite(x) && x != math.Round(x) { // a whole number that was seen once may well come again; a fraction hardly
					equal = max(equal-1, unseen)
				}
				twins[i] *= equal / float64(n)
			}
		}
		samples = slices.DeleteFunc(slices.Clone(samples), func(i int) bool { return twins[i] < often })
	}
	return samples, nil
}

// sameValues returns, for each sample of fresh, one of training with the same values, or −1. Either
// may have been rounded, to any decimals or significant digits, or to the 16-bit steps of an image. Features that either lacks do not count.
// Allowed, if not nil, says which pairs may be the same.
func sameValues(ctx context.Context, fresh, training data.Source, allowed func(fresh, training int) bool) ([]int, error) {
	freshProbe, err := probe(fresh)
	if err != nil {
		return nil, err
	}
	trainingProbe, err := probe(training)
	if err != nil {
		return nil, err
	}
	trainingSteps := make([]float64, trainingProbe.Rows)
	for t := range trainingSteps {
		trainingSteps[t] = storageStep(trainingProbe.Row(t))
	}
	originals, readers := slices.Repeat([]int{-1}, freshProbe.Rows), make([]pairReader, parallel.Workers(freshProbe.Rows))
	return originals, parallel.For(ctx, len(originals), func(worker, i int) error {
		step := storageStep(freshProbe.Row(i))
		for t := range trainingProbe.Rows {
			start := likeness{step: max(step, trainingSteps[t])}
			if probed := start; !probed.add(freshProbe.Row(i), trainingProbe.Row(t)) || allowed != nil && !allowed(i, t) {
				continue
			}
			same, err := readers[worker].same(start, [2]data.Source{fresh, training}, [2]int{i, t})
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

// coarse reports whether samples have so few features, with so few values, that different ones are often
// the same. Unlike [commonplace], it sees that also where the features go together.
func coarse(ctx context.Context, src data.Source) (bool, error) {
	const mostFeatures, mostTried, often = 32, 200, 0.1
	samples, features := src.Dims()
	if features > mostFeatures {
		return false, nil
	}
	tried := data.SpreadOut(samples, mostTried)
	twins, err := sameValues(ctx, data.Choose(src, tried), src, func(i, t int) bool { return tried[i] != t })
	twins = slices.DeleteFunc(twins, func(t int) bool { return t < 0 })
	return float64(len(twins)) > often*float64(len(tried)), err
}

// ExactOriginals is [Recognise] from the checksums alone, which any rounding defeats. It knows only the Kept samples.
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

// storageStep bounds the step of a sample that was stored as scaled integers: no two of its values
// are nearer, unless they are equal. For other samples it is tiny, and with too few values to tell it is 0.
func storageStep(values []float64) float64 {
	const leastValues, leastSteps = 16, 5000
	values = slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !data.Finite(v) })
	slices.Sort(values)
	if values = slices.Compact(values); len(values) < leastValues {
		return 0
	}
	step := (values[len(values)-1] - values[0]) / leastSteps
	for j := 1; j < len(values); j++ {
		step = min(step, values[j]-values[j-1])
	}
	return step
}

// pairReader holds a stretch of each of two samples.
type pairReader struct {
	block  data.Block
	values [2][1024]float64
}

func (r *pairReader) same(l likeness, sources [2]data.Source, samples [2]int) (bool, error) {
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
	step                 float64 // by which values may differ, whatever their digits
	compared             int
	squares, differences float64
}

// add reports whether some more of their values are all the same but for rounding.
func (l *likeness) add(a, b []float64) bool {
	for j, x := range a {
		if y := b[j]; data.Finite(x) && data.Finite(y) {
			if math.Abs(x-y) > l.step && !sameButForRounding(x, y) {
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
