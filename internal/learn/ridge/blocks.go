package ridge

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// batchPairs is the number of pairs of samples whose entries of B come from
// one product. A group with more pairs is worth a product per decay.
const batchPairs = 512

func (u unit) pairs() int { return len(u.samples) * (len(u.samples) + 1) / 2 }

// batch gathers small groups up to batchPairs, and leaves large ones alone.
func batch(groups []unit) [][]unit {
	var batches [][]unit
	start, count := 0, 0
	for g, group := range groups {
		if count > 0 && count+group.pairs() > batchPairs {
			batches, start, count = append(batches, groups[start:g]), g, 0
		}
		count += group.pairs()
	}
	return append(batches, groups[start:])
}

// blockFunc receives the lower triangle of B_GG at the l-th decay, and may overwrite it.
type blockFunc func(group unit, l int, block *data.Matrix)

// eachBlock visits B's diagonal block for each group of a batch at each decay.
// Bᵢⱼ = Σₖ coordinates[i][k]·coordinates[j][k]·gains[l][k].
func eachBlock(ctx context.Context, coordinates, gains *data.Matrix, groups []unit, visit blockFunc) error {
	if groups[0].pairs() > batchPairs {
		return eachLargeBlock(ctx, coordinates, gains, groups[0], visit)
	}
	count := 0
	for _, group := range groups {
		count += group.pairs()
	}
	products, next := linalg.New(count, coordinates.Cols), 0
	for _, group := range groups {
		for n, i := range group.samples {
			for _, j := range group.samples[:n+1] {
				floats.MulTo(products.Row(next), coordinates.Row(i), coordinates.Row(j))
				next++
			}
		}
	}
	entries, first := linalg.MulT(gains, products), 0
	for _, group := range groups {
		block := linalg.New(len(group.samples), len(group.samples))
		for l := range gains.Rows {
			triangle := entries.Row(l)[first:]
			for n := range group.samples {
				triangle = triangle[copy(block.Row(n)[:n+1], triangle):]
			}
			visit(group, l, block)
		}
		first += group.pairs()
	}
	return nil
}

func eachLargeBlock(ctx context.Context, coordinates, gains *data.Matrix, group unit, visit blockFunc) error {
	scaled, roots := linalg.New(len(group.samples), coordinates.Cols), make([]float64, gains.Cols)
	for l := range gains.Rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		for k, gain := range gains.Row(l) {
			roots[k] = math.Sqrt(gain)
		}
		for n, i := range group.samples {
			floats.MulTo(scaled.Row(n), coordinates.Row(i), roots)
		}
		visit(group, l, linalg.Gram(scaled))
	}
	return nil
}
