package subspace

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/targets"
)

// leastVariance is the share of a variance below which what is left of it is rounding.
const leastVariance = 1e-11

// leastSquares keeps the coordinates inside float32: whitening lets the faintest feature set their scale.
const leastSquares = 1e-64

// whitened is the samples in use, numbered from 0, with mean 0 and unit
// covariance: each is transform·(x − mean).
type whitened struct {
	*cloud
	mean      []float64
	transform *data.Matrix // width × features
	target    targets.Target
	groups    []int
}

func whiten(ctx context.Context, s Problem) (*whitened, error) {
	sum, outer, err := gram.Scatter(ctx, s.Source, s.Rows, s.Origin)
	if err != nil {
		return nil, err
	}
	for j, squares := range outer.Diagonal() {
		if !data.Finite(squares) || squares < leastSquares && (squares > 0 || sum[j] != 0) {
			return nil, fmt.Errorf("feature %d is missing, or too large or too small to square; remove it, or change its unit by a power of ten", j+1)
		}
	}
	w := &whitened{mean: sum, target: s.Target, groups: s.Groups}
	if w.transform, err = whitening(sum, outer, len(s.Rows)); err != nil {
		return nil, err
	}
	floats.AddScaledTo(w.mean, s.Origin, 1/float64(len(s.Rows)), sum)
	w.cloud = newCloud(len(s.Rows), w.transform.Rows)
	if w.width == 0 {
		return w, nil
	}
	return w, w.fill(ctx, s)
}

// whitening returns the map, rank × features, that gives unit covariance to samples
// with the given scatter. It works on correlations, so that units do not matter, and
// gives constant features no weight.
func whitening(sum []float64, outer *data.Matrix, samples int) (*data.Matrix, error) {
	n, features := float64(samples), len(sum)
	scales := make([]float64, features)
	for i, s := range sum {
		if spread := outer.At(i, i) - s*s/n; spread > leastVariance*outer.At(i, i) {
			scales[i] = 1 / math.Sqrt(spread/n)
		}
	}
	if !slices.ContainsFunc(scales, func(s float64) bool { return s > 0 }) {
		return linalg.New(0, features), nil
	}
	correlation := linalg.New(features, features)
	for i := range features {
		for j := range features {
			correlation.Set(i, j, (outer.At(i, j)-sum[i]*sum[j]/n)/n*scales[i]*scales[j])
		}
	}
	values, vectors, err := linalg.EigenSym(correlation)
	if err != nil {
		return nil, err
	}
	rank := 0
	for ; rank < min(features, samples-1) && values[rank] > leastVariance*values[0]; rank++ {
		floats.Mul(vectors.Row(rank), scales)
		floats.Scale(1/math.Sqrt(values[rank]), vectors.Row(rank))
	}
	return vectors.RowRange(0, rank), nil
}

// fill reads the samples into the cloud. It multiplies in float64, since the
// terms cancel where features are nearly collinear.
func (w *whitened) fill(ctx context.Context, s Problem) error {
	type scratch struct {
		block             data.Block
		centred, products []float64
	}
	set, features, factor := kernel.Best[float64](), len(w.mean), w.transform.Transposed()
	blocks, most := blockCount(w.samples), min(w.samples, blockSamples)
	scratches := make([]scratch, parallel.Workers(blocks))
	for i := range scratches {
		scratches[i] = scratch{centred: make([]float64, most*features), products: make([]float64, set.Height*w.width)}
	}
	return parallel.For(ctx, blocks, func(worker, b int) error {
		own, room := blockAt(b, w.samples), &scratches[worker]
		if err := gram.Gather(room.centred, features, s.Source, &room.block, s.Rows[own.Lo:own.Hi], w.mean); err != nil {
			return err
		}
		for i := 0; i < own.Len(); i += set.Height {
			height := min(set.Height, own.Len()-i)
			clear(room.products)
			set.Strip(room.products, w.width, height, w.width, features, 1,
				room.centred[i*features:], features, 1, factor.Data, set.Lanes, factor.Stride)
			narrowTo(w.values[(own.Lo+i)*w.width:], room.products[:height*w.width])
		}
		return nil
	})
}

// basis turns independent whitened directions into orthonormal rows in the input's
// coordinates, each spanning with those before it what the directions do. Axes
// is the same in whitened coordinates: project(axes) gives basis·(x − mean).
func (w *whitened) basis(directions *data.Matrix) (basis, axes *data.Matrix) {
	basis, axes = linalg.Mul(directions, w.transform), directions.Clone()
	for i := range basis.Rows {
		row, axis := basis.Row(i), axes.Row(i)
		for range 2 { // the second round removes what rounding left
			for j := range i {
				overlap := floats.Dot(row, basis.Row(j))
				floats.AddScaled(row, -overlap, basis.Row(j))
				floats.AddScaled(axis, -overlap, axes.Row(j))
			}
		}
		scale := math.Copysign(1/floats.Norm(row, 2), floats.Max(row)+floats.Min(row))
		floats.Scale(scale, row)
		floats.Scale(scale, axis)
	}
	return basis, axes
}
