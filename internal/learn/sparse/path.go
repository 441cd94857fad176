package sparse

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
)

// solution is the optimum at one penalty.
type solution struct {
	features   []int        // that have a weight, ascending
	weights    *data.Matrix // outputs × those, standardised
	intercepts []float64
	loss       float64      // on the training samples
	heldOut    *data.Matrix // test samples × linear scores
	converged  bool
}

// path is one split's solutions at ever weaker penalties. It solves on a working set of features,
// and a pass over all of them then shows whether that held every one that wants a weight.
type path struct {
	folds.Split
	response
	samples     *samples
	factors     []float64 // that standardise the features
	confounding *gram.Confounding
	baseline    *data.Matrix // test samples × outputs: what the intercept and the confounds predict, for squared error

	solutions  []solution // that are checked; the first has no feature
	working    []int
	correlated bool // as its descents have found

	// Pending are the penalties to be solved next, and unchecked their solutions on the working set.
	pending   []penalty
	accuracy  accuracy
	unchecked []solution
	residuals *data.Matrix // outputs × all samples, of the last of those
}

// accuracy is how closely, as shares of the L1 penalty, the optimality conditions must hold.
type accuracy struct {
	inside, outside float64 // the working set
	rounds          int
}

var (
	rough = accuracy{1e-2, 2e-2, 50} // changes a solution as little as moving the penalty by a fraction of a step does
	exact = accuracy{1e-8, 2e-8, 10_000}
)

func newPath(s *samples, split folds.Split, factors []float64) (p *path, err error) {
	p = &path{Split: split, samples: s, factors: factors}
	if p.confounding, err = gram.NewConfounding(s.confounds.PickRows(split.Train)); err != nil {
		return nil, err
	}
	start := solution{weights: linalg.New(s.codes.Rows, 0), intercepts: make([]float64, s.codes.Rows), heldOut: linalg.New(len(split.Test), s.codes.Rows), converged: true}
	if target := s.target.Pick(split.Train); s.logistic {
		p.loss, start.intercepts = new(learn.NewClassLoss(target.Labels)), learn.LogShares(target)
		for class := range target.Classes {
			p.absent = append(p.absent, !slices.Contains(target.Labels, class))
		}
		if target.Classes == 2 {
			start.intercepts, p.absent = []float64{start.intercepts[1] - start.intercepts[0]}, []bool{p.absent[0] || p.absent[1]}
		}
	} else {
		p.values = s.codes.Pick(data.Indices(s.codes.Rows), split.Train)
		p.baseline = p.regressOut(p.values).Transposed()
	}
	d := newDescent(p.response, linalg.New(0, len(split.Train)), start.weights, start.intercepts)
	start.loss, p.residuals = d.meanLoss, p.spread(d.residuals)
	p.solutions = []solution{start}
	return p, nil
}

// regressOut takes from rows, with a value for each training sample, their mean and their fit
// to the confounds. It returns what that fit gives for the test samples.
func (p *path) regressOut(rows *data.Matrix) (predicted *data.Matrix) {
	_, predicted = p.confounding.Predict(rows, data.Indices(rows.Cols), p.samples.confounds.PickRows(p.Test), len(p.Test))
	p.confounding.RegressOut(rows)
	return predicted
}

// spread returns residuals such that their products with the features are the loss's slopes.
func (p *path) spread(residuals *data.Matrix) *data.Matrix {
	own := p.confounding.RegressOut(residuals.Clone())
	floats.Scale(1/float64(len(p.Train)), own.Data)
	return own.Spread(p.Train, p.samples.codes.Cols)
}

func (p *path) last() solution { return p.solutions[len(p.solutions)-1] }

// standardised returns the working set × the training samples, and × the test samples.
func (p *path) standardised() (training, test *data.Matrix) {
	training, test = linalg.New(len(p.working), len(p.Train)), linalg.New(len(p.working), len(p.Test))
	pick := func(to, from []float64, samples []int, factor float64) {
		for n, i := range samples {
			to[n] = from[i] * factor
		}
	}
	for n, j := range p.working {
		pick(training.Row(n), p.samples.held[j], p.Train, p.factors[j])
		pick(test.Row(n), p.samples.held[j], p.Test, p.factors[j])
	}
	floats.Sub(test.Data, p.regressOut(training).Data)
	return training, test
}

// solve solves at the pending penalties on the working set.
func (p *path) solve(ctx context.Context) error {
	training, test := p.standardised()
	start := p.last()
	if len(p.unchecked) == 1 { // which is nearer
		start = p.unchecked[0]
	}
	d := newDescent(p.response, training, start.weights.Spread(folds.Places(p.working, start.features), len(p.working)), start.intercepts)
	p.unchecked, d.correlated = nil, p.correlated
	for _, at := range p.pending {
		s := solution{converged: d.minimise(ctx, at, at.l1*p.accuracy.inside, p.accuracy.rounds)}
		places := d.active()
		s.features, s.weights = data.Pick(p.working, places), d.weights.Pick(data.Indices(d.weights.Rows), places)
		s.intercepts, s.loss = slices.Clone(d.intercepts), d.meanLoss
		s.heldOut = linalg.Mul(s.weights, test.PickRows(places)).Transposed()
		p.unchecked = append(p.unchecked, s)
	}
	p.residuals, p.correlated = p.spread(d.residuals), d.correlated
	return ctx.Err()
}

// heldOutLoss sums the squared error, or the log loss, of a solution over the test samples.
func (p *path) heldOutLoss(step int) float64 {
	s, all := p.solutions[step], p.samples
	if p.loss != nil {
		return learn.NewClassLoss(data.Pick(all.target.Labels, p.Test)).Of(s.heldOut.Clone().AddToRows(1, s.intercepts).Transposed())
	}
	missed := all.codes.Pick(data.Indices(all.codes.Rows), p.Test).Transposed().Data
	floats.Sub(missed, p.baseline.Data)
	floats.Sub(missed, s.heldOut.Data)
	return linalg.Dot(missed, missed)
}

// workingSet is the number of features that one takes, by the steepness of their slopes, when so many have weights.
func workingSet(active int) int { return 100 + 3*active }

// copiesToSolve is how many copies of its working set a path holds while it is solved.
const copiesToSolve = 3

// active is the number of features in the latest solution.
func (p *path) active() int {
	if p.unchecked != nil {
		return len(p.unchecked[len(p.unchecked)-1].features)
	}
	return len(p.last().features)
}

// check takes the features with the steepest slopes at the last unchecked solution. It accepts the
// solutions unless one of those wants a weight and was not in the working set, which then grows.
func (p *path) check(steepest []slope) {
	var next []int
	missed := false
	for _, s := range steepest {
		if _, found := slices.BinarySearch(p.working, s.feature); !found && p.pending != nil {
			missed = missed || s.size > p.pending[len(p.pending)-1].l1*(1+p.accuracy.outside)
		}
		next = append(next, s.feature)
	}
	if !missed || p.active() > MostFeatures { // which no model will have
		p.solutions, p.unchecked, p.pending = append(p.solutions, p.unchecked...), nil, nil
		p.working = p.last().features
	}
	p.working = union(p.working, next)
}

func union(a, b []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
