package ridge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
)

// fold is a training set, as what is left of all samples without a set F. Its own B is
// the Schur complement B − B[:,F] B[F,F]⁻¹ B[F,:] of theirs, so it needs no decomposition.
type fold struct {
	tuning
	place      int // among the training sets
	train, out []int
	batches    []unitBatch // of its units, with the samples numbered among all
	scale      float64     // of its own Gram matrix
}

// unitBatch is units whose residuals come from one product.
type unitBatch struct {
	units   []unit
	samples []int // theirs, in order
}

const (
	batchSamples = 192 // is about how many samples' residuals stay in cache together
	blockSamples = 12  // is about how many samples' entries of B fill the kernels' tiles
)

// inBatchesOf gathers units up to so many samples, and leaves larger ones alone.
func inBatchesOf(samples int, units []unit) (batches []unitBatch) {
	for _, u := range units {
		if batches == nil || len(batches[len(batches)-1].samples)+len(u.samples) > samples {
			batches = append(batches, unitBatch{})
		}
		last := &batches[len(batches)-1]
		last.units, last.samples = append(last.units, u), append(last.samples, u.samples...)
	}
	return batches
}

// newFold takes the confounding of all samples. It returns nil if only the samples that
// are left out can tell some effect of the confounds, since B[F,F] is singular then.
func newFold(all learn.Problem, g *data.Matrix, confounding *gram.Confounding, train []int) (*fold, error) {
	f := &fold{tuning: tuning{limit: math.Inf(1)}, train: train, out: folds.HoldOut("", g.Rows, train).Train}
	if unseen, err := confounding.Unseen(f.out, gram.FullLeverage); unseen != nil || err != nil {
		return nil, err
	}
	own, err := gram.NewConfounding(all.Confounds.PickRows(train))
	if err != nil {
		return nil, err
	}
	units, err := newUnits(len(train), data.Pick(all.Groups, train), own)
	for n, u := range units {
		units[n].samples = data.Pick(train, u.samples)
	}
	f.batches, f.scale = inBatchesOf(batchSamples, units), own.ScaleWithin(g, train)
	return f, err
}

// factor returns the Cholesky factor of B[F,F], which is NaN if rounding has made that singular.
func factor(block *data.Matrix) *data.Matrix {
	if linalg.Cholesky(block) != nil {
		floats.AddConst(math.NaN(), block.Data)
	}
	return block
}

// leaveOut visits, batch by batch, the samples × targets residuals of fits that leave out F
// and one unit. It takes B and a = By of all samples. What y holds in F cancels.
// Single lets the one product that grows with the targets be in float32.
func (f *fold) leaveOut(b rowsFunc, a *data.Matrix, single bool, visit func(samples []int, residuals *data.Matrix)) {
	left := b(f.out)
	root, z := factor(left(f.out)), a.PickRows(f.out)
	linalg.SolveLower(root, z)
	var scratch []float64
	var singleW, singleZ linalg.Single
	if single {
		singleZ.Set(z)
	}
	for _, batch := range f.batches {
		w := left(batch.samples)
		linalg.SolveLower(root, w)
		scratch = slices.Grow(scratch[:0], len(batch.samples)*a.Cols)
		for _, i := range batch.samples {
			scratch = append(scratch, a.Row(i)...)
		}
		residuals, first := linalg.Wrap(len(batch.samples), a.Cols, scratch), 0
		if single {
			linalg.AddProductOfSingles(residuals, -1, singleW.Set(w), &singleZ)
		} else {
			linalg.AddProduct(residuals, -1, w, linalg.Transpose, z, linalg.AsIs)
		}
		for _, few := range inBatchesOf(blockSamples, batch.units) {
			blocks, own, at := b(few.samples)(few.samples), w.View(0, w.Rows, first, first+len(few.samples)), 0
			linalg.AddLowerProduct(blocks, -1, own, linalg.Transpose, own, linalg.AsIs)
			for _, u := range few.units {
				size := len(u.samples)
				u.solve(blocks.View(at, at+size, at, at+size), residuals.RowRange(first, first+size))
				at, first = at+size, first+size
			}
		}
		visit(batch.samples, residuals)
	}
}

// residuals returns those of leaveOut, as training samples × targets.
func (f *fold) residuals(b inverse, y *data.Matrix) *data.Matrix {
	all := linalg.New(y.Rows, y.Cols)
	f.leaveOut(b.rows, b.times(y), false, func(samples []int, residuals *data.Matrix) {
		for n, i := range samples {
			copy(all.Row(i), residuals.Row(n))
		}
	})
	return all.PickRows(f.train)
}

// outer is F's part of B, which gives the residuals of F itself: B[F,F]⁻¹(By)[F].
type outer struct {
	diagonal       float64
	weighted, root *data.Matrix
}

func (f *fold) outer(b inverse) outer {
	weighted, block := b.weighted(f.out), linalg.New(len(f.out), len(f.out))
	linalg.AddLowerProduct(block, 1, weighted, linalg.AsIs, b.coordinates.PickRows(f.out), linalg.Transpose)
	block.AddDiagonal(b.diagonal)
	return outer{b.diagonal, weighted, factor(block)}
}

// residuals returns F × targets, given the same of y, and targets × y's coordinates.
func (o outer) residuals(y, projected *data.Matrix) *data.Matrix {
	missed := linalg.MulT(o.weighted, projected)
	floats.AddScaled(missed.Data, o.diagonal, y.Data)
	linalg.CholeskySolve(o.root, missed)
	return missed
}

// dual returns targets × training samples, for a y that is 0 in F. A fit without F equals one
// of all samples in which F's targets are what that fit predicts for them.
func (f *fold) dual(b inverse, y *data.Matrix) *data.Matrix {
	o, own, projected := f.outer(b), b.coordinates.PickRows(f.out), linalg.TMul(y, b.coordinates)
	predicted := linalg.New(len(f.out), y.Cols)
	for range 2 { // the second round mends the rounding of the first
		missed := o.residuals(predicted, projected)
		floats.Sub(predicted.Data, missed.Data)
		linalg.AddProduct(projected, -1, missed, linalg.Transpose, own, linalg.AsIs)
	}
	return b.expand(projected, y).PickRows(f.train).Transposed()
}
