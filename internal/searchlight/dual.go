package searchlight

import (
	"context"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// dual is the memory for solving in signal space. With g a set's Gram matrix, λ its decay and Z the design,
// B = (g/λ + I)⁻¹ − ZZᵀ, and holding out the samples F leaves the residuals B[F,F]⁻¹(BA)[F] of the columns A.
type dual struct {
	byFeature    data.Matrix    // the batch's features × samples
	members      []bitset       // of each set
	grams        []*data.Matrix // of the features that the sets at each depth of the descent share
	picked       data.Matrix
	system, fold data.Matrix
	listed       []int
}

// bitset holds places among a batch's features.
type bitset []uint64

// dualCost counts the operations for a set of some size.
func dualCost(p *pass, size int) int {
	n, tested := len(p.order), p.residuals.Rows
	return n*n*(size/2+n/3+p.residuals.Cols) + tested*tested*(tested/3+p.residuals.Cols)
}

func (w *worker) solveDual(ctx context.Context, p *pass) error {
	if len(w.union)*w.Len() > w.mostHeld() {
		return w.solveStreamed(ctx, p)
	}
	if err := w.features.read(p, w.union); err != nil {
		return err
	}
	d, words := &w.dual, (len(w.union)+63)/64
	d.byFeature.SetTransposed(&w.features.values)
	d.members = slices.Collect(slices.Chunk(make(bitset, words*len(w.members)), words))
	for set, members := range w.members {
		for _, j := range members {
			d.members[set][j/64] |= 1 << (j % 64)
		}
	}
	return w.descend(ctx, p, w.batch, 0, make(bitset, words))
}

// descend solves some neighbouring sets. They share most of their features, whose products are
// added only once. Done has those that are in the Gram matrix of the depth before, if there is one.
func (w *worker) descend(ctx context.Context, p *pass, sets data.Span, depth int, done bitset) error {
	d, first := &w.dual, sets.Lo-w.batch.Lo
	shared := slices.Clone(d.members[first])
	for _, other := range d.members[first+1 : first+sets.Len()] {
		for k := range shared {
			shared[k] &= other[k]
		}
	}
	d.listed = d.listed[:0]
	for k := range shared {
		for fresh := shared[k] &^ done[k]; fresh != 0; fresh &= fresh - 1 {
			d.listed = append(d.listed, 64*k+bits.TrailingZeros64(fresh))
		}
	}
	var earlier *data.Matrix
	if depth > 0 {
		earlier = d.grams[depth-1]
	}
	if sets.Len() == 1 {
		if err := ctx.Err(); err != nil {
			return err
		}
		return w.solveSet(p, first, earlier, w.features.sumOfSquares(w.members[first]))
	}
	if len(d.listed) > 0 {
		d.extend(d.gram(depth, w.Len()), 1, earlier)
		depth++
	}
	for _, half := range halve(w.sets.Keys, sets) {
		if err := w.descend(ctx, p, half, depth, shared); err != nil {
			return err
		}
	}
	return nil
}

// solveStreamed solves a single set that is too large to hold.
func (w *worker) solveStreamed(ctx context.Context, p *pass) error {
	d, squares := &w.dual, 0.0
	g := d.gram(0, w.Len()).Zero()
	for some := range slices.Chunk(w.union, w.mostHeld()/w.Len()) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := w.features.read(p, some); err != nil {
			return err
		}
		d.byFeature.SetTransposed(&w.features.values)
		linalg.AddUpperProduct(g, 1, &d.byFeature, &d.byFeature)
		squares += floats.Sum(w.features.squares)
	}
	d.listed = d.listed[:0]
	return w.solveSet(p, 0, g, squares)
}

func (d *dual) gram(depth, samples int) *data.Matrix {
	if depth == len(d.grams) {
		d.grams = append(d.grams, new(data.Matrix).Reshape(samples, samples))
	}
	return d.grams[depth]
}

// extend sets the upper triangle of g to a multiple of an earlier Gram matrix, which may be nil, and that of the listed features.
func (d *dual) extend(g *data.Matrix, factor float64, earlier *data.Matrix) {
	for i := range g.Rows {
		first := i &^ (linalg.Quad - 1)
		if row := g.Row(i)[first:]; earlier == nil {
			clear(row)
		} else {
			floats.ScaleTo(row, factor, earlier.Row(i)[first:])
		}
	}
	const together = 128
	for some := range slices.Chunk(d.listed, together) {
		picked := d.picked.Reshape(len(some), g.Rows)
		for k, j := range some {
			copy(picked.Row(k), d.byFeature.Row(j))
		}
		linalg.AddUpperProduct(g, factor, picked, picked)
	}
}

// solveSet takes a set's Gram matrix, but for the listed features, and its sum of squares.
func (w *worker) solveSet(p *pass, set int, earlier *data.Matrix, squares float64) error {
	d, n, columns, tested := &w.dual, w.Len(), p.residuals.Cols, p.residuals.Rows
	// With g/λ + I = LLᵀ, elimination leaves L⁻¹A and the tested samples' columns of L⁻¹.
	system := d.system.Reshape(n, n+columns+tested)
	d.extend(system.View(0, n, 0, n), inverseDecay(squares, n), earlier)
	for row, i := range p.order {
		values := system.Row(row)
		values[row]++
		copy(values[n:], w.labelings.columns.Row(i))
		if clear(values[n+columns:]); row >= p.untested {
			values[n+columns+row-p.untested] = 1
		}
	}
	if err := linalg.Eliminate(system, tested); err != nil {
		return err
	}
	for _, r := range p.rounds {
		count, top := r.rows.Len(), p.untested+r.rows.Lo
		fold, own := d.fold.Reshape(count, count+columns), system.View(top, n, n+columns+r.rows.Lo, n+columns+r.rows.Hi)
		for i := range count {
			copy(fold.Row(i), r.free.Row(i))
		}
		linalg.AddUpperProduct(fold.View(0, count, 0, count), 1, own, own)
		linalg.AddSmallProduct(fold.View(0, count, count, fold.Cols), 1, own, linalg.Transpose, system.View(top, n, n, n+columns))
		if err := linalg.Eliminate(fold, 0); err != nil {
			return err
		}
		missed := linalg.BackSubstitute(fold)
		for i := range count {
			floats.SubTo(w.outputs.Row(r.rows.Lo+i), p.residuals.Row(r.rows.Lo+i), missed.Row(i))
		}
	}
	w.collect(p, set)
	return nil
}
