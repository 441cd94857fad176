package explain

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/validate"
)

// agreement adds up, over halvings, the sum and the squared difference of the halves' maps.
type agreement struct {
	views         []int // of each map
	count         int
	lengths       []float64    // summed over the halves: 1 each, or 0 for an empty map
	sums, squares *data.Matrix // maps × features
}

func newAgreement(views []int, features int) *agreement {
	return &agreement{views: views, lengths: make([]float64, len(views)), sums: linalg.New(len(views), features), squares: linalg.New(len(views), features)}
}

func (a *agreement) enrol(pair [2]*half) {
	a.count++
	for _, h := range pair {
		for k := range a.lengths {
			if floats.Norm(h.dual.Row(k), 1) > 0 {
				a.lengths[k]++
			}
		}
	}
}

// add takes two halves' maps in one view, on the features from first on.
func (a *agreement) add(view, first int, u, v *data.Matrix) {
	for k, own := range a.views {
		if own != view {
			continue
		}
		sums, squares, other := a.sums.Row(k)[first:], a.squares.Row(k)[first:], v.Row(k)
		for j, one := range u.Row(k) {
			sums[j] += one + other[j]
			squares[j] += (one - other[j]) * (one - other[j])
		}
	}
}

// addApart adds a halving whose halves have forms of their own.
func (a *agreement) addApart(ctx context.Context, pair [2]*half) error {
	a.enrol(pair)
	for _, view := range distinct(a.views) {
		var maps [2]*data.Matrix
		for side, h := range pair {
			drawn, err := gram.Back(ctx, h.form.Values[view], h.form.Grams[view], h.dual)
			if err != nil {
				return err
			}
			maps[side] = h.form.Prep.Expand(drawn)
		}
		a.add(view, 0, maps[0], maps[1])
	}
	return nil
}

// addTogether adds halvings of one form, in one pass over it.
func (a *agreement) addTogether(ctx context.Context, form *validate.Form, pairs [][2]*half) error {
	if len(pairs) == 0 {
		return nil
	}
	var duals []*data.Matrix
	for _, pair := range pairs {
		a.enrol(pair)
		duals = append(duals, pair[0].dual, pair[1].dual)
	}
	maps := len(a.views)
	for _, view := range distinct(a.views) {
		err := gram.BackBlocks(ctx, form.Values[view], form.Grams[view], linalg.Stack(duals...), func(features data.Span, block *data.Matrix) {
			for k := 0; k < block.Rows; k += 2 * maps {
				a.add(view, features.Lo, block.RowRange(k, k+maps), block.RowRange(k+maps, k+2*maps))
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// scores turns the sums into Z maps, in place.
func (a *agreement) scores() (z *data.Matrix, correlation []float64) {
	count := float64(a.count)
	for k := range a.views {
		sums, squares := a.sums.Row(k), a.squares.Row(k)
		noise := floats.Sum(squares)
		// 2 u·v = |u|² + |v|² − |u − v|²
		correlation = append(correlation, (a.lengths[k]-noise)/(2*count))
		used := floats.Count(func(v float64) bool { return v > 0 }, squares)
		if used == 0 { // maps that never differ leave no noise to judge them by
			clear(sums)
			continue
		}
		for j, own := range squares {
			sums[j] /= math.Sqrt(count * max(own, noise/float64(used)))
		}
	}
	return a.sums, correlation
}
