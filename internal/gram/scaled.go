package gram

import (
	"context"
	"math"
	"slices"

	"example.org/sigspace/data"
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

// ScalingValues is the most values that a [ScaledPass] holds for a scaling of so many samples.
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
	// Baseline, if not nil, lets them be tried on only what each scaling changes in it.
	Baseline *Baseline
}

// Baseline is the float64 Gram matrix of all samples of a source without gaps, under factors near
// those of the scalings. The differences are small, and so is the rounding of their products.
type Baseline struct {
	g      *data.Matrix
	factor []float64
}

// NewBaseline returns nil where float32 kernels would save little time, or would not be kept.
func NewBaseline(g *Gram, factor []float64) *Baseline {
	const fewestSamples = 400 // for which packing twice costs little
	samples, features := g.G.Rows, len(factor)
	if g.Single() || samples < fewestSamples || features < samples {
		return nil
	}
	// Scaled blocks have like traces, and a feature's variance in some of the samples is off by about 1/√samples.
	blockNorm := g.G.Trace() / math.Sqrt(float64(pieces(features, blockFeatures(samples))*samples))
	if likely := (Gram{G: g.G, Mean: g.Mean, Rounding: rounding(blockNorm, samples)}); !likely.singleWasHarmless() {
		return nil
	}
	return &Baseline{g.G, factor}
}

// Run returns each scaling's Gram matrix about the mean of its training samples, without
// a Mean. No bit of one depends on the other scalings.
func (p ScaledPass) Run(ctx context.Context) (grams []*Gram, err error) {
	again := data.Indices(len(p.Scalings))
	grams = make([]*Gram, len(again))
	if p.Baseline != nil || p.Single && worthTryingSingle(p.Source.Dims()) {
		if grams, err = multiplyScaled[float32](ctx, p); err != nil {
			return nil, err
		}
		again = slices.DeleteFunc(again, func(k int) bool {
			return ctx.Err() == nil && grams[k].checkSize() == nil && grams[k].singleWasHarmless()
		})
		if len(again) == 0 {
			return grams, nil
		}
		for _, k := range again {
			grams[k] = nil
		}
		p.Scalings, p.NewFitter, p.Baseline = data.Pick(p.Scalings, again), nil, nil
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
		threads := threadsPerMultiplier(len(multipliers), samples)
		multipliers[w] = newScaledMultiplier[T](samples, min(features, sliceFeatures(samples)), threads, p)
	}
	sums := make([]part, len(p.Scalings))
	parallel.Each(len(sums), func(_, k int) {
		if own := p.Scalings[k].Samples; p.Baseline != nil {
			sums[k].sum = p.Baseline.g.Pick(own, own)
		} else {
			sums[k].sum = linalg.New(len(own), len(own))
			sums[k].sum.Touch()
		}
	})
	// The largest go first, so that the workers end together.
	order := data.Indices(len(sums))
	slices.SortStableFunc(order, func(a, b int) int { return sums[b].sum.Rows - sums[a].sum.Rows })

	held := make([]data.Block, len(fitters)*pieces(heldValues, samples*width*len(fitters))) // as many for each fitter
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
