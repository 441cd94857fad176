package ridge

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/linalg"
)

// batchPairs is the number of pairs of samples whose entries of B come from
// one product. A group with more pairs is worth a product per decay.
const batchPairs = 512

func pairs(group []int) int { return len(group) * (len(group) + 1) / 2 }

// batch gathers small groups up to batchPairs, and leaves large ones alone.
func batch(groups [][]int) [][][]int {
	var batches [][][]int
	start, count := 0, 0
	for g, group := range groups {
		if count > 0 && count+pairs(group) > batchPairs {
			batches, start, count = append(batches, groups[start:g]), g, 0
		}
		count += pairs(group)
	}
	return append(batches, groups[start:])
}

// blockFunc receives the lower triangle of B_GG at the l-th decay, and may overwrite it.
type blockFunc func(group []int, l int, block *data.Matrix)

// eachBlock visits B's diagonal block for each group of a batch at each decay.
// Bᵢⱼ = Σₖ coordinates[i][k]·coordinates[j][k]·gains[l][k].
func eachBlock(ctx context.Context, coordinates, gains *data.Matrix, groups [][]int, visit blockFunc) error {
	if pairs(groups[0]) > batchPairs {
		return eachLargeBlock(ctx, coordinates, gains, groups[0], visit)
	}
	count := 0
	for _, group := range groups {
		count += pairs(group)
	}
	products, next := linalg.New(count, coordinates.Cols), 0
	for _, group := range groups {
		for n, i := range group {
			for _, j := range group[:n+1] {
				floats.MulTo(products.Row(next), coordinates.Row(i), coordinates.Row(j))
				next++
			}
		}
	}
	entries, first := linalg.MulT(gains, products), 0
	for _, group := range groups {
		block := linalg.New(len(group), len(group))
		for l := range gains.Rows {
			triangle := entries.Row(l)[first:]
			for n := range group {
				triangle = triangle[copy(block.Row(n)[:n+1], triangle):]
			}
			visit(group, l, block)
		}
		first += pairs(group)
	}
	return nil
}

func eachLargeBlock(ctx context.Context, coordinates, gains *data.Matrix, group []int, visit blockFunc) error {
	scaled, roots := linalg.New(len(group), coordinates.Cols), make([]float64, gains.Cols)
	for l := range gains.Rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		for k, gain := range gains.Row(l) {
			roots[k] = math.Sqrt(gain)
		}
		for n, i := range group {
			floats.MulTo(scaled.Row(n), coordinates.Row(i), roots)
		}
		visit(group, l, linalg.Gram(scaled))
	}
	return nil
}
