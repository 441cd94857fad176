// Package gram reduces wide data to the samples × samples matrix of their
// centred inner products, and carries results back to the features. Each
// function reads its source once, by blocks of features, and gives the same
// bits on any number of threads.
package gram

import (
	"context"
	"math"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/linalg"
)

// Gram holds the inner products of samples about their mean.
type Gram struct {
	// G is (X − mean)(X − mean)ᵀ. It is exactly symmetric, and its rows sum to 0.
	G *data.Matrix
	// Mean has one value per feature: NaN for a feature that is not finite in
	// every sample, which is left out.
	Mean []float64
	// Single says that float32 kernels were used.
	Single bool
}

// Products holds the inner products of new samples, less a mean, with the rows of another factor.
type Products struct {
	Values *data.Matrix // samples × rows of the other factor
	Norms  []float64    // |x − mean|²
	// Missing counts each sample's non-finite values in features whose mean is
	// finite. They take the mean.
	Missing []int
}

func centred(src data.Source, mean []float64) (*data.Matrix, []int, error) {
	p, n := src.Dims()
	var block data.Block
	if err := src.Read(&block, data.Span{Hi: p}, data.Span{Hi: n}); err != nil {
		return nil, nil, err
	}
	x, missing := linalg.New(p, n), make([]int, p)
	for i := range p {
		row := x.Row(i)
		block.Row(row, i)
		for j := range mean {
			if row[j] -= mean[j]; row[j]-row[j] != 0 {
				row[j] = 0
				if !math.IsNaN(mean[j]) {
					missing[i]++
				}
			}
		}
	}
	return x, missing, nil
}

// Compute returns the Gram matrix of src.
func Compute(ctx context.Context, src data.Source) (*Gram, error) {
	x, _, err := centred(src, nil)
	if err != nil {
		return nil, err
	}
	mean := x.ColMeans()
	for j, m := range mean {
		mean[j] = m + (m - m)
	}
	if x, _, err = centred(src, mean); err != nil {
		return nil, err
	}
	return &Gram{G: linalg.Gram(x), Mean: mean}, ctx.Err()
}

// Back returns dual·(X − mean), maps × features, for dual of maps × samples.
func Back(ctx context.Context, src data.Source, g *Gram, dual *data.Matrix) (*data.Matrix, error) {
	x, _, err := centred(src, g.Mean)
	if err != nil {
		return nil, err
	}
	return linalg.Mul(dual, x), ctx.Err()
}

// Cross returns (fresh − mean)(train − mean)ᵀ.
func Cross(ctx context.Context, fresh, train data.Source, mean []float64) (*Products, error) {
	x, _, err := centred(train, mean)
	if err != nil {
		return nil, err
	}
	return Apply(ctx, fresh, mean, x)
}

// Apply returns (fresh − mean)·weightsᵀ, for weights of forms × features.
func Apply(ctx context.Context, fresh data.Source, mean []float64, weights *data.Matrix) (*Products, error) {
	x, missing, err := centred(fresh, mean)
	if err != nil {
		return nil, err
	}
	norms := make([]float64, x.Rows)
	for i := range norms {
		for _, v := range x.Row(i) {
			norms[i] += v * v
		}
	}
	return &Products{Values: linalg.MulT(x, weights), Norms: norms, Missing: missing}, ctx.Err()
}
