package gram

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
)

// A rectangle of this size stays in the second-level cache between centring and multiplying.
const (
	rectangleSamples  = 64
	rectangleFeatures = 768
)

// Back returns dual·(X − mean), maps × features, for dual of maps × samples.
// Features whose mean is NaN get 0, and a gap counts as the mean. It reads src once for
// all maps, and always works in float64, since the terms of a dual solution can cancel.
func Back(ctx context.Context, src data.Source, mean []float64, dual *data.Matrix) (*data.Matrix, error) {
	maps := linalg.New(dual.Rows, len(mean))
	err := BackBlocks(ctx, src, mean, dual, func(features data.Span, block *data.Matrix) {
		for k := range block.Rows {
			copy(maps.Row(k)[features.Lo:], block.Row(k))
		}
	})
	if err != nil {
		return nil, err
	}
	return maps, nil
}

// BackBlocks is Back for more maps than are worth holding. It shows visit all the
// maps on one block of features after another, several at a time and in any order.
// The blocks are always the same ones. Visit may overwrite a block but not keep it.
func BackBlocks(ctx context.Context, src data.Source, mean []float64, dual *data.Matrix, visit func(features data.Span, block *data.Matrix)) error {
	return backBlocks(ctx, src, mean, dual, dual.Rows, visit)
}

// backBlocks is BackBlocks in which the rows of dual after the plain ones multiply the squares of X − mean.
func backBlocks(ctx context.Context, src data.Source, mean []float64, dual *data.Matrix, plain int, visit func(features data.Span, block *data.Matrix)) error {
	samples, features := src.Dims()
	if dual.Cols != samples || len(mean) != features {
		return fmt.Errorf("the data have %d samples and %d features, but the fit has %d and %d; use the data that were fitted",
			samples, features, dual.Cols, len(mean))
	}
	blocks := pieces(features, rectangleFeatures)
	advance := progress.Start(ctx, "Drawing maps", blocks)
	readers := make([]centredReader, parallel.Workers(blocks))
	scratch := linalg.New(len(readers), dual.Rows*min(features, rectangleFeatures))
	return parallel.Limit(ctx, len(readers), blocks, func(worker, b int) error {
		cols := piece(b, features, rectangleFeatures)
		out := linalg.Wrap(dual.Rows, cols.Len(), scratch.Row(worker))
		err := readers[worker].back(out, src, cols, mean, dual, plain)
		if errors.Is(err, errOverflow) {
			// Gaps show in the same way, and looking for them first would cost every block.
			err = readers[worker].back(out, data.Filled(src, mean), cols, mean, dual, plain)
		}
		if err != nil {
			return err
		}
		visit(cols, out)
		advance(1)
		return nil
	})
}

// back sets out to the maps on some features.
func (c *centredReader) back(out *data.Matrix, src data.Source, features data.Span, mean []float64, dual *data.Matrix, plain int) error {
	clear(out.Data)
	for i := range pieces(dual.Cols, rectangleSamples) {
		rows := piece(i, dual.Cols, rectangleSamples)
		x, err := c.read(src, rows, features, mean)
		if err != nil {
			return err
		}
		linalg.AddProduct(out.RowRange(0, plain), 1, dual.View(0, plain, rows.Lo, rows.Hi), linalg.AsIs, x, linalg.AsIs)
		if plain < dual.Rows {
			for n := range x.Rows {
				floats.Mul(x.Row(n), x.Row(n))
			}
			linalg.AddProduct(out.RowRange(plain, dual.Rows), 1, dual.View(plain, dual.Rows, rows.Lo, rows.Hi), linalg.AsIs, x, linalg.AsIs)
		}
	}
	return checkOverflow(out)
}

func checkOverflow(m *data.Matrix) error {
	for i := range m.Rows {
		for _, v := range m.Row(i) {
			if !data.Finite(v) {
				return errOverflow
			}
		}
	}
	return nil
}
