package subspace

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/pca"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

const (
	samplesPerComponent = 4   // with fewer, the moments of a class are mostly noise
	samplesToRefit      = 15  // for each component; with fewer, directions that are fitted anew predict worse than the moments'
	leastToRefit        = 200 // samples in all; fewer would often fail to bear out a true direction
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
	rank, err := pca.Rank(problem.Gram, most)
	if err != nil {
		return nil, err
	}
	if rank < w.Dimension {
		return nil, fmt.Errorf("the %d training samples span only %d directions, not %d; ask for a lower dimension", problem.Gram.Rows, rank, w.Dimension)
	}
	chosen, err := w.choose(ctx, problem, rank)
	if err != nil {
		return nil, err
	}
	basis, err := pca.Leading(problem.Gram, problem.Gram, chosen.count)
	if err != nil {
		return nil, err
	}
	scores := linalg.MulT(problem.Gram, basis.Dual)
	w.limited = scores.Rows < max(leastToRefit, samplesToRefit*chosen.count)
	found, err := w.findOn(ctx, scores, chosen.count, problem.Target, problem.Groups)
	if err != nil {
		return nil, err
	}
	if found, err = w.limit(ctx, found, chosen.dimension, scores, problem.Target, problem.Groups); err != nil {
		return nil, err
	}
	dual := linalg.New(found.Basis.Rows, problem.Gram.Rows)
	if dual.Rows > 0 {
		dual = linalg.Mul(found.Basis, basis.Dual)
		found.Sharpness = chosen.sharpness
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
	narrow.Notes = fewerNote(floats.Count(func(e float64) bool { return e > NullEdge }, found.Eigenvalues), dimension)
	narrow.Rule, err = learnRule(ctx, w.Settings, coordinatesIn(narrow.Basis, scores), target, groups)
	return &narrow, err
}

func coordinatesIn(basis, scores *data.Matrix) *data.Matrix {
	return linalg.MulT(scores.View(0, scores.Rows, 0, basis.Cols), basis)
}

// trial is how a number of components and a limit on the dimension did on held-out samples.
type trial struct {
	count, dimension int
	sharpness        float64   // at most 1, for classes; else 0
	errors           []float64 // of each sample
}

// trials lists what to try with up to most components, simplest first, starting with none.
// Samples that depend on each other within a group pass the moments' test in
// spurious directions, so those methods are tried in fewer dimensions too.
func (w Wide) trials(problem learn.Problem, most int) (trials []trial) {
	dimensions := []int{most}
	if method, _ := w.methodFor(problem.Target); method != Refined && w.Dimension == 0 {
		dimensions = []int{most, 8, 4, 2, 1}
	}
	for count := most; count >= max(1, w.Dimension); count = count * 3 / 5 {
		for _, dimension := range dimensions {
			trials = append(trials, trial{count: count, dimension: dimension})
		}
	}
	trials = append(trials, trial{})
	slices.Reverse(trials)
	return trials
}

// choose returns the best trial of the lowest dimension that no other beats. The best
// of several passes Find's own test too often by chance, so unless the dimension is
// given, it must also beat using no component at all.
func (w Wide) choose(ctx context.Context, problem learn.Problem, most int) (trial, error) {
	if most == 0 {
		return trial{}, nil
	}
	trials, k := w.trials(problem, most), innerFolds(problem.Gram.Rows)
	outputs, err := problem.HeldOut(ctx, k, k, func(part learn.Problem, fold learn.InnerFold) ([]*data.Matrix, error) {
		return w.predictFold(ctx, problem.Gram, part, fold.Views[0], trials)
	})
	if err != nil {
		return trial{}, err
	}
	for c := range trials {
		trials[c].score(outputs[c], problem.Target)
	}
	if w.Dimension > 0 {
		trials = trials[1:]
	}
	byError := func(a, b trial) int { return cmp.Compare(floats.Sum(a.errors), floats.Sum(b.errors)) }
	best := slices.MinFunc(trials, byError)
	trials = slices.DeleteFunc(trials, func(t trial) bool { return beats(best.errors, t.errors, problem.Groups) })
	return slices.MinFunc(trials, func(a, b trial) int { return cmp.Or(cmp.Compare(a.dimension, b.dimension), byError(a, b)) }), nil
}

// innerFolds is higher for few samples, where the number of components that can
// be afforded falls quickly with the share that is held out. Two thirds of many afford them all.
func innerFolds(samples int) int {
	if samples >= pca.ManySamples {
		return 3
	}
	return min(max(3000/samples, 5), 12)
}

// predictFold returns each trial's outputs for a fold's test samples, from components
// that are refitted without them. Whole is the Gram matrix of all samples.
func (w Wide) predictFold(ctx context.Context, whole *data.Matrix, part learn.Problem, fold gram.Fold, trials []trial) (outputs []*data.Matrix, err error) {
	target, groups := part.Target, part.Groups
	basis, err := pca.Sketch(fold.Gram, whole, trials[len(trials)-1].count)
	if err != nil {
		return nil, err
	}
	scores, held := linalg.MulT(fold.Gram, basis.Dual), basis.Scores(fold)
	usable := scores.Cols
	if labels := sliceLabels(target); slices.Min(labels) == slices.Max(labels) {
		usable = 0
	}
	w.Dimension, w.limited = min(w.Dimension, usable), true
	var found *Subspace
	for c, trial := range trials {
		if c == 0 || trial.count != trials[c-1].count {
			if found, err = w.findOn(ctx, scores, min(trial.count, usable), target, groups); err != nil {
				return nil, err
			}
		}
		limited, err := w.limit(ctx, found, trial.dimension, scores, target, groups)
		if err != nil {
			return nil, err
		}
		fit := learn.Fit{Rule: limited}
		outputs = append(outputs, fit.Outputs(coordinatesIn(limited.Basis, held)))
	}
	return outputs, nil
}

// score sets the squared errors of a continuous target or of the probabilities, which
// unlike the log loss are not ruled by a few confident mistakes. Classes look further
// apart in a subspace that was fitted to them, so the odds are first toned down.
func (t *trial) score(outputs *data.Matrix, target targets.Target) {
	if target.IsClass() {
		t.sharpness = min(1, learn.Sharpness(outputs, target.Labels))
		t.errors = classErrors(outputs, t.sharpness, target.Labels)
		return
	}
	for i := range outputs.Rows {
		miss := floats.SubTo(make([]float64, outputs.Cols), outputs.Row(i), target.Values.Row(i))
		t.errors = append(t.errors, floats.Dot(miss, miss))
	}
}

// classErrors returns the squared error of the probabilities that each sample's scaled outputs give.
func classErrors(outputs *data.Matrix, sharpness float64, labels []int) []float64 {
	errors, miss := make([]float64, len(labels)), make([]float64, outputs.Cols)
	for i, label := range labels {
		linalg.Softmax(floats.ScaleTo(miss, sharpness, outputs.Row(i)))
		miss[label]--
		errors[i] = floats.Dot(miss, miss)
	}
	return errors
}

// beats reports whether errors are convincingly below the baseline's, group by group.
func beats(errors, baseline []float64, groups []int) bool {
	gain, margin := gainOver(errors, baseline, groups)
	return gain > margin
}

// gainOver returns by how much the sum of errors is below the baseline's, and the margin that would be convincing.
func gainOver(errors, baseline []float64, groups []int) (gain, margin float64) {
	gains := learn.UnitGains(errors, baseline, groups)
	return floats.Sum(gains), convincing * stat.StdDev(gains, nil) * math.Sqrt(float64(len(gains)))
}
