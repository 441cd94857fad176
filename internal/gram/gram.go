// Package gram reduces wide data to the samples × samples matrix of their
// centred inner products, and carries results back to the features. Sources
// are read by blocks of features, and no result depends on the thread count.
package gram

import (
	"context"
	"errors"
	"math"

	"example.org/sigspace/data"
)

var errOverflow = errors.New("the values are too large to multiply; divide them by a power of ten, or write missing values as NaN")

// Gram holds the inner products of samples about their mean.
type Gram struct {
	// G is (X − mean)(X − mean)ᵀ. It is exactly symmetric, and its rows sum to 0
	// unless the mean is that of a fold's training samples.
	// It is nil for tall data, of which there are too many samples for it.
	G *data.Matrix
	// Mean has one value per feature, which also stands in for its gaps: the values
	// that are not finite. It is NaN for a feature that is left out, as one is that
	// more than a quarter of the samples lack.
	Mean []float64
	// Rounding is 0 after float64 kernels. After float32 ones it is the least
	// eigenvalue of G, or gap between two, that their error cannot disturb.
	Rounding float64
	// Gappy lists the features that some samples have and others lack. If there are
	// any, G depends on all samples by more than their mean: see [Gram.Fill].
	Gappy []int
	// Blocks has the Gram matrix of each block of features, if this one is [OfBlocks].
	Blocks []*Gram

	complete *data.Matrix // the part of G from the other features
}

// Usable says which features a Gram matrix with this mean is made from.
func Usable(mean []float64) []bool {
	flags := make([]bool, len(mean))
	for j, v := range mean {
		flags[j] = !math.IsNaN(v)
	}
	return flags
}

// CountUsable is their number.
func CountUsable(mean []float64) int { return data.Count(Usable(mean)) }

// Single reports whether float32 kernels were used.
func (g *Gram) Single() bool { return g.Rounding > 0 }

// Compute returns the Gram matrix of src, for samples² × features operations.
// It tries float32 kernels on large, wide sources, and reads src a second time,
// in float64, unless the spectrum shows that their rounding was harmless.
func Compute(ctx context.Context, src data.Source) (*Gram, error) {
	if worthTryingSingle(src.Dims()) {
		g, blockNorm, err := compute[float32](ctx, src)
		if err != nil && !errors.Is(err, errOverflow) {
			return nil, err
		}
		if err == nil {
			if g.Rounding = rounding(blockNorm, g.G.Rows); g.singleWasHarmless() {
				return WithGaps(ctx, src, g)
			}
		}
	}
	return ComputeDouble(ctx, src)
}

// ComputeDouble is Compute on float64 kernels.
func ComputeDouble(ctx context.Context, src data.Source) (*Gram, error) {
	g, err := Complete(ctx, src)
	if err != nil {
		return nil, err
	}
	return WithGaps(ctx, src, g)
}

// Complete is ComputeDouble of only the features that every sample has.
func Complete(ctx context.Context, src data.Source) (*Gram, error) {
	g, _, err := compute[float64](ctx, src)
	return g, err
}

// compute is Complete on the kernels for T. blockNorm is the root of the summed squares
// of what each block of features added to the trace.
func compute[T data.Float](ctx context.Context, src data.Source) (g *Gram, blockNorm float64, err error) {
	g, blockNorm, err = accumulate[T](ctx, src, nil)
	if err != nil {
		return nil, 0, err
	}
	if err := g.checkSize(); err != nil {
		return nil, 0, err
	}
	g.G.MirrorLower()
	recentre(g.G)
	return g, blockNorm, nil
}

// Origin is a mean of 0 that leaves out the features which are not usable.
func Origin(usable []bool) []float64 {
	origin := make([]float64, len(usable))
	for j, ok := range usable {
		if !ok {
			origin[j] = math.NaN()
		}
	}
	return origin
}

// checkSize goes by the trace, which bounds every element; later steps sum whole rows.
func (g *Gram) checkSize() error {
	if !data.Finite(4 * float64(g.G.Rows) * g.G.Trace()) {
		return errOverflow
	}
	return nil
}
