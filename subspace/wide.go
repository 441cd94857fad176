package subspace

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/folds"
	"example.org/sigspace/gram"
	"example.org/sigspace/internal/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/learn"
	"example.org/sigspace/learn/pca"
)

const (
	wideFolds           = 5
	samplesPerComponent = 4   // with fewer, the moments of a class are mostly noise
	convincing          = 1.5 // standard errors by which held-out samples must favour a subspace over none
)

// Wide is the learner for data with too few samples per feature, where some
// direction always has no variance in a class. It runs [Find] on the scores of
// the leading principal components, and chooses their number on inner folds.
// Its models have an orthonormal basis as their forms, and a [WideRule] as their Rule.
type Wide struct{ Settings }

// WideRule is what [Wide] found. The Mean and Basis of its Model are in terms of
// the components; the Rule takes the values of the learned forms.
type WideRule struct {
	*Model
	Components int
}

// Outputs implements the Rule of a [learn.Model].
func (r WideRule) Outputs(forms []float64) []float64 { return r.Rule.Outputs(forms) }

// Fit implements [learn.Learner]. The problem's seed replaces that of the settings.
func (w Wide) Fit(ctx context.Context, problem learn.Problem) (*learn.Model, error) {
	w.Seed = problem.Seed
	most := max(1, w.Dimension, min(pca.MostChosen, problem.Gram.Rows/samplesPerComponent))
	basis, err := pca.Leading(problem.Gram, problem.Gram, most)
	if err != nil {
		return nil, err
	}
	if rank := len(basis.Values); rank < w.Dimension {
		return nil, fmt.Errorf("the %d training samples span only %d directions, not %d; ask for a lower dimension", problem.Gram.Rows, rank, w.Dimension)
	}
	count, err := w.chooseCount(ctx, problem, len(basis.Values))
	if err != nil {
		return nil, err
	}
	found, err := w.findOn(ctx, linalg.MulT(problem.Gram, basis.Dual), count, problem.Target, problem.Groups)
	if err != nil {
		return nil, err
	}
	dual := linalg.New(found.Basis.Rows, problem.Gram.Rows)
	if dual.Rows > 0 {
		dual = linalg.Mul(found.Basis, basis.Dual.RowRange(0, count))
	}
	return &learn.Model{Dual: dual, Rule: WideRule{Model: found, Components: count}, EffectiveParameters: math.NaN(), Notes: found.Notes}, nil
}

// findOn searches the first count columns of scores.
func (w Wide) findOn(ctx context.Context, scores *data.Matrix, count int, target learn.Target, groups []int) (*Model, error) {
	if count == 0 {
		method, err := w.methodFor(target)
		return &Model{Basis: linalg.New(0, 0), Rule: priorRule(target), Method: method, NullEdge: 1}, err
	}
	source := data.MatrixRows(scores.View(0, scores.Rows, 0, count))
	return Find(ctx, Samples{Source: source, Rows: data.Indices(scores.Rows), Target: target, Groups: groups, Origin: make([]float64, count)}, w.Settings)
}

// chooseCount returns the number of components with the least held-out error.
// The best of several tries passes Find's own test too often by chance, so unless
// the dimension is given, it must also beat using no component at all.
func (w Wide) chooseCount(ctx context.Context, problem learn.Problem, most int) (int, error) {
	counts := []int{0}
	for count := most; count >= max(1, w.Dimension); count = count * 3 / 5 {
		counts = append(counts, count)
	}
	if most == 0 {
		return 0, nil
	}
	errors, err := w.heldOutErrors(ctx, problem, counts)
	if err != nil {
		return 0, err
	}
	best := 1
	for c := 2; c < len(counts); c++ {
		if floats.Sum(errors.Row(c)) <= floats.Sum(errors.Row(best)) {
			best = c
		}
	}
	if w.Dimension == 0 && !beats(errors.Row(best), errors.Row(0), problem.Groups) {
		return 0, nil
	}
	return counts[best], nil
}

// heldOutErrors returns counts × samples, with the components refitted in each inner fold.
func (w Wide) heldOutErrors(ctx context.Context, problem learn.Problem, counts []int) (*data.Matrix, error) {
	splits := folds.Inner(problem.Gram.Rows, problem.Groups, problem.Target.Labels, wideFolds, problem.Seed)
	errors := linalg.New(len(counts), problem.Gram.Rows)
	return errors, parallel.For(ctx, len(splits), func(_, f int) error {
		train, test := splits[f].Train, splits[f].Test
		fold := gram.Split(problem.Gram, train, test)
		basis, err := pca.Leading(fold.Gram, problem.Gram, counts[1])
		if err != nil {
			return err
		}
		scores, held := linalg.MulT(fold.Gram, basis.Dual), basis.Scores(fold)
		for c, count := range counts {
			count = min(count, scores.Cols)
			inner := w
			inner.Dimension = min(w.Dimension, count)
			found, err := inner.findOn(ctx, scores, count, problem.Target.Pick(train), data.Pick(problem.Groups, train))
			if err != nil {
				return err
			}
			coordinates := make([]float64, found.Basis.Rows)
			for t, i := range test {
				for j := range coordinates {
					coordinates[j] = floats.Dot(found.Basis.Row(j), held.Row(t)[:count])
				}
				errors.Set(c, i, squaredError(found.Rule.Outputs(coordinates), problem.Target, i))
			}
		}
		return nil
	})
}

// squaredError is that of the amounts or the probabilities. Unlike the log loss
// it is not ruled by a few confident mistakes.
func squaredError(outputs []float64, target learn.Target, sample int) float64 {
	if target.IsClass() {
		learn.Softmax(outputs)
		outputs[target.Labels[sample]]--
	} else {
		floats.Sub(outputs, target.Values.Row(sample))
	}
	return floats.Dot(outputs, outputs)
}

// beats reports whether errors are convincingly below the baseline's, group by group.
func beats(errors, baseline []float64, groups []int) bool {
	units := folds.Units(len(errors), groups)
	gains := make([]float64, len(units))
	for u, members := range units {
		for _, i := range members {
			gains[u] += baseline[i] - errors[i]
		}
	}
	mean, spread := stat.MeanStdDev(gains, nil)
	return mean > convincing*stat.StdErr(spread, float64(len(gains)))
}
