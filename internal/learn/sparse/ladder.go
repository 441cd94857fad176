package sparse

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/targets"
)

// The L1 penalties that are tried fall from the least one that keeps no feature.
const (
	stepsPerDecade = 8
	decades        = 6
	stepsPerPass   = 2
)

// manyFeatures are enough to judge a ladder by, and make its further steps costly.
const manyFeatures = 50

// ladder is the paths of one training set under one variant of the penalty.
type ladder struct {
	variant
	paths     []*path // its own, and then those of its inner folds
	scale     float64 // the factor that the features share, unless they are standardised
	deviation float64 // of the target
	most      int     // features that a solution may have
	given     float64 // the L1 penalty, unless it is tuned

	penalties []penalty // of the paths' solutions
	errors    []float64 // at each of those, per inner held-out sample
	counts    []int     // of the training set's own features at each
	stopped   bool
	limited   bool // whether it was too many features that stopped it
}

// at returns the penalty whose L1 part is given.
func (l *ladder) at(l1 float64) penalty {
	return penalty{l1, l1 * (1 - l.ratio) / l.ratio * l.scale / l.deviation}
}

// decay is the λ of an L1 penalty, as users know it.
func (l *ladder) decay(l1 float64) float64 { return l1 / l.ratio / l.scale }

func (l *ladder) own() *path { return l.paths[0] }

// extend gives the paths their next penalties, once they have all solved the earlier ones.
// It may stop if it trails one of its rivals, the ladders of the same training set.
func (l *ladder) extend(rivals []*ladder) {
	if l.stopped || slices.ContainsFunc(l.paths, func(p *path) bool { return p.pending != nil }) {
		return
	}
	for step := len(l.errors); step < len(l.penalties) && !l.stopped; step++ {
		if len(l.own().solutions[step].features) > l.most {
			l.stopped, l.limited = true, true
			return
		}
		l.errors, l.counts = append(l.errors, floats.Sum(l.lossesAt(step))), append(l.counts, len(l.own().solutions[step].features))
		l.stopped = l.exhausted(step) || slices.ContainsFunc(rivals, l.trails)
	}
	var next []penalty
	for step := len(l.penalties); len(next) < stepsPerPass && !l.stopped; step++ {
		l1 := l.penalties[0].l1 * math.Pow(10, -float64(step)/stepsPerDecade)
		if next = append(next, l.at(max(l1, l.given))); l1 <= l.given {
			break
		}
	}
	l.penalties = append(l.penalties, next...)
	for _, p := range l.paths {
		p.pending, p.accuracy = next, rough
	}
}

// exhausted reports that weaker penalties than that of a step are of no use. An error that has
// ceased to fall is not enough while the features are few, or their weights tiny: it then often falls again.
func (l *ladder) exhausted(step int) bool {
	const patience, gain = 4, 0.99
	own := l.own().solutions[step]
	switch {
	case l.penalties[step].l1 <= l.given:
		return true
	case l.given > 0:
		return false
	case step == decades*stepsPerDecade || l.own().loss != nil && own.loss < 1e-3*l.own().solutions[0].loss:
		return true
	case 3*len(own.features) >= 2*len(l.own().Train) && own.loss < 0.03*l.own().solutions[0].loss: // it all but interpolates, and will hardly change
		return true
	}
	before, samples := step+1-patience, len(l.own().Train)
	enough := min(manyFeatures, samples/4)
	fitted := len(own.features) >= enough && own.loss < l.own().solutions[0].loss*(1-float64(enough)/float64(2*samples))
	return fitted && before > 0 && floats.Min(l.errors[before:]) > gain*floats.Min(l.errors[:before])
}

// trails reports that the ladder has many features, and yet a far larger error than a rival had by the same step.
func (l *ladder) trails(rival *ladder) bool {
	const ratio = 1.25
	steps := min(len(l.errors), len(rival.errors))
	return steps > 0 && l.counts[len(l.counts)-1] >= manyFeatures && floats.Min(l.errors) > ratio*floats.Min(rival.errors[:steps])
}

// lossesAt returns each inner fold's share of the squared error, or the log loss, per held-out sample.
func (l *ladder) lossesAt(step int) (losses []float64) {
	for _, p := range l.paths[1:] {
		losses = append(losses, p.heldOutLoss(step)/float64(len(l.own().Train)))
	}
	return losses
}

// least is the error by which ladders are compared. The limit on the features lies between two steps, so it counts as halfway.
func (l *ladder) least() float64 {
	if last := len(l.errors) - 1; l.limited {
		return min(floats.Min(l.errors), (l.errors[last]+floats.Sum(l.lossesAt(last+1)))/2)
	}
	return floats.Min(l.errors)
}

// best is the step with the least error; of equals, the first. A given penalty is the last. Calibration undoes
// a classifier's shrinkage, so it takes the first step with features that is within one standard error of that least.
func (l *ladder) best() int {
	if l.given > 0 {
		return len(l.errors) - 1
	}
	least := floats.MinIdx(l.errors)
	if least <= 1 || !l.own().samples.target.IsClass() {
		return least
	}
	leastLosses := l.lossesAt(least)
	for step := 1; step < least; step++ {
		excess := l.lossesAt(step)
		floats.Sub(excess, leastLosses)
		if mean, deviation := stat.MeanStdDev(excess, nil); mean < stat.StdErr(deviation, float64(len(excess))) {
			return step
		}
	}
	return least
}

// heldOut returns training samples × linear scores at a step, each from the inner fold that did not see it.
func (l *ladder) heldOut(step int) *data.Matrix {
	splits, parts := make([]folds.Split, len(l.paths[1:])), make([]*data.Matrix, len(l.paths[1:]))
	for f, p := range l.paths[1:] {
		splits[f], parts[f] = p.Split, p.solutions[step].heldOut
	}
	return targets.Gather(splits, parts).Outputs
}
