package sparse

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
)

// descend takes the ladders of some training sets at a time to their ends, and shows them to visit.
func (l Learner) descend(ctx context.Context, all learn.Problem, trains [][]int, innerFolds bool, visit func(*samples, [][]*ladder) error) error {
	features, err := all.Features(ctx, l.View)
	if err != nil {
		return err
	}
	s := &samples{
		source: data.Choose(features.Source, features.Rows), origin: features.Origin, confounds: all.Confounds,
		target: all.Target, codes: all.Target.Kind().Code().Transposed(), logistic: all.Target.IsClass() && !l.Member,
	}
	for some := range slices.Chunk(trains, together) {
		ladders, err := l.start(ctx, s, all, some, innerFolds)
		for moving := true; moving && err == nil; {
			for _, rivals := range ladders {
				for _, ladder := range rivals {
					ladder.extend(rivals)
				}
			}
			moving, err = s.advance(ctx, pathsOf(slices.Concat(ladders...)))
		}
		if err == nil {
			err = visit(s, ladders)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// start returns each training set's ladders, with their first working sets.
func (l Learner) start(ctx context.Context, s *samples, all learn.Problem, trains [][]int, innerFolds bool) ([][]*ladder, error) {
	factors, err := gram.Standardise(ctx, s.source, s.origin, s.confounds, trains)
	if err != nil {
		return nil, err
	}
	ladders := make([][]*ladder, len(trains))
	for t, train := range trains {
		splits := []folds.Split{{Train: train}}
		if innerFolds {
			splits = append(splits, innerSplits(all, train)...)
		}
		for _, v := range l.variants() {
			ladder, err := l.newLadder(s, splits, v, factors.Row(t))
			if err != nil {
				return nil, err
			}
			ladders[t] = append(ladders[t], ladder)
		}
	}
	slopes, err := s.scan(ctx, pathsOf(slices.Concat(ladders...)))
	for _, ladder := range slices.Concat(ladders...) {
		steepest := 0.0 // which is the least penalty that keeps no feature
		for _, one := range slopes[0] {
			steepest = max(steepest, one.size)
		}
		ladder.penalties = []penalty{ladder.at(steepest)}
		for _, p := range ladder.paths {
			p.check(slopes[0])
			slopes = slopes[1:]
		}
	}
	return ladders, err
}

func pathsOf(ladders []*ladder) (paths []*path) {
	for _, ladder := range ladders {
		paths = append(paths, ladder.paths...)
	}
	return paths
}

// innerSplits numbers a training set's samples as the problem does.
func innerSplits(all learn.Problem, train []int) (splits []folds.Split) {
	for _, split := range folds.Inner(len(train), data.Pick(all.Groups, train), data.Pick(all.Target.Labels, train), innerFolds(len(train)), all.Seed) {
		splits = append(splits, folds.Split{Train: data.Pick(train, split.Train), Test: data.Pick(train, split.Test)})
	}
	return splits
}

// innerFolds is greater where samples are few, and each that is held out changes the fit more.
func innerFolds(samples int) int {
	if samples > 100 {
		return 5
	}
	return 10
}

// variants returns those that agree with what is given. A given decay leaves no choice.
func (l Learner) variants() []variant {
	given := variant{cmp.Or(l.L1Ratio, 1), l.Standardise == nil || *l.Standardise}
	open := slices.DeleteFunc(slices.Clone(variants), func(v variant) bool {
		return l.L1Ratio > 0 && v.ratio != given.ratio || l.Standardise != nil && v.standardised != given.standardised
	})
	if l.Decay != nil || l.Member || len(open) == 0 {
		return []variant{given}
	}
	return open
}

// newLadder takes the factors that standardise the features.
func (l Learner) newLadder(s *samples, splits []folds.Split, v variant, factors []float64) (*ladder, error) {
	ladder := &ladder{variant: v, scale: 1, deviation: 1, most: cmp.Or(l.MaxFeatures, MostFeatures)}
	if !v.standardised {
		factors, ladder.scale = commonFactor(factors)
	}
	for _, split := range splits {
		p, err := newPath(s, split, factors)
		if err != nil {
			return nil, err
		}
		ladder.paths = append(ladder.paths, p)
	}
	if own := ladder.own(); own.loss == nil && own.last().loss > 0 {
		ladder.deviation = math.Sqrt(2 * own.last().loss / float64(own.values.Rows))
	}
	if l.Decay != nil {
		ladder.given = *l.Decay * v.ratio * ladder.scale
	}
	return ladder, nil
}

// commonFactor gives all features that vary the one factor that makes their mean variance 1.
func commonFactor(own []float64) (factors []float64, common float64) {
	variances, count := 0.0, 0.0
	for _, factor := range own {
		if factor > 0 {
			variances, count = variances+1/(factor*factor), count+1
		}
	}
	if factors, common = make([]float64, len(own)), 1; count > 0 {
		common = math.Sqrt(count / variances)
	}
	for j, factor := range own {
		if factor > 0 {
			factors[j] = common
		}
	}
	return factors, common
}

// choose solves exactly at each training set's best step.
func (l Learner) choose(ctx context.Context, s *samples, ladders [][]*ladder) (choices []*choice, err error) {
	var own []*path
	for _, some := range ladders {
		best := some[0]
		for _, other := range some[1:] {
			if other.least() < best.least()*(1-1e-9) { // by more than rounding
				best = other
			}
		}
		choices, own = append(choices, newChoice(best, l.MaxFeatures > 0 && !l.Member)), append(own, best.own())
	}
	for moving := true; moving; {
		if moving, err = s.advance(ctx, own); err != nil {
			return nil, err
		}
		for _, c := range choices {
			c.next()
		}
	}
	return choices, nil
}
