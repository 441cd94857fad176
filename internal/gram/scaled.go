package gram

import (
	"context"
	"runtime"
	"slices"
	"sort"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

// Scaling is some samples of a source, with each value x as (x − Mean)·Factor.
type Scaling struct {
	Samples []int     // ascending
	Train   []int     // the places among those of the samples that Mean is the mean of
	Mean    []float64 // NaN for a feature that is left out
	Factor  []float64 // nil for ones
	Fill    []float64 // the x of a gap; nil for the mean
}

// ScalingValues is the number of values that a [ScaledPass] holds for a scaling of so many samples.
func ScalingValues(samples int) int { return samples * (samples + blockFeatures(samples)) }

// ScaledPass describes a pass that multiplies many scalings of one source.
type ScaledPass struct {
	Source   data.Source
	Gappy    []int // its features that have gaps
	Scalings []Scaling
	// NewFitter, if not nil, is called once for each worker. The function that it returns sees
	// a block, and its first feature, before the scalings are asked for those features.
	NewFitter func() func(block data.Source, first int) error
	// Single lets float32 kernels be tried, as [Compute] tries them.
	Single bool
}

// Run returns each scaling's Gram matrix about the mean of its training samples, without
// a Mean. No bit of one depends on the other scalings.
func (p ScaledPass) Run(ctx context.Context) (grams []*Gram, err error) {
	again := data.Indices(len(p.Scalings))
	grams = make([]*Gram, len(again))
	if p.Single && worthTryingSingle(p.Source.Dims()) {
		if grams, err = multiplyScaled[float32](ctx, p); err != nil {
			return nil, err
		}
		parallel.Each(len(grams), func(_, k int) {
			if grams[k].checkSize() != nil || !grams[k].singleWasHarmless() {
				grams[k] = nil
			}
		})
		if again = slices.DeleteFunc(again, func(k int) bool { return grams[k] != nil }); len(again) == 0 {
			return grams, nil
		}
		p.Scalings, p.NewFitter = data.Pick(p.Scalings, again), nil
	}
	doubles, err := multiplyScaled[float64](ctx, p)
	if err != nil {
		return nil, err
	}
	for k, g := range doubles {
		if err := g.checkSize(); err != nil {
			return nil, err
		}
		g.Rounding, grams[again[k]] = 0, g
	}
	return grams, nil
}

// heldValues is how many are read before any is multiplied: about what the last-level cache holds.
const heldValues = 1 << 20

// multiplyScaled gives every Gram matrix the Rounding that float32 kernels would.
func multiplyScaled[T data.Float](ctx context.Context, p ScaledPass) ([]*Gram, error) {
	samples, features := p.Source.Dims()
	width := blockFeatures(samples)
	blocks := pieces(features, width)
	fitters := make([]func(data.Source, int) error, parallel.Workers(blocks))
	for w := 0; p.NewFitter != nil && w < len(fitters); w++ {
		fitters[w] = p.NewFitter()
	}
	multipliers := make([]*scaledMultiplier[T], parallel.Workers(len(p.Scalings)))
	for w := range multipliers {
		threads := min(pieces(runtime.GOMAXPROCS(0), len(multipliers)), pieces(samples, samplesPerThread))
		multipliers[w] = newScaledMultiplier[T](samples, min(features, sliceFeatures(samples)), threads, p.Gappy)
	}
	sums := make([]part, len(p.Scalings))
	parallel.Each(len(sums), func(_, k int) {
		sums[k].sum = linalg.New(len(p.Scalings[k].Samples), len(p.Scalings[k].Samples))
		sums[k].sum.Touch()
	})
	// The largest go first, so that the workers end together.
	order := data.Indices(len(sums))
	slices.SortStableFunc(order, func(a, b int) int { return sums[b].sum.Rows - sums[a].sum.Rows })

	held := make([]data.Block, max(len(fitters), heldValues/(samples*width)))
	for some := range slices.Chunk(data.Indices(blocks), len(held)) {
		err := parallel.Limit(ctx, len(fitters), len(some), func(w, b int) error {
			span := piece(some[b], features, width)
			if err := p.Source.Read(&held[b], data.Span{Hi: samples}, span); err != nil || fitters[w] == nil {
				return err
			}
			return fitters[w](held[b].AsSource(), span.Lo)
		})
		if err != nil {
			return nil, err
		}
		err = parallel.Limit(ctx, len(multipliers), len(order), func(w, n int) (err error) {
			for k, b := order[n], 0; b < len(some) && err == nil; b++ {
				if s := p.Scalings[k]; len(held[b].F32) > 0 {
					err = addScaledBlock(ctx, multipliers[w], &sums[k], s, data.Pick(held[b].F32, s.Samples), some[b]*width)
				} else {
					err = addScaledBlock(ctx, multipliers[w], &sums[k], s, data.Pick(held[b].F64, s.Samples), some[b]*width)
				}
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	grams := make([]*Gram, len(sums))
	parallel.Each(len(sums), func(_, k int) {
		g := sums[k].sum
		g.MirrorLower()
		recentreOn(g, p.Scalings[k].Train)
		grams[k] = &Gram{G: g, Rounding: rounding(sums[k].blockNorm, g.Rows)}
	})
	return grams, nil
}

// scaledMultiplier adds blocks of features to the sum of one scaling after another.
type scaledMultiplier[T data.Float] struct {
	width   int // of the slices that it packs
	gappy   []int
	factors []T
	packers []*kernel.Centrer[T] // one per thread
	packed  *linalg.Packed[T]
}

func newScaledMultiplier[T data.Float](samples, width, threads int, gappy []int) *scaledMultiplier[T] {
	m := &scaledMultiplier[T]{width: width, gappy: gappy, factors: make([]T, width), packed: linalg.NewPacked[T](samples, width)}
	for range threads {
		m.packers = append(m.packers, kernel.NewCentrer(kernel.Best[T](), width))
	}
	return m
}

// addScaledBlock takes the rows of the scaling's samples, whose features are the source's from first on.
func addScaledBlock[T, S data.Float](ctx context.Context, m *scaledMultiplier[T], sum *part, s Scaling, rows [][]S, first int) error {
	set, threads := kernel.Best[T](), len(m.packers)
	for n := range pieces(len(rows[0]), m.width) {
		slice := piece(n, len(rows[0]), m.width)
		lo, hi, factors := first+slice.Lo, first+slice.Hi, m.factors[:0]
		for j := lo; s.Factor != nil && j < hi; j++ {
			factors = append(factors, T(s.Factor[j]))
		}
		gappy := m.gappy[sort.SearchInts(m.gappy, lo):sort.SearchInts(m.gappy, hi)]
		err := parallel.Limit(ctx, threads, threads, func(thread, share int) error {
			m.packers[thread].SetMean(s.Mean[lo:hi])
			groups := data.Share(share, pieces(len(rows), set.Lanes), threads)
			for group := groups.Lo; group < groups.Hi; group++ {
				members, panel := piece(group, len(rows), set.Lanes), m.packed.Panel(group, 0)
				kernel.PackCentred(m.packers[thread], panel, rows[members.Lo:members.Hi], slice.Lo)
				for lane, row := range rows[members.Lo:members.Hi] {
					for _, j := range gappy {
						if !data.Finite(float64(row[j-first])) {
							panel[(j-lo)*set.Lanes+lane] = T(s.centredFill(j))
						}
					}
				}
				set.ScalePanel(panel, factors)
			}
			return nil
		})
		if err == nil {
			err = m.packed.AddGram(ctx, sum.sum, slice.Len(), threads)
		}
		if err != nil {
			return err
		}
	}
	sum.endBlock()
	return nil
}

func (s Scaling) centredFill(j int) float64 {
	if s.Fill == nil || !data.Finite(s.Mean[j]) {
		return 0
	}
	return s.Fill[j] - s.Mean[j]
}
