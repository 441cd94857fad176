package pca

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

// mostRefits bounds the folds where each costs a pass over the data.
const mostRefits = 20

// heldOut describes each sample by the components refitted without it.
type heldOut struct {
	// Both are samples × components, and NaN past the refit's rank. Values are its eigenvalues.
	scores, values *data.Matrix
	totals         []totals
	units          [][]int // the samples of each group
	scheme         string
}

// totals are a held-out sample's sums over all components, however many.
type totals struct {
	trained  int     // samples in the refit
	norm     float64 // squared distance from their mean
	trace    float64 // Σ value
	weighted float64 // Σ value·score², which is the sum of its squared products with them
}

func newHeldOut(samples int, units [][]int, depth int) *heldOut {
	return &heldOut{scores: linalg.New(samples, depth), values: linalg.New(samples, depth), totals: make([]totals, samples), units: units}
}

// refitFolds leaves out each unit, or folds of units where that would be slow. Find is
// [Leading] or [Sketch]. The refitted components take the signs of those of whole, as far as it has any.
func (h *heldOut) refitFolds(ctx context.Context, g *data.Matrix, whole Basis, find func(g, whole *data.Matrix, count int) (Basis, error), s Settings) error {
	n, units := g.Rows, h.units
	h.scheme = fmt.Sprintf("leave one of %d groups out", len(units))
	count, atOnce := min(len(units), Affordable(n)), memory.Job{Samples: n}.SideBySide(ctx)
	if s.Refit != nil {
		count, atOnce = min(count, mostRefits), 1
	}
	if count < len(units) {
		h.scheme = fmt.Sprintf("%d folds that keep the %d groups whole", count, len(units))
	}
	splits := folds.Stratified(n, units, nil, count, s.Seed)
	var refit func(split int) (gram.Fold, error)
	if s.Refit != nil {
		refit = s.Refit(splits)
	}
	return parallel.Limit(ctx, parallel.Workers(min(count, atOnce)), count, func(_, f int) (err error) {
		var fold gram.Fold
		if refit == nil {
			fold = gram.Split(g, splits[f].Train, splits[f].Test)
		} else if fold, err = refit(f); err != nil {
			return err
		}
		basis, err := find(fold.Gram, g, h.scores.Cols)
		if err == nil {
			h.score(splits[f], fold, basis, whole)
		}
		return err
	})
}

// downdate leaves out each sample in turn. With z its scores on all components
// and ρ = n/(n−1), it lies at ρz from the others' mean, and their scatter is
// Λ − ρzzᵀ.
func (h *heldOut) downdate(ctx context.Context, spectrum *gram.Spectrum, floor float64) error {
	const batch = 16 // neighbouring samples share the cache lines of the eigenvectors
	h.scheme = "leave one sample out"
	n, values := h.scores.Rows, spectrum.Values[:spectrum.Rank]
	rho, trace, jobs := float64(n)/float64(n-1), floats.Sum(values), (n+batch-1)/batch
	type scratch struct {
		linalg.Downdater
		z *data.Matrix
	}
	workers := make([]scratch, parallel.Workers(jobs))
	for w := range workers {
		workers[w].z = linalg.New(batch, len(values))
	}
	return parallel.For(ctx, jobs, func(worker, job int) error {
		w, from, to := &workers[worker], job*batch, min(job*batch+batch, n)
		for k, value := range values {
			root := math.Sqrt(value)
			for i, u := range spectrum.Vectors.Row(k)[from:to] {
				w.z.Set(i, k, root*u)
			}
		}
		for i := from; i < to; i++ {
			z, scores, refitted := w.z.Row(i-from), h.scores.Row(i), h.values.Row(i)
			w.Leading(refitted, scores, values, z, rho)
			for k := range scores {
				// The eigenvalues interlace, so aligning the components gives z's sign.
				scores[k] = math.Copysign(rho*scores[k], z[k])
				if refitted[k] <= floor || k >= n-2 {
					scores[k], refitted[k] = math.NaN(), math.NaN()
				}
			}
			norm, weighted := 0.0, 0.0
			for k, v := range z {
				norm += v * v
				weighted += values[k] * v * v
			}
			h.totals[i] = totals{n - 1, rho * rho * norm, trace - rho*norm, rho * rho * (weighted - rho*norm*norm)}
		}
		return nil
	})
}

// score places a split's test samples on the basis of its training samples.
func (h *heldOut) score(split folds.Split, fold gram.Fold, basis, whole Basis) {
	for k := range min(len(basis.Values), len(whole.Values)) {
		// This has the sign of the product of the refitted and the full component.
		if floats.Dot(basis.Dual.Row(k), data.Pick(whole.Dual.Row(k), split.Train)) < 0 {
			floats.Scale(-1, basis.Dual.Row(k))
		}
	}
	scores, trace, rank := basis.Scores(fold), fold.Gram.Trace(), len(basis.Values)
	for t, i := range split.Test {
		copy(h.scores.Row(i), scores.Row(t))
		copy(h.values.Row(i), basis.Values)
		floats.AddConst(math.NaN(), h.scores.Row(i)[rank:])
		floats.AddConst(math.NaN(), h.values.Row(i)[rank:])
		products := fold.Products.Row(t)
		h.totals[i] = totals{len(split.Train), fold.Norms[t], trace, floats.Dot(products, products)}
	}
}

// variances returns the mean squared scores on the first count components, less
// the share that comes from the error in the mean of the training samples.
func (h *heldOut) variances(count int) []float64 {
	variances := make([]float64, count)
	for i, t := range h.totals {
		weight := float64(t.trained) / float64(t.trained+1) / float64(len(h.totals))
		for k, score := range h.scores.Row(i)[:count] {
			variances[k] += weight * score * score
		}
	}
	return variances
}
