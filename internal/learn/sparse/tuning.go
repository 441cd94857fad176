package sparse

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

// The L1 penalties that are tried fall from the least one that keeps no feature.
const (
	stepsPerDecade = 8
	decades        = 6
	stepsPerPass   = 2
)

// ladder is the paths of one training set at one L1 ratio: its own, and those of its inner folds.
type ladder struct {
	own   *path
	inner []*path
	ratio float64
	unit  float64 // of the target
	most  int     // features that a solution may have
	given float64 // the L1 penalty, unless it is tuned

	penalties []penalty // of the paths' solutions
	errors    []float64 // at each of those, per inner held-out sample
	counts    []int     // of the training set's own features at each
	stopped   bool
	limited   bool // whether it was too many features that stopped it
}

// at returns the penalty whose L1 part is given.
func (l *ladder) at(l1 float64) penalty { return penalty{l1, l1 * (1 - l.ratio) / l.ratio / l.unit} }

func (l *ladder) paths() []*path { return append([]*path{l.own}, l.inner...) }

// extend gives the paths their next penalties, once they have all solved the earlier ones.
func (l *ladder) extend() {
	if l.stopped || slices.ContainsFunc(l.paths(), func(p *path) bool { return p.pending != nil }) {
		return
	}
	for step := len(l.errors); step < len(l.penalties) && !l.stopped; step++ {
		if len(l.own.solutions[step].features) > l.most {
			l.stopped, l.limited = true, true
			return
		}
		l.errors, l.counts = append(l.errors, l.errorAt(step)), append(l.counts, len(l.own.solutions[step].features))
		l.stopped = l.exhausted(step)
	}
	var next []penalty
	for step := len(l.penalties); len(next) < stepsPerPass && !l.stopped; step++ {
		l1 := l.penalties[0].l1 * math.Pow(10, -float64(step)/stepsPerDecade)
		if next = append(next, l.at(max(l1, l.given))); l1 <= l.given {
			break
		}
	}
	l.penalties = append(l.penalties, next...)
	for _, p := range l.paths() {
		p.pending, p.accuracy = next, rough
	}
}

// exhausted reports that weaker penalties than that of a step are of no use. An error that has
// ceased to fall is not enough while there are few features: in spectra it then often falls again.
func (l *ladder) exhausted(step int) bool {
	const patience, gain = 4, 0.99
	own := l.own.solutions[step]
	switch {
	case l.penalties[step].l1 <= l.given:
		return true
	case l.given > 0:
		return false
	case step == decades*stepsPerDecade || l.own.loss != nil && own.loss < 1e-3*l.own.solutions[0].loss:
		return true
	}
	before := step + 1 - patience
	return before > 0 && floats.Min(l.errors[before:]) > gain*floats.Min(l.errors[:before]) && len(own.features) >= min(50, len(l.own.Train)/4)
}

// errorAt is the squared error, or the log loss, per inner held-out sample.
func (l *ladder) errorAt(step int) float64 {
	sum, count := 0.0, 0
	for _, p := range l.inner {
		s, all := p.solutions[step], p.samples
		if count += len(p.Test); p.loss != nil {
			sum += learn.NewClassLoss(data.Pick(all.target.Labels, p.Test)).Of(s.heldOut.Clone().AddToRows(1, s.intercepts).Transposed())
			continue
		}
		missed := all.codes.Pick(data.Indices(all.codes.Rows), p.Test).Transposed().Data
		floats.Sub(missed, p.baseline.Data)
		floats.Sub(missed, s.heldOut.Data)
		sum += linalg.Dot(missed, missed)
	}
	return sum / float64(max(1, count))
}

// best is the step with the least error; of equals, the first. A given penalty is the last.
func (l *ladder) best() int {
	if l.given > 0 {
		return len(l.errors) - 1
	}
	return floats.MinIdx(l.errors)
}

// heldOut returns training samples × linear scores at a step, each from the inner fold that did not see it.
func (l *ladder) heldOut(step int) *data.Matrix {
	splits, parts := make([]folds.Split, len(l.inner)), make([]*data.Matrix, len(l.inner))
	for f, p := range l.inner {
		splits[f], parts[f] = p.Split, p.solutions[step].heldOut
	}
	return targets.Gather(splits, parts).Outputs
}

// choice is a ladder's best step, on its way to an exact solution with no more features than are allowed.
type choice struct {
	*ladder
	step int

	final      solution
	kept, lost float64 // the weakest L1 penalty that is known to keep few enough features, and one that is not, or 0
	tried      float64
	left       int // halvings of the interval between those
}

// choose starts on the exact solution. If the limit on the features is what ended the ladder, and it is
// wanted, the choice goes on between the last two steps, to come as near to the limit as it can.
func choose(l *ladder, toLimit bool) *choice {
	const halvings = 7
	c := &choice{ladder: l, step: l.best(), final: l.own.solutions[0], kept: l.penalties[0].l1, left: halvings}
	if toLimit && c.step == len(l.errors)-1 && l.limited {
		c.lost = l.penalties[c.step+1].l1
	}
	c.own.solutions = slices.Clone(c.own.solutions[:c.step+1])
	c.own.working = union(c.own.working, c.own.last().features)
	if c.step > 0 {
		c.try(l.penalties[c.step].l1)
	} else {
		c.next()
	}
	return c
}

func (c *choice) try(l1 float64) {
	c.tried, c.own.pending, c.own.accuracy = l1, []penalty{c.at(l1)}, exact
}

// next takes note of the solution that was tried, and tries another if that may come nearer to the limit.
func (c *choice) next() {
	if c.own.pending != nil {
		return
	}
	if c.tried > 0 && len(c.own.last().features) <= c.most {
		c.final, c.kept = c.own.last(), c.tried
	} else if c.tried > 0 {
		c.lost = c.tried
	}
	if c.tried = 0; c.lost > 0 && c.left > 0 && len(c.final.features) < c.most {
		c.left--
		c.try(math.Sqrt(c.kept * c.lost))
	}
}
