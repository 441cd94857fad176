package subspace

import (
	"context"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/pca"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

const (
	samplesPerComponent = 4 // with fewer, the moments of a class are mostly noise
	// Held-out samples must favour a higher dimension by this many standard errors.
	convincing = 1.5
)

// Wide is the learner for data with too few samples per feature, where some
// direction always has no variance in a class. It runs [Find] on the scores of
// the leading principal components, and chooses their number on inner folds.
// The weights of its fits are an orthonormal basis. Their Rule is the [Subspace], whose
// own Mean and Basis are in terms of the components.
type Wide struct{ Settings }

// Fit implements [learn.Learner]. The problem's seed replaces that of the settings.
func (w Wide) Fit(ctx context.Context, problem learn.Problem) (*learn.Fit, error) {
	w.Seed = problem.Seed
	most := max(1, w.Dimension, min(pca.MostChosen, problem.Gram.Rows/samplesPerComponent))
	basis, err := pca.Leading(problem.Gram, problem.Gram, most)
	if err != nil {
		return nil, err
	}
	if rank := len(basis.Values); rank < w.Dimension {
		return nil, fmt.Errorf("the %d training samples span only %d directions, not %d; ask for a lower dimension", problem.Gram.Rows, rank, w.Dimension)
	}
	chosen, err := w.choose(ctx, problem, len(basis.Values))
	if err != nil {
		return nil, err
	}
	scores := linalg.MulT(problem.Gram, basis.Dual)
	found, err := w.findOn(ctx, scores, chosen.count, problem.Target, problem.Groups)
	if err != nil {
		return nil, err
	}
	if found, err = w.limit(ctx, found, chosen.dimension, scores, problem.Target, problem.Groups); err != nil {
		return nil, err
	}
	dual := linalg.New(found.Basis.Rows, problem.Gram.Rows)
	if dual.Rows > 0 {
		dual = linalg.Mul(found.Basis, basis.Dual.RowRange(0, chosen.count))
		found.Rule.Sharpness = chosen.sharpness
	}
	fit := found.asFit(problem.Target)
	fit.Dual, fit.Components = dual, chosen.count
	return fit, nil
}

// findOn searches the first count columns of scores.
func (w Wide) findOn(ctx context.Context, scores *data.Matrix, count int, target targets.Target, groups []int) (*Subspace, error) {
	if count == 0 {
		method, err := w.methodFor(target)
		return &Subspace{Basis: linalg.New(0, 0), Rule: priorRule(target), Method: method}, err
	}
	source := data.MatrixRows(scores.View(0, scores.Rows, 0, count))
	return Find(ctx, Problem{learn.Features{Source: source, Rows: data.Indices(scores.Rows), Origin: make([]float64, count)}, target, groups}, w.Settings)
}

// limit returns the subspace cut to no more than so many of its leading directions.
func (w Wide) limit(ctx context.Context, found *Subspace, dimension int, scores *data.Matrix, target targets.Target, groups []int) (_ *Subspace, err error) {
	if found.Basis.Rows <= dimension {
		return found, nil
	}
	narrow := *found
	narrow.Basis = found.Basis.RowRange(0, dimension)
	narrow.Notes = append(slices.Clone(found.Notes), fmt.Sprintf("The moments alone suggest dimension %d; held-out samples bear out %d.", found.Basis.Rows, dimension))
	narrow.Rule, err = learnRule(ctx, w.Settings, coordinatesIn(narrow.Basis, scores), target, groups)
	return &narrow, err
}

func coordinatesIn(basis, scores *data.Matrix) *data.Matrix {
	return linalg.MulT(scores.View(0, scores.Rows, 0, basis.Cols), basis)
}
